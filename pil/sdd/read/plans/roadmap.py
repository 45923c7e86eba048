"""The sections of a ROADMAP.md."""

import re
from itertools import pairwise
from typing import NamedTuple

from sdd.core.knowledge.words import Words
from sdd.core.text import one_line, slugify
from sdd.read.model.document import Block
from sdd.read.parsing import parse

_PHASE = Words("units.phase").pattern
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


def roadmap_entries(path: str, text: str) -> list[RoadmapEntry]:
    blocks = parse(text, path=path).blocks
    sections: dict[str, list[Block]] = {}
    for block in blocks:
        for heading in block.scope:
            sections.setdefault(heading, []).append(block)
    return [
        RoadmapEntry(path, block.line, title[1], title[2].strip(), sections.get(block.text, []))
        for block in blocks
        if block.kind == "heading" and (title := _TITLE.match(block.text))
    ]
