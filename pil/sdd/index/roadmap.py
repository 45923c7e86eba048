"""What a ROADMAP.md says about one feature."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache

from sdd.core.knowledge.words import Words
from sdd.core.text import natural_key, slugify
from sdd.index.index import Index
from sdd.read.kits import KITS
from sdd.read.model.feature import Feature
from sdd.read.plans.roadmap import RoadmapEntry, roadmap_entries

_PHASE = Words("units.phase").pattern
_USUAL = ("ROADMAP.md", "docs/ROADMAP.md")


def entry_of(index: Index, feature: Feature) -> RoadmapEntry | None:
    """The feature's section of the nearest roadmap that has one."""
    paths = sorted(_roadmaps(index), key=lambda path: _distance(path, feature))
    return next(
        (entry for path in paths for entry in _entries(index, path) if _is_about(entry, feature)), None
    )


def planned_phase(index: Index, name: str) -> Feature | None:
    """A phase that a kit's roadmap lists, by number or title, and that has no folder yet."""
    typed = re.sub(f"(?i)^{_PHASE} ?", "", name.strip())
    taken = {(feature.kit, natural_key(feature.number)) for feature in index.features}
    for phase in _phases(index):
        number = natural_key(phase.number)
        is_meant = natural_key(typed) == number or slugify(typed) in (slugify(phase.name), phase.slug)
        if is_meant and (phase.kit, number) not in taken:
            return phase
    return None


@lru_cache(maxsize=1)
def _roadmaps(index: Index) -> list[str]:
    named = [path for path in index.sources if path.endswith("ROADMAP.md")]
    return [path for path in named if index.sources[path].kind == "roadmap" or path in _USUAL]


@lru_cache(maxsize=100)
def _entries(index: Index, path: str) -> list[RoadmapEntry]:
    return roadmap_entries(path, index.project.read(path))


def _is_about(entry: RoadmapEntry, feature: Feature) -> bool:
    """By number if both have one, else by name. Phase numbers mean nothing outside their kit's folder."""
    home = "".join(feature.path.partition(f"{feature.kit.home}/")[:2])
    if entry.number and feature.number and feature.kit.roadmap and entry.path.startswith(home):
        return natural_key(entry.number) == natural_key(feature.number)
    return slugify(entry.name) in (feature.slug, slugify(feature.name))


def _distance(path: str, feature: Feature) -> tuple[bool, int, int]:
    """A milestone's own roadmap comes first for its phases, and after the current one for any other."""
    own = feature.path.startswith(f"{path.removesuffix('-ROADMAP.md')}-phases/")
    return not own, -len(posixpath.commonpath([path, feature.path])), path.count("/")


def _phases(index: Index) -> Iterator[Feature]:
    for kit in KITS.values():
        for entry in _entries(index, kit.roadmap) if kit.roadmap in index.sources else ():
            if entry.number:
                whole, dot, part = entry.number.partition(".")
                number = whole.zfill(2) + dot + part
                slug = f"{number}-{slugify(entry.name)}"
                yield Feature(f"{kit.planned_in}/{slug}", slug, entry.name, kit, number)
