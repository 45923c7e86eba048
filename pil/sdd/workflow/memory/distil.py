"""Shrinking a document to some of its own lines: its opening, what is still open, and its newest entries."""

import re
from collections.abc import Collection, Iterable
from itertools import groupby

from sdd.read.document import Block, Document
from sdd.read.hyperlinks import is_definition
from sdd.read.sections import Section, sections, with_context
from sdd.workflow.memory.extract import Gap, gap

# How much of the room may be taken once the standing sections, and then the open items, are in.
STANDING_SHARE, OPEN_SHARE = 0.4, 0.6
_DATE = re.compile(r"\b\d{4}-\d\d-\d\d\b")


def distil(
    document: Document, pending: Collection[int], max_bytes: int, max_lines: int
) -> tuple[str, list[Gap]]:
    """`pending` holds the lines on which something is left to do."""
    parts, page = sections(document), _Page(document, max_bytes, max_lines)
    _take_standing(page, parts)
    for section in reversed(parts):
        open_units = (unit for unit in _units(section) if _is_open(unit, pending))
        page.take_units(section, open_units, OPEN_SHARE)
    _take_newest(page, parts)
    gaps = []
    for section in parts:
        kept = [block.line in page.kept for block in section.blocks]
        if not all(kept):
            gaps.append(gap(section, partly=any(kept)))
    return page.text(page.kept), gaps


def _take_standing(page: "_Page", parts: list[Section]) -> None:
    """The sections outside the dated entries; in a document without dates, its opening."""
    standing = [section for section in parts if not _entry(section)]
    if len(standing) == len(parts):
        standing = parts[:1]
    for section in standing:
        if not page.take_sections([section], STANDING_SHARE):
            page.take_units(section, _units(section)[:1], STANDING_SHARE)


def _is_open(unit: list[Block], pending: Collection[int]) -> bool:
    return any(block.checkbox == " " or block.line in pending for block in unit)


def _take_newest(page: "_Page", parts: list[Section]) -> None:
    """An entry is kept with its subsections: an addendum means little without what it adds to."""
    entries = [list(entry) for _, entry in groupby(parts, lambda part: _entry(part) or part.first)]
    for entry in sorted(entries, key=lambda entry: (_date(_entry(entry[0])), entry[0].first), reverse=True):
        if page.take_sections(entry, 1):
            continue
        one_long_list = not page.fits(_lines(entry), 0.5)
        if one_long_list and page.fits(page.kept, OPEN_SHARE):
            page.take_units(entry[-1], _newest_first(_units(entry[-1])), 1)
        return


def _newest_first(units: list[list[Block]]) -> list[list[Block]]:
    if all(_date(unit[0]) for unit in units[1:]):
        return sorted(units, key=lambda unit: (_date(unit[0]), unit[0].line), reverse=True)
    return units[::-1]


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
            after_a_gap = chosen and chosen[-1].strip() and number - 1 not in numbers
            if after_a_gap and not self._blank(number) and self._opens_block(number):
                chosen.append("")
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
