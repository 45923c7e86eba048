"""The inventory: which files are sources, of what kind, and of which feature."""

import os
import posixpath
import stat
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from sdd.core.config import CONFIG_FILE
from sdd.core.errors import SddError
from sdd.core.events import EVENTS
from sdd.core.files import may_hold_secrets
from sdd.core.globs import matches
from sdd.core.knowledge import table
from sdd.core.project import Project
from sdd.core.state import shown
from sdd.read import kit_files, layouts
from sdd.read.kits import CUSTOM, NONE, OWN, Kit, kit_of
from sdd.read.memory_tree import is_memory_root, memory_kind
from sdd.read.model.feature import MAP_FILE
from sdd.read.model.formats import NAMES, SUFFIXES, is_document
from sdd.read.model.shared import PIN_FILE, copy_names, read_pin, shared_folder
from sdd.read.model.source import Source
from sdd.read.records.places import is_adr_folder, suggests_decisions
from sdd.read.records.series import Test, find_records
from sdd.read.remembered import is_rule_file
from sdd.read.walk import Folder, walk

_MANIFESTS = frozenset(table("files")["manifests"])
_POINTER = table("files")["records"]["pointer"]
_OTHER_PROSE = tuple(table("files")["records"]["other_suffixes"])
_OTHER_RULES = (".mdc", "rules", *NAMES)
# No other file can be a source, and most of a repository is passed over by this test alone.
_ENDINGS = (*SUFFIXES, *_OTHER_PROSE, *_MANIFESTS, MAP_FILE, CONFIG_FILE, *_OTHER_RULES)


class _Place(NamedTuple):
    """What a folder inherits from those above it."""

    feature: str = ""
    kit: Kit = NONE
    memory_root: str = ""
    adrs: bool = False  # in a folder that is named or configured for them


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
    _add_all(found, project, survey.claimed, survey.links)
    for source in _shared_copies(project, found):
        _add_resolved(found, project, source)
    return found


class _Survey:
    """What the walk has shown so far."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.found = Inventory()
        self.claimed: dict[str, Source] = {}
        self.links: set[str] = set()
        self._places = {"": _Place()}
        self._pointed_at = {project.config["paths"]["adrs"]}
        self._unclaimed: list[str] = []  # documents that may yet be decision records

    def visit(self, folder: Folder) -> None:
        place = self._enter(folder)
        prefix = f"{folder.path}/" if folder.path else ""
        names = sorted([name for name in folder.files if name.lower().endswith(_ENDINGS)])
        for name in names:
            path = prefix + name
            source = None if folder.is_hidden else _classify(self.project, path, place)
            if source:
                self.claimed[path] = source
            if is_document(name) and self._is_unclaimed(path):
                self._unclaimed.append(path)
            if folder.files[name].is_symlink():
                self.links.add(path)
        if names and not place.feature and suggests_decisions(posixpath.basename(folder.path)):
            self.found.passed_over += [prefix + name for name in names if _is_prose(name)]

    def claim_for_kits(self) -> None:
        """Features that have no folder, then the files that only a kit in use gives a meaning."""
        free = [path for path in self._unclaimed if not self._places[posixpath.dirname(path)].adrs]
        for source in kit_files.file_features(free):
            self.claimed[source.path] = source
            self.found.features[source.feature] = source.kit
        free = list(filter(self._is_unclaimed, free))
        for source in kit_files.common_files(self.project, free, set(self.found.features.values())):
            self.claimed[source.path] = source
        self._unclaimed = list(filter(self._is_unclaimed, self._unclaimed))

    def claim_records(self, are_records: Test) -> None:
        records = find_records(
            self._unclaimed, lambda folder: self._places[folder].adrs, are_records, self._pointed_at
        )
        for path in sorted(records.sure | records.doubtful):
            place = self._places[posixpath.dirname(path)]
            stage = "techspec" if place.feature else ""
            self.claimed[path] = Source(path, "adr", stage, place.kit, place.feature)
        self.found.doubtful = records.doubtful
        self.found.passed_over = list(filter(self._is_unclaimed, self.found.passed_over))

    def _enter(self, folder: Folder) -> _Place:
        for named in _adr_dir(self.project, folder):
            self.found.adr_dirs.append(named)
            self._pointed_at.add(named)
        above = self._places[folder.path.rpartition("/")[0]]
        place = self._places[folder.path] = _place(self.project, folder, above, self._pointed_at)
        if folder.path and place.feature == folder.path:
            self.found.features[folder.path] = place.kit
        elif folder.path and place.memory_root == folder.path:
            self.found.memory_roots.append(folder.path)
        return place

    def _is_unclaimed(self, path: str) -> bool:
        return path not in self.claimed or self.claimed[path].traits.ordinary


def _is_prose(path: str) -> bool:
    return is_document(path) or path.lower().endswith(_OTHER_PROSE)


def _adr_dir(project: Project, folder: Folder) -> list[str]:
    """The folder that adr-tools' file names."""
    if _POINTER in folder.files:
        with suppress(SddError):
            named = project.read(posixpath.join(folder.path, _POINTER)).strip().replace("\\", "/")
            target = posixpath.normpath(posixpath.join(folder.path, named))
            if target.split("/")[0] not in ("", ".", "..", ".git", ".sdd"):
                return [target]
    return []


def _add_all(found: Inventory, project: Project, claimed: dict[str, Source], links: set[str]) -> None:
    """Links come last, so that one to another source is known to repeat it."""
    excluded = project.config["sources"]["exclude"]
    for path in sorted(claimed, key=links.__contains__):
        if excluded and any(matches(glob, path) for glob in excluded):
            found.skipped[path] = f"excluded by {CONFIG_FILE}"
        elif path in links:
            _add_resolved(found, project, claimed[path])
        else:
            _add(found, claimed[path], f"{project.root}/{path}")
        if claimed[path].traits.ordinary and path in found.unreadable:  # no gate depends on it
            found.skipped[path] = found.unreadable.pop(path)
    for source in _event_logs(project):
        _add_resolved(found, project, source)


def _place(project: Project, folder: Folder, above: _Place, pointed_at: set[str]) -> _Place:
    path, paths = folder.path, project.config["paths"]
    if not path or above.memory_root:
        return above
    parent, _, name = path.rpartition("/")
    if (is_adr_folder(name) and not kit_of(path, folder.files)) or path in pointed_at:
        return above._replace(adrs=True)
    if above.feature or folder.is_hidden:
        return above
    if kit := kit_of(path, folder.files):
        return above if _only_groups(folder, kit) else _Place(path, kit)
    if MAP_FILE in folder.files:
        return _Place(path, OWN)
    if any(matches(glob, path, below=False) for glob in project.config["sources"]["features"]):
        return _Place(path, CUSTOM)
    in_features = parent == paths["features"] or parent.rpartition("/")[2] == "docs"
    if in_features and any(map(layouts.marks_feature, folder.files)):
        return _Place(path, OWN)
    if is_memory_root(folder.folders) or (path == paths["memory"] and _holds_notes(folder)):
        return _Place(memory_root=path)
    return above


def _holds_notes(folder: Folder) -> bool:
    """Spec Kit keeps its constitution in a folder of the same name, and remembered rules need no tree."""
    return "constitution.md" not in folder.files and {*folder.files, *folder.folders} != {"rules"}


def _only_groups(folder: Folder, kit: Kit) -> bool:
    if not kit.nests or not folder.folders or kit.deltas in folder.folders:
        return False
    kinds = (layouts.feature_file(name, kit).kind for name in folder.files if is_document(name))
    return all(kind == "note" for kind in kinds)


def _classify(project: Project, path: str, place: _Place) -> Source | None:
    folder, name = posixpath.split(path)
    lowered, stage = name.lower(), ""
    is_prose = is_document(lowered)
    included = project.config["sources"]["include"]
    kind = next((k for k, globs in included.items() if any(matches(g, path) for g in globs)), "")
    if kind and (is_prose or lowered.endswith((".txt", ".mdc"))):
        stage = layouts.feature_file(f"{kind}.md", NONE).stage if place.feature else ""
    elif is_rule_file(project.config, path):
        return Source(path, "remembered")
    elif not is_prose:
        kind = _other_kind(path, lowered, place)
    elif place.memory_root:
        kind = memory_kind(path[len(place.memory_root) + 1 :])
    elif place.adrs:
        kind = layouts.project_file(name)  # which of the others are records is settled by series
    elif place.feature:
        kind, stage = layouts.feature_file(path[len(place.feature) + 1 :], place.kit)
    elif folder == project.config["paths"]["intelligence"]:
        kind = "promoted"
    elif folder.startswith(f"{project.config['paths']['intelligence']}/"):
        kind = ""  # sdd's own records
    else:
        kind = layouts.project_file(path) or ("document" if layouts.is_ordinary(path) else "")
    return Source(path, kind, stage, place.kit, place.feature) if kind else None


def _other_kind(path: str, name: str, place: _Place) -> str:
    if name in _MANIFESTS:
        return "manifest"
    if name == MAP_FILE and path == f"{place.feature}/{MAP_FILE}":
        return "map"
    if path == CONFIG_FILE:
        return "config"
    return layouts.project_file(path) if name.endswith(_OTHER_RULES) else ""


def _shared_copies(project: Project, found: Inventory) -> Iterator[Source]:
    """Only what a pin lists."""
    for name in copy_names(project):
        folder = f"{shared_folder(project)}/{name}"
        try:
            files = read_pin(project, name).files
        except SddError as error:
            found.unreadable[f"{folder}/{PIN_FILE}"] = error.message
        else:
            yield from (
                Source(f"{folder}/{path}", copied.kind, origin=name) for path, copied in files.items()
            )


def _event_logs(project: Project) -> list[Source]:
    logs = (name for name in project.state.names("", "*.jsonl") if name != EVENTS)
    return [Source(shown(name), "events") for name in logs]


def _add_resolved(found: Inventory, project: Project, source: Source) -> None:
    """Add a path that may be a link, unless it leaves the project or repeats another source."""
    real = os.path.realpath(project.root / source.path)
    target = os.path.relpath(real, project.root).replace(os.sep, "/")
    if target.startswith("../"):
        found.unreadable[source.path] = f"{source.path} is a link that leads outside the project"
    elif may_hold_secrets(posixpath.basename(target)) or target.startswith(".git/"):
        found.unreadable[source.path] = f"{source.path} is a link to a file that may hold secrets"
    elif target in found.sources:
        found.skipped[source.path] = f"the same file as {target}"
    else:
        _add(found, source, real)


def _add(found: Inventory, source: Source, location: str) -> None:
    try:
        source.path.encode()
        info = os.stat(location)
    except UnicodeEncodeError:
        shown = source.path.encode(errors="replace").decode()
        found.unreadable[shown] = f"{shown} has a name that is not UTF-8"
    except OSError as error:
        found.unreadable[source.path] = f"{source.path} cannot be read: {error.strerror}"
    else:
        if stat.S_ISREG(info.st_mode):
            found.sources[source.path], found.stats[source.path] = source, info
        else:
            found.unreadable[source.path] = f"{source.path} is not a regular file"
