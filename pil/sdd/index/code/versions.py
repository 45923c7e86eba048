"""The project as git holds it: the files that differ from a commit, and the rules of another version.

Which records are in force, and where, depends on the config and on other records. So another version's
documents are written to a temporary folder, and read there as a project of their own.
"""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from sdd.core.config import CONFIG_FILE
from sdd.core.errors import SddError
from sdd.core.files import inside_git
from sdd.core.git import blobs, git_bytes, git_fields, listed_files
from sdd.core.project import Project
from sdd.index.code.files import Files, as_text, stores_secrets
from sdd.index.code.rules import Rulebook, remembered, rulebook
from sdd.index.index import Index
from sdd.read.model.feature import MAP_FILE
from sdd.read.model.formats import SUFFIXES
from sdd.read.model.shared import PIN_FILE

_BEARING = (*SUFFIXES, ".txt", ".mdc", CONFIG_FILE, MAP_FILE, PIN_FILE, ".adr-dir")
_FILE_MODE = "100"  # how the mode of a plain file starts
_LINK_MODE = "120000"
_SUBMODULE_MODE = "160000"


class Changed(NamedTuple):
    """One file that differs from the commit. A blob is git's name for a text, and empty if there is none."""

    old_path: str
    old_blob: str = ""
    new_blob: str = ""


class Diff:
    """The files that differ from a commit, by today's path: in the working tree, staged and committed."""

    def __init__(self, root: Path, commit: str) -> None:
        self.root = root
        self.commit = commit

    @cached_property
    def working(self) -> dict[str, Changed]:
        untracked = {path: Changed(path) for path in listed_files(self.root) or ()}
        return untracked | self._compare("diff", self.commit)

    @cached_property
    def staged(self) -> dict[str, Changed]:
        return self._compare("diff-index", "--cached", self.commit)

    @cached_property
    def committed(self) -> dict[str, Changed]:
        return self._compare("diff-tree", "-r", self.commit, "HEAD")

    @property
    def paths(self) -> list[str]:
        """Those that are staged or in the working tree, with the old names of files that moved."""
        return sorted({*self.working, *self.staged, *(change.old_path for change in self.working.values())})

    def through(self, links: Iterable[str]) -> dict[str, Changed]:
        """The working tree's changes, and for each of these links, that of the file which it leads to."""
        targets = {
            link: Path(os.path.relpath(os.path.realpath(self.root / link), self.root)) for link in links
        }
        changes = {link: self.working.get(target.as_posix()) for link, target in targets.items()}
        return {link: Changed(link, each.old_blob) for link, each in changes.items() if each} | self.working

    def text_before(self, path: str) -> str:
        """What today's file held at the commit, whatever it was called."""
        old_path = self.working.get(path, Changed(path)).old_path
        return as_text(git_bytes(self.root, "cat-file", "blob", f"{self.commit}:./{old_path}") or b"") or ""

    def _compare(self, command: str, *sides: str) -> dict[str, Changed]:
        options = ("-z", "--raw", "--no-abbrev", "-M", "--relative")
        listed = git_fields(self.root, command, *options, *sides, "--")
        if listed is None:
            hint = "Run `git status` to see why."
            raise SddError("git_failed", f"git could not diff against {self.commit}", hint)
        changes = {}
        fields = iter(listed)
        for header in fields:
            old_mode, new_mode, old_blob, new_blob, status = header.removeprefix(":").split()
            old_path = next(fields)
            path = next(fields) if status.startswith("R") else old_path
            changes[path] = Changed(old_path, _if_file(old_mode, old_blob), _if_file(new_mode, new_blob))
        return changes


def _if_file(mode: str, blob: str) -> str:
    return blob if mode.startswith(_FILE_MODE) else ""


def special_entries(files: Files) -> tuple[set[str], list[str], list[str]]:
    """The files that a sparse checkout leaves out, the submodules, and the links."""
    absent, by_mode = set(), defaultdict(list)
    for row in git_fields(files.root, "ls-files", "-z", "-t", "--stage") or ():
        header, path = row.split("\t", 1)
        by_mode[header.split()[1]].append(path)
        if row.startswith("S") and not files.exists(path):
            absent.add(path)
    return absent, by_mode[_SUBMODULE_MODE], by_mode[_LINK_MODE]


def bears_on_rules(path: str) -> bool:
    """Whether a file's content can change which rules are in force."""
    return path.lower().endswith(_BEARING) and not stores_secrets(path)


def rules_at(index: Index, commit: str) -> Rulebook:
    """The rules that were in force at a commit, under its own config and scopes."""
    files, links = _tree(index, "", commit)
    linked = {posixpath.normpath(f"{path}/../{to}") for path, to in links.items() if bears_on_rules(path)}
    documents = {path: stored for path, stored in files.items() if bears_on_rules(path) or path in linked}
    others = stand_ins(files)

    def read() -> Rulebook:
        contents: dict[str, bytes] = {}
        for folder in {folder for folder, _ in documents.values()}:
            inside = {path: blob for path, (where, blob) in documents.items() if where == folder}
            contents |= blobs(index.project.root / folder, inside)
        return rules_among(index, contents, others, links)

    return remembered(index, "rules-at-commit", repr((documents, others, links)), read)


def _tree(index: Index, folder: str, commit: str) -> tuple[dict[str, tuple[str, str]], dict[str, str]]:
    """Each file's repository and blob, and each link's target. A submodule counts if it is read today."""
    repository = index.project.root / folder
    links: dict[str, str] = {}
    files, link_blobs = {}, {}
    for row in git_fields(repository, "ls-tree", "-z", "-r", commit) or ():
        header, name = row.split("\t", 1)
        mode, _, blob = header.split()
        path = folder + name
        if mode.startswith(_FILE_MODE):
            files[path] = (folder, blob)
        elif mode == _LINK_MODE:
            link_blobs[path] = blob
        elif holds_sources(index, path):
            inner_files, inner_links = _tree(index, f"{path}/", blob)
            files |= inner_files
            links |= inner_links
    return files, links | {path: os.fsdecode(to) for path, to in blobs(repository, link_blobs).items()}


def holds_sources(index: Index, folder: str) -> bool:
    return any(path.startswith(f"{folder}/") for path in index.sources)


def stand_ins(paths: Iterable[str]) -> list[str]:
    """One name for the other files of each folder and suffix, which tell a package from a handbook."""
    names = set()
    for path in paths:
        folder, slash, name = path.rpartition("/")
        if not name.startswith(".") and not name.lower().endswith(_BEARING):
            names.add(f"{folder}{slash}sdd-stand-in.{name.rpartition('.')[2]}")
    return sorted(names)


def rules_among(
    index: Index, documents: dict[str, bytes], others: list[str], links: dict[str, str]
) -> Rulebook:
    """The rules of a project that has these documents, other files and links."""
    from tempfile import TemporaryDirectory

    from sdd.read.records.code_rules import may_hold_rules

    if not any(may_hold_rules(as_text(data) or "") for data in documents.values()):
        return Rulebook([], [], {})
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        root = Path(folder).resolve()
        for path, content in (dict.fromkeys([*others, CONFIG_FILE], b"") | documents | links).items():
            file = Path(os.path.realpath(root / path))
            if not file.is_relative_to(root) or inside_git(file.relative_to(root)):
                continue
            file.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, bytes):
                file.write_bytes(content)
            else:
                with suppress(OSError, ValueError):  # where links cannot be made, the checkout has none
                    file.symlink_to(content)
        try:
            project = Project(root)
        except SddError:  # the change may be the one that repairs the config
            (root / CONFIG_FILE).unlink(missing_ok=True)  # it may be a link
            (root / CONFIG_FILE).touch()
            project = Project(root)
        return rulebook(Index(project, records_only=True))
