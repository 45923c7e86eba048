"""Opening the cache, and asking it. One that is damaged is made anew."""

import json
import os
import sqlite3
import zlib
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import sdd
from sdd.core.errors import SddError
from sdd.core.project import Project
from sdd.index.cache.rows import TABLES
from sdd.read.project.inventory import Inventory

T = TypeVar("T")
FILE = "index.sqlite"
WAIT_SECONDS = 300
_SETTINGS = (
    f"busy_timeout = {WAIT_SECONDS * 1000}",
    "synchronous = OFF",
    "page_size = 16384",  # before the cache's size, which SQLite turns into a count of pages
    "cache_size = -32000",
)
_DAMAGE = (sqlite3.Error, OSError, EOFError, ValueError, TypeError, KeyError, AttributeError, SddError)


class Database:
    def __init__(
        self, project: Project, fill: Callable[["Database"], Inventory], is_saved: bool = True
    ) -> None:
        """`fill` brings it up to date each time that it is opened, and returns the files that it holds."""
        self._project, self._fill = project, fill
        self._ways = [connect, _anew, _copy_in_memory] if is_saved else [_empty]
        self._open()

    def __del__(self) -> None:
        with suppress(AttributeError, sqlite3.Error):
            self.connection.close()

    def _open(self) -> None:
        """Use the cache; if it is broken, make it anew; if it cannot be written, work in memory."""
        for way in self._ways:
            try:
                self.connection = way(self._project)
                _prepare(self.connection)
                self.inventory = self._fill(self)
                return
            except _DAMAGE:
                self.__del__()
                if way is self._ways[-1]:
                    raise

    def ask(self, sql: str, arguments: Iterable[object], convert: Callable[[Any], T]) -> list[T]:
        arguments = tuple(arguments)
        try:
            return list(map(convert, self.connection.execute(sql, arguments)))
        except _DAMAGE:
            self.connection.close()
            _discard(self._project)
            self._open()
            return list(map(convert, self.connection.execute(sql, arguments)))

    def saved(self, name: str) -> tuple[str, Any]:
        """The key and the value of a memo, or an empty key if there is none."""
        with suppress(*_DAMAGE):
            key, value = self.connection.execute(
                "SELECT key, value FROM memos WHERE name = ?", [name]
            ).fetchone()
            return key, json.loads(value)
        return "", None

    def memo(self, name: str, key: str, compute: Callable[[], T]) -> T:
        """`compute()` as JSON would return it, remembered under `name` until `key` changes."""
        result: T
        old_key, result = self.saved(name)
        if old_key != key or not key:
            value = json.dumps(compute())
            with suppress(sqlite3.Error):
                self.connection.execute("INSERT OR REPLACE INTO memos VALUES (?,?,?)", (name, key, value))
            result = json.loads(value)
        return result


def connect(project: Project) -> sqlite3.Connection:
    """To the cache on disk. Raises OSError where it cannot be written or locked."""
    location = project.state.writable(project.state.own(FILE))
    if not location.exists():
        project.state.drop_other_caches()
    connection = sqlite3.connect(location, timeout=0, isolation_level=None)
    if _is_busy(connection) and not _can_lock(location.parent):
        connection.close()
        raise OSError("this file system has no locks")
    return connection


def is_current(connection: sqlite3.Connection) -> bool:
    """Whether this very engine made it."""
    return bool(connection.execute("PRAGMA user_version").fetchone()[0] == _engine_stamp())


def _anew(project: Project) -> sqlite3.Connection:
    _discard(project)
    return connect(project)


def _empty(_project: Project) -> sqlite3.Connection:
    return sqlite3.connect(":memory:", isolation_level=None)


def _copy_in_memory(project: Project) -> sqlite3.Connection:
    connection = _empty(project)
    with suppress(sqlite3.Error, OSError):
        address = f"{project.state.path(project.state.own(FILE)).as_uri()}?mode=ro"
        with closing(sqlite3.connect(address, timeout=0, uri=True)) as saved:
            if saved.execute("PRAGMA quick_check").fetchone()[0] == "ok":
                saved.backup(connection)
    return connection


def _discard(project: Project) -> None:
    for suffix in ("", "-journal"):
        with suppress(OSError):
            project.state.delete(project.state.own(FILE + suffix))


def _can_lock(folder: Path) -> bool:
    """False on some network drives. There SQLite calls every file busy, even one that nobody else knows."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(dir=folder) as private, closing(sqlite3.connect(f"{private}/probe", 0)) as probe:
        return not _is_busy(probe)


def _is_busy(connection: sqlite3.Connection) -> bool:
    try:
        connection.execute("PRAGMA user_version")
    except sqlite3.Error as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


def _prepare(connection: sqlite3.Connection) -> None:
    for setting in _SETTINGS:
        connection.execute(f"PRAGMA {setting}")
    if is_current(connection):
        return
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        if not is_current(connection):  # another process may have just made it
            for (table,) in connection.execute(
                "SELECT name FROM sqlite_master WHERE type = 'table'"
            ).fetchall():
                connection.execute(f'DROP TABLE IF EXISTS "{table}"')
            for command in TABLES.split(";"):
                connection.execute(command)
            connection.execute(f"PRAGMA user_version = {_engine_stamp()}")


@cache
def _engine_stamp() -> int:
    """Changes with the version, and with the code and the tables that read files."""
    stamp = zlib.crc32(sdd.__version__.encode())
    for package in ("core", "read", "index"):
        for folder, subfolders, names in os.walk(Path(sdd.__file__).parent / package):
            subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
            for name in sorted(names):
                with open(f"{folder}/{name}", "rb", buffering=0) as file:
                    stamp = zlib.crc32(file.read(), stamp)
    return stamp >> 1  # SQLite keeps a signed number
