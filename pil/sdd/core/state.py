"""The one door to `.sdd/`. Git, a zip or a copy can deliver that folder, so what lies there proves nothing.

No link is followed, and only regular files are opened. To tell what this checkout wrote, sdd uses a file's
inode number and change time: the system sets both, and no sender can choose or foresee them.
"""

import errno
import json
import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from sdd.core.files import write_atomic
from sdd.core.text import digest

_FOLDER = ".sdd"
_CACHE = "cache"
_ANCHOR = f"{_CACHE}/anchor"  # an empty file, whose stamp starts the name of each cache
_STAMPED = r"[0-9a-f]{16}-.+"


class ObstacleError(OSError):
    """Something that sdd never makes, such as a link, lies where sdd keeps a file or a folder."""


def shown(name: str) -> str:
    """The project path of a name under `.sdd/`, for messages and output."""
    return f"{_FOLDER}/{name}"


def is_state(path: str) -> bool:
    """Whether a project path lies in `.sdd/`, on any file system's idea of equal names."""
    return path.split("/")[0].lower().rstrip(". ") == _FOLDER


class State:
    """Names are relative to `.sdd/`. To a reader, what is unsafe is absent; a writer gets an OSError."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self.obstacles: set[str] = set()  # those met so far, to tell the user
        self.is_read_only = False

    def path(self, name: str, *, folder: bool = False) -> Path:
        """Where a file is or would be, once nothing but real folders leads to it."""
        parts = (_FOLDER, *name.split("/")) if name else (_FOLDER,)
        if ".." in parts:
            raise ValueError(f"{name} leaves {_FOLDER}")
        for depth in range(1, len(parts) + 1):
            try:
                mode = self._root.joinpath(*parts[:depth]).lstat().st_mode
            except FileNotFoundError:
                break
            needs_folder = folder or depth < len(parts)
            if stat.S_ISLNK(mode):
                raise self._obstacle("/".join(parts[:depth]), "is a link")
            if needs_folder and not stat.S_ISDIR(mode):
                raise self._obstacle("/".join(parts[:depth]), "is not a folder")
            if not needs_folder and not stat.S_ISREG(mode):
                raise self._obstacle("/".join(parts), "is not a regular file")
        return self._root.joinpath(*parts)

    def writable(self, name: str) -> Path:
        """The path of a file, with its folders made. Raises OSError in a read-only checkout."""
        if self.is_read_only:
            raise PermissionError(errno.EROFS, "is not to be written", shown(name))
        path = self.path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if not os.path.lexists(ignore := self._root / _FOLDER / ".gitignore"):
            write_atomic(ignore, "*\n", durable=False)
        return path

    def in_place(self, name: str) -> Path:
        """The path of a file that is changed rather than replaced. Refuses a hard link."""
        path = self.writable(name)
        with suppress(FileNotFoundError):
            if path.lstat().st_nlink > 1:
                raise self._obstacle(shown(name), "is a hard link")
        return path

    def info(self, name: str) -> os.stat_result | None:
        with suppress(OSError):
            return self.path(name).lstat()
        return None

    def has_folder(self, name: str) -> bool:
        with suppress(OSError):
            return self.path(name, folder=True).exists()
        return False

    def names(self, folder: str, pattern: str = "*") -> list[str]:
        """The regular files directly in a folder, sorted."""
        try:
            listed = sorted(os.listdir(self.path(folder, folder=True)))
        except OSError:
            return []
        prefix = f"{folder}/" if folder else ""
        return [prefix + name for name in listed if fnmatchcase(name, pattern) and self.info(prefix + name)]

    def read(self, name: str) -> bytes | None:
        with suppress(OSError):
            return self.path(name).read_bytes()
        return None

    def table(self, name: str) -> dict[str, Any]:
        """The object in a JSON file; empty if the file is absent or damaged."""
        with suppress(ValueError, TypeError, RecursionError):
            return dict(json.loads(self.read(name) or b""))
        return {}

    def records(self, name: str) -> Iterator[dict[str, Any]]:
        """The whole records of a JSONL file. Torn lines are skipped."""
        with suppress(OSError), open(self.path(name), "rb") as file:
            for line in file:
                with suppress(ValueError, RecursionError):
                    if isinstance(record := json.loads(line), dict):
                        yield record

    def write(self, name: str, content: str | bytes | Iterable[str], *, durable: bool = True) -> None:
        if durable or not self._holds(name, content):
            write_atomic(self.writable(name), content, durable=durable)

    def _holds(self, name: str, content: object) -> bool:
        """Replacing a file makes the system write it out at once, which takes longer than comparing."""
        info, data = self.info(name), content.encode(errors="replace") if isinstance(content, str) else None
        return bool(info and data and info.st_size == len(data) and self.read(name) == data)

    def append(self, name: str, lines: str) -> None:
        with open(self.in_place(name), "ab+", buffering=0) as file:
            if file.tell():
                file.seek(-1, os.SEEK_END)
                if file.read(1) != b"\n":
                    lines = "\n" + lines  # leave a torn line on its own
            file.write(lines.encode())

    def delete(self, name: str) -> None:
        """One regular file. Nothing here deletes a tree."""
        if self.info(name):
            self.path(name).unlink(missing_ok=True)

    def stamp(self, name: str) -> str:
        """A mark that lasts while this very file lies untouched, and that no copy has. Empty for no file."""
        info = self.info(name)
        # The device's number is left out, because a restart can change it.
        return digest(f"{info.st_ino} {info.st_ctime_ns}")[:16] if info else ""

    def own(self, name: str) -> str:
        """The name for a cache that only this checkout can have written, since no sender could know it."""
        if not (stamp := self.stamp(_ANCHOR)):
            with suppress(FileExistsError):
                self.writable(_ANCHOR).touch(exist_ok=False)
            stamp = self.stamp(_ANCHOR)
        return f"{_CACHE}/{stamp}-{name}"

    def own_names(self, pattern: str) -> list[str]:
        return self.names(_CACHE, self.own(pattern).removeprefix(f"{_CACHE}/"))

    def drop_other_caches(self) -> None:
        """Free the space of caches that came along when the project was copied."""
        own = self.own("")
        for name in self.names(_CACHE):
            if re.fullmatch(_STAMPED, name.removeprefix(f"{_CACHE}/")) and not name.startswith(own):
                self.delete(name)

    def _obstacle(self, path: str, cause: str) -> ObstacleError:
        self.obstacles.add(f"{path} {cause}")
        return ObstacleError(errno.EPERM, cause, path)
