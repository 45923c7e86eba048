"""Looking into a few documents of a series, and remembering whether they were decision records."""

import os
import sqlite3
from contextlib import suppress

from sdd.core.errors import SddError
from sdd.core.project import Project

LINES = 600  # of each, enough to meet a record's parts


def are_records(database: sqlite3.Connection, project: Project, folder: str, samples: list[str]) -> bool:
    name, key = f"series {folder}", repr([(path, _signature(project, path)) for path in samples])
    saved = database.execute("SELECT value FROM memos WHERE name = ? AND key = ?", (name, key)).fetchone()
    if saved and saved[0] in ("true", "false"):
        return bool(saved[0] == "true")
    verdict = _mostly_records(project, samples)
    with suppress(sqlite3.Error):
        database.execute("INSERT OR REPLACE INTO memos VALUES (?,?,?)", (name, key, str(verdict).lower()))
    return verdict


def _signature(project: Project, path: str) -> tuple[int, ...]:
    with suppress(OSError):
        info = os.stat(f"{project.root}/{path}")
        return info.st_size, info.st_mtime_ns, info.st_ctime_ns
    return ()


def _mostly_records(project: Project, samples: list[str]) -> bool:
    from sdd.read.document import parse
    from sdd.read.records.shape import shape_of

    shapes = []
    for path in samples:
        with suppress(SddError):  # it is named if the others make it a record
            shapes.append(shape_of(parse(project.read(path), LINES, path=path), path))
    return shapes.count("record") > shapes.count("plain")
