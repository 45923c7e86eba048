"""What a ROADMAP.md says about one feature."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from sdd.core.knowledge.words import Words
from sdd.core.text import natural_key, one_line, slugify
from sdd.index.index import Index
from sdd.read.document import Block, parse
from sdd.read.kits import KITS
from sdd.read.model.feature import Feature

_PHASE = Words("units.phase").pattern
_USUAL = ("ROADMAP.md", "docs/ROADMAP.md")
_NUMBER = r"\d{1,4}[A-Za-z]?(?:\.\d{1,3}){0,3}"
_TITLE = re.compile(rf"[\W_]{{0,8}}(?:(?i:{_PHASE}) ({_NUMBER})\W{{1,4}})?([^*\n]{{1,200}})")
_FIELD = re.compile(r"(?:\A|^(?=\*))\*{0,2}([^\W\d][\w ]{1,30}?)(?:\*\*:|:\*\*|(?<=\w):)", re.M)


class RoadmapEntry(NamedTuple):
    """A heading with its section."""

    path: str
    line: int
    number: str
    name: str
    blocks: list[Block]

    @property
    def summary(self) -> str:
        """Its first paragraph that is not a field."""
        prose = (
            each.text for each in self.blocks if each.kind == "paragraph" and not _FIELD.match(each.text)
        )
        return one_line(next(prose, ""))

    def field(self, *names: str) -> tuple[str, int]:
        """The value and line of a label such as `**Goal**:`."""
        for block in self.blocks:
            starts = [label.start() for label in _FIELD.finditer(block.text)]
            for start, end in pairwise([*starts, len(block.text)]):
                _, name, value = _FIELD.split(block.text[start:end], maxsplit=1)
                if slugify(name) in names:
                    return one_line(value), block.line + block.text.count("\n", 0, start)
        return "", self.line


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
    blocks = parse(index.project.read(path), path=path).blocks
    sections: dict[str, list[Block]] = {}
    for block in blocks:
        for heading in block.scope:
            sections.setdefault(heading, []).append(block)
    return [
        RoadmapEntry(path, block.line, title[1], title[2].strip(), sections.get(block.text, []))
        for block in blocks
        if block.kind == "heading" and (title := _TITLE.match(block.text))
    ]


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
