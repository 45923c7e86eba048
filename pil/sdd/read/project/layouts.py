"""A file's kind, from its path. The names are in `knowledge/files.toml`, the kits and the language files."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from typing import NamedTuple

from sdd.core.config import CONFIG_FILE, Config
from sdd.core.globs import matches
from sdd.core.knowledge import table
from sdd.core.knowledge.words import Words
from sdd.core.text import fold, words
from sdd.read.model.feature import MAP_FILE
from sdd.read.model.formats import NAMES, SUFFIXES, is_document
from sdd.read.model.kits import CUSTOM, KITS, NONE, OWN, Kit, kit_at, kit_of
from sdd.read.model.record_names import is_numbered
from sdd.read.model.stages import ORDER
from sdd.read.project.memory_tree import is_memory_root, is_rule_file, memory_kind
from sdd.read.project.walk import Folder
from sdd.read.records.places import is_adr_folder

_FILES = table("files")
_FEATURE_FILES = {Words(f"files.{concept}"): role for concept, role in _FILES["feature"].items()}
_STAGE_OF = dict(reversed(_FILES["feature"].values()))  # by kind
_FILE_FEATURES = [
    (kit, kind, ending) for kit in KITS.values() for kind, row in kit.file_features.items() for ending in row
]
_OTHER_RULES = (".mdc", "rules", *NAMES)
# No other file can be a source, and most of a repository is passed over by this test alone.
ENDINGS = (*SUFFIXES, ".txt", *_FILES["manifests"], MAP_FILE, CONFIG_FILE, *_OTHER_RULES)


class Place(NamedTuple):
    """What a folder is, or inherits from those above it."""

    feature: str = ""
    kit: Kit = NONE
    memory_root: str = ""
    adrs: bool = False  # it is, or lies in, a folder that is named or configured for them


class Claim(NamedTuple):
    """What a file is taken for, in the terms of `Source`."""

    kind: str
    stage: str = ""
    kit: str = ""
    feature: str = ""
    loaded_by: tuple[str, ...] = ()


class FileFeature(NamedTuple):
    """A document of a feature that has no folder."""

    kit: Kit = NONE
    kind: str = ""  # empty for any other file
    above: str = ""  # the folder that the kit's own folders lie in
    name: str = ""


def place_of(config: Config, folder: Folder, above: Place, adr_folders: Collection[str]) -> Place:
    path = folder.path
    if above.memory_root:
        return above
    kit = kit_of(path, folder.files)
    if path in adr_folders or (not kit and is_adr_folder(posixpath.basename(path))):
        return above._replace(adrs=True)
    if above.feature or folder.hidden_depth or (kit and kit.nests and _only_groups(folder, kit)):
        return above
    if kit := kit or _other_kit(config, folder):
        return Place(path, kit)
    if is_memory_root(folder.folders) or (path == config["paths"]["memory"] and _holds_notes(folder)):
        return Place(memory_root=path)
    return above


def _only_groups(folder: Folder, kit: Kit) -> bool:
    """Whether it holds features, and has none of a feature's own files."""
    kinds = {_feature_file(name, kit)[0] for name in filter(is_document, folder.files)}
    return bool(folder.folders) and kit.deltas not in folder.folders and kinds <= {"note"}


def _other_kit(config: Config, folder: Folder) -> Kit | None:
    """For a feature of sdd's own, or one that the config names."""
    if MAP_FILE in folder.files:
        return OWN
    if any(matches(glob, folder.path, below=False) for glob in config["sources"]["features"]):
        return CUSTOM
    parent = posixpath.dirname(folder.path)
    if parent != config["paths"]["features"] and posixpath.basename(parent) != "docs":
        return None
    # A manual has pages called context.md and tasks.md too, so those need capitals or a number.
    early = rf"{Words('files.idea_sign').pattern}|prd|tech[-_ ]?spec"
    sign = rf"(?:{early}|\d\d?[-_ .]+(?:{early}|tasks|execution|review|memory))\.md"
    is_feature = "CONTEXT.md" in folder.files or any(re.fullmatch(sign, fold(name)) for name in folder.files)
    return OWN if is_feature else None


def _holds_notes(folder: Folder) -> bool:
    """Spec Kit keeps its constitution in a folder of the same name, and remembered rules need no tree."""
    return "constitution.md" not in folder.files and {*folder.files, *folder.folders} != {"rules"}


def claim_of(config: Config, path: str, place: Place) -> Claim | None:
    """What a file is by its path alone. Which files are decision records is settled later, by series."""
    stage = ""
    if kind := _included_as(config, path):
        stage = _STAGE_OF.get(kind, "execution") if place.feature else ""
    elif is_rule_file(config, path):
        return Claim("remembered")
    elif not is_document(path):
        kind = _other_kind(path, place)
    elif place.memory_root:
        kind = memory_kind(path[len(place.memory_root) + 1 :])
    elif place.adrs:
        kind = "" if is_numbered(path) else _project_file(posixpath.basename(path))
    elif place.feature:
        kind, stage = _feature_file(path[len(place.feature) + 1 :], place.kit)
    elif posixpath.dirname(path) == config["paths"]["intelligence"]:
        kind = "promoted"
    elif not path.startswith(f"{config['paths']['intelligence']}/"):  # the rest there is sdd's own
        kind = _project_file(path) or _ordinary_kind(path)
    return Claim(kind, stage, place.kit.name, place.feature) if kind else None


def _included_as(config: Config, path: str) -> str:
    for kind, globs in config["sources"]["include"].items():
        if path.lower().endswith((*SUFFIXES, ".txt", ".mdc")) and any(matches(glob, path) for glob in globs):
            return str(kind)
    return ""


def _other_kind(path: str, place: Place) -> str:
    name = posixpath.basename(path).lower()
    if name in _FILES["manifests"]:
        return "manifest"
    if path == f"{place.feature}/{MAP_FILE}":
        return "map"
    if path == CONFIG_FILE:
        return "config"
    return _project_file(path) if name.endswith(_OTHER_RULES) else ""


def _feature_file(inner: str, kit: Kit) -> tuple[str, str]:
    """A document's kind and stage, from its path below the feature's folder."""
    for kind, pattern in kit.feature_files.items():
        if re.fullmatch(pattern, inner, re.I):
            return kind, _STAGE_OF[kind]
    return _role_by_name(inner.lstrip("0123456789.-_ "))


@cache
def _role_by_name(inner: str) -> tuple[str, str]:
    name = " ".join(word for word in words(inner.rpartition(".")[0]) if not word[0].isdigit())
    for names, (kind, stage) in _FEATURE_FILES.items():
        if name in names:
            return kind, stage
    for kind, pattern in _FILES["feature_by_case"].items():
        if re.search(pattern, inner):
            return kind, _STAGE_OF[kind]
    return "note", "execution"


def _project_file(path: str) -> str:
    """The kind of a file outside the features; empty if its path says nothing."""
    return next((kind for kind, pattern in _project_files() if pattern.search(f"/{path}")), "")


@cache
def _project_files() -> list[tuple[str, re.Pattern[str]]]:
    """A kit's particular files come first, then those of any project, then whatever else a kit keeps."""
    by_kits = [row for kit in KITS.values() for row in kit.project_files.items()]
    rows = [*by_kits, *_FILES["project"].items()]
    rows.sort(key=lambda row: (row[0] == "document", row[0] == "project"))
    return [(kind, _ending(*endings)) for kind, endings in rows]


def _ordinary_kind(path: str) -> str:
    """For a document of no other kind; empty if it is not worth searching."""
    is_wanted = _ending(*_FILES["documents"]).search(f"/{path}")
    return "document" if is_wanted and not _ending(*_FILES["not_documents"]).search(f"/{path}") else ""


def common_files(paths: list[str], kit: Kit) -> dict[str, Claim]:
    """What these files are in a project that uses this kit, of those that it knows."""
    kinds = {kind: _ending(*endings) for kind, endings in reversed(kit.common_files.items())}
    return {path: Claim(kind) for kind in kinds for path in paths if kinds[kind].search(f"/{path}")}


def file_features(paths: list[str]) -> Iterator[tuple[str, Claim]]:
    """The documents of features that have no folder. Such a feature's path is that of its earliest."""
    features = defaultdict(list)
    for path in paths:
        if (found := file_feature(path)).kind:
            features[found.kit, found.above, found.name].append((path, found.kind))
    for (kit, _, _), documents in features.items():
        _, first = min((ORDER[_STAGE_OF[kind]], path) for path, kind in documents)
        for path, kind in documents:
            yield path, Claim(kind, _STAGE_OF[kind], kit.name, first)


def file_feature(path: str) -> FileFeature:
    for kit, kind, ending in _FILE_FEATURES:
        if match := _ending(ending).search(f"/{path}"):
            return FileFeature(kit, kind, path[: match.start()].removesuffix("/"), match["name"])
    return FileFeature()


def kit_of_file(path: str) -> Kit:
    found = file_feature(path)
    return found.kit if found.kind else kit_at(path)


def is_one_task(path: str) -> bool:
    """Whether a plan is one task as a whole. Some kits give a list of tasks the same name."""
    if not any(re.search(kit.plan_files, path, re.I) for kit in KITS.values() if kit.plan_files):
        return False
    return not file_feature(path).kind and "tasks" not in kit_at(path).feature_files


@cache
def _ending(*endings: str) -> re.Pattern[str]:
    """For a path with a slash before it: a search that starts with a known character is far quicker."""
    return re.compile(f"/(?:{'|'.join(endings)})$", re.I)
