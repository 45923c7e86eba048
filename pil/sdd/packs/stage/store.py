"""Where packs are kept under `.sdd/`."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from sdd.core.project import Project
from sdd.core.state import shown
from sdd.core.text import digest, slugify
from sdd.read.model.feature import Feature

FOLDER = "intelligence/context-packs"


class Pack(NamedTuple):
    text: str
    manifest: dict[str, Any]
    path: str  # where it is kept under .sdd/, without a suffix
    printed: str  # the text, or only what is new in it
    said: dict[str, str]  # the lines that its reader then has; see `repeats`

    @property
    def checkpoint_required(self) -> bool:
        return bool(self.manifest["checkpoint_required"])

    @property
    def digest(self) -> str:
        """Of the sources that it stands on."""
        return str(self.manifest["digest"])


def pack_path(features: list[Feature], feature: Feature | None, name: str, stage: str, task: str = "") -> str:
    """Without a suffix. Features whose slugs are equal get a folder each."""
    slug = slugify(feature.slug if feature else name)
    path = feature.path if feature else name
    rivals = (other for other in features if other.path != path)
    if not slug or any(slugify(rival.slug) == slug for rival in rivals):
        slug = _unshared(slug, path)
    return f"{FOLDER}/{slug}/{stage}" + (f"-{slugify(task)}" if task else "")


def _unshared(slug: str, path: str) -> str:
    return f"{slug or 'feature'}-{digest(path)[:6]}"


def save_pack(project: Project, pack: Pack) -> tuple[str | None, str | None]:
    """The paths of the pack and its manifest; None in a checkout that cannot be written."""
    names = f"{pack.path}.md", f"{pack.path}.manifest.json"
    try:
        project.state.write(names[0], pack.text, durable=False)
        project.state.write(names[1], _manifest_text(pack), durable=False)
    except OSError:
        return None, None
    return shown(names[0]), shown(names[1])


def _manifest_text(pack: Pack) -> str:
    """One row to a line, which `json.dumps(indent=...)` would take ten times as long to write."""
    text = json.dumps(pack.manifest, ensure_ascii=False)
    return text.replace('{"path": ', '\n{"path": ') + "\n"


def saved_digest(project: Project, feature: Feature, stage: str) -> str | None:
    """The digest of a pack on disk for this stage of this feature, whatever its task."""
    return next(
        (str(each["digest"]) for each in _manifests(project, feature, stage) if "digest" in each), None
    )


def shown_conflicts(project: Project, feature: Feature) -> set[str]:
    """The IDs of the conflicts in this feature's packs on disk."""
    shown = set()
    for manifest in _manifests(project, feature, ""):
        if isinstance(conflicts := manifest.get("conflicts"), list):
            shown |= {str(each.get("id")) for each in conflicts if isinstance(each, dict)}
    return shown


def _manifests(project: Project, feature: Feature, stage: str) -> Iterator[dict[str, object]]:
    slug = slugify(feature.slug)
    for folder in (_unshared(slug, feature.path), slug):
        for name in project.state.names(f"{FOLDER}/{folder}", f"{stage}*.manifest.json"):
            manifest = project.state.table(name)
            if manifest.get("feature") in (feature.path, None):
                yield manifest


def is_saved(project: Project, pack: Pack) -> bool:
    return project.state.table(f"{pack.path}.manifest.json").get("digest") == pack.digest
