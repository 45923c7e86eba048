"""Bringing one settings file from the entries that sdd put there to those that it wants there."""

import json
from types import ModuleType
from typing import Any, NamedTuple

from sdd.install import jsonc, toml_tables
from sdd.install.settings import Setting, leaves

_HOOK = "sdd hook"


class Merged(NamedTuple):
    text: str | None  # None: no file
    row: dict[str, Any] | None  # the file's row in the record
    clashes: list[Setting]  # entries that someone wrote otherwise, and that stay their way


def editor_for(path: str) -> ModuleType:
    return toml_tables if path.endswith(".toml") else jsonc


def recorded(path: str, row: dict[str, Any] | None) -> list[Setting]:
    entries = row["entries"] if row else []
    return [Setting(path, tuple(entry["keys"]), entry["value"], entry["in_list"]) for entry in entries]


def merge(path: str, text: str | None, row: dict[str, Any] | None, wanted: list[Setting]) -> Merged:
    """Raises ValueError if the file cannot be changed safely."""
    editor, ours = editor_for(path), recorded(path, row)
    created = text is None or bool(row and row["created"])
    empty = dict(row["empty"]) if row and text is not None else {}
    text = text or ""
    kept, clashes = [], []
    for entry in reversed([entry for entry in ours if entry not in wanted]):
        data = editor.read(text)
        if not entry.held_by(data):
            clashes += [entry] if _rewritten(entry, data, wanted) else []
        elif not (created and _others_need(entry, data)):
            text = editor.remove(text, entry, empty)
            _verify(leaves(editor.read(text)) + leaves(entry.nested()) == leaves(data))
    for entry in wanted:
        data = editor.read(text)
        if entry.held_by(data) or _rewritten(entry, data, wanted):
            kept += [entry] if entry in ours else []
            clashes += [] if entry.held_by(data) else [entry]
            continue
        text = editor.add(text, entry, empty)
        _verify(leaves(editor.read(text)) == leaves(data) + leaves(entry.nested()))
        kept.append(entry)
    entries = [{"keys": list(entry.keys), "value": entry.value, "in_list": entry.in_list} for entry in kept]
    row = {"created": created, "entries": entries, "empty": empty} if kept else None
    return Merged(None if created and not text.strip() else text, row, clashes)


def _rewritten(entry: Setting, data: Any, wanted: list[Setting]) -> bool:
    """Whether the file has this entry in someone's own words."""
    found = entry.found_in(data)
    if not entry.in_list or not isinstance(found, list):
        return found is not None and not entry.in_list
    others = [item for item in found if all(item != setting.value for setting in wanted)]
    return _HOOK in json.dumps(entry.value) and _HOOK in json.dumps(others, default=str)


def _others_need(entry: Setting, data: Any) -> bool:
    """An entry that is not about sdd, such as the file's `version`, stays while other entries do."""
    return "sdd" not in json.dumps(entry.nested()) and data != entry.nested()


def _verify(only_ours_changed: bool) -> None:
    if not only_ours_changed:
        raise ValueError("its layout does not allow an edit of sdd's entries alone")
