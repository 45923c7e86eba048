"""A synthesis without a model: a page of the document's own statements, and a list of what it leaves out."""

import re
from collections.abc import Collection
from typing import NamedTuple

from sdd.core.text import words
from sdd.read.document import Block, Document
from sdd.read.sections import Section, leads_in, sections, with_context
from sdd.workflow.memory.records import clean

EXTRACT_BYTES = 3000
STATEMENT_CHARS = 320


class Gap(NamedTuple):
    section: str
    first: int
    last: int
    partly: bool


def gap(section: Section, partly: bool) -> Gap:
    heading = clean(section.headings[-1].text, 100) if section.headings else ""
    return Gap(heading, section.first, section.last, partly)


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
            gaps.append(gap(section, bool(kept)))
    return re.sub(r"\n{3,}", "\n\n", "".join(chosen[line] for line in sorted(chosen))).strip(), gaps


def _best_first(parts: list[Section], binding: Collection[int]) -> list[tuple[Section, Block]]:
    """Statements on the `binding` lines come first; then each section's first, second and so on."""
    ranked = {}
    for section in parts:
        lead_binds = False
        for place, block in enumerate(section.blocks):
            binds = block.line in binding or block.checkbox == " "
            if block.kind == "paragraph" and block.parent < 0:
                lead_binds = binds and leads_in(block)
            if block.kind != "code" and block.text and not leads_in(block):  # a lead comes with its items
                rank = 0 if binds or lead_binds else 1
                ranked[rank, place, block.line] = (section, block)
    return [ranked[key] for key in sorted(ranked)]


def uncovered(document: Document, summary: str) -> list[Gap]:
    """The sections whose heading a summary does not mention."""
    said = set(words(summary))
    gaps = (gap(section, partly=False) for section in sections(document))
    return [each for each in gaps if not said >= set(words(each.section))]


def _statement(block: Block) -> str:
    text = clean(block.text, STATEMENT_CHARS)
    if block.kind == "heading":
        return f"\n{'#' * block.level} {text}\n\n"
    if block.kind == "paragraph":
        return f"\n{'  ' * block.level}{text}\n"
    box = f"[{block.checkbox}] " if block.checkbox else ""
    return f"{'  ' * max(block.level - 1, 0)}- {box}{text}\n"
