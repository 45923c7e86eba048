"""Finding a plan's tasks. Packs, `next`, the trace and the gate all go by what is found here.

An entry is anything written like a task. Some entries are the file's tasks; the others group them, are their
steps, or mention them.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from sdd.core.knowledge.phrases import Phrase, as_written
from sdd.core.text import words
from sdd.read import kits
from sdd.read.context.blocks import heading_words
from sdd.read.document import Block, Document, in_task_tag, is_tagged
from sdd.read.headings import meaning_of
from sdd.read.model.ids import TASK_ID, TASK_NUMBER, id_key
from sdd.read.prose import plain

Form = Literal["element", "heading", "box", "item", "row", "paragraph"]

TASKS_HEADING = Phrase(r"(?:\w+ ){0,2}{tasks_heading}", "{steps_heading}$")
_TASK_COLUMN = Phrase("{units.task}")
_NAME = re.compile(
    r"(?:\[(?P<box>[ xX])\] )?[\W_]{0,8}?"
    rf"(?P<name>(?P<id>{TASK_ID})|(?:{as_written('units.task')}|(?P<step>{as_written('step')}))[ -]?#?"
    rf"(?P<number>{TASK_NUMBER}|{TASK_ID}))(?![^\W_])[\]`]?(?:\*\*|__)?[ :.—–-]*"
)
_TAG = re.compile(r"</?\w[^<>]{0,200}>")
_NUMBERED = re.compile(rf"({TASK_NUMBER})[.)]? ")


class Name(NamedTuple):
    """What opens a task's title."""

    written: str  # such as "Task 2"
    id: str  # such as "2"
    is_step: bool
    box: str  # in a heading such as "[x] Task 2"
    rest: str


@dataclass(eq=False)
class Entry:
    form: Form
    line: int
    span: range  # the positions of its blocks, its own first
    title: str
    name: Name | None = None
    id: str = ""
    is_task: bool = False

    @property
    def is_step(self) -> bool:
        return bool(self.name and self.name.is_step)


def name_in(title: str) -> Name | None:
    match = _NAME.match(title)
    if not match:
        return None
    box = (match["box"] or "").lower()
    return Name(match["name"], match["id"] or match["number"], bool(match["step"]), box, title[match.end() :])


def without_name(title: str) -> str:
    name = name_in(title)
    return name.rest if name else title


def find_entries(document: Document) -> list[Entry]:
    """In the order written, so that each comes after those that hold it."""
    blocks = document.blocks
    found = [entry for at in range(len(blocks)) if (entry := _entry_at(blocks, at))]
    _extend_paragraphs(blocks, found)
    elements = list(_elements(document))
    if not found and not elements:
        found = list(_plain_items(document))
    for entry in _tasks_among(blocks, found, elements):
        entry.is_task = True
    return sorted(found + elements, key=lambda entry: entry.span.start)


def item_span(blocks: list[Block], at: int) -> range:
    """A block, and if it is a list item, all that is nested in it."""
    end = at + 1
    while blocks[at].kind == "item" and end < len(blocks) and blocks[end].parent >= at:
        end += 1
    return range(at, end)


def _heading_span(blocks: list[Block], at: int) -> range:
    heading, end = blocks[at], at + 1
    while end < len(blocks) and len(blocks[end].scope) > len(heading.scope):
        end += 1
    return range(at, end)


def _entry_at(blocks: list[Block], at: int) -> Entry | None:
    block = blocks[at]
    if block.kind == "code" or in_task_tag(block) or (block.kind == "paragraph" and block.parent >= 0):
        return None
    is_numbered_row = block.kind == "row" and bool(_TASK_COLUMN.fullmatch(" ".join(words(block.header[0]))))
    if not (block.checkbox or is_numbered_row or name_in(plain(block.text[:60]))):
        return None
    title = plain(block.text)
    name = name_in(title)
    if is_numbered_row and not name:
        name = name_in(f"{' '.join(words(block.header[0]))} {title}")
    if block.checkbox and (not name or name.is_step):
        return _unnamed("box", blocks, at)
    if not name:
        return None
    span = _heading_span(blocks, at) if block.kind == "heading" else item_span(blocks, at)
    return Entry("box" if block.checkbox else block.kind, block.line, span, name.rest, name, name.id)


def _unnamed(form: Form, blocks: list[Block], at: int) -> Entry:
    entry = Entry(form, blocks[at].line, item_span(blocks, at), plain(blocks[at].text))
    if numbered := _NUMBERED.match(entry.title):
        entry.id, entry.title = numbered[1], entry.title[numbered.end() :]
    return entry


def _extend_paragraphs(blocks: list[Block], entries: list[Entry]) -> None:
    """A task that opens as a paragraph runs on to the next entry or heading."""
    starts = {entry.span.start for entry in entries if blocks[entry.span.start].parent < 0}
    for entry in entries:
        if entry.form != "paragraph":
            continue
        start, end = entry.span.start, entry.span.stop
        while end < len(blocks) and end not in starts and _runs_on(blocks[start], blocks[end]):
            end += 1
        entry.span = range(start, end)


def _runs_on(first: Block, block: Block) -> bool:
    return block.kind != "heading" and block.scope == first.scope


def _elements(document: Document) -> Iterator[Entry]:
    blocks = document.blocks
    lines = [block.line for block in blocks]
    tags = [tag for tag in document.tags if tag.name in kits.tag_names("task")]
    written = document.text.split("\n") if tags else []
    taken = 0
    for number, tag in enumerate(tags, 1):
        last = min(tag.end, tags[number].line - 1) if number < len(tags) else tag.end
        start = max(taken, bisect_left(lines, tag.line))
        taken = max(start, bisect_right(lines, max(last, tag.line)))
        inside = blocks[start:taken]
        titles = [block for block in inside if is_tagged(block, "name")] or inside
        # Its action may have been left out of the blocks.
        text = titles[0].text if titles else _TAG.sub(" ", " ".join(written[tag.line - 1 : last][:10]))
        title = without_name(plain(text))
        name = Name(f"Task {number}", str(number), is_step=False, box="", rest=title)
        yield Entry("element", tag.line, range(start, taken), title, name, name.id)


def _plain_items(document: Document) -> Iterator[Entry]:
    """A list under a Tasks heading. Straight under the title, bullets are more likely its particulars."""
    title = document.title
    for at, block in enumerate(document.blocks):
        if block.kind == "item" and block.parent < 0 and block.scope:
            heading = block.scope[-1]
            if TASKS_HEADING.match(heading_words(heading)) and (heading != title or block.info):
                yield _unnamed("item", document.blocks, at)


def _tasks_among(blocks: list[Block], entries: list[Entry], elements: list[Entry]) -> list[Entry]:
    """A file writes its tasks in one form: the first of these that it has."""
    named_boxes = [entry for entry in entries if entry.form == "box" and entry.name]
    headings = _headings(entries, named_boxes)
    if headings:
        known = {id_key(heading.id) for heading in headings}
        parts = [box for heading in headings for box in _numbered_parts(heading, entries)]
        return headings + parts + [box for box in named_boxes if id_key(box.id) not in known]
    paragraphs = [entry for entry in entries if entry.form == "paragraph" and not entry.is_step]
    return _listed(blocks, entries) or elements or paragraphs or _steps(blocks, entries)


def _numbered_parts(heading: Entry, entries: list[Entry]) -> list[Entry]:
    """The boxes 1.1 and 1.2 under "Task 1"."""
    first = bisect_left(entries, heading.span.start, key=lambda entry: entry.span.start)
    last = bisect_left(entries, heading.span.stop, key=lambda entry: entry.span.start)
    boxes = (entry for entry in entries[first:last] if entry.form == "box" and not entry.name)
    return [box for box in boxes if box.id.startswith(f"{heading.id}.")]


def _steps(blocks: list[Block], entries: list[Entry]) -> list[Entry]:
    steps = [entry for entry in entries if entry.is_step and blocks[entry.span.start].parent < 0]
    return [entry for entry in steps if entry.form == "heading"] or steps


def _headings(entries: list[Entry], named_boxes: list[Entry]) -> list[Entry]:
    """A heading over boxes that have IDs only groups them."""
    boxes = [box.span.start for box in named_boxes]
    return [
        entry
        for entry in entries
        if entry.form == "heading"
        and not entry.is_step
        and bisect_left(boxes, entry.span.start) == bisect_left(boxes, entry.span.stop)
    ]


def _listed(blocks: list[Block], entries: list[Entry]) -> list[Entry]:
    """The items and rows that are tasks. One without an ID is given its place among them."""
    has_boxes = any(entry.form == "box" for entry in entries)
    listed: list[Entry] = []
    named_until = 0  # a box under `T-01` is that task's definition of done
    for entry in entries:
        if entry.form not in ("box", "item", "row") or entry.is_step:
            continue
        block = blocks[entry.span.start]
        if entry.name:
            named_until = max(named_until, entry.span.stop)
        elif entry.span.start < named_until or _is_checklist(block):
            continue
        # Beside boxes, or nested, a line without a box only mentions a task, as in a list of dependencies.
        if entry.form == "box" or not (has_boxes or block.level > 1):
            listed.append(entry)
            entry.id = entry.id or f"#{len(listed)}"
    return listed


def _is_checklist(block: Block) -> bool:
    section = meaning_of(block.scope[-1]) if block.scope else None
    return bool(section and section.type in ("criterion", "ignore"))
