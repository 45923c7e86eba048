"""The disposable SQLite cache of redacted passages. Output never depends on its state."""

import os
import sqlite3
import zlib
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

import sdd
from sdd.core.project import Project
from sdd.index import passages
from sdd.index.rows import IS_STATEMENT
from sdd.read.model.link import Link
from sdd.read.model.passage import Passage

FILE = "index.sqlite"
WAIT_SECONDS = 300
_NOT_ENGINE = {"__pycache__", "data", "schemas"}
_TABLES = {
    "files": "(path TEXT PRIMARY KEY, kind, signature, hash, error, fields) WITHOUT ROWID",
    "passages": f"({', '.join(Passage._fields)})",
    "tasks": "(path, id, details)",
    "links": f"({', '.join(Link._fields)})",
    "claims": "(path, statement, skeleton, way)",
    "memos": "(name TEXT PRIMARY KEY, key, value)",
    **passages.TABLES,
}
_INDEXES = (
    "passages(path)",
    f"passages(id) WHERE {IS_STATEMENT}",
    f"passages(type) WHERE {IS_STATEMENT}",
    "tasks(path)",
    "texts(file)",
    "links(path)",
    "claims(path)",
    "claims(skeleton, way)",
    "links(relation, target)",
)


@cache
def _engine_stamp() -> int:
    """Changes with the engine's code and data, so that a cache is only used by the engine that filled it."""
    stamp = 0
    for folder, subfolders, names in os.walk(Path(sdd.__file__).parent):
        subfolders[:] = sorted(set(subfolders) - _NOT_ENGINE)
        for name in sorted(names):
            with open(f"{folder}/{name}", "rb", buffering=0) as file:
                stamp = zlib.crc32(file.read(), stamp)
    return stamp >> 1  # SQLite keeps a signed number


def connect(project: Project, how: str) -> sqlite3.Connection:
    """The cache on disk, or a copy in memory for a checkout that cannot be written."""
    in_memory = how in ("in memory", "empty")
    location = ":memory:" if in_memory else project.state.writable(project.state.own(FILE))
    database = sqlite3.connect(location, timeout=0, isolation_level=None)
    try:
        if how == "in memory":
            _copy_saved(project, database)
        elif _is_busy(database) and not can_lock(Path(location).parent):
            raise sqlite3.OperationalError("this file system has no locks")
        database.execute(f"PRAGMA busy_timeout = {WAIT_SECONDS * 1000}")
        database.execute("PRAGMA synchronous = OFF")
        database.execute("PRAGMA cache_size = -32000")
        if is_outdated(database):
            database.execute("BEGIN IMMEDIATE")
            if is_outdated(database):
                _create(database)
                with suppress(OSError):
                    if not in_memory:
                        project.state.drop_other_caches()
            database.execute("COMMIT")
    except sqlite3.Error:
        database.close()
        raise
    return database


def can_lock(folder: Path) -> bool:
    """False on some network drives. There SQLite calls every file busy, even one that nobody else knows."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(dir=folder) as private, closing(sqlite3.connect(f"{private}/probe", 0)) as probe:
        return not _is_busy(probe)


def _is_busy(database: sqlite3.Connection) -> bool:
    try:
        database.execute("PRAGMA user_version")
    except sqlite3.OperationalError as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


def discard(project: Project) -> None:
    for suffix in ("", "-journal"):
        with suppress(OSError):
            project.state.delete(project.state.own(FILE + suffix))


def is_outdated(database: sqlite3.Connection) -> bool:
    return bool(database.execute("PRAGMA user_version").fetchone()[0] != _engine_stamp())


def _copy_saved(project: Project, database: sqlite3.Connection) -> None:
    with suppress(sqlite3.Error, OSError):
        address = f"{project.state.path(project.state.own(FILE)).as_uri()}?mode=ro"
        with closing(sqlite3.connect(address, timeout=0, uri=True)) as saved:
            if saved.execute("PRAGMA quick_check").fetchone()[0] == "ok":
                saved.backup(database)


def _create(database: sqlite3.Connection) -> None:
    for name in ("vocabulary", "search", *_TABLES):
        database.execute(f"DROP TABLE IF EXISTS {name}")
    for name, columns in _TABLES.items():
        database.execute(f"CREATE TABLE {name} {columns}")
    for number, columns in enumerate(_INDEXES):
        database.execute(f"CREATE INDEX by_{number} ON {columns}")
    database.execute("CREATE VIRTUAL TABLE search USING fts5(terms, content=passages, tokenize=ascii)")
    database.execute("CREATE VIRTUAL TABLE vocabulary USING fts5vocab(search, row)")
    database.execute(f"PRAGMA user_version = {_engine_stamp()}")
