"""Reading the ledger of human decisions: one small JSON file each, so that branches merge."""

import json
import os
from collections.abc import Iterator
from typing import Any

from sdd.core.errors import SddError
from sdd.core.project import Project

_FIELDS = {**dict.fromkeys(("id", "kind", "outcome", "by", "at", "via", "ref"), str), "data": dict}


def folder(project: Project) -> str:
    return f"{project.config['paths']['intelligence']}/ledger".removeprefix("./")


def entries(project: Project, kind: str | None = None) -> list[dict[str, Any]]:
    """The decisions, oldest first. A damaged file decides nothing; `damaged` names it."""
    found = (entry for _, entry in _files(project, kind) if entry and kind in (None, entry["kind"]))
    return sorted(found, key=lambda entry: (entry["at"], entry["id"]))


def damaged(project: Project) -> list[str]:
    return sorted(path for path, entry in _files(project, None) if entry is None)


def _files(project: Project, kind: str | None) -> Iterator[tuple[str, dict[str, Any] | None]]:
    ledger = folder(project)
    try:
        names = os.listdir(project.path(ledger))
    except (FileNotFoundError, NotADirectoryError):
        return
    for name in names:
        if name.endswith(".json") and (kind or "") in name:  # the name spares opening the other kinds
            yield f"{ledger}/{name}", _read(project, f"{ledger}/{name}")


def _read(project: Project, path: str) -> dict[str, Any] | None:
    try:
        entry = json.loads(project.read(path))
    except (SddError, ValueError, RecursionError):
        return None
    if not isinstance(entry, dict) or entry.get("version") != 1:
        return None
    return entry if all(isinstance(entry.get(key), shape) for key, shape in _FIELDS.items()) else None
