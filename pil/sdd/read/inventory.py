"""The inventory: which files are sources, of what kind, and of which feature."""

import os
import posixpath
import re
import stat
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from sdd.core.config import CONFIG_FILE
from sdd.core.errors import SddError
from sdd.core.events import EVENTS
from sdd.core.files import may_hold_secrets
from sdd.core.globs import matches
from sdd.core.knowledge import table
from sdd.core.project import Project
from sdd.core.state import shown
from sdd.read import layouts
from sdd.read.kits import KITS, Kit
from sdd.read.layouts import Place
from sdd.read.model.formats import DATA, OTHER_PROSE, is_document
from sdd.read.model.record_names import is_numbered
from sdd.read.model.shared import PIN_FILE, copy_names, read_pin, shared_folder
from sdd.read.model.source import Source
from sdd.read.records.places import suggests_decisions
from sdd.read.records.series import SAMPLES, Test, find_records
from sdd.read.walk import Folder, walk

_POINTER = table("files")["records"]["pointer"]
# `@path` in a rules file. Code is matched too, so that a path in it is passed over.
_IMPORT = re.compile(r"(?s:```.*?(?:```|\Z))|`[^`\n]*+`|(?<!\S)@([\w./-]{1,300}\w)")


@dataclass
class Inventory:
    sources: dict[str, Source] = field(default_factory=dict)
    stats: dict[str, os.stat_result] = field(default_factory=dict)
    features: dict[str, Kit] = field(default_factory=dict)  # by folder
    memory_roots: list[str] = field(default_factory=list)
    nested: list[str] = field(default_factory=list)  # folders with a config of their own
    skipped: dict[str, str] = field(default_factory=dict)  # on purpose
    unreadable: dict[str, str] = field(default_factory=dict)
    doubtful: set[str] = field(default_factory=set)  # decision records only if they read like one
    adr_dirs: list[str] = field(default_factory=list)  # the folders that `.adr-dir` files name
    passed_over: list[str] = field(default_factory=list)  # in folders whose names suggest decisions


def take_inventory(project: Project, are_records: Test) -> Inventory:
    """`are_records` looks into the documents of a series that no name vouches for."""
    survey = _Survey(project)
    found = survey.found
    copies = tuple(f"{shared_folder(project)}/{name}/" for name in copy_names(project))
    for folder in walk(project, found.unreadable, found.nested):
        if not f"{folder.path}/".startswith(copies):
            survey.visit(folder)
    survey.claim_for_kits()
    survey.claim_records(are_records)
    survey.claim_imports()
    survey.add_claimed()
    for name in project.state.names("", "*.jsonl"):
        if name != EVENTS:
            survey.add_resolved(Source(shown(name), "events"))
    for name in copy_names(project):
        survey.add_shared(name)
    return found


class _Survey:
    """Claims files as sources, first by their own paths and then by what the whole walk has shown."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.found = Inventory()
        self._claimed: dict[str, Source] = {}
        self._links: set[str] = set()
        self._places = {"": Place()}
        self._configured = {project.config["paths"]["adrs"]}  # for records
        self._documents: list[str] = []

    def visit(self, folder: Folder) -> None:
        place = self._enter(folder)
        prefix = f"{folder.path}/" if folder.path else ""
        for name in sorted([name for name in folder.files if name.lower().endswith(layouts.ENDINGS)]):
            path = prefix + name
            if not folder.hidden_depth and (source := layouts.source_at(self.project.config, path, place)):
                self._claimed[path] = source
            if is_document(name):
                self._documents.append(path)
            if folder.files[name].is_symlink():
                self._links.add(path)
        if not place.feature and suggests_decisions(posixpath.basename(folder.path)):
            self.found.passed_over += [prefix + name for name in folder.files if _may_be_record(name, place)]

    def _enter(self, folder: Folder) -> Place:
        if _POINTER in folder.files:
            self._follow_pointer(folder.path)
        above = self._places[posixpath.dirname(folder.path)]
        if not folder.path:
            return above
        place = layouts.place_of(self.project.config, folder, above, folder.path in self._configured)
        self._places[folder.path] = place
        if place.feature == folder.path:
            self.found.features[folder.path] = place.kit
        elif place.memory_root == folder.path:
            self.found.memory_roots.append(folder.path)
        return place

    def _follow_pointer(self, folder: str) -> None:
        """adr-tools names its folder in a file."""
        named = self._text(posixpath.join(folder, _POINTER)).strip().replace("\\", "/")
        target = posixpath.normpath(posixpath.join(folder, named))
        if named and target.split("/")[0] not in ("", ".", "..", ".git", ".sdd"):
            self.found.adr_dirs.append(target)
            self._configured.add(target)

    def claim_for_kits(self) -> None:
        """Features that have no folder, then the files that only a kit in use gives a meaning."""
        free = [path for path in self._unclaimed(self._documents) if not self._place_of(path).adrs]
        for source in layouts.file_features(free):
            self._claimed[source.path] = source
            self.found.features[source.feature] = source.kit
        for kit in KITS.values():
            sources = layouts.common_files(self._unclaimed(free), kit)
            if sources and self._is_in_use(kit, sources):
                self._claimed |= {source.path: source for source in sources}

    def _is_in_use(self, kit: Kit, sources: list[Source]) -> bool:
        folders = filter(None, (kit.marker or kit.home, *kit.installed))
        if kit in self.found.features.values() or any(
            (self.project.root / each).is_dir() for each in folders
        ):
            return True
        headers = (
            self._text(each.path).partition("\n---")[0] for each in sources[:: len(sources) // SAMPLES + 1]
        )
        return bool(kit.front_keys) and any(f"\n{key}:" in text for text in headers for key in kit.front_keys)

    def claim_records(self, are_records: Test) -> None:
        vouched = {folder for folder, place in self._places.items() if place.adrs}
        records = find_records(self._unclaimed(self._documents), vouched, self._configured, are_records)
        for path, is_sure in sorted(records.items()):
            place = self._place_of(path)
            self._claimed[path] = Source(
                path, "adr", "techspec" if place.feature else "", place.kit, place.feature
            )
            if not is_sure:
                self.found.doubtful.add(path)
        self.found.passed_over = [
            path for path in self._unclaimed(self.found.passed_over) if not self._is_excluded(path)
        ]

    def claim_imports(self) -> None:
        """A client loads what a rules file imports, and what that imports in turn."""
        waiting = [source for source in self._claimed.values() if source.kind == "rules"]
        waiting.sort(key=lambda source: -source.path.count("/"))  # the widest scope claims a file first
        while waiting:
            importer = waiting.pop()
            for path in self._unclaimed(list(self._imports_of(importer.path))):
                self._claimed[path] = Source(path, "rules", loaded_by=importer.loaded_by or importer.path)
                self._links.add(path)
                waiting.append(self._claimed[path])

    def _imports_of(self, importer: str) -> Iterator[str]:
        text = self._text(importer)
        for written in dict.fromkeys(_IMPORT.findall(text) if "@" in text else ()):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(importer), written))
            is_inside = not path.startswith(("/", "../", ".sdd/"))
            if is_inside and is_document(path) and os.path.isfile(self.project.root / path):
                yield path

    def add_claimed(self) -> None:
        """Links come last, so that one to another source is known to repeat it."""
        for path in sorted(self._claimed, key=self._links.__contains__):
            source = self._claimed[path]
            if self._is_excluded(path):
                self.found.skipped[path] = f"excluded by {CONFIG_FILE}"
            elif path in self._links:
                self.add_resolved(source)
            else:
                self._add(source, f"{self.project.root}/{path}")

    def add_shared(self, name: str) -> None:
        """Of a shared source's copy, only what its pin lists."""
        folder = f"{shared_folder(self.project)}/{name}"
        try:
            for path, copied in read_pin(self.project, name).files.items():
                self.add_resolved(Source(f"{folder}/{path}", copied.kind, origin=name))
        except SddError as error:
            self.found.unreadable[f"{folder}/{PIN_FILE}"] = error.message

    def add_resolved(self, source: Source) -> None:
        """Add a path that may be a link, unless it leaves the project or repeats another source."""
        real = os.path.realpath(self.project.root / source.path)
        target = os.path.relpath(real, self.project.root).replace(os.sep, "/")
        if target.startswith("../"):
            self._refuse(source, "is a link that leads outside the project")
        elif may_hold_secrets(posixpath.basename(target)) or target.startswith(".git/"):
            self._refuse(source, "is a link to a file that may hold secrets")
        elif target in self.found.sources:
            self.found.skipped[source.path] = f"the same file as {target}"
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
                self.found.sources[source.path], self.found.stats[source.path] = source, info
            else:
                self._refuse(source, "is not a regular file")

    def _refuse(self, source: Source, why: str) -> None:
        """No gate depends on an ordinary document, so one that cannot be read is only skipped."""
        path = source.path.encode(errors="replace").decode()
        listed = self.found.skipped if source.traits.ordinary else self.found.unreadable
        listed[path] = f"{path} {why}"

    def _unclaimed(self, paths: list[str]) -> list[str]:
        return [path for path in paths if path not in self._claimed or self._claimed[path].traits.ordinary]

    def _is_excluded(self, path: str) -> bool:
        return any(matches(glob, path) for glob in self.project.config["sources"]["exclude"])

    def _place_of(self, path: str) -> Place:
        return self._places[path.rpartition("/")[0]]

    def _text(self, path: str) -> str:
        """Empty if it cannot be read. If it is a source, the index then says why."""
        with suppress(SddError):
            return self.project.read(path)
        return ""


def _may_be_record(name: str, place: Place) -> bool:
    if name.lower().endswith(DATA):
        return place.adrs and is_numbered(name)
    return is_document(name) or name.lower().endswith(OTHER_PROSE)
