"""A synthesis without a model: a page of the document's own statements, and a list of what it leaves out."""

import re
from collections.abc import Collection
from typing import NamedTuple

from sdd.core.text import words
from sdd.memory.records import clean
from sdd.read.document import Block, Document

EXTRACT_BYTES = 3000
STATEMENT_CHARS = 320


class Gap(NamedTuple):
    section: str
    first: int
    last: int
    partly: bool


class Section(NamedTuple):
    headings: tuple[Block, ...]  # those above it, outermost first, and its own
    blocks: list[Block]
    first: int
    last: int

    def gap(self, partly: bool) -> Gap:
        return Gap(clean(self.headings[-1].text, 100) if self.headings else "", self.first, self.last, partly)


def sections(document: Document) -> list[Section]:
    found = [Section((), [], document.body_line, 0)]
    for block in document.blocks:
        if block.kind == "heading":
            above = (heading for heading in found[-1].headings if heading.level < block.level)
            found.append(Section((*above, block), [], block.line, 0))
        else:
            found[-1].blocks.append(block)
    ends = [section.first - 1 for section in found[1:]] + [document.text.rstrip("\n").count("\n") + 1]
    return [section._replace(last=end) for section, end in zip(found, ends, strict=True) if section.blocks]


def with_context(document: Document, section: Section, block: Block) -> list[Block]:
    """A statement with what gives it its meaning: its parent items, its lead sentence and its headings."""
    chain = [block]
    while chain[-1].parent >= 0:
        chain.append(document.blocks[chain[-1].parent])
    if (top := chain[-1]).kind != "paragraph":
        prose = [b for b in section.blocks if b.kind == "paragraph" and b.parent < 0 and b.line < top.line]
        chain += [lead for lead in prose[-1:] if _leads(lead)]
    return [*chain, *section.headings]


def extract(document: Document, binding: Collection[int]) -> tuple[str, list[Gap]]:
    """As many statements as fit, in the document's order, and the sections that they leave out."""
    parts = sections(document)
    chosen: dict[int, str] = {}
    room = EXTRACT_BYTES
    for section, block in _best_first(parts, binding):
        added = {
            b.line: _statement(b) for b in with_context(document, section, block) if b.line not in chosen
        }
        if (size := sum(len(text.encode()) for text in added.values())) > room:
            break
        chosen, room = chosen | added, room - size
    gaps = []
    for section in parts:
        kept = [chosen[block.line] for block in section.blocks if block.line in chosen]
        if len(kept) < len(section.blocks) or any(text.endswith("…\n") for text in kept):
            gaps.append(section.gap(bool(kept)))
    return re.sub(r"\n{3,}", "\n\n", "".join(chosen[line] for line in sorted(chosen))).strip(), gaps


def _best_first(parts: list[Section], binding: Collection[int]) -> list[tuple[Section, Block]]:
    """Statements on the `binding` lines come first; then each section's first, second and so on."""
    ranked = {}
    for section in parts:
        lead_binds = False
        for place, block in enumerate(section.blocks):
            binds = block.line in binding or block.checkbox == " "
            if block.kind == "paragraph" and block.parent < 0:
                lead_binds = binds and _leads(block)
            if block.kind != "code" and block.text and not _leads(block):  # a lead comes with its items
                rank = 0 if binds or lead_binds else 1
                ranked[rank, place, block.line] = (section, block)
    return [ranked[key] for key in sorted(ranked)]


def uncovered(document: Document, summary: str) -> list[Gap]:
    """The sections whose heading a summary does not mention."""
    said = set(words(summary))
    gaps = (section.gap(partly=False) for section in sections(document))
    return [gap for gap in gaps if not said >= set(words(gap.section))]


def _leads(block: Block) -> bool:
    return block.text.rstrip("*_").endswith(":")


def _statement(block: Block) -> str:
    text = clean(block.text, STATEMENT_CHARS)
    if block.kind == "heading":
        return f"\n{'#' * block.level} {text}\n\n"
    if block.kind == "paragraph":
        return f"\n{'  ' * block.level}{text}\n"
    box = f"[{block.checkbox}] " if block.checkbox else ""
    return f"{'  ' * max(block.level - 1, 0)}- {box}{text}\n"
