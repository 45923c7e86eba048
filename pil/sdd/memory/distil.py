"""Shrinking a document to some of its own lines: its opening, what is still open, and its newest entries."""

import re
from collections.abc import Collection, Iterable
from itertools import groupby

from sdd.memory.extract import Gap, Section, sections, with_context
from sdd.read.document import Block, Document
from sdd.read.hyperlinks import is_definition

# How much of the room may be taken once the standing sections, and then the open items, are in.
STANDING_SHARE, OPEN_SHARE = 0.4, 0.6
_DATE = re.compile(r"\b\d{4}-\d\d-\d\d\b")


def distil(
    document: Document, pending: Collection[int], max_bytes: int, max_lines: int
) -> tuple[str, list[Gap]]:
    """`pending` holds the lines on which something is left to do."""
    parts, page = sections(document), _Page(document, max_bytes, max_lines)
    dated = any(map(_entry, parts))
    for section in (part for part in parts if not _entry(part)) if dated else parts[:1]:
        if not page.take_sections([section], STANDING_SHARE):
            page.take_units(section, _units(section)[:1], STANDING_SHARE)
    for section in reversed(parts):
        open_units = (u for u in _units(section) if any(b.checkbox == " " or b.line in pending for b in u))
        page.take_units(section, open_units, OPEN_SHARE)
    # An entry is kept with its subsections: an addendum means little without what it adds to.
    entries = [list(entry) for _, entry in groupby(parts, lambda part: _entry(part) or part.first)]
    for entry in sorted(entries, key=lambda entry: (_date(_entry(entry[0])), entry[0].first), reverse=True):
        if not page.take_sections(entry, 1):
            one_long_list = not page.fits(_lines(entry), 0.5)
            if one_long_list and page.fits(page.kept, OPEN_SHARE):
                units = _units(entry[-1])
                by_date = all(_date(unit[0]) for unit in units[1:])
                units.sort(key=lambda unit: (_date(unit[0]) if by_date else "", unit[0].line), reverse=True)
                page.take_units(entry[-1], units, 1)
            break
    kept = [[block.line in page.kept for block in section.blocks] for section in parts]
    gaps = [section.gap(any(flags)) for section, flags in zip(parts, kept, strict=True) if not all(flags)]
    return page.text(page.kept), gaps


class _Page:
    """The line numbers kept so far."""

    def __init__(self, document: Document, max_bytes: int, max_lines: int) -> None:
        self.document, self.max_bytes, self.max_lines = document, max_bytes, max_lines
        self.lines = document.text.split("\n")
        self.kept = set(range(1, document.body_line))
        self.definitions = {number for number, line in enumerate(self.lines, 1) if is_definition(line)}

    def text(self, numbers: set[int]) -> str:
        chosen: list[str] = []
        for number in sorted(numbers):
            if chosen and chosen[-1].strip() and number - 1 not in numbers and not self._blank(number):
                chosen += [""] * self._opens_block(number)
            chosen.append(self.lines[number - 1])
        text = "\n".join(chosen).strip("\n") + "\n"
        dropped = (self.lines[number - 1] for number in sorted(self.definitions - numbers))
        needed = [
            line for line in dropped if line[line.index("[") : line.index("]") + 1].lower() in text.lower()
        ]
        return "\n".join([text, *needed, ""]) if needed else text

    def fits(self, numbers: set[int], share: float) -> bool:
        if len(numbers) > self.max_lines * share:
            return False
        text = self.text(numbers)
        return len(text.encode()) <= self.max_bytes * share and text.count("\n") <= self.max_lines * share

    def take(self, numbers: set[int], share: float) -> bool:
        if fits := self.fits(self.kept | numbers, share):
            self.kept |= numbers
        return fits

    def take_sections(self, parts: list[Section], share: float) -> bool:
        return self.take(_lines(parts), share)

    def take_units(self, section: Section, units: Iterable[list[Block]], share: float) -> None:
        for unit in units:
            context = with_context(self.document, section, unit[0])
            numbers = {n for block in context for n in range(block.line, block.end + 1)}
            if unit[0].kind == "row":  # its table's header and rule stand above the first row
                rows, first = {block.line for block in section.blocks if block.kind == "row"}, unit[0].line
                while first - 1 in rows:
                    first -= 1
                numbers |= {first - 2, first - 1}
            if not self.take(numbers.union(range(unit[0].line, unit[-1].end + 1)), share):
                return

    def _blank(self, number: int) -> bool:
        return not self.lines[number - 1].strip()

    def _opens_block(self, number: int) -> bool:
        return self._blank(number - 1) or self.lines[number - 1].startswith("#")


def _lines(parts: list[Section]) -> set[int]:
    headings = (heading for part in parts for heading in part.headings)
    return set(range(parts[0].first, parts[-1].last + 1)).union(*(range(h.line, h.end + 1) for h in headings))


def _units(section: Section) -> list[list[Block]]:
    """What must stay together: a list item with all that it holds."""
    units: list[list[Block]] = []
    for block in section.blocks:
        if units and block.parent >= 0:
            units[-1].append(block)
        else:
            units.append([block])
    return units


def _entry(section: Section) -> Block | None:
    """The dated heading that the section stands under. A date in the title does not date all below it."""
    return next(
        (h for h in section.headings if _date(h) and (h.level > 1 or h is section.headings[-1])), None
    )


def _date(block: Block | None) -> str:
    return max(_DATE.findall(block.text), default="") if block else ""
