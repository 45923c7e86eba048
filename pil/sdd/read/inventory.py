"""The inventory: which files are sources, of what kind, and of which feature. It opens none of them."""

import os
import posixpath
import stat
from dataclasses import dataclass, field
from typing import NamedTuple

from sdd.core.config import CONFIG_FILE
from sdd.core.events import EVENTS
from sdd.core.files import may_hold_secrets
from sdd.core.globs import matches
from sdd.core.project import Project
from sdd.core.state import shown
from sdd.kits import CUSTOM, NONE, OWN, Kit, kit_of
from sdd.knowledge import table
from sdd.model.feature import MAP_FILE
from sdd.model.source import Source
from sdd.read import layouts
from sdd.read.memory_tree import is_memory_root, memory_kind
from sdd.read.walk import Folder, walk

_MANIFESTS = frozenset(table("files")["manifests"])


class _Place(NamedTuple):
    """What a folder inherits from those above it."""

    feature: str = ""
    kit: Kit = NONE
    memory_root: str = ""
    adrs: bool = False


@dataclass
class Inventory:
    sources: dict[str, Source] = field(default_factory=dict)
    stats: dict[str, os.stat_result] = field(default_factory=dict)
    features: dict[str, Kit] = field(default_factory=dict)  # by folder
    memory_roots: list[str] = field(default_factory=list)
    nested: list[str] = field(default_factory=list)  # folders with a config of their own
    skipped: dict[str, str] = field(default_factory=dict)  # on purpose
    unreadable: dict[str, str] = field(default_factory=dict)


def take_inventory(project: Project) -> Inventory:
    found = Inventory()
    places = {"": _Place()}
    links: list[Source] = []
    excluded = project.config["sources"]["exclude"]
    for folder in walk(project, found.unreadable, found.nested):
        place = places[folder.path] = _place(project, folder, places[posixpath.dirname(folder.path)])
        if folder.path and place.feature == folder.path:
            found.features[folder.path] = place.kit
        elif folder.path and place.memory_root == folder.path:
            found.memory_roots.append(folder.path)
        for name, entry in sorted(folder.files.items()):
            if not (source := _classify(project, folder.path, name, place)):
                continue
            if excluded and any(matches(glob, source.path) for glob in excluded):
                found.skipped[source.path] = f"excluded by {CONFIG_FILE}"
            elif entry.is_symlink():
                links.append(source)
            else:
                _add(found, source, entry.path)
    for source in (*links, *_event_logs(project)):
        _add_resolved(found, project, source)
    return found


def _place(project: Project, folder: Folder, above: _Place) -> _Place:
    path, paths = folder.path, project.config["paths"]
    if not path or above.memory_root:
        return above
    parent, name = posixpath.split(path)
    if layouts.is_adr_folder(name) or path == paths["adrs"]:
        return above._replace(adrs=True)
    if above.feature:
        return above
    if kit := kit_of(path, folder.files):
        return _Place(path, kit)
    if MAP_FILE in folder.files:
        return _Place(path, OWN)
    if any(matches(glob, path, below=False) for glob in project.config["sources"]["features"]):
        return _Place(path, CUSTOM)
    in_features = parent == paths["features"] or posixpath.basename(parent) == "docs"
    if in_features and any(map(layouts.marks_feature, folder.files)):
        return _Place(path, OWN)
    if is_memory_root(folder.folders) or (path == paths["memory"] and "constitution.md" not in folder.files):
        return _Place(memory_root=path)
    return above


def _classify(project: Project, folder: str, name: str, place: _Place) -> Source | None:
    path = f"{folder}/{name}" if folder else name
    lowered, stage = name.lower(), ""
    markdown = lowered.endswith((".md", ".markdown"))
    included = project.config["sources"]["include"]
    kind = next((k for k, globs in included.items() if any(matches(g, path) for g in globs)), "")
    if kind and (markdown or lowered.endswith((".txt", ".mdx", ".mdc"))):
        stage = layouts.feature_file(f"{kind}.md", NONE).stage if place.feature else ""
    elif not markdown:
        kind = _other_kind(path, lowered, place)
    elif place.memory_root:
        kind = memory_kind(path[len(place.memory_root) + 1 :])
    elif place.adrs:
        kind = "adr" if layouts.is_adr(name, posixpath.basename(folder).lower()) else ""
        stage = "techspec" if place.feature else ""
    elif place.feature:
        kind, stage = layouts.feature_file(path[len(place.feature) + 1 :], place.kit)
    elif folder == project.config["paths"]["intelligence"]:
        kind = "promoted"
    else:
        kind = layouts.project_file(path)
    return Source(path, kind, stage, place.kit, place.feature) if kind else None


def _other_kind(path: str, name: str, place: _Place) -> str:
    if name in _MANIFESTS:
        return "manifest"
    if name == MAP_FILE and path == f"{place.feature}/{MAP_FILE}":
        return "map"
    if path == CONFIG_FILE:
        return "config"
    return layouts.project_file(path) if name.endswith((".mdc", "rules")) else ""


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
