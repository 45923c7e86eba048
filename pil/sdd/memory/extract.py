"""Shortening a document without a model: by choosing among its own words, and saying what was left out."""

import re
from collections.abc import Collection
from typing import NamedTuple

from sdd.core.text import words
from sdd.memory.links import is_definition
from sdd.memory.records import clean
from sdd.sources.markdown import Block, Document

EXTRACT_BYTES = 3000
STATEMENT_CHARS = 320
_DATE = re.compile(r"\b\d{4}-\d\d-\d\d\b")


class Section(NamedTuple):
    heading: Block | None
    blocks: list[Block]
    first: int
    last: int

    @property
    def name(self) -> str:
        return clean(self.heading.text, 100) if self.heading else ""

    @property
    def path(self) -> tuple[str, ...]:
        return (*self.heading.scope, self.heading.text) if self.heading else ()

    def units(self) -> list[list[Block]]:
        """What must stay together: an item with all that it holds, and a lead sentence with what it leads."""
        units: list[list[Block]] = []
        for block in self.blocks:
            leads = units and len(units[-1]) == 1 and units[-1][0].text.rstrip("*_").endswith(":")
            if units and (block.parent >= 0 or (leads and block.kind == "code")):
                units[-1].append(block)
            else:
                units.append([block])
        return units


class Gap(NamedTuple):
    section: str
    first: int
    last: int
    partly: bool


def sections(document: Document) -> list[Section]:
    found = [Section(None, [], document.body_line, 0)]
    for block in document.blocks:
        if block.kind == "heading":
            found.append(Section(block, [], block.line, 0))
        else:
            found[-1].blocks.append(block)
    ends = [section.first - 1 for section in found[1:]] + [document.text.rstrip("\n").count("\n") + 1]
    return [section._replace(last=end) for section, end in zip(found, ends, strict=True)]


def extract(document: Document, binding: Collection[int]) -> tuple[str, list[Gap]]:
    """A page of statements: those on the `binding` lines, then each section's first, second and so on."""
    parts = sections(document)
    ranked = [
        (block.line not in binding and block.checkbox != " ", place, block.line, block, section)
        for section in parts
        for place, block in enumerate(section.blocks)
        if block.kind != "code" and block.text
    ]
    chosen: dict[int, str] = {}
    room = EXTRACT_BYTES
    for *_, block, section in sorted(ranked, key=lambda row: row[:3]):
        needed = [b for b in _with_context(document, section, block) if b.line not in chosen]
        added = {b.line: _statement(b) for b in needed}
        if (size := sum(len(text.encode()) for text in added.values())) > room:
            break
        chosen, room = chosen | added, room - size
    gaps = []
    for section in parts:
        kept = [block for block in section.blocks if block.line in chosen]
        if len(kept) < len(section.blocks) or any(chosen[block.line].endswith("…\n") for block in kept):
            gaps.append(Gap(section.name, section.first, section.last, bool(kept)))
    text = re.sub(r"\n{3,}", "\n\n", "".join(chosen[line] for line in sorted(chosen)))
    return text.strip(), gaps


def uncovered(document: Document, summary: str) -> list[Gap]:
    """The sections whose heading a summary does not mention."""
    said = set(words(summary))
    missed = (s for s in sections(document) if s.heading and s.blocks and not said >= set(words(s.name)))
    return [Gap(section.name, section.first, section.last, False) for section in missed]


def distil(document: Document, max_bytes: int, max_lines: int) -> tuple[str, list[Gap]]:
    """Whole lines of the document: its opening, what is still open, undated sections, then the newest."""
    lines, parts = document.text.split("\n"), sections(document)
    kept = {n for n, line in enumerate(lines, 1) if n < document.body_line or is_definition(line)}

    def take(section: Section, numbers: Collection[int], share: float = 1) -> bool:
        above = (
            s.heading
            for s in parts
            if s.heading and s.first <= section.first and s.path == section.path[: len(s.path)]
        )
        wanted = kept.union(
            numbers, *(range(h.line, h.end + 1) for h in {h.level: h for h in above}.values())
        )
        text = _joined(lines, wanted)
        if fits := len(text.encode()) <= max_bytes * share and text.count("\n") <= max_lines * share:
            kept.update(wanted)
        return fits

    def take_units(section: Section, units: list[list[Block]], share: float) -> None:
        for unit in units:
            context = (b for b in _with_context(document, section, unit[0]) if b.kind != "heading")
            header = next(
                (
                    b.line
                    for b in reversed(section.blocks)
                    if b.line <= unit[0].line and _opens_table(lines, b)
                ),
                0,
            )
            numbers = {n for b in (*context, *unit) for n in range(b.line, b.end + 1)}
            numbers |= {
                *range(unit[0].line, unit[-1].end + 1),
                *((header - 2, header - 1) if unit[0].kind == "row" and header else ()),
            }
            if not take(section, numbers, share):
                return

    filled = [section for section in parts if section.blocks]
    for section in (s for s in parts if s.heading and s.heading.level == 1 and s is parts[1]):
        take(section, ())
    dated = any(_date(" ".join(section.path)) for section in filled)
    standing = [s for at, s in enumerate(filled) if not _date(" ".join(s.path)) and (dated or at == 0)]
    for section in standing:
        if not take(section, range(section.first, section.last + 1), 0.4):
            take_units(section, section.units()[:1], 0.4)
    for section in filled:
        take_units(section, [unit for unit in section.units() if any(b.checkbox == " " for b in unit)], 0.6)
    for section in sorted(filled, key=lambda s: (_date(" ".join(s.path)), s.first), reverse=True):
        if not take(section, range(section.first, section.last + 1)):
            if len(_joined(lines, kept).encode()) < max_bytes / 2 and len(kept) < max_lines / 2:
                units = section.units()  # one long list or table: keep its newest part
                by_date = all(_date(unit[0].text) for unit in units[1:])
                units.sort(key=lambda unit: (_date(unit[0].text) * by_date, unit[0].line), reverse=True)
                take_units(section, units, 1)
            break
    gaps = [
        Gap(section.name, section.first, section.last, any(block.line in kept for block in section.blocks))
        for section in filled
        if any(block.line not in kept for block in section.blocks)
    ]
    return _joined(lines, kept), gaps


def _joined(lines: list[str], kept: set[int]) -> str:
    """The kept lines, with a blank line wherever the document had one before a kept line."""
    chosen: list[str] = []
    for number in sorted(kept):
        if chosen and chosen[-1].strip() and number - 1 not in kept and not lines[number - 2].strip():
            chosen.append("")
        chosen.append(lines[number - 1])
    return "\n".join(chosen).strip("\n") + "\n"


def _opens_table(lines: list[str], block: Block) -> bool:
    return block.kind == "row" and not lines[block.line - 2].strip("|-: >")


def _date(text: str) -> str:
    return max(_DATE.findall(text), default="")


def _with_context(document: Document, section: Section, block: Block) -> list[Block]:
    """A statement with what gives it its meaning: its headings, its parent items and its lead sentence."""
    chain = [block]
    while chain[-1].parent >= 0:
        chain.append(document.blocks[chain[-1].parent])
    if chain[-1].kind in ("item", "row"):
        prose = [
            b for b in section.blocks if b.kind == "paragraph" and b.parent < 0 and b.line < chain[-1].line
        ]
        chain += [lead for lead in prose[-1:] if lead.text.rstrip("*_").endswith(":")]
    headings = (b for b in document.blocks if b.kind == "heading" and b.line <= section.first)
    nearest = {heading.text: heading for heading in headings if heading.text in section.path}
    return [*chain, *(h for h in nearest.values() if h.level > 1 or h.text != document.title)]


def _statement(block: Block) -> str:
    text = clean(block.text, STATEMENT_CHARS)
    if block.kind == "heading":
        return f"\n{'#' * max(block.level, 2)} {text}\n\n"
    if block.kind == "paragraph":
        return f"\n{'  ' * block.level}{text}\n"
    box = f"[{block.checkbox}] " if block.checkbox else ""
    return f"{'  ' * max(block.level - 1, 0)}- {box}{text}\n"
