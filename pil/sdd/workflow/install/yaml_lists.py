"""Adding an item to a list in YAML that people also write, and taking it out again; a twin of `jsonc`.

Whole lines are spliced, so comments and layout survive. Anything but block style raises ValueError.
"""

import json
from typing import Any

from sdd.workflow.install.settings import Keys, Setting

Node = Any  # of PyYAML, which knows where each value was written


def read(text: str) -> dict[str, Any]:
    import yaml

    try:
        data = yaml.safe_load(text) or {}
    except yaml.YAMLError as error:
        raise ValueError("it is not valid YAML") from error
    if not isinstance(data, dict) or any(isinstance(token, yaml.AliasToken) for token in yaml.scan(text)):
        raise ValueError("it is not a mapping without aliases")
    return data


def add(text: str, setting: Setting, empty: dict[str, str]) -> str:
    """The item goes first under the deepest key that exists. `empty` notes a key that held nothing."""
    chain = _chain(text, setting.keys)
    lines = text.split("\n")
    if chain:
        key, value = chain[-1]
        at, indent = key.start_mark.line + 1, key.start_mark.column + 2
        if value.value and value.start_mark.line >= at:
            indent = value.start_mark.column
        elif value.tag.endswith(":null"):
            empty["/".join(setting.keys[: len(chain)])] = ""
        else:
            raise ValueError(f"{key.value} is not a block of lines")
    else:
        at, indent = len(lines) - (lines[-1] == ""), 0
    new = [*(f"{key}:" for key in setting.keys[len(chain) :]), f"- {json.dumps(setting.value)}"]
    lines[at:at] = [" " * (indent + 2 * depth) + line for depth, line in enumerate(new)]
    return "\n".join(lines)


def remove(text: str, setting: Setting, empty: dict[str, str]) -> str:
    """Takes out the item, and the keys that were made for it."""
    items = _chain(text, setting.keys)[-1][1].value
    text = _without_lines(text, next(item for item in items if item.value == setting.value))
    for depth in range(len(setting.keys), 0, -1):
        key, value = _chain(text, setting.keys[:depth])[-1]
        if value.value or empty.pop("/".join(setting.keys[:depth]), None) is not None:
            break
        text = _without_lines(text, key)
    return text


def _chain(text: str, keys: Keys) -> list[tuple[Node, Node]]:
    """The key and the value of each of `keys`, for as long as they exist."""
    import yaml

    chain = []
    node = yaml.compose(text, yaml.SafeLoader)
    for name in keys:
        pairs = {pair[0].value: pair for pair in node.value} if isinstance(node, yaml.MappingNode) else {}
        if name not in pairs:
            break
        chain.append(pairs[name])
        node = pairs[name][1]
        if getattr(node, "flow_style", False):
            raise ValueError(f"{'.'.join(keys)} is not a block of lines")
    return chain


def _without_lines(text: str, node: Node) -> str:
    lines = text.split("\n")
    del lines[node.start_mark.line : node.end_mark.line + 1]
    return "\n".join(lines)
