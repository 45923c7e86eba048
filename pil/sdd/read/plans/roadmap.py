"""The sections of a ROADMAP.md."""

import re
from itertools import filterfalse
from typing import NamedTuple

from sdd.core.knowledge.words import Words
from sdd.core.text import one_line, slugify
from sdd.read.model.document import Block
from sdd.read.model.passage import Passage
from sdd.read.parsing import parse

_PHASE = Words("units.phase").pattern
_NUMBER = r"\d{1,4}[A-Za-z]?(?:\.\d{1,3}){0,3}"
_TITLE = re.compile(rf"[\W_]{{0,8}}(?:(?i:{_PHASE}) ({_NUMBER})\W{{1,4}})?([^*\n]{{1,200}})")
# A label such as `**Goal**:`, and its value up to the next label.
_FIELD = re.compile(
    r"(?:\A|^(?=\*))\*{0,2}([^\W\d][\w ]{1,30}?)(?:\*\*:|:\*\*|(?<=\w):)(.*(?:\n[^*\n].*)*)", re.M
)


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
        prose = [block.text for block in self.blocks if block.kind == "paragraph"]
        return one_line(next(filterfalse(_FIELD.match, prose), ""))

    @property
    def criteria(self) -> list[Passage]:
        """Its numbered items."""
        items = (block for block in self.blocks if block.kind == "item" and block.info and block.parent < 0)
        return [Passage("criterion", one_line(item.text), item.line, path=self.path) for item in items]

    def field(self, *names: str) -> tuple[str, int]:
        """The value and line of the first field that has one of these names."""
        for block in self.blocks:
            for field in _FIELD.finditer(block.text):
                if slugify(field[1]) in names:
                    return one_line(field[2]), block.line + block.text.count("\n", 0, field.start())
        return "", self.line


def roadmap_entries(path: str, text: str) -> list[RoadmapEntry]:
    blocks = parse(text, path=path).blocks
    sections: dict[str, list[Block]] = {}
    for block in blocks:
        for heading in block.scope:
            sections.setdefault(heading, []).append(block)
    return [
        RoadmapEntry(path, block.line, title[1] or "", title[2].strip(), sections.get(block.text, []))
        for block in blocks
        if block.kind == "heading" and (title := _TITLE.match(block.text))
    ]
