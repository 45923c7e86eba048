"""A file's kind, from its path. The names are in `knowledge/files.toml`, the kits and the language files."""

import re
from functools import cache
from typing import NamedTuple

from sdd.core.knowledge import table
from sdd.core.knowledge.words import Words
from sdd.core.text import fold, words
from sdd.read.kits import KITS, Kit, kit_at

_FILES = table("files")
_FEATURE_FILES = {Words(f"files.{concept}"): role for concept, role in _FILES["feature"].items()}


class Role(NamedTuple):
    kind: str
    stage: str


class FileFeature(NamedTuple):
    kit: Kit
    kind: str
    above: str  # the folder that the kit's own folders lie in
    name: str


def feature_file(inner: str, kit: Kit) -> Role:
    """What a document is, from its path below the feature's folder."""
    for kind, pattern in kit.feature_files.items():
        if re.fullmatch(pattern, inner, re.I):
            return Role(kind, stage_of(kind))
    return _by_name(inner.lstrip("0123456789.-_ "))


@cache
def _by_name(inner: str) -> Role:
    name = " ".join(word for word in words(inner.rpartition(".")[0]) if not word[0].isdigit())
    for names, role in _FEATURE_FILES.items():
        if name in names:
            return Role(*role)
    for concept, pattern in _FILES["feature_by_case"].items():
        if re.search(pattern, inner):
            return Role(*_FILES["feature"][concept])
    return Role("note", "execution")


def stage_of(kind: str) -> str:
    return str(next(stage for its_kind, stage in _FEATURE_FILES.values() if its_kind == kind))


def marks_feature(name: str) -> bool:
    """Whether a file shows its folder to be a feature in sdd's own layout. "tasks.md" alone does not."""
    return bool(_feature_sign().fullmatch(fold(name)))


@cache
def _feature_sign() -> re.Pattern[str]:
    number = r"\d\d?[-_ .]+"
    idea = Words("files.idea_sign").pattern
    early = rf"(?:{number})?(?:{idea}|prd|tech[-_ ]?spec)"
    late = rf"{number}(?:tasks|execution|review|memory)"
    return re.compile(rf"(?:{early}|{late}|context)\.md")


def project_file(path: str) -> str:
    """The kind of a file outside the features; empty if its path says nothing."""
    return next((kind for kind, pattern in _project_files() if pattern.search(f"/{path}")), "")


def is_ordinary(path: str) -> bool:
    """Whether a document of no other kind is worth searching."""
    wanted, unwanted = _ordinary()
    return bool(wanted.search(path)) and not unwanted.search(path)


@cache
def _ordinary() -> tuple[re.Pattern[str], re.Pattern[str]]:
    wanted, unwanted = (f"(?:^|/)(?:{'|'.join(_FILES[key])})$" for key in ("documents", "not_documents"))
    return re.compile(wanted), re.compile(unwanted, re.I)


@cache
def _project_files() -> list[tuple[str, re.Pattern[str]]]:
    """A kit's particular files come first, then those of any project, then whatever else a kit keeps."""
    by_kits = [row for kit in KITS.values() for row in kit.project_files.items()]
    rows = [*by_kits, *_FILES["project"].items()]
    rows.sort(key=lambda row: (row[0] == "document", row[0] == "project"))
    return [(kind, _ending(*endings)) for kind, endings in rows]


def common_file(path: str, kit: Kit) -> str:
    """The kind that a file has in a project that uses this kit; empty if the kit does not know it."""
    return next(
        (kind for kind, endings in kit.common_files.items() if _ending(*endings).search(f"/{path}")), ""
    )


def file_feature(path: str) -> FileFeature | None:
    """What a document is, if it belongs to a feature that has no folder."""
    for kit, kind, pattern in _file_features():
        if match := pattern.search(f"/{path}"):
            return FileFeature(kit, kind, path[: match.start()].removesuffix("/"), match["name"])
    return None


@cache
def _file_features() -> list[tuple[Kit, str, re.Pattern[str]]]:
    return [
        (kit, kind, _ending(ending))
        for kit in KITS.values()
        for kind, endings in kit.file_features.items()
        for ending in endings
    ]


def kit_of_file(path: str) -> Kit:
    found = file_feature(path)
    return found.kit if found else kit_at(path)


def is_one_task(path: str) -> bool:
    """Whether a plan is one task as a whole. Some kits give a list of tasks the same name."""
    name = path.rpartition("/")[2]
    if not any(re.search(kit.plan_files, name, re.I) for kit in KITS.values() if kit.plan_files):
        return False
    return not file_feature(path) and "tasks" not in kit_at(path).feature_files


@cache
def _ending(*endings: str) -> re.Pattern[str]:
    """For a path with a slash before it: a search that starts with a known character is far quicker."""
    return re.compile(f"/(?:{'|'.join(endings)})$", re.I)
