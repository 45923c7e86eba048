"""The inventory: which files are sources, of what kind, and of which feature."""

import os
import posixpath
import stat
from collections.abc import Callable
from typing import Any, Protocol

from sdd.core.config import CONFIG_FILE
from sdd.core.errors import SddError
from sdd.core.events import EVENTS
from sdd.core.files import UNSETTLED_NS, may_hold_secrets
from sdd.core.globs import matches
from sdd.core.project import Project
from sdd.core.state import shown
from sdd.core.text import digest
from sdd.read.model.kits import kit_named
from sdd.read.model.shared import PIN_FILE, copy_names, read_pin, shared_folder
from sdd.read.model.source import Source
from sdd.read.project.survey import Survey, survey
from sdd.read.records.series import Test


class Memos(Protocol):
    def saved(self, name: str) -> tuple[str, Any]: ...

    def memo(self, name: str, key: str, compute: Callable[[], Any]) -> Any: ...


def take_inventory(project: Project, are_records: Test, memos: Memos | None = None) -> "Inventory":
    """`are_records` looks into the documents of a series that no name vouches for.

    With `memos`, the folders are surveyed again only once something that the last survey saw has changed.
    """
    if not memos:
        return Inventory(project, survey(project, are_records))
    key, saved = memos.saved("survey")
    if key and key == _key(project, Survey(*saved)):
        return Inventory(project, Survey(*saved))
    found = survey(project, are_records)
    if key := _key(project, found):
        memos.memo("survey", key, lambda: found)
    return Inventory(project, found)


def _key(project: Project, found: Survey) -> str:
    """Changes with the config, and with any path that the survey watches. Empty while one is unsettled."""
    root, stamps = f"{project.root}/", []
    for path in found.watched:
        try:
            stamps.append(max((info := os.stat(root + path)).st_mtime_ns, info.st_ctime_ns))
        except (OSError, ValueError):
            stamps.append(0)
    if max(stamps) > found.started - UNSETTLED_NS:
        return ""
    return digest(repr((project.config, copy_names(project), stamps)))


class Inventory:
    def __init__(self, project: Project, found: Survey) -> None:
        self._project = project
        self.sources: dict[str, Source] = {}
        self.stats: dict[str, os.stat_result] = {}
        self.skipped: dict[str, str] = {}  # on purpose, each with the reason
        self.unreadable = dict(found.unlisted)
        self.features = {folder: kit_named(name) for folder, name in found.features.items()}
        self.memory_roots, self.nested, self.adr_dirs = found.memory_roots, found.nested, found.adr_dirs
        self.doubtful = set(found.doubtful)
        self.passed_over = [path for path in found.passed_over if not self._is_excluded(path)]
        links = set(found.links)
        # Links come last, so that one to another source is known to repeat it.
        for path in sorted(found.claims, key=links.__contains__):
            kind, stage, kit, feature, loaded_by = found.claims[path]
            source = Source(path, kind, stage, kit_named(kit), feature, loaded_by=tuple(loaded_by))
            if self._is_excluded(path):
                self.skipped[path] = f"excluded by {CONFIG_FILE}"
            elif path in links:
                self._add_resolved(source)
            else:
                self._add(source, f"{project.root}/{path}")
        for name in project.state.names("", "*.jsonl"):
            if name != EVENTS:
                self._add_resolved(Source(shown(name), "events"))
        for name in copy_names(project):
            self._add_shared(name)

    def _is_excluded(self, path: str) -> bool:
        return any(matches(glob, path) for glob in self._project.config["sources"]["exclude"])

    def _add_shared(self, name: str) -> None:
        """Of a shared source's copy, only what its pin lists."""
        folder = f"{shared_folder(self._project)}/{name}"
        try:
            for path, copied in read_pin(self._project, name).files.items():
                self._add_resolved(Source(f"{folder}/{path}", copied.kind, origin=name))
        except SddError as error:
            self.unreadable[f"{folder}/{PIN_FILE}"] = error.message

    def _add_resolved(self, source: Source) -> None:
        """Add a path that may be a link, unless it leaves the project or repeats another source."""
        real = os.path.realpath(self._project.root / source.path)
        target = os.path.relpath(real, self._project.root).replace(os.sep, "/")
        if target.startswith("../"):
            self._refuse(source, "is a link that leads outside the project")
        elif may_hold_secrets(posixpath.basename(target)) or target.startswith(".git/"):
            self._refuse(source, "is a link to a file that may hold secrets")
        elif target in self.sources:
            self.skipped[source.path] = f"the same file as {target}"
        else:
            self._add(source, real)

    def _add(self, source: Source, location: str) -> None:
        try:
            source.path.encode()
            info = os.stat(location)
        except UnicodeEncodeError:
            self._refuse(source, "has a name that is not UTF-8")
        except OSError as error:
            self._refuse(source, f"cannot be read: {error.strerror}")
        else:
            if stat.S_ISREG(info.st_mode):
                self.sources[source.path], self.stats[source.path] = source, info
            else:
                self._refuse(source, "is not a regular file")

    def _refuse(self, source: Source, why: str) -> None:
        """No gate depends on an ordinary document, so one that cannot be read is only skipped."""
        path = source.path.encode(errors="replace").decode()
        listed = self.skipped if source.traits.ordinary else self.unreadable
        listed[path] = f"{path} {why}"
