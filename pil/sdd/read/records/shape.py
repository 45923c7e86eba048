"""What a file among decision records is: one record, a log of many, a blank form, or a list of them."""

import posixpath
import re
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise, takewhile

from sdd.core.knowledge.words import Words
from sdd.core.text import fold, words
from sdd.read.model.document import Block, Document
from sdd.read.model.kits import archives
from sdd.read.model.record_names import ADR, RecordName, is_numbered, own_name, record_name
from sdd.read.model.source import NO_RECORD, Shape, Source, State
from sdd.read.parsing import parse
from sdd.read.records import places
from sdd.read.records.status import STATUS_NAMES, date_in, declared, name_of, state_of
from sdd.read.text.headings import meaning_of
from sdd.read.text.prose import clip, plain, split_label

Record = tuple[Source, Document]  # a log's entry has a document as if it stood in a file of its own
OPENING_NAMES = 4  # headings or labels, the title among them
_DECISION = Words("records.decision")
_MOTIVATION = Words("records.motivation")
_CONTEXT = Words("records.context")
_PROPOSAL = Words("records.proposal")
_TEMPLATE = Words("records.template")
_TITLE = Words("records.title")
_FORM_WORDS = Words("records.form")
_RECORD = Words("units.record")
_OPTIONS_OR_OUTCOMES = ("rejected_option", "option", "consequence", "consequences")
_LINK = re.compile(r"\]\((?!\w+://(?![^()\s]{1,300}\.md))([^()\s#]{1,300})[^()\n]{0,200}\)")
_NUMBER = re.compile(r"\d|(?:\b|(?<=adr))[xn]++\b")  # or the blank for one
_BLANK = re.compile(r"[{<\[][^{<\[]*[}>\]]$")  # ends a title that is not filled in
SAMPLED_LINES = 600  # of a document in a series, enough to meet a record's parts
_DATE = r"(?:19|20)\d\d[-/.]\d\d[-/.]\d\d(?:[ T]\d\d:\d\d(?::\d\d)?)?|\d\d[-/.]\d\d[-/.]20\d\d"
_PREFIX = rf"(?P<prefix>[A-Z]{{1,8}}|(?i:{_RECORD.as_written}))[-_ #]{{0,2}}"
_ID = rf"(?:{_PREFIX})?(?P<number>\d{{1,5}})(?!\w|[.-]\d)"
# The date or ID that may open an entry, and the rest. It matches any text.
_MARK = re.compile(rf"(?:[\W_]{{0,6}}?(?:(?P<date>{_DATE})|{_ID})[\s\]):.|—–·-]*)?(?P<title>.*)", re.S)


def sampled_shape(path: str, text: str) -> Shape:
    return shape_of(parse(text, SAMPLED_LINES, path=path), path)


def shape_of(document: Document, path: str) -> Shape:
    if document.only_includes:
        return "include"
    if _is_template(document, path):
        return "template"
    if _has_parts_of_record(document):
        return "record"
    body = [block for block in document.blocks if block.kind not in ("heading", "code")]
    pointers = [block for block in body if block.kind != "paragraph" and linked_records(block.text)]
    return "index" if len(pointers) > max(1, len(body) / 2) else "plain"


def linked_records(text: str) -> list[RecordName]:
    """The names of the project's numbered or dated documents that the text links to."""
    names = (record_name(target.rstrip("/")) for target in _LINK.findall(text))
    return list(filter(any, names))


def _has_parts_of_record(document: Document) -> bool:
    """Whether it opens with a decision, or has two of a record's parts. A report with a verdict has one."""
    names = list(map(name_of, filter(None, map(_part_name, document.blocks))))

    def has(part: Words, among: list[str] = names) -> bool:
        return any(map(part.__contains__, among))

    is_stated = declared(document).state not in (None, "unknown")
    if has(_DECISION, names[:OPENING_NAMES]) or (has(_CONTEXT) and (is_stated or has(_DECISION))):
        return True
    meanings = filter(None, map(meaning_of, names))
    weighs = any((meaning.role or meaning.type) in _OPTIONS_OR_OUTCOMES for meaning in meanings)
    return is_stated + (has(_DECISION) or has(_PROPOSAL)) + has(_MOTIVATION) + weighs >= 2


def _part_name(block: Block) -> str:
    """A heading, or the label of a field."""
    if block.kind == "heading":
        return block.text.partition(":")[0]
    return split_label(block.text)[0] if block.kind in ("paragraph", "item") else ""


def _is_template(document: Document, path: str) -> bool:
    """Whether its title is still a blank, or its title or name is that of a form."""
    name, title = record_name(path), fold(plain(document.title[:300]))
    if not name.number.strip("0") and not name.date:
        if _names_form(title, _TITLE):
            return True
    elif declared(document).state == "approved":
        return False
    is_blank = _TITLE.search("".join(_BLANK.findall(title)))
    return bool(is_blank) or _names_form(title, _TEMPLATE) or _names_form(own_name(path), _TEMPLATE)


def _names_form(text: str, telling: Words) -> bool:
    """Whether one of its words is telling, and the others are like "ADR" or "short"."""
    said = words(_NUMBER.sub(" ", fold(text)))
    others = [word for word in said if word not in telling]
    return others != said and all(word in _FORM_WORDS or word in _RECORD for word in others)


def records_in(file: Source, document: Document) -> list[Record]:
    """Sets the file's shape too, and its number or its entries."""
    entries = _entries(file, document)
    lines = document.text.split("\n")
    if 2 * sum(_is_pointer(entry, lines) for entry, _ in entries) > len(entries):
        file.shape = "index"  # with a summary of each record
        return []
    if entries:
        file.shape, file.entries = "log", [entry for entry, _ in entries]
        file.declared = None  # that status was its first entry's
        return entries
    file.shape = shape_of(document, file.path)
    if file.shape in NO_RECORD:
        return []
    file.prefix = places.series_prefix(file.path, file.title)
    file.number = record_name(file.path).number
    file.date = file.date or date_in(own_name(file.path))
    file.declared = file.declared or _state_of_folder(posixpath.basename(file.series))
    return [(file, document)]


def _is_pointer(entry: Source, lines: list[str]) -> bool:
    """Whether it opens with a link to a file of its own number or date."""
    linked = linked_records("\n".join(lines[entry.first_line - 1 : entry.last_line][:6]))
    own = entry.number.lstrip("0") or entry.date
    return any((name.number.lstrip("0") or date_in(name.date)) == own for name in linked)


def _state_of_folder(name: str) -> State | None:
    """As in `adr/rejected/`."""
    if name in archives():
        return "superseded"
    is_state = name.isalpha() and not places.suggests_decisions(name) and state_of(name) != "unknown"
    return state_of(name) if is_state else None


def _entries(file: Source, document: Document) -> list[Record]:
    """Empty unless the document is a log. A numbered record with numbered parts is none."""
    path, blocks = file.path, document.blocks
    if is_numbered(path) and not places.names_log(path):
        return []
    for starts in _possible_starts(blocks, path):
        entries = [_entry(file, blocks, *span) for span in pairwise([*starts, len(blocks)])]
        is_named = places.names_log(path) or (places.may_be_log(path) and _is_marked(blocks[starts[0]]))
        if is_named and not declared(replace(document, blocks=blocks[: starts[0]])).state:
            return entries
        whole = [entry for entry, its in entries if entry.declared or shape_of(its, path) == "record"]
        if 2 * len(whole) > len(entries):
            return entries
    return []


def _possible_starts(blocks: list[Block], path: str) -> list[list[int]]:
    """Runs of like blocks that could each open an entry, as positions; the likeliest first."""
    marked, titled = defaultdict(list), defaultdict(list)
    may_be_log = places.may_be_log(path)
    for at, block in enumerate(blocks):
        is_heading = block.kind == "heading"
        if (is_heading or may_be_log) and _is_marked(block):
            marked[block.kind, block.level].append(at)
        elif is_heading and may_be_log and not meaning_of(block.text):
            titled[block.level].append(at)
    runs = sorted(marked.values(), key=lambda run: (blocks[run[0]].kind != "heading", -len(run)))
    return [run for run in (*runs, *map(titled.__getitem__, sorted(titled))) if len(run) > 1]


def _mark(block: Block) -> dict[str, str]:
    """The `date`, or the `prefix` and `number`, that it opens with; and the `title` that follows."""
    match = _MARK.match(plain(block.text[:500]))
    assert match
    return match.groupdict("")


def _is_marked(block: Block) -> bool:
    """Whether it opens with an ID or a date, or is a numbered heading or the row of a table of decisions."""
    if block.kind == "code" or block.parent >= 0:
        return False
    mark = _mark(block)
    if block.kind == "row":
        return bool(_title_cell(block) or mark["prefix"])
    is_numbered_title = mark["number"] and block.kind == "heading" and not meaning_of(block.text)
    return bool(mark["prefix"] or mark["date"] or is_numbered_title)


def _title_cell(row: Block) -> str:
    cells = dict(zip(map(name_of, row.header), row.cells, strict=False))
    return next((cells[name] for names in (_DECISION, _TITLE) for name in cells if name in names), "")


def _entry(file: Source, blocks: list[Block], start: int, next_start: int) -> Record:
    opening = blocks[start]
    body = list(takewhile(lambda block: _belongs(block, opening), blocks[start + 1 : next_start]))
    mark = _mark(opening)
    title = plain(_title_cell(opening)) or mark["title"] or plain(opening.text)
    own = [Block("heading", title, opening.line, opening.end, (), level=1)]
    for name, cell in zip(opening.header, opening.cells, strict=False):  # a row's cells are its sections
        if name_of(name) in STATUS_NAMES:
            own.append(Block("paragraph", f"{name}: {cell}", opening.line, opening.end, (title,)))
        elif meaning_of(name):
            own.append(Block("paragraph", cell, opening.line, opening.end, (title, name)))
    for block in body:
        inner = [name for name in block.scope if name not in (*opening.scope, opening.text)]
        own.append(replace(block, scope=(title, *inner), parent=max(block.parent - start, 0) or -1))
    document = Document("", blocks=own)
    entry = replace(file, title=clip(title, 160), first_line=opening.line, number=mark["number"])
    entry.declared, entry.declared_in, date, _ = declared(document)
    entry.date = date or date_in(opening.text[:300])
    entry.prefix = mark["prefix"] if mark["prefix"].isupper() and fold(mark["prefix"]) not in _RECORD else ADR
    entry.last_line = own[-1].end
    entry.lines = entry.last_line - entry.first_line + 1
    return entry, document


def _belongs(block: Block, opening: Block) -> bool:
    if opening.kind == "heading":
        return block.kind != "heading" or block.level > opening.level or bool(meaning_of(block.text))
    if opening.kind == "item":
        return block.parent >= 0
    return opening.kind == "paragraph"
