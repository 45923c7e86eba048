"""Adding an entry to JSON that people also write, and taking it out again.

The text is spliced, never regenerated, so comments, trailing commas and layout survive, and
removing an entry gives back the text as it was. Anything unexpected raises ValueError.
"""

import json
import re
from typing import Any, NamedTuple

from sdd.workflow.install.settings import Keys, Setting

_STRING = r'("(?>(?:[^"\\\n]|\\.)*)"?)'
_COMMENT = re.compile(rf"{_STRING}|//[^\n]*+|/\*.*?(?:\*/|\Z)", re.S)
_LAST_COMMA = re.compile(rf"{_STRING}|,(?=\s*+[}}\]])")
_GAP = re.compile(r"[\s:,]*+")


class _Node(NamedTuple):
    start: int
    end: int
    value: Any
    key: str | None = None
    key_start: int = 0  # where its key begins, or its value in a list
    comma: int = -1  # the position of the comma after it, if there is one


def read(text: str) -> dict[str, Any]:
    return dict(_root(text).value) if text.strip() else {}


def add(text: str, setting: Setting, empty: dict[str, str]) -> str:
    """`empty` notes how each empty container that gets filled was written, for `remove`."""
    if not text.strip():
        empty[""], text = text, "{}\n"
    chain = _chain(text, setting.keys)
    node, depth = chain[-1], len(chain) - 1
    into_list = depth == len(setting.keys)
    if not isinstance(node.value, list if into_list else dict) or (into_list and not setting.in_list):
        raise ValueError(f"{'.'.join(setting.keys[:depth])} holds another kind of value")
    if not node.value:
        written = text[node.start : node.end] if _bare(text, node) else json.dumps(node.value)
        empty.setdefault(_pointer(setting.keys[:depth]), written)
    label = "" if into_list else f"{json.dumps(setting.keys[depth])}: "
    return _append(text, node, label, setting.value if into_list else setting.nested(depth + 1))


def remove(text: str, setting: Setting, empty: dict[str, str]) -> str:
    """Takes out the entry, and the containers that were made for it."""
    chain = _chain(text, setting.keys)
    if setting.in_list:
        chain.append(next(item for item in _children(text, chain[-1])[::-1] if item.value == setting.value))
    for depth in reversed(range(len(chain) - 1)):
        keys = setting.keys[:depth]
        text = _cut(text, chain[depth], chain[depth + 1])
        chain = _chain(text, keys)
        node, before = chain[-1], empty.get(_pointer(keys))
        if node.value:
            break
        empty.pop(_pointer(keys), None)
        if not _bare(text, node):
            break
        if before is not None:
            if before.strip():
                return text[: node.start] + before + text[node.end :]
            return before if text.strip() == text[node.start : node.end] else text
    return text


def _pointer(keys: Keys) -> str:
    return "".join(f"/{key}" for key in keys)


def _bare(text: str, node: _Node) -> bool:
    return not text[node.start + 1 : node.end - 1].strip()


def _chain(text: str, keys: Keys) -> list[_Node]:
    """The root, and the nodes along `keys` for as long as they exist."""
    chain = [_root(text)]
    for key in keys:
        if not isinstance(chain[-1].value, dict) or key not in chain[-1].value:
            break
        chain.append({child.key: child for child in _children(text, chain[-1])}[key])
    return chain


def _append(text: str, node: _Node, label: str, value: Any) -> str:
    last = _children(text, node)[-1] if node.value else None
    one_line = "\n" not in text[node.start : node.end]
    if last and one_line:
        entry = f" {label}{json.dumps(value)}"
    else:
        first_indent = re.search(r'^[ \t]+(?=")', text, re.M)
        step = first_indent[0] if first_indent else "  "
        outer = _indent_at(text, node.start)
        inner = _indent_at(text, last.key_start) if last else outer + step
        entry = f"\n{label}{json.dumps(value, indent=step)}".replace("\n", f"\n{inner}")
        entry += f"\n{outer}" if one_line else ""
    at = len(text[: node.end - 1].rstrip())  # after any comment on the last entry
    if last is None:
        return text[:at] + entry + text[at:]
    if last.comma >= 0:
        return f"{text[:at]}{entry},{text[at:]}"
    return f"{text[: last.end]},{text[last.end : at]}{entry}{text[at:]}"


def _cut(text: str, parent: _Node, child: _Node) -> str:
    start = len(text[: child.key_start].rstrip())
    if child.comma >= 0:
        return text[:start] + text[child.end : child.comma] + text[child.comma + 1 :]
    earlier = _children(text, parent)[:-1]
    if not earlier:
        return text[:start] + text[child.end :]
    comma = earlier[-1].comma
    return text[:comma] + text[comma + 1 : start] + text[child.end :]


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip())]


def _root(text: str) -> _Node:
    plain = _blanked(_LAST_COMMA, _blanked(_COMMENT, text))
    value = json.loads(plain)
    if not isinstance(value, dict):
        raise ValueError("its top level is not an object")
    return _Node(plain.index("{"), plain.rindex("}") + 1, value)


def _children(text: str, node: _Node) -> list[_Node]:
    """The entries of an object or a list."""
    with_commas = _blanked(_COMMENT, text)
    plain, decode = _blanked(_LAST_COMMA, with_commas), json.JSONDecoder().raw_decode
    children = []
    position = _after_gap(plain, node.start + 1)
    while position < node.end - 1:
        key, key_start = None, position
        if isinstance(node.value, dict):
            key, end = decode(plain, position)
            position = _after_gap(plain, end)
        value, end = decode(plain, position)
        following = _after_gap(plain, end)
        children.append(_Node(position, end, value, key, key_start, with_commas.find(",", end, following)))
        position = following
    return children


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    """The text with spaces for each match that is not a string, so that all else keeps its place and line."""
    return pattern.sub(lambda found: found[1] or re.sub(".", " ", found[0]), text)


def _after_gap(text: str, position: int) -> int:
    return next(_GAP.finditer(text, position)).end()
