"""Claiming files as sources: first by their own paths, and then by what the whole walk has shown."""

import os
import posixpath
import re
import time
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from sdd.core.knowledge import table
from sdd.core.project import Project
from sdd.read.model.formats import DATA, OTHER_PROSE, is_document
from sdd.read.model.kits import KITS, Kit
from sdd.read.model.record_names import is_numbered
from sdd.read.model.shared import copy_names, shared_folder
from sdd.read.model.source import KINDS
from sdd.read.project import layouts
from sdd.read.project.layouts import Claim, Place
from sdd.read.project.walk import NEVER_ENTERED, Folder, walk
from sdd.read.records.places import suggests_decisions
from sdd.read.records.series import SAMPLES, Test, find_records

_POINTER = table("files")["records"]["pointer"]
# `@path` in a rules file. Code is matched too, so that a path in it is passed over.
_IMPORT = r"(?s:```.*?(?:```|\Z))|`[^`\n]*+`|(?<!\S)@([\w./-]{1,300}\w)"
_IMPORT_HOPS = 5  # as far as Claude Code follows them


class Survey(NamedTuple):
    """Plain data, so that it can be cached."""

    started: int
    claims: dict[str, Claim]  # by path
    features: dict[str, str]  # each folder, with its kit's name
    unlisted: dict[str, str]  # each folder that cannot be listed, with the reason
    watched: list[str]  # the folders and files that it depends on
    links: list[str]  # the claimed paths that may lead elsewhere
    memory_roots: list[str]
    nested: list[str]  # folders with a config of their own
    adr_dirs: list[str]  # the folders that `.adr-dir` files name
    doubtful: list[str]  # decision records only if they read like one
    passed_over: list[str]  # in folders whose names suggest decisions


def survey(project: Project, are_records: Test) -> Survey:
    found = Survey(time.time_ns(), {}, {}, {}, [], [], [], [], [], [], [])
    surveyor = _Surveyor(project, found)
    copies = tuple(f"{shared_folder(project)}/{name}/" for name in copy_names(project))
    for folder in walk(project, found.unlisted, found.nested):
        if not f"{folder.path}/".startswith(copies):
            surveyor.visit(folder)
    surveyor.claim_for_kits()
    surveyor.claim_records(are_records)
    surveyor.claim_imports()
    return found._replace(
        watched=sorted(set(found.watched)), passed_over=surveyor.unclaimed(found.passed_over)
    )


class _Surveyor:
    def __init__(self, project: Project, found: Survey) -> None:
        self.project, self.found, self.claims = project, found, found.claims
        self._places = {"": Place()}
        self._configured = {project.config["paths"]["adrs"]}  # for records
        self._documents: list[str] = []

    def visit(self, folder: Folder) -> None:
        if _POINTER in folder.files:
            self._follow_pointer(folder.path)
        place = self._enter(folder) if folder.path else Place()
        prefix = f"{folder.path}/" if folder.path else ""
        watched = {*folder.folders, *folder.files.keys() & {".gitignore"}} - NEVER_ENTERED
        self.found.watched.extend([folder.path, *(prefix + name for name in watched)])
        for name in sorted([name for name in folder.files if name.lower().endswith(layouts.ENDINGS)]):
            path = prefix + name
            if not folder.hidden_depth and (claim := layouts.claim_of(self.project.config, path, place)):
                self.claims[path] = claim
            if is_document(name):
                self._documents.append(path)
            if folder.files[name].is_symlink():
                self.found.links.append(path)
        is_named = folder.path in self._configured or suggests_decisions(posixpath.basename(folder.path))
        if is_named and (place.adrs or not place.feature):
            self.found.passed_over.extend(
                prefix + name for name in folder.files if _may_be_record(name, place)
            )

    def _enter(self, folder: Folder) -> Place:
        place = layouts.place_of(self.project.config, folder, self._place_of(folder.path), self._configured)
        self._places[folder.path] = place
        if place.feature == folder.path:
            self.found.features[folder.path] = place.kit.name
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
        free = [path for path in self.unclaimed(self._documents) if not self._place_of(path).adrs]
        for path, claim in layouts.file_features(free):
            self.claims[path] = claim
            self.found.features[claim.feature] = claim.kit
        for kit in KITS.values():
            claims = layouts.common_files(self.unclaimed(free), kit) if kit.common_files else {}
            if claims and self._is_in_use(kit, list(claims)):
                self.claims.update(claims)

    def _is_in_use(self, kit: Kit, paths: list[str]) -> bool:
        if kit.front_keys:
            headers = (self._text(path).partition("\n---")[0] for path in paths[:: len(paths) // SAMPLES + 1])
            return any(f"\n{key}:" in header for header in headers for key in kit.front_keys)
        folders = [self.project.root / name for name in (kit.marker or kit.home, *kit.installed)]
        return kit.name in self.found.features.values() or any(map(os.path.isdir, folders))

    def claim_records(self, are_records: Test) -> None:
        def look_into(folder: str, samples: list[str]) -> bool:
            self.found.watched.extend(samples)
            return are_records(folder, samples)

        vouched = {folder for folder, place in self._places.items() if place.adrs}
        records = find_records(self.unclaimed(self._documents), vouched, self._configured, look_into)
        for path, is_sure in sorted(records.items()):
            place = self._place_of(path)
            self.claims[path] = Claim(
                "adr", "techspec" if place.feature else "", place.kit.name, place.feature
            )
            if not is_sure:
                self.found.doubtful.append(path)

    def claim_imports(self) -> None:
        """A client loads what a rules file imports, and what that imports in turn."""
        imports_of = cache(self._imports_of)
        loaders = defaultdict(list)
        for rules in [path for path, claim in self.claims.items() if claim.kind == "rules"]:
            reached = {rules}
            for _ in range(_IMPORT_HOPS):
                reached.update(*map(imports_of, reached))
            for path in reached - {rules}:
                loaders[path].append(rules)
        for path in sorted(loaders):
            self.claims[path] = Claim("rules", loaded_by=tuple(loaders[path]))
            self.found.links.append(path)

    def _imports_of(self, importer: str) -> list[str]:
        folder = posixpath.dirname(importer)
        written = set(re.findall(_IMPORT, self._text(importer)))
        paths = [posixpath.normpath(posixpath.join(folder, each)) for each in written]
        paths = [path for path in paths if is_document(path) and not path.startswith(("/", "../", ".sdd/"))]
        self.found.watched.extend(paths)
        return [path for path in self.unclaimed(paths) if os.path.isfile(self.project.root / path)]

    def unclaimed(self, paths: Iterable[str]) -> list[str]:
        return [path for path in paths if path not in self.claims or KINDS[self.claims[path].kind].ordinary]

    def _place_of(self, path: str) -> Place:
        return self._places[path.rpartition("/")[0]]

    def _text(self, path: str) -> str:
        """Empty if it cannot be read. If it is a source, the index then says why."""
        self.found.watched.append(path)
        return self.project.text(path)


def _may_be_record(name: str, place: Place) -> bool:
    if name.lower().endswith(DATA):
        return place.adrs and is_numbered(name)
    return is_document(name) or name.lower().endswith(OTHER_PROSE)
