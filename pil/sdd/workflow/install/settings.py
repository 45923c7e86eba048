"""One entry in a client's settings file."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

Keys = tuple[str, ...]


class Setting(NamedTuple):
    path: str  # a JSON, TOML or YAML file in the project
    keys: Keys
    value: Any
    in_list: bool = False  # `value` is one item of the list at `keys`, not the whole value there

    def nested(self, depth: int = 0) -> Any:
        """The data that would hold only this entry, from `keys[depth]` down."""
        data = [self.value] if self.in_list else self.value
        for key in reversed(self.keys[depth:]):
            data = {key: data}
        return data

    def shown(self) -> str:
        """As a person would write it in its file."""
        if not self.path.endswith(".toml"):
            return json.dumps(self.nested())
        # JSON's strings, numbers, booleans and lists of them are also TOML's.
        rows = "".join(f"{key} = {json.dumps(value)}\n" for key, value in self.value.items())
        return f"[{'.'.join(self.keys)}]\n{rows}"

    def held_by(self, data: Any) -> bool:
        found = value_at(data, self.keys)
        if self.in_list:
            return isinstance(found, list) and self.value in found
        return bool(found == self.value)


def value_at(data: Any, keys: Iterable[str]) -> Any:
    """What a file's data has at `keys`, or None."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data
