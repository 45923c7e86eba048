"""What ROADMAP.md says about one feature."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from sdd.core.knowledge.words import Words
from sdd.core.text import natural_key, one_line, slugify
from sdd.index.index import Index
from sdd.read.document import Block, parse
from sdd.read.kits import KITS, Kit
from sdd.read.model.feature import Feature

_PHASE = Words("units.phase")
_NUMBER = r"\d{1,4}[A-Za-z]?(?:\.\d{1,3}){0,3}"
_TITLE = re.compile(rf"[\W_]{{0,8}}(?:(?i:{_PHASE.pattern}) ({_NUMBER})\W{{1,4}})?([^*\n]{{1,200}})")
_FIELD = re.compile(r"^\*{0,2}([^\W\d][\w ]{1,30}?)(?:\*\*:|:\*\*|(?<=\w):)", re.M)


class Entry(NamedTuple):
    path: str
    line: int
    name: str
    summary: str  # the text after its name in a list, or its first paragraph
    blocks: list[Block]

    def field(self, *names: str) -> tuple[str, int]:
        """The value and line of a label such as `**Goal**:`."""
        for block in self.blocks:
            labels = [m for m in _FIELD.finditer(block.text) if m[0].startswith("*") or not m.start()]
            for label, after in zip(labels, [*labels[1:], None], strict=False):
                if slugify(label[1]) in names:
                    value = block.text[label.end() : after.start() if after else None]
                    return one_line(value), block.line + block.text.count("\n", 0, label.start())
        return "", self.line


def entry_of(index: Index, feature: Feature) -> Entry | None:
    """The feature's section of the nearest roadmap that has one; failing that, its line in a list."""
    above, home, _ = feature.path.partition(f"{feature.kit.home}/")
    listed = None
    for path in sorted(_roadmaps(index), key=lambda path: _distance(path, feature)):
        # Phase numbers mean nothing outside their own kit's folder.
        number = feature.number if feature.kit.roadmap and path.startswith(above + home) else ""
        blocks = parse(index.project.read(path)).blocks
        for block in blocks:
            name = _name_if_about(block, feature, number)
            if name is not None and block.kind == "heading":
                return _section(path, block, name, blocks)
            if name is not None and not listed:
                summary = one_line(block.text.partition(name)[2] if name else "").lstrip("*:—–- ")
                listed = Entry(path, block.line, name, summary, [block])
    return listed


def _roadmaps(index: Index) -> set[str]:
    usual = (path for path in ("ROADMAP.md", "docs/ROADMAP.md") if (index.project.root / path).is_file())
    return {*usual, *(path for path, source in index.sources.items() if source.kind == "roadmap")}


def _name_if_about(block: Block, feature: Feature, number: str) -> str | None:
    """The name that a heading or an item gives, if it is this feature's: by number if both have one."""
    title = _TITLE.match(block.text) if block.kind in ("heading", "item") else None
    if not title:
        return None
    name = re.split(r" [—–-] ", title[2])[0].strip(" :") if block.kind == "item" else title[2].strip()
    if number and title[1]:
        return name if natural_key(title[1]) == natural_key(number) else None
    return name if slugify(name) in (feature.slug, slugify(feature.name)) else None


def _section(path: str, heading: Block, name: str, blocks: list[Block]) -> Entry:
    inside = [block for block in blocks if heading.text in block.scope]
    prose = (block.text for block in inside if block.kind == "paragraph" and not _FIELD.match(block.text))
    return Entry(path, heading.line, name, one_line(next(prose, "")), inside)


def _distance(path: str, feature: Feature) -> tuple[bool, int, str]:
    """A milestone's own roadmap comes first for its phases, and after the current one for any other."""
    own = feature.path.startswith(f"{path.removesuffix('-ROADMAP.md')}-phases/")
    return not own, -len(posixpath.commonpath([path, feature.path])), path.count("/") * "/" + path


def planned_phase(index: Index, name: str) -> Feature | None:
    """A phase that a kit's roadmap lists, by number or title, and that has no folder yet."""
    typed = re.sub(f"(?i)^{_PHASE.pattern} ?", "", name.strip())
    for kit in KITS.values():
        taken = {natural_key(feature.number) for feature in index.features if feature.kit is kit}
        for phase in _phases(index, kit):
            number = natural_key(phase.number)
            is_meant = natural_key(typed) == number or slugify(typed) in (slugify(phase.name), phase.slug)
            if is_meant and number not in taken:
                return phase
    return None


def _phases(index: Index, kit: Kit) -> Iterator[Feature]:
    if kit.roadmap not in index.sources:
        return
    for block in parse(index.project.read(kit.roadmap)).blocks:
        title = _TITLE.match(block.text) if block.kind == "heading" else None
        if title and title[1]:
            whole, dot, part = title[1].partition(".")
            number = whole.zfill(2) + dot + part
            slug = f"{number}-{slugify(title[2])}"
            yield Feature(f"{kit.planned_in}/{slug}", slug, title[2].strip(), kit, number)
