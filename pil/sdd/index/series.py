"""Looking into a few documents of a series, and remembering whether they were decision records."""

import sqlite3
from contextlib import suppress

from sdd.core.errors import SddError
from sdd.core.project import Project
from sdd.core.text import digest

LINES = 600  # of each, enough to meet a record's parts


def are_records(database: sqlite3.Connection, project: Project, folder: str, samples: list[str]) -> bool:
    texts = {}
    for path in samples:
        with suppress(SddError):
            texts[path] = project.read(path)
    name, key = f"series {folder}", digest(repr(texts))
    saved = database.execute("SELECT value FROM memos WHERE name = ? AND key = ?", (name, key)).fetchone()
    if saved and saved[0] in ("true", "false"):
        return bool(saved[0] == "true")
    verdict = _mostly_records(texts)
    with suppress(sqlite3.Error):
        database.execute("INSERT OR REPLACE INTO memos VALUES (?,?,?)", (name, key, str(verdict).lower()))
    return verdict


def _mostly_records(texts: dict[str, str]) -> bool:
    from sdd.read.document import parse
    from sdd.read.records.shape import shape_of

    shapes = [shape_of(parse(text, LINES, path=path), path) for path, text in texts.items()]
    return "record" in shapes and shapes.count("record") >= shapes.count("plain")
