"""What a ROADMAP.md says about one feature."""

import posixpath
import re
from functools import lru_cache, partial

from sdd.core.knowledge.words import Words
from sdd.core.text import natural_key, slugify
from sdd.index.index import Index
from sdd.read.model.feature import Feature
from sdd.read.model.kits import KITS
from sdd.read.plans.roadmap import RoadmapEntry, roadmap_entries

_PHASE = Words("units.phase").pattern
_USUAL = ("ROADMAP.md", "docs/ROADMAP.md")


def entry_of(index: Index, feature: Feature) -> RoadmapEntry | None:
    """The feature's section of the nearest roadmap that has one."""
    named = [path for path in index.sources if path.endswith("ROADMAP.md")]
    roadmaps = [path for path in named if index.sources[path].kind == "roadmap" or path in _USUAL]
    for path in sorted(roadmaps, key=partial(_distance, feature)):
        for entry in _entries(index, path):
            if _is_about(entry, feature):
                return entry
    return None


def planned_phase(index: Index, name: str) -> Feature | None:
    """A phase that a kit's roadmap lists, by number or title, and that has no folder yet."""
    typed = re.sub(f"(?i)^{_PHASE} ?", "", name.strip())
    taken = {(feature.kit, natural_key(feature.number)) for feature in index.features}
    for kit in KITS.values():
        for entry in _entries(index, kit.roadmap) if kit.roadmap in index.sources else ():
            number = re.sub(r"^\d(?!\w)", r"0\g<0>", entry.number)
            key, slug = natural_key(number), f"{number}-{slugify(entry.name)}"
            is_meant = natural_key(typed) == key or slugify(typed) in (slugify(entry.name), slug)
            if number and is_meant and (kit, key) not in taken:
                return Feature(f"{kit.planned_in}/{slug}", slug, entry.name, kit, number)
    return None


@lru_cache(maxsize=100)
def _entries(index: Index, path: str) -> list[RoadmapEntry]:
    return roadmap_entries(path, index.project.read(path))


def _is_about(entry: RoadmapEntry, feature: Feature) -> bool:
    """By number if both have one, else by name. Phase numbers mean nothing outside their kit's folder."""
    home = "".join(feature.path.partition(f"{feature.kit.home}/")[:2])
    if entry.number and feature.number and feature.kit.roadmap and entry.path.startswith(home):
        return natural_key(entry.number) == natural_key(feature.number)
    return slugify(entry.name) in (feature.slug, slugify(feature.name))


def _distance(feature: Feature, path: str) -> tuple[bool, int, int]:
    """A milestone's own roadmap comes first for its phases, and after the current one for any other."""
    own = feature.path.startswith(f"{path.removesuffix('-ROADMAP.md')}-phases/")
    return not own, -len(posixpath.commonpath([path, feature.path])), path.count("/")
