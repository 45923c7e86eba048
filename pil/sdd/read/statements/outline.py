"""A section's blocks as units of text, each with the list or table that belongs to it."""

import re
from dataclasses import dataclass, field

from sdd.core.knowledge.words import Words
from sdd.core.text import fold
from sdd.read.document import Block
from sdd.read.model.ids import SHORT_ID, leading_id
from sdd.read.prose import join, plain, split_label

_FIELD_START = re.compile(rf"\n(?=\*\*[^*\n]{{1,60}}(?::\*\*|\*\*:)|{SHORT_ID})")
_SENTENCE_GOES_ON = re.compile(rf"{SHORT_ID},? [a-z]")
_ASIDE = Words("fields.aside")


@dataclass(eq=False)
class Unit:
    text: str
    block: Block
    line: int
    children: list["Unit"] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.label, self._rest = split_label(self.text)
        self.ref = leading_id(self.text)

    @property
    def is_title(self) -> bool:
        """Bold from end to end."""
        return self.text.startswith("**") and self.text.find("**", 2) >= len(self.text.rstrip("*_: "))

    @property
    def leads(self) -> bool:
        """Whether it only makes sense with what follows."""
        return self.text.rstrip("*_ ").endswith((":", "：")) or self.is_title

    def unlabelled(self) -> "Unit":
        return Unit(self._rest, self.block, self.line, self.children)

    def flat(self) -> str:
        """Its own text, then its children's."""
        own = (
            " — ".join(filter(None, map(plain, self.block.cells[:3])))
            if self.block.cells
            else plain(self.text)
        )
        parts = [
            child.flat().rstrip(";")
            for child in self.children[:30]
            if not _ASIDE.opens(fold(child.text.lstrip("*")[:40]))
        ]
        rest = "".join(part + (" " if part.endswith((".", "?", "!")) else "; ") for part in parts if part)
        return join(own, rest.rstrip("; "))


def outline(blocks: list[tuple[int, Block]]) -> list[Unit]:
    """`blocks` are one section's, with their positions in the document."""
    top: list[Unit] = []
    items: dict[int, Unit] = {}
    lead: Unit | None = None
    for position, block in blocks:
        if block.kind == "code":
            lead = None if block.parent < 0 else lead
            continue
        units = _units(block)
        if block.kind == "item":
            items[position] = units[0]
            lead = None if lead and block.parent < 0 and _ends_bullets(lead, block) else lead
        if block.parent in items:
            items[block.parent].children += units
        elif lead and (block.kind != "paragraph" or (block.quoted and not lead.block.quoted)):
            lead.children += units
        elif lead and not lead.children and not lead.unlabelled().text and not units[0].label:
            lead.children.append(units[0])  # a label alone on its line, then its text
            top += units[1:]
            lead = None if not units[0].leads else units[0]
        else:
            top += units
            lead = units[-1] if block.kind == "paragraph" and units[-1].leads else None
    return top


def _units(block: Block) -> list[Unit]:
    if block.kind != "paragraph" or "\n" not in block.text:
        return [Unit(block.text, block, block.line)]
    units, line = [], block.line
    for piece in _fields(block.text):  # fields often have no blank line between
        units.append(Unit(piece, block, line))
        line += piece.count("\n") + 1
    return units


def _fields(text: str) -> list[str]:
    """An ID that a line break put first, in the middle of a sentence, starts no field."""
    fields: list[list[str]] = []
    for piece in _FIELD_START.split(text):
        in_prose = fields and not leading_id(fields[-1][0]) and fields[-1][-1][-1:].isalpha()
        if in_prose and _SENTENCE_GOES_ON.match(piece):
            fields[-1].append(piece)
        else:
            fields.append([piece])
    return ["\n".join(pieces) for pieces in fields]


def _ends_bullets(lead: Unit, item: Block) -> bool:
    """A numbered item after a lead-in's bullets belongs to an outer list."""
    first = lead.children[0].block if lead.children else None
    return bool(item.info and first and first.kind == "item" and not first.info)
