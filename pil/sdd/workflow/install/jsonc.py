"""Adding an entry to JSON that people also write, and taking it out again.

The text is spliced, never regenerated, so comments, trailing commas and layout survive, and
removing an entry gives back the text as it was. Anything unexpected raises ValueError.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from sdd.workflow.install.settings import Keys, Setting

_TOKEN = re.compile(r'(\s+|//[^\n]*|/\*.*?\*/)|"(?:[^"\\\n]|\\.)*+"|[{}\[\],:]|[^\s{}\[\],:"/]+', re.S)
_CLOSERS = {"{": "}", "[": "]"}
_MAX_DEPTH = 100
Tokens = Iterator[re.Match[str]]


@dataclass
class _Node:
    start: int
    end: int
    value: Any
    children: list["_Node"] = field(default_factory=list)
    key: str | None = None
    key_start: int = 0  # where its key begins, or its value in a list
    comma: int | None = None  # the position of the comma after it


def read(text: str) -> dict[str, Any]:
    return dict(_parse(text).value) if text.strip() else {}


def show(setting: Setting) -> str:
    return json.dumps(setting.nested())


def add(text: str, setting: Setting, empty: dict[str, str]) -> str:
    """`empty` notes how each empty container that gets filled was written, for `remove`."""
    if not text.strip():
        empty[""], text = text, "{}\n"
    chain = _chain(text, setting.keys)
    node, depth = chain[-1], len(chain) - 1
    into_list = depth == len(setting.keys)
    if not isinstance(node.value, list if into_list else dict) or (into_list and not setting.in_list):
        raise ValueError(f"{'.'.join(setting.keys[:depth])} holds another kind of value")
    if not node.children:
        written = text[node.start : node.end] if _bare(text, node) else json.dumps(node.value)
        empty.setdefault(_pointer(setting.keys[:depth]), written)
    label = "" if into_list else f"{json.dumps(setting.keys[depth])}: "
    return _append(text, node, label, setting.value if into_list else setting.nested(depth + 1))


def remove(text: str, setting: Setting, empty: dict[str, str]) -> str:
    """Takes out the entry, and the containers that were made for it."""
    chain = _chain(text, setting.keys)
    if setting.in_list:
        chain.append(next(item for item in reversed(chain[-1].children) if item.value == setting.value))
    for depth in reversed(range(len(chain) - 1)):
        keys = setting.keys[:depth]
        text = _cut(text, chain[depth], chain[depth + 1])
        chain = _chain(text, keys)
        node, before = chain[-1], empty.get(_pointer(keys))
        if node.children:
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
    chain = [_parse(text)]
    for key in keys:
        child = next((child for child in reversed(chain[-1].children) if child.key == key), None)
        if child is None:
            break
        chain.append(child)
    return chain


def _append(text: str, node: _Node, label: str, value: Any) -> str:
    last = node.children[-1] if node.children else None
    one_line = "\n" not in text[node.start : node.end]
    if last and one_line:
        entry = f" {label}{json.dumps(value)}"
    else:
        first_indent = re.search(r'^[ \t]+(?=")', text, re.M)
        step = first_indent[0] if first_indent else "  "
        outer = _indent_at(text, node.start)
        own_line = last and "\n" in text[node.start : last.key_start]
        inner = _indent_at(text, last.key_start) if last and own_line else outer + step
        entry = f"\n{label}{json.dumps(value, indent=step)}".replace("\n", f"\n{inner}")
        entry += f"\n{outer}" if one_line else ""
    at = len(text[: node.end - 1].rstrip())  # after any comment on the last entry
    if last is None:
        return text[:at] + entry + text[at:]
    if last.comma is not None:
        return f"{text[:at]}{entry},{text[at:]}"
    return f"{text[: last.end]},{text[last.end : at]}{entry}{text[at:]}"


def _cut(text: str, parent: _Node, child: _Node) -> str:
    start = len(text[: child.key_start].rstrip())
    if child.comma is not None:
        return text[:start] + text[child.end : child.comma] + text[child.comma + 1 :]
    comma = parent.children[-2].comma if len(parent.children) > 1 else None
    if comma is None:
        return text[:start] + text[child.end :]
    return text[:comma] + text[comma + 1 : start] + text[child.end :]


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip())]


def _parse(text: str) -> _Node:
    tokens = _tokens(text)
    root = _value(_take(tokens), tokens, 0)
    if extra := next(tokens, None):
        raise _unexpected(text, extra.start())
    if not isinstance(root.value, dict):
        raise ValueError("its top level is not an object")
    return root


def _tokens(text: str) -> Tokens:
    position = 0
    while position < len(text):
        if not (token := _TOKEN.match(text, position)):
            raise _unexpected(text, position)
        if not token[1]:
            yield token
        position = token.end()


def _value(first: re.Match[str], tokens: Tokens, depth: int) -> _Node:
    if first[0] not in _CLOSERS:
        try:
            return _Node(first.start(), first.end(), json.loads(first[0]))
        except ValueError:
            raise _unexpected(first.string, first.start()) from None
    if depth > _MAX_DEPTH:
        raise ValueError(f"it nests more than {_MAX_DEPTH} deep")
    children, token = [], _take(tokens)
    while token[0] != _CLOSERS[first[0]]:
        key, key_start = None, token.start()
        if first[0] == "{":
            if not token[0].startswith('"') or _take(tokens)[0] != ":":
                raise _unexpected(token.string, key_start)
            key, token = _value(token, tokens, depth).value, _take(tokens)
        child = _value(token, tokens, depth + 1)
        child.key, child.key_start = key, key_start
        children.append(child)
        token = _take(tokens)
        if token[0] == ",":
            child.comma, token = token.start(), _take(tokens)
        elif token[0] != _CLOSERS[first[0]]:
            raise _unexpected(token.string, token.start())
    value = {c.key: c.value for c in children} if first[0] == "{" else [c.value for c in children]
    return _Node(first.start(), token.end(), value, children)


def _take(tokens: Tokens) -> re.Match[str]:
    if token := next(tokens, None):
        return token
    raise ValueError("the JSON ends too soon")


def _unexpected(text: str, position: int) -> ValueError:
    line = text.count("\n", 0, position) + 1
    return ValueError(f"line {line} is not valid JSON")
