"""The project's files beyond its documents: which there are, which a rule governs, and their text."""

import os
import posixpath
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from sdd.core import ledger
from sdd.core.errors import SddError
from sdd.core.files import may_hold_secrets
from sdd.core.git import listed_files
from sdd.core.knowledge import table
from sdd.core.text import decode
from sdd.index.index import Index
from sdd.read.code.source_code import reads_imports
from sdd.read.model.code import EVERY_FILE, CodeRule, Reach
from sdd.read.model.record_names import ADR
from sdd.read.project.walk import walk

MAX_BYTES = 32 * 1024 * 1024
SNIFFED = 8000  # bytes; git looks as far to tell a binary file
_VENDORED = frozenset(table("files")["skipped_folders"])


class Files:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.root = index.project.root
        self._own = Reach(spared=spared(index))
        self.text = cache(self._read)

    @cached_property
    def all(self) -> list[str]:
        return list(filter(self.exists, self.listed))

    @cached_property
    def listed(self) -> list[str]:
        """Every file that git tracks or would track, but for sdd's own records. Some may be deleted."""
        paths = self.known_to_git
        if paths is None:
            folders = walk(self.index.project, {}, [])
            paths = [posixpath.join(folder.path, name) for folder in folders for name in folder.files]
        records = (".sdd/", f"{ledger.folder(self.index.project)}/")
        return sorted({path for path in paths if not path.startswith(records)})

    @cached_property
    def known_to_git(self) -> list[str] | None:
        return listed_files(self.root, "--cached")

    @cached_property
    def prefixes(self) -> tuple[str, ...]:
        """Besides ADR, what the project's records are cited as, such as DEC or RFC."""
        return tuple(sorted({adr.prefix for adr in self.index.adrs.all if adr.number} - {ADR}))

    def exists(self, path: str) -> bool:
        return os.path.isfile(f"{self.root}/{path}")

    def is_own(self, path: str) -> bool:
        """Whether it is this project's work: not a document, a vendored copy or another project's file."""
        return self._is_code(path) and self._own.covers(path)

    def _is_code(self, path: str) -> bool:
        return path not in self.index.sources and _VENDORED.isdisjoint(path.split("/")[:-1])

    def governs(self, rule: CodeRule, path: str) -> bool:
        """A rule with no glob governs the project's own work."""
        if rule.kind == "forbid_command" or not rule.reach.covers(path):
            return False
        if rule.kind != "forbid_path" and stores_secrets(path):
            return False
        return bool(rule.reach.globs) or self._is_code(path)

    def under(self, rule: CodeRule, among: list[str]) -> Iterator[str]:
        """Those of the sorted paths that a rule governs."""
        near = starting_like(rule.globs or EVERY_FILE, among)
        return (path for path in near if self.governs(rule, path))

    def _read(self, path: str) -> str | None:
        """None for what is gone, binary or a store of secrets. Raises if it is unreadable."""
        file = os.path.realpath(f"{self.root}/{path}")  # a link is read as what it leads to
        if not self.exists(path) or stores_secrets(path) or stores_secrets(os.path.basename(file)):
            return None
        if file != os.path.normpath(f"{self.root}/{path}"):
            self.index.project.readable(path)  # which refuses a link that leads out, or into git's folder
        try:
            with open(file, "rb") as opened:
                start = opened.read(SNIFFED)
                if b"\0" in start and as_text(start) is None:
                    return None
                data = start + opened.read(MAX_BYTES) if len(start) == SNIFFED else start
        except OSError as error:
            message = f"{path} cannot be read: {error.strerror}"
            raise SddError("unreadable", message, "Check its permissions.") from error
        if len(data) > MAX_BYTES:
            raise SddError("too_large", f"{path} is over {MAX_BYTES >> 20} MB", "Split the file.")
        return as_text(data)


def and_folders(path: str) -> list[str]:
    """The folders above a path, from "." down, and then the path."""
    parts = path.split("/")
    return [".", *("/".join(parts[:end]) for end in range(1, len(parts) + 1))]


def spared(index: Index) -> tuple[str, ...]:
    """The globs of what is not this project's work."""
    return (*index.project.config["sources"]["exclude"], *sorted(index.nested))


def starting_like(globs: Iterable[str], paths: list[str]) -> Iterator[str]:
    """Those of the sorted paths that could match one of the globs, found without a look at the others."""
    end = 0
    for start in sorted(map(_fixed_start, globs)):
        first = max(end, bisect_left(paths, start))
        end = max(end, bisect_left(paths, f"{start}\U0010ffff"))
        yield from map(paths.__getitem__, range(first, end))


def _fixed_start(glob: str) -> str:
    """What every path under the glob starts with."""
    return re.split(r"[*?[{\\]|/\.?/", re.sub(r"^(?>(?:\.?/)+)", "", glob))[0].rstrip("/.")


def stores_secrets(path: str) -> bool:
    """Whether it is a key or a file of settings, such as `.env`. A program such as `id_map.sql` is not."""
    name = path.rpartition("/")[2].lower()
    if not may_hold_secrets(name) or reads_imports(name):
        return False
    suffix = posixpath.splitext(name)[1]
    return name.startswith(".") or suffix in table("code")["data_suffixes"] or may_hold_secrets(suffix)


def as_text(data: bytes) -> str | None:
    """None for a binary file."""
    try:
        return decode(data)
    except ValueError:
        return None
