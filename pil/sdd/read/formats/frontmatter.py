"""The YAML header that a document of any format may open with."""

import re

from sdd.read.document import Document

_FRONTMATTER = re.compile(r"\A\s*+^---[ \t]*\n(?=[ \t]*(?:#.*\n\s*+)*+[\w\"'][^\n:]*:)", re.M)
_FRONTMATTER_END = re.compile(r"^(?:---|\.\.\.)[ \t]*$", re.M)
_RULE_KEYS = frozenset(("globs", "alwaysApply", "applyTo", "paths", "fileMatchPattern"))


def read_frontmatter(document: Document) -> None:
    text = document.text
    start = _FRONTMATTER.match(text)
    end = start and _FRONTMATTER_END.search(text, start.end())
    if not start or not end:
        return
    from sdd.core.yamlio import YamlError, load_yaml

    document.body_line = text.count("\n", 0, end.start()) + 2
    try:
        first = text.count("\n", 0, start.end()) + 1
        front = load_yaml(text[start.end() : end.start()], "frontmatter", first_line=first)
    except YamlError as error:
        # One bad line should not hide a plain `status: draft` beside it.
        written = text[start.end() : end.start()]
        pairs = re.findall(r"^([\w-]+):[ \t]+(.+)", written, re.M)
        front = {key: value.strip(" \"'") for key, value in pairs}
        if not _is_rule_header(written):
            document.problems.append((error.line, f"the frontmatter is not valid YAML: {error.cause}"))
    if isinstance(front, dict):
        document.front = {str(key).lower(): value for key, value in front.items()}


def _is_rule_header(written: str) -> bool:
    """Clients write a rule's header as `key: value` lines that need not be YAML, such as `globs: *.py`."""
    keys = [line.partition(":")[0] for line in written.split("\n") if line.strip() and line[0] != "#"]
    return not _RULE_KEYS.isdisjoint(keys) and all(key.replace("-", "_").isidentifier() for key in keys)
