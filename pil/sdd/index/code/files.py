"""The project's files beyond its documents: which there are, and their text today and at a commit."""

import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from sdd.core import ledger
from sdd.core.errors import SddError
from sdd.core.files import inside_git, may_hold_secrets
from sdd.core.git import git, git_bytes
from sdd.core.globs import matches
from sdd.core.knowledge import table
from sdd.core.text import decode
from sdd.index.index import Index
from sdd.read.model.code import CodeRule
from sdd.read.model.record_names import ADR
from sdd.read.source_code import reads_imports
from sdd.read.walk import walk

MAX_BYTES = 32 * 1024 * 1024
SNIFFED = 8000  # bytes; git looks as far to tell a binary file


class Files:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.root = index.project.root
        self._texts: dict[str, str | None] = {}

    @cached_property
    def all(self) -> list[str]:
        return [path for path in self.listed if os.path.isfile(f"{self.root}/{path}")]

    @cached_property
    def listed(self) -> list[str]:
        """Every file that git tracks or would track, but for sdd's own records. Some may be deleted."""
        listed = git(self.root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        if listed is None:
            folders = walk(self.index.project, {}, [])
            paths = {f"{folder.path}/{name}".lstrip("/") for folder in folders for name in folder.files}
        else:
            paths = set(filter(None, listed.split("\0")))
        records = (".sdd/", f"{ledger.folder(self.index.project)}/")
        return sorted(path for path in paths if not path.startswith(records))

    @cached_property
    def prefixes(self) -> tuple[str, ...]:
        """Besides ADR, what the project's records are cited as, such as DEC or RFC."""
        return tuple(sorted({adr.prefix for adr in self.index.adrs.all if adr.number} - {ADR}))

    def is_own(self, path: str) -> bool:
        """Whether it is this project's work: not a document, a vendored copy or another project's file."""
        return not (
            path in self.index.sources
            or not self._skipped_folders.isdisjoint(path.split("/")[:-1])
            or any(path.startswith(f"{folder}/") for folder in self.index.nested)
            or any(matches(glob, path) for glob in self.index.project.config["sources"]["exclude"])
        )

    def under(self, rule: CodeRule, among: Iterable[str] | None = None) -> list[str]:
        """The files that a rule governs. With no glob, those are the project's own."""
        covered = filter(rule.covers, self.all if among is None else among)
        return [path for path in covered if rule.globs or self.is_own(path)]

    def text(self, path: str) -> str | None:
        """None for what is gone, binary, a link or named like a secret. Raises if it is unreadable."""
        if path not in self._texts:
            self._texts[path] = self._read(path)
        return self._texts[path]

    def _read(self, path: str) -> str | None:
        file = self.root / path
        is_program = reads_imports(path) and not file.name.startswith(".")  # such as `id_maker.py`
        if may_hold_secrets(file.name) and not is_program:
            return None
        if inside_git(Path(path)) or os.path.realpath(file) != str(file) or not os.path.isfile(file):
            return None
        try:
            with open(file, "rb") as opened:
                start = opened.read(SNIFFED)
                if b"\0" in start and _as_text(start) is None:
                    return None
                data = start + opened.read(MAX_BYTES)
        except OSError as error:
            message = f"{path} cannot be read: {error.strerror}"
            raise SddError("unreadable", message, "Check its permissions.") from error
        if len(data) > MAX_BYTES:
            raise SddError("too_large", f"{path} is over {MAX_BYTES >> 20} MB", "Split the file.")
        return _as_text(data)

    @cached_property
    def _skipped_folders(self) -> frozenset[str]:
        return frozenset(table("files")["skipped_folders"])


class Base:
    """The project as it was at the commit that a branch left."""

    def __init__(self, index: Index, commit: str) -> None:
        self.root = index.project.root
        self.commit = commit

    def path_of(self, path: str) -> str:
        """What today's file was called."""
        return self._renamed.get(path, path)

    def text(self, path: str) -> str | None:
        data = git_bytes(self.root, "cat-file", "blob", f"{self.commit}:./{path}")
        return None if data is None else _as_text(data)

    @cached_property
    def _renamed(self) -> dict[str, str]:
        options = ("-z", "--name-status", "-M", "--diff-filter=R", "--relative")
        fields = (git(self.root, "diff", *options, self.commit, "--") or "").split("\0")
        return dict(zip(fields[2::3], fields[1::3], strict=False))


def _as_text(data: bytes) -> str | None:
    try:
        return decode(data)
    except ValueError:
        return None
