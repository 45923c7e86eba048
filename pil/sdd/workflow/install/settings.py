"""One entry in a client's settings file."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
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


def by_list(settings: Iterable[Setting]) -> list[Setting]:
    """The same entries, with the items of each list as one, for a person to read."""
    joined: dict[Keys, Setting] = {}
    for setting in settings:
        if setting.in_list:
            whole = joined.setdefault(setting.keys, Setting(setting.path, setting.keys, []))
            whole.value.append(setting.value)
        else:
            joined[setting.keys] = setting
    return list(joined.values())


def leaves(data: Any) -> Counter[tuple[Keys, str]]:
    """Every value with its place, so that two versions of a file can be subtracted."""

    def walk(keys: Keys, value: Any) -> Iterator[tuple[Keys, str]]:
        if isinstance(value, dict):
            for key, inner in value.items():
                yield from walk((*keys, key), inner)
        else:
            for item in value if isinstance(value, list) else [value]:
                yield keys, json.dumps(item, sort_keys=True, default=str)

    return Counter(walk((), data))
