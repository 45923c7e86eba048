"""Parsing a document into blocks. Only `read` does so; all else gets records."""

import re
from importlib import import_module

from sdd.core.text import COLOUR
from sdd.read.model.document import Document
from sdd.read.model.formats import format_name

_FRONTMATTER = r"(?m)\A\s*+^---[ \t]*\n(?=[ \t]*(?>(?:#.*\n\s*+)*)[\w\"'][^\n:]*:)"
_FRONTMATTER_END = r"\n(?:---|\.\.\.)[ \t]*(?!.)"
# Clients write a rule's header as `key: value` lines that need not be YAML, such as `globs: *.py`.
_RULE_KEYS = frozenset(("globs", "alwaysApply", "applyTo", "paths", "fileMatchPattern"))


def parse(
    text: str, most_lines: int | None = None, skipping: tuple[str, ...] = (), path: str = ""
) -> Document:
    """Read normalised text in the format of `path`. Never raises: what cannot be read goes to `problems`.

    What the tags named in `skipping` hold is left out.
    """
    from sdd.read.formats.builder import add_blocks  # slow to load, and a warm command parses nothing
    from sdd.read.formats.scanner import Scanner

    document = Document(text)
    _read_frontmatter(document)
    for tag in skipping:
        text = _emptied(text, tag)
    text = COLOUR.sub("", text).replace("\xa0", " ").expandtabs(4)  # as a terminal or Word may leave it
    scanner = Scanner(document, text.split("\n")[document.body_line - 1 :][:most_lines])
    import_module(f"sdd.read.formats.{format_name(path)}").translate(scanner)
    add_blocks(scanner)
    if scanner.first_include and not document.blocks:
        document.only_includes = True
        scanner.problem("it only includes another file, which is not read from here", scanner.first_include)
    return document


def _read_frontmatter(document: Document) -> None:
    text = document.text
    start = re.match(_FRONTMATTER, text)
    end = start and re.compile(_FRONTMATTER_END).search(text, start.end())
    if not start or not end:
        return
    from sdd.core.yamlio import YamlError, load_yaml

    written = text[start.end() : end.start() + 1]
    document.body_line = text.count("\n", 0, end.end()) + 2
    try:
        front = load_yaml(written, "frontmatter", first_line=text.count("\n", 0, start.end()) + 1)
    except YamlError as error:
        # One bad line should not hide a plain `status: draft` beside it.
        front = {key: value.strip(" \"'") for key, value in re.findall(r"(?m)^([\w-]+):[ \t]+(.+)", written)}
        if _RULE_KEYS.isdisjoint(front) or "\n " in written:
            document.problems.append((error.line, f"the frontmatter is not valid YAML: {error.cause}"))
    if isinstance(front, dict):
        document.front = {str(key).lower(): value for key, value in front.items()}


def _emptied(text: str, tag: str) -> str:
    """The text with what this tag holds turned into blank lines."""
    *closed, rest = text.split(f"</{tag}>")
    for at, piece in enumerate(closed):
        if opening := re.search(rf"<(?<!\S<){tag}>\n", piece):
            closed[at] = piece[: opening.end()] + "\n" * piece.count("\n", opening.end())
    return f"</{tag}>".join([*closed, rest])
