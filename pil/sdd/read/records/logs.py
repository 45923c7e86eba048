"""A file that holds many decisions, cut into its entries."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import NamedTuple

from sdd.core.knowledge.words import Words
from sdd.core.text import fold
from sdd.read.headings import meaning_of
from sdd.read.model.document import Block, Document
from sdd.read.model.record_names import ADR, RecordName, is_numbered, record_name
from sdd.read.prose import plain
from sdd.read.records.places import may_be_log, names_log
from sdd.read.records.shape import linked_records, shape_of
from sdd.read.states import date_in
from sdd.read.status import STATUS_NAMES, declared, name_of

_RECORD = Words("units.record")
_TITLE_COLUMNS = (Words("records.decision"), Words("records.title"))
_DATE = r"(?:19|20)\d\d[-/.]\d\d[-/.]\d\d(?:[ T]\d\d:\d\d(?::\d\d)?)?|\d\d[-/.]\d\d[-/.]20\d\d"
# The ID, number or date that opens an entry.
_MARK = re.compile(
    rf"[\W_]{{0,6}}?(?:(?P<date>{_DATE})|(?:(?P<prefix>[A-Z]{{1,8}}|(?i:{_RECORD.as_written}))[-_ #]{{0,2}})?"
    r"(?P<number>\d{1,5})(?![\w]|[.-]\d))[\s\]):.|—–·-]*"
)


class Entry(NamedTuple):
    name: RecordName
    document: Document  # as if it stood in a file of its own
    is_pointer: bool  # it links to the record's own file, as an index with summaries does


def entries_of(document: Document, path: str) -> list[Entry]:
    """Empty unless the document is a log. A numbered record with numbered parts is none."""
    if is_numbered(path) and not names_log(path):
        return []
    for starts in _possible_series(document.blocks, path):
        entries = [_entry(document.blocks, *span) for span in pairwise([*starts, len(document.blocks)])]
        opening = replace(document, blocks=document.blocks[: starts[0]])
        is_marked = _mark(document.blocks[starts[0]])
        if (names_log(path) or (is_marked and may_be_log(path))) and not declared(opening).state:
            return entries
        if 2 * sum(_stands_alone(entry.document, path) for entry in entries) > len(entries):
            return entries
    return []


def _stands_alone(document: Document, path: str) -> bool:
    return bool(declared(document).state) or shape_of(document, path) == "record"


def _possible_series(blocks: list[Block], path: str) -> list[list[int]]:
    """Runs of like blocks that could each open an entry, as positions; the likeliest first."""
    marked, titled = defaultdict(list), defaultdict(list)
    for at, block in enumerate(blocks):
        if _opens_entry(block):
            marked[block.kind, block.level].append(at)
        elif block.kind == "heading" and not meaning_of(block.text):
            titled[block.level].append(at)
    runs = sorted(marked.values(), key=lambda run: (blocks[run[0]].kind != "heading", -len(run)))
    if may_be_log(path):
        runs += [titled[level] for level in sorted(titled)]
    else:
        runs = [run for run in runs if blocks[run[0]].kind == "heading"]
    return [run for run in runs if len(run) > 1]


def _mark(block: Block) -> re.Match[str] | None:
    if block.kind == "code" or block.parent >= 0:
        return None
    return _MARK.match(plain(block.text[:200]))


def _opens_entry(block: Block) -> bool:
    mark = _mark(block)
    if block.kind == "row":
        return bool(_title_cell(block) or (mark and mark["prefix"]))
    if mark and (mark["prefix"] or mark["date"]):
        return True
    return bool(mark) and block.kind == "heading" and not meaning_of(block.text)  # not "2. Decision"


def _title_cell(row: Block) -> str:
    cells = dict(zip(map(name_of, row.header), row.cells, strict=False))
    return next((cells[name] for names in _TITLE_COLUMNS for name in cells if name in names), "")


def _entry(blocks: list[Block], start: int, next_start: int) -> Entry:
    opening = blocks[start]
    body = list(takewhile(lambda block: _belongs(block, opening), blocks[start + 1 : next_start]))
    mark = _mark(opening)
    name = _name(mark, opening)
    linked = linked_records("\n".join(block.text for block in [opening, *body[:2]]))
    is_pointer = any(_is_same(record_name(target), name) for target in linked)
    title = (
        plain(_title_cell(opening)) or plain(opening.text)[mark.end() if mark else 0 :] or plain(opening.text)
    )
    own = [Block("heading", title, opening.line, opening.end, (), level=1)]
    own += [_rescoped(block, opening, title, start) for block in (*_cells_as_fields(opening), *body)]
    return Entry(name, Document("", blocks=own), is_pointer)


def _is_same(one: RecordName, other: RecordName) -> bool:
    return (one.number.lstrip("0") or one.date) == (other.number.lstrip("0") or other.date)


def _belongs(block: Block, opening: Block) -> bool:
    if opening.kind == "heading":
        return block.kind != "heading" or block.level > opening.level or bool(meaning_of(block.text))
    if opening.kind == "item":
        return block.parent >= 0
    return opening.kind == "paragraph"


def _cells_as_fields(row: Block) -> Iterator[Block]:
    """Each cell of a row as a section named for its column."""
    for name, cell in zip(row.header, row.cells, strict=False):
        if name_of(name) in STATUS_NAMES:
            yield Block("paragraph", f"{name}: {cell}", row.line, row.end, row.scope)
        elif meaning_of(name):
            yield Block("paragraph", cell, row.line, row.end, (*row.scope, name))


def _rescoped(block: Block, opening: Block, title: str, start: int) -> Block:
    """The block with the entry's title in the place of the log's headings."""
    outer = (*opening.scope, opening.text) if opening.kind == "heading" else opening.scope
    shared = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(outer, block.scope, strict=False))))
    parent = block.parent - start if block.parent > start else -1
    return replace(block, scope=(title, *block.scope[shared:]), parent=parent)


def _name(mark: re.Match[str] | None, opening: Block) -> RecordName:
    parts = mark.groupdict("") if mark else {}
    prefix = parts.get("prefix", "")
    if not prefix.isupper() or fold(prefix) in _RECORD:  # "Decision 3"
        prefix = ADR
    return RecordName(prefix, parts.get("number", ""), date_in(opening.text[:300]))
