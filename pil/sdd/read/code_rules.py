"""The explicit rules in a decision record, in our form and in other tools'. Prose is never a rule."""

import json
import re
import textwrap
from difflib import get_close_matches
from typing import Any

from sdd.core.knowledge.words import Words
from sdd.read.declared_files import expanded, is_under
from sdd.read.document import Block, Document
from sdd.read.model.code import CodeRule, RuleKind, Rules

KINDS: tuple[RuleKind, ...] = ("forbid_import", "forbid_pattern", "require_pattern")
DIRECTIVES = ("FORBID_LITERAL", "FORBID_DEPENDENCY", "FORBID_PATH", "REQUIRE_PATH")
_RULE_KEYS = ("pattern", "path_glob", "message", "id", "kind")
_ENFORCEMENT = Words("code.enforcement")
_CONSTRAINTS = Words("code.constraints")
_DIRECTIVE = re.compile(r"((?:forbid|require)[_-]\w++)[ \t]*+(:?)(.*)", re.I | re.S)
_MNEME_MEMORY = ".mneme/project_memory.json"  # Mneme keeps a copy of every rule there


class _Malformed(Exception):
    pass


def read_rules(document: Document, path: str) -> Rules:
    found = Rules()
    for block in document.blocks:
        if block.kind == "code" and is_under(block, _ENFORCEMENT) and _holds_rules(block):
            _read_fence(block, path, found)
        elif block.kind == "item" and _DIRECTIVE.match(block.text) and is_under(block, _CONSTRAINTS):
            try:
                found.rules += _directive(block, document, path)
            except _Malformed as error:
                found.problems.append((block.line, str(error)))
    return found


def _holds_rules(block: Block) -> bool:
    """The same heading often shows a linter's settings. A misspelt key is still one of ours."""
    if _syntax(block) not in ("", "yaml", "yml", "json", "jsonc", "json5"):
        return False
    words = set(re.findall(r"[\w-]{9,}", block.text.lower()))
    return any(get_close_matches(word, (*KINDS, "path_glob"), 1, 0.88) for word in words)


def _syntax(block: Block) -> str:
    """A fence's language, without the title or options that may follow it."""
    return re.split(r"[\s:{]", block.info)[0]


def _read_fence(block: Block, path: str, found: Rules) -> None:
    from sdd.core.yamlio import YamlError, load_yaml

    try:
        if _syntax(block).startswith("json"):
            data = json.loads(block.text)
        else:
            data = load_yaml(block.text, path, first_line=block.line + 1)
    except json.JSONDecodeError as error:
        found.problems.append((block.line + error.lineno, f"the rules are not valid JSON: {error.msg}"))
    except YamlError as error:
        found.problems.append((error.line, f"the rules are not valid YAML: {error.cause}"))
    except (RecursionError, ValueError):
        found.problems.append((block.line, "the rules hold a value that is too deep or too long"))
    else:
        _read_lists(data, block, path, found)


def _read_lists(data: Any, block: Block, path: str, found: Rules) -> None:
    """Ours and adr-kit's have a list for each kind. AsDecided has one list, whose rules name their kind."""
    if not isinstance(data, dict):
        found.problems.append((block.line, f"the block needs one of the keys {', '.join(KINDS)}"))
        return
    for key, entries in data.items():
        places = _lines_with(key, block)
        line = places[0] if places else block.line
        if key not in (*KINDS, "rules"):
            # Other tools keep plain settings here too, such as `version` and `llm_judge`.
            if isinstance(entries, list | dict) or get_close_matches(key, KINDS, 1, 0.8):
                found.problems.append((line, _unknown(key, KINDS)))
        elif len(places) > 1 and key != "rules" and "rules" not in data:
            found.problems.append((places[1], f"{key} stands twice, so its first list would be lost"))
        elif entries and not isinstance(entries, list):
            found.problems.append((line, f"{key} must be a list of rules, each with a pattern"))
        else:
            patterns = [at for at in _lines_with("pattern", block) if at >= line]
            for number, entry in enumerate(entries or ()):
                at = patterns[number] if number < len(patterns) else line
                try:
                    found.rules.append(_rule(key, entry, path, at))
                except _Malformed as error:
                    found.problems.append((at, str(error)))


def _lines_with(key: str, block: Block) -> list[int]:
    """The line of each place where this key stands."""
    written = re.compile(rf"(?:^|[{{,-])[ \t]*+[\"']?{re.escape(key)}[\"']?[ \t]*+:")
    lines = enumerate(block.text.split("\n"), block.line + 1)
    return [number for number, text in lines if text.lstrip()[:1] != "#" for _ in written.findall(text)]


def _rule(key: str, entry: Any, path: str, line: int) -> CodeRule:
    if not isinstance(entry, dict):
        raise _Malformed("a rule needs keys, as in {pattern: ..., path_glob: ...}")
    if unknown := [name for name in entry if name not in _RULE_KEYS]:
        raise _Malformed(_unknown(unknown[0], _RULE_KEYS))
    named = entry.get("kind", "") if key == "rules" else key
    kind = next((kind for kind in KINDS if kind == named), None)
    if kind is None:
        raise _Malformed(_unknown(str(named), KINDS) if named else "the rule has no kind")
    pattern = entry.get("pattern")
    if not pattern or not isinstance(pattern, str):
        raise _Malformed("the rule needs a pattern, in quotes")
    written = _globs(entry.get("path_glob"))
    globs = [glob for glob in written if glob[0] != "!"]
    excluded = [glob[1:] for glob in written if glob[0] == "!"]
    if key == "rules":  # in AsDecided's globs a star crosses folders
        globs = [re.sub(r"(^|/)(?<!\*\*/)(\*[^*/]*)$", r"\1**/\2", glob) for glob in globs]
    message = str(entry.get("message") or "")
    return CodeRule(path, line, kind, pattern, pattern, tuple(globs), tuple(excluded), message)


def _globs(value: Any) -> list[str]:
    listed = value if isinstance(value, list) else [value] if value else []
    if not all(isinstance(glob, str) and glob.strip() for glob in listed):
        raise _Malformed("a glob must be text, in quotes")
    if any(".." in glob.split("/") for glob in listed):
        raise _Malformed("a glob starts at the project's root, and cannot hold `..`")
    globs = [each for glob in listed for each in expanded(glob.strip()) if each]
    return [re.sub(r"\*\*(?=[^/*])", "**/*", glob) for glob in globs]


def _directive(block: Block, document: Document, path: str) -> list[CodeRule]:
    """One of Mneme's bullets."""
    name, colon, value = next(_DIRECTIVE.finditer(block.text)).groups()
    if name not in DIRECTIVES:
        if name.isupper() or name.upper().replace("-", "_") in DIRECTIVES:
            raise _Malformed(_unknown(name, DIRECTIVES))
        return []  # prose, such as "require-corp is set on every page"
    value = value.partition("\n")[0].strip()
    globs: list[str] = []
    excluded: list[str] = []
    if name == "FORBID_LITERAL" and colon and not value:
        value, globs, excluded = _scoped_literal(block, document)
    if not colon or not value:
        raise _Malformed(f"write it as `{name}: value`")
    if name == "FORBID_LITERAL":
        pattern = _edge(value[0], "^") + re.escape(value) + _edge(value[-1], "$")
        excluded.append(_MNEME_MEMORY)
        return [CodeRule(path, block.line, "forbid_pattern", pattern, value, tuple(globs), tuple(excluded))]
    if name == "FORBID_DEPENDENCY":
        package = "[-_]".join(map(re.escape, re.split("[-_]", value)))
        pattern = rf"(?i)^(?:@|\w+\.\w+/(?:[^/]+/)*)?{package}(?:/|$)"  # also `@name/x` and `host/x/name`
        return [CodeRule(path, block.line, "forbid_import", pattern, value)]
    if name == "FORBID_PATH":
        return [CodeRule(path, block.line, "forbid_path", "", value, tuple(_globs(value)))]
    return []  # REQUIRE_PATH says where work belongs, which no file can break


def _scoped_literal(block: Block, document: Document) -> tuple[str, list[str], list[str]]:
    """The YAML that is indented under the bullet."""
    from sdd.core.yamlio import YamlError, load_yaml

    bullet, *following = document.text.split("\n")[block.line - 1 :]
    inside = []
    for line in following:
        if line.strip() and _indent(line) <= _indent(bullet):
            break
        inside.append(line)
    try:
        data = load_yaml(textwrap.dedent("\n".join(inside)), "rule")
    except YamlError as error:
        raise _Malformed(f"the rule is not valid YAML: {error.cause}") from error
    keys = ("value", "include_paths", "exclude_paths")
    if not isinstance(data, dict) or not isinstance(data.get("value"), str):
        raise _Malformed("FORBID_LITERAL needs a value")
    if unknown := [name for name in data if name not in keys]:
        raise _Malformed(_unknown(unknown[0], keys))
    return data["value"], _globs(data.get("include_paths")), _globs(data.get("exclude_paths"))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _edge(character: str, anchor: str) -> str:
    """A literal is not found inside a longer name."""
    return f"(?:{anchor}|[^A-Za-z0-9_-])" if re.match(r"[A-Za-z0-9_-]", character) else ""


def _unknown(name: str, known: tuple[str, ...]) -> str:
    return f"{name[:60]!r} is not one of {', '.join(known)}"
