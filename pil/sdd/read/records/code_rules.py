"""The explicit rules in a record, in our form and in other tools'. Prose is never a rule."""

import re
import textwrap
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from sdd.core.globs import expanded
from sdd.core.knowledge.words import Words
from sdd.read.model.code import CHECK_KINDS, CodeRule, Reach, Rules
from sdd.read.model.document import Block, Document
from sdd.read.parsing import parse
from sdd.read.records.status import is_under

DIRECTIVES = ("FORBID_LITERAL", "FORBID_DEPENDENCY", "FORBID_PATH", "REQUIRE_PATH")
_RULE_KEYS = ("pattern", "path_glob", "message", "id", "kind")
_SIGNS = ("forbid", "require_", "required_", "require-p", "requirep", "pattern:", 'pattern"')
_SYNTAXES = ("", "yaml", "yml", "json", "jsonc", "json5")
_ENFORCEMENT = Words("code.enforcement")
_CONSTRAINTS = Words("code.constraints")
_DIRECTIVE = re.compile(r"((?:forbid|require)[_-]\w++)[ \t]*+(:?)(.*)", re.I)
# A key of YAML, JSON or TOML, or a rule's kind as a value.
_KEY = re.compile(r"""(?:^[^\w\n]*+|[{,][ "']*+)([\w-]{9,30}+)["'`* ]*+[:=\]]|kind"?: "?(\w++)""", re.M)
_HTML_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.S)
_MNEME_MEMORY = ".mneme/project_memory.json"  # Mneme keeps a copy of every rule there
_RIGHT_FORM = "put them in a closed ```yaml fence under the heading `## Enforcement`"

Node = Any  # of PyYAML, which knows where and how each value was written


class _Malformed(Exception):
    """Its text says what is wrong with a rule."""


def may_hold_rules(text: str) -> bool:
    """Far quicker than parsing, and false of most documents."""
    lowered = text.lower()
    return any(sign in lowered for sign in _SIGNS)


def rules_in(path: str, text: str) -> Rules:
    return read_rules(parse(text, path=path), path) if may_hold_rules(text) else Rules()


def read_rules(document: Document, path: str) -> Rules:
    """A record's rules, and whatever looks like rules but cannot be read as such."""
    found = Rules()
    if not may_hold_rules(document.text):
        return found
    from sdd.core.yamlio import YamlError

    key_lines = set(_key_lines(document.text))
    unread = set(key_lines)
    for block in document.blocks:
        lines = range(block.line, block.end + 1)
        has_our_keys = block.text.lower().startswith("forbid") or not key_lines.isdisjoint(lines)
        try:
            if has_our_keys and _is_rule_fence(block):
                _read_fence(block, path, found)
            elif block.kind == "item" and _DIRECTIVE.match(block.text) and is_under(block, _CONSTRAINTS):
                found.rules += _directive(block, document, path)
            else:
                continue
        except YamlError as error:
            syntax = "JSON" if block.info.startswith("json") else "YAML"
            cause = f"the rules are not valid {syntax}: {error.cause}"
            found.problems.append((block.line + error.line, cause))
        except _Malformed as error:
            found.problems.append((block.line + (block.kind == "code"), str(error)))
        unread.difference_update(lines)
    if unread:
        found.problems.append((min(unread), f"these look like rules, but are not read; {_RIGHT_FORM}"))
    return found


def _key_lines(text: str) -> Iterator[int]:
    """The lines, outside comments, with a key that is one of ours or a misspelling of one."""
    from difflib import get_close_matches

    visible = _HTML_COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    for number, line in enumerate(visible.split("\n"), 1):
        for word in map("".join, _KEY.findall(line)):
            if word in DIRECTIVES or get_close_matches(word.lower(), (*CHECK_KINDS, "path_glob"), 1, 0.83):
                yield number


def _is_rule_fence(block: Block) -> bool:
    syntax = re.split(r"[\s:{]", block.info)[0]  # a title or options may follow it
    return block.kind == "code" and syntax in _SYNTAXES and is_under(block, _ENFORCEMENT)


def _read_fence(block: Block, path: str, found: Rules) -> None:
    """Ours and adr-kit's have a list for each kind. AsDecided has one list, whose rules name their kind."""
    first_line = block.line + 1
    source = block.text.split("\n")
    for key, value in _mapping(block.text, f"one of the keys {', '.join(CHECK_KINDS)}").items():
        line = first_line + value.start_mark.line
        try:
            for entry in _entries(key, value):
                line = first_line + entry.start_mark.line
                found.rules.append(_rule(key, entry, path, line, source))
        except _Malformed as error:
            found.problems.append((line, str(error)))


def _mapping(text: str, needed: str, known: tuple[str, ...] = ()) -> dict[str, Node]:
    from sdd.core.yamlio import yaml_nodes

    return _pairs(yaml_nodes(text, ""), needed, known)


def _pairs(node: Node, needed: str, known: tuple[str, ...] = ()) -> dict[str, Node]:
    if node is None or node.id != "mapping":
        raise _Malformed(f"it needs {needed}")
    pairs = {}
    for key, value in node.value:
        name = key.value if key.id == "scalar" else "?"
        if name in pairs:
            raise _Malformed(f"{name} stands twice, so the first would be lost")
        if known and name not in known:
            raise _unknown(name, known)
        pairs[name] = value
    return pairs


def _entries(key: str, value: Node) -> list[Node]:
    """The rules under a top-level key. Other tools keep plain settings there too, such as `version`."""
    from difflib import get_close_matches

    if key in (*CHECK_KINDS, "rules"):
        if value.value and value.id != "sequence":
            raise _Malformed(f"{key} must be a list of rules, each with a pattern")
        return list(value.value)
    if value.id != "scalar" or get_close_matches(key, (*CHECK_KINDS, "pattern", "path_glob"), 1, 0.8):
        raise _unknown(key, CHECK_KINDS)
    return []


def _rule(key: str, entry: Node, path: str, line: int, source: list[str]) -> CodeRule:
    fields = _pairs(entry, "keys, as in {pattern: ..., path_glob: ...}", _RULE_KEYS)
    values = {name: _texts(node, source) for name, node in fields.items() if name != "message"}
    kind: Any = "".join(values.get("kind", "")) if key == "rules" else key
    if kind not in CHECK_KINDS:
        raise _unknown(kind, CHECK_KINDS)
    pattern = "".join(values.get("pattern", ""))
    if not pattern or fields["pattern"].id != "scalar":
        raise _Malformed("the rule needs a pattern, in single quotes")
    if "\n" in pattern and kind != "require_pattern":
        raise _Malformed("the pattern holds a line break, but is matched against one line at a time")
    globs = _globs(values.get("path_glob", []))
    if globs and kind == "forbid_command":
        raise _Malformed("forbid_command holds in the whole project, so it takes no path_glob")
    included = [glob for glob in globs if glob[0] != "!"]
    excluded = [glob[1:] for glob in globs if glob[0] == "!"]
    if key == "rules":  # in AsDecided's globs a star crosses folders
        included = [re.sub(r"(^|/)(?<!\*\*/)(\*[^*/]*)$", r"\1**/\2", glob) for glob in included]
    message = fields["message"].value if "message" in fields and fields["message"].id == "scalar" else ""
    return CodeRule(path, line, kind, pattern, pattern, Reach(tuple(included), tuple(excluded)), message)


def _texts(node: Node, source: list[str]) -> list[str]:
    """A value or a list of values. Refuses one that YAML reads otherwise than its author meant."""
    texts = []
    for item in node.value if node.id == "sequence" else [node]:
        if item.id != "scalar":
            raise _Malformed("a pattern or a glob must be text, in single quotes")
        text = item.value.rstrip("\n") if item.style in ("|", ">") else item.value
        if re.search(r"[\x00-\x08\x0b-\x1f]", text):
            raise _Malformed(r"in double quotes, an escape such as \b is a control code; use single quotes")
        if not item.style and _is_garbled(item, source):
            raise _Malformed("YAML does not read this value as it is written; put it in plain single quotes")
        texts.append(text)
    return texts


def _is_garbled(bare: Node, source: list[str]) -> bool:
    """Whether an unquoted value has curly quotes, lost its start to a `!tag`, or its end to a `#comment`."""
    start, end = bare.start_mark, bare.end_mark
    from_start = "".join(source[start.line : start.line + 1])[start.column :]
    after = "".join(source[end.line : end.line + 1])[end.column :]
    return from_start.startswith(("‘", "’", "“", "”", "!")) or bool(re.match(r" #\S", after))


def _globs(written: list[str]) -> tuple[str, ...]:
    globs: list[str] = []
    for glob in written:
        if ".." in glob.split("/"):
            raise _Malformed("a glob starts at the project's root, and cannot hold `..`")
        globs += filter(None, expanded(glob.strip()))
    return tuple(re.sub(r"\*\*(?=[^/*])", "**/*", glob) for glob in globs)


def _directive(block: Block, document: Document, path: str) -> list[CodeRule]:
    """One of Mneme's bullets."""
    name, colon, value = next(_DIRECTIVE.finditer(block.text)).groups()
    if name in CHECK_KINDS:
        raise _Malformed(f"rules are not read from bullets; {_RIGHT_FORM}")
    if not name.isupper() and name.upper().replace("-", "_") not in DIRECTIVES:
        return []  # prose, such as "require-corp is set on every page"
    if name not in DIRECTIVES:
        raise _unknown(name, DIRECTIVES)
    value = value.strip()
    reach = Reach()
    if name == "FORBID_LITERAL" and colon and not value:
        value, reach = _scoped_literal(block, document)
    if not colon or not value:
        raise _Malformed(f"write it as `{name}: value`")
    if name == "FORBID_LITERAL":
        pattern = _edge(value[0], "^") + re.escape(value) + _edge(value[-1], "$")
        reach = reach._replace(excluded=(*reach.excluded, _MNEME_MEMORY))
        return [CodeRule(path, block.line, "forbid_pattern", pattern, value, reach)]
    if name == "FORBID_DEPENDENCY":
        package = "[-_]".join(map(re.escape, value.replace("_", "-").split("-")))
        pattern = rf"(?i)^(?:@|\w+\.\w+/(?:[^/]+/)*)?{package}(?:/|$)"  # also `@name/x` and `host/x/name`
        return [CodeRule(path, block.line, "forbid_import", pattern, value)]
    if name == "FORBID_PATH":
        return [CodeRule(path, block.line, "forbid_path", "", value, Reach(_globs([value])))]
    return []  # REQUIRE_PATH says where work belongs, which no file can break


def _scoped_literal(block: Block, document: Document) -> tuple[str, Reach]:
    """The YAML that is indented under the bullet."""
    bullet, *following = document.text.split("\n")[block.line - 1 :]
    deeper = " " * (len(bullet) - len(bullet.lstrip()) + 1)
    inside = takewhile(lambda line: line.expandtabs().startswith(deeper) or not line.strip(), following)
    text = textwrap.dedent("\n".join(inside))
    fields = _mapping(text, "a value", ("value", "include_paths", "exclude_paths"))
    values = {name: _texts(node, text.split("\n")) for name, node in fields.items()}
    reach = Reach(_globs(values.get("include_paths", [])), _globs(values.get("exclude_paths", [])))
    return "".join(values.get("value", [])), reach


def _edge(character: str, anchor: str) -> str:
    """A literal is not found inside a longer name."""
    return f"(?:{anchor}|[^A-Za-z0-9_-])" if re.match(r"[A-Za-z0-9_-]", character) else ""


def _unknown(name: str, known: tuple[str, ...]) -> _Malformed:
    return _Malformed(f"{name[:60]!r} is not one of {', '.join(known)}")
