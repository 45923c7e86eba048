"""Bringing one settings file from the entries that sdd put there to those that it wants there."""

import json
from collections import Counter
from collections.abc import Iterator
from types import ModuleType
from typing import Any, NamedTuple

from sdd.workflow.install import jsonc, toml_tables, yaml_lists
from sdd.workflow.install.settings import Keys, Setting, value_at

UNSAFE = (ValueError, RecursionError)
_HOOK = "sdd hook"
_EDITORS = {"toml": toml_tables, "yaml": yaml_lists, "yml": yaml_lists}


class Merged(NamedTuple):
    text: str | None  # None: no file
    row: dict[str, Any] | None  # the file's row in the record
    clashes: list[Setting]  # entries that someone wrote otherwise, and that stay their way


def editor_for(path: str) -> ModuleType:
    return _EDITORS.get(path.rpartition(".")[2], jsonc)


def recorded(path: str, row: dict[str, Any] | None) -> list[Setting]:
    entries = row["entries"] if row else []
    return [Setting(path, tuple(entry["keys"]), entry["value"], entry["in_list"]) for entry in entries]


def merge(path: str, text: str | None, row: dict[str, Any] | None, wanted: list[Setting]) -> Merged:
    """Raises one of UNSAFE if the file cannot be changed safely."""
    editor, ours = editor_for(path), recorded(path, row)
    created = text is None or bool(row and row["created"])  # by sdd
    empty = dict(row["empty"]) if row and text is not None else {}
    text = text or ""
    kept, clashes = [], []
    for entry in reversed([entry for entry in ours if entry not in wanted]):
        data = editor.read(text)
        if _rewritten(entry, data, wanted):
            clashes.append(entry)
        elif entry.held_by(data) and not (created and _others_need(entry, data)):
            text = editor.remove(text, entry, empty)
            _verify(editor.read(text), entry, data)
    for entry in wanted:
        data = editor.read(text)
        is_ours = entry in ours
        if _rewritten(entry, data, wanted):
            clashes.append(entry)
        elif not entry.held_by(data):
            text, is_ours = editor.add(text, entry, empty), True
            _verify(data, entry, editor.read(text))
        if is_ours:
            kept.append({"keys": list(entry.keys), "value": entry.value, "in_list": entry.in_list})
    row = {"created": created, "entries": kept, "empty": empty} if kept else None
    return Merged(None if created and not text.strip() else text, row, clashes)


def _rewritten(entry: Setting, data: Any, wanted: list[Setting]) -> bool:
    """Whether the file has this entry in someone's own words."""
    found = value_at(data, entry.keys)
    if found is None or entry.held_by(data):
        return False
    if not entry.in_list:
        return True
    known = [setting.value for setting in wanted]
    others = [item for item in found if item not in known] if isinstance(found, list) else []
    return _HOOK in json.dumps(entry.value) and _HOOK in json.dumps(others, default=str)


def _others_need(entry: Setting, data: Any) -> bool:
    """An entry that is not about sdd, such as the file's `version`, stays while other entries do."""
    return "sdd" not in json.dumps(entry.nested()) and data != entry.nested()


def _verify(without: Any, entry: Setting, with_it: Any) -> None:
    """An edit must have changed its own entry alone."""
    if Counter([*_leaves(without), *_leaves(entry.nested())]) != Counter(_leaves(with_it)):
        raise ValueError("its layout does not allow an edit of sdd's entries alone")


def _leaves(data: Any, keys: Keys = ()) -> Iterator[tuple[Keys, str]]:
    """Every value with its place. A key with nothing under it is a place for entries, not a value."""
    if isinstance(data, dict):
        for key, inner in data.items():
            yield from _leaves(inner, (*keys, key))
    elif data is not None:
        for item in data if isinstance(data, list) else [data]:
            yield keys, json.dumps(item, sort_keys=True, default=str)
