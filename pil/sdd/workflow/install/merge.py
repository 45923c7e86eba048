"""Bringing one settings file from the entries that sdd put there to those that it wants there."""

import json
from types import ModuleType
from typing import Any, NamedTuple

from sdd.workflow.install import jsonc, toml_tables, yaml_lists
from sdd.workflow.install.settings import Setting, leaves, value_at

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
    """Raises ValueError if the file cannot be changed safely."""
    ours = recorded(path, row)
    file = _SettingsFile(path, text, row)
    kept, clashes = [], []
    for entry in reversed([entry for entry in ours if entry not in wanted]):
        data = file.data()
        if entry.held_by(data):
            if not (file.created and _others_need(entry, data)):
                file.remove(entry)
        elif _rewritten(entry, data, wanted):
            clashes.append(entry)
    for entry in wanted:
        data = file.data()
        if not entry.held_by(data):
            if not _rewritten(entry, data, wanted):
                file.add(entry)
                kept.append(entry)
                continue
            clashes.append(entry)
        if entry in ours:
            kept.append(entry)
    return Merged(file.final_text(), file.row(kept), clashes)


class _SettingsFile:
    """A file under edit. Each edit is checked to have changed its own entry alone."""

    def __init__(self, path: str, text: str | None, row: dict[str, Any] | None) -> None:
        self.editor = editor_for(path)
        self.text = text or ""
        self.created = text is None or bool(row and row["created"])  # by sdd
        self.empty = dict(row["empty"]) if row and text is not None else {}

    def data(self) -> Any:
        return self.editor.read(self.text)

    def add(self, entry: Setting) -> None:
        before = leaves(self.data())
        self.text = self.editor.add(self.text, entry, self.empty)
        _verify(leaves(self.data()) == before + leaves(entry.nested()))

    def remove(self, entry: Setting) -> None:
        before = leaves(self.data())
        self.text = self.editor.remove(self.text, entry, self.empty)
        _verify(leaves(self.data()) + leaves(entry.nested()) == before)

    def final_text(self) -> str | None:
        return None if self.created and not self.text.strip() else self.text

    def row(self, kept: list[Setting]) -> dict[str, Any] | None:
        if not kept:
            return None
        entries = [{"keys": list(each.keys), "value": each.value, "in_list": each.in_list} for each in kept]
        return {"created": self.created, "entries": entries, "empty": self.empty}


def _rewritten(entry: Setting, data: Any, wanted: list[Setting]) -> bool:
    """Whether the file has this entry in someone's own words."""
    found = value_at(data, entry.keys)
    if not entry.in_list:
        return found is not None
    if not isinstance(found, list):
        return False
    others = [item for item in found if all(item != setting.value for setting in wanted)]
    return _HOOK in json.dumps(entry.value) and _HOOK in json.dumps(others, default=str)


def _others_need(entry: Setting, data: Any) -> bool:
    """An entry that is not about sdd, such as the file's `version`, stays while other entries do."""
    return "sdd" not in json.dumps(entry.nested()) and data != entry.nested()


def _verify(only_ours_changed: bool) -> None:
    if not only_ours_changed:
        raise ValueError("its layout does not allow an edit of sdd's entries alone")
