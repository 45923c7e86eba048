"""A file that holds many decisions, cut into its entries."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from sdd.core.knowledge.words import Words
from sdd.core.text import fold
from sdd.read.dates import date_in
from sdd.read.document import Block, Document
from sdd.read.headings import meaning_of
from sdd.read.model.record_names import ADR, RecordName, record_name
from sdd.read.prose import plain
from sdd.read.records.places import names_log
from sdd.read.records.shape import points_to_record, shape_of
from sdd.read.status import STATUS_NAMES, declared, name_of

_RECORD = Words("units.record")
_DECISION = Words("records.decision")
_TITLE = Words("records.title")
_DATE = r"(?:19|20)\d\d[-/.]\d\d[-/.]\d\d(?:[ T]\d\d:\d\d(?::\d\d)?)?|\d\d[-/.]\d\d[-/.]20\d\d"
_MARK = re.compile(
    rf"[\W_]{{0,6}}?(?:(?P<date>{_DATE})|(?:(?P<prefix>[A-Z]{{1,8}}|(?i:{_RECORD.as_written}))[-_ #]{{0,2}})?"
    r"(?P<number>\d{1,5})(?![\w]|[.-]\d))[\s\]):.|—–·-]*"
)
_BEFORE_STAMP = re.compile(rf"\n(?=\[(?:{_DATE})\])")


class Entry(NamedTuple):
    name: RecordName
    first_line: int
    last_line: int
    opening: str  # its first blocks, as written
    document: Document  # as if it stood in a file of its own


def entries_of(document: Document, path: str) -> list[Entry]:
    """Empty unless the document is a log. A numbered record with numbered parts is none."""
    is_named_log = names_log(path)
    if record_name(path).in_series and not is_named_log:
        return []
    if is_named_log:
        document = _with_stamps_apart(document)
    for starts in _possible_series(document, is_named_log):
        entries = _cut(document, starts)
        whole = [entry for entry in entries if _stands_alone(entry, path)]
        if 2 * len(whole) > len(entries) or (is_named_log and not declared(_before(document, starts)).state):
            return entries
    return []


def _with_stamps_apart(document: Document) -> Document:
    """A tool that appends `[date] - Title` may leave no blank line, which joins it to the text above."""
    blocks: list[Block] = []
    moved_to = {-1: -1}
    for at, block in enumerate(document.blocks):
        moved_to[at] = len(blocks)
        own, *stamped = (
            _BEFORE_STAMP.split(block.text) if block.kind in ("paragraph", "item") else [block.text]
        )
        end = block.line + own.count("\n") if stamped else block.end
        blocks.append(replace(block, text=own, end=end, parent=moved_to[block.parent]))
        for text in stamped:
            line, end = end + 1, end + 1 + text.count("\n")
            blocks.append(Block("paragraph", text, line, end, block.scope))
    return replace(document, blocks=blocks)


def only_points_elsewhere(entries: list[Entry]) -> bool:
    """Most entries link to a file of their own, so this is an index with summaries."""
    linking = [entry for entry in entries if _links_to_itself(entry)]
    return 2 * len(linking) > len(entries)


def _links_to_itself(entry: Entry) -> bool:
    own = re.escape(entry.name.number.lstrip("0") or entry.name.date)
    links = re.findall(r"\]\([^()\s]{1,300}\)", entry.opening)
    return any(points_to_record(link) and re.search(rf"(?<!\d)0*{own}(?!\d)", link) for link in links)


def _stands_alone(entry: Entry, path: str) -> bool:
    return bool(declared(entry.document).state) or shape_of(entry.document, path) == "record"


def _before(document: Document, starts: list[int]) -> Document:
    return replace(document, blocks=document.blocks[: starts[0]])


def _possible_series(document: Document, is_named_log: bool) -> list[list[int]]:
    """Runs of like blocks that could each open an entry, as positions; the likeliest first."""
    marked, titled = defaultdict(list), defaultdict(list)
    for at, block in enumerate(document.blocks):
        mark = _mark(block)
        if _opens_entry(block, mark):
            marked[block.kind, block.level].append(at)
        elif block.kind == "heading" and not meaning_of(block.text):
            titled[block.kind, block.level].append(at)
    runs = sorted(marked.items(), key=lambda run: (run[0][0] != "heading", -len(run[1])))
    if is_named_log:
        runs += sorted(titled.items())
    return [starts for (kind, _), starts in runs if len(starts) > 1 and (is_named_log or kind == "heading")]


def _mark(block: Block) -> re.Match[str] | None:
    """The ID, number or date that a block opens with."""
    if block.kind == "code" or (block.kind != "heading" and block.parent >= 0):
        return None
    return _MARK.match(plain(block.text[:200]))


def _opens_entry(block: Block, mark: re.Match[str] | None) -> bool:
    if block.kind == "row":
        return _title_column(block) is not None or bool(mark and mark["prefix"])
    if not mark:
        return False
    if mark["prefix"] or mark["date"]:
        return True
    return block.kind == "heading" and not meaning_of(block.text)  # "2. Decision" is a section


def _title_column(row: Block) -> int | None:
    names = [name_of(name) for name in row.header[: len(row.cells)]]
    for wanted in (_DECISION, _TITLE):
        for at, name in enumerate(names):
            if name in wanted:
                return at
    return None


def _cut(document: Document, starts: list[int]) -> list[Entry]:
    blocks, entries = document.blocks, []
    for start, following in zip(starts, [*starts[1:], len(blocks)], strict=True):
        end = start + 1
        while end < following and _belongs(blocks[end], blocks[start]):
            end += 1
        entries.append(_entry(document, start, end))
    return entries


def _belongs(block: Block, opening: Block) -> bool:
    if opening.kind == "heading":
        return block.kind != "heading" or block.level > opening.level or bool(meaning_of(block.text))
    if opening.kind == "item":
        return block.parent >= 0
    return opening.kind == "paragraph"


def _entry(document: Document, start: int, end: int) -> Entry:
    opening, *body = document.blocks[start:end]
    written = "\n".join(block.text for block in [opening, *body[:2]])
    mark = _mark(opening)
    text = plain(opening.text)[mark.end() if mark else 0 :]
    if opening.kind == "row":
        text, body = _row_as_fields(opening, text)
    text = text or plain(opening.text)
    heading = Block("heading", text, opening.line, opening.end, (), level=1)
    blocks = [heading, *(_rescoped(block, opening, text, start) for block in body)]
    last_line = max(block.end for block in blocks)
    return Entry(_name(mark, opening), opening.line, last_line, written, Document("", blocks=blocks))


def _row_as_fields(row: Block, text: str) -> tuple[str, list[Block]]:
    """Its title, and each other cell as a paragraph under its column's name."""
    column = _title_column(row)
    fields = [
        Block("paragraph", cell, row.line, row.end, (*row.scope, name))
        for name, cell in zip(row.header, row.cells, strict=False)
        if meaning_of(name) or name_of(name) in STATUS_NAMES
    ]
    return (text if column is None else plain(row.cells[column])), fields


def _rescoped(block: Block, opening: Block, title: str, start: int) -> Block:
    outer = (*opening.scope, opening.text) if opening.kind == "heading" else opening.scope
    shared = 0
    while shared < min(len(outer), len(block.scope)) and outer[shared] == block.scope[shared]:
        shared += 1
    parent = block.parent - start if block.parent > start else -1
    return replace(block, scope=(title, *block.scope[shared:]), parent=parent)


def _name(mark: re.Match[str] | None, opening: Block) -> RecordName:
    prefix, number = (mark["prefix"] or "", mark["number"] or "") if mark else ("", "")
    if not prefix.isupper() or fold(prefix) in _RECORD:  # "Decision 3"
        prefix = ADR
    return RecordName(prefix, number, date_in(opening.text[:300]))
