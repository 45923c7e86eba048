"""Finding a plan's tasks. Packs, `next`, the trace and the gate all go by what is found here.

An entry is anything written like a task. Some entries are the file's tasks; the others group them, are their
steps, or mention them.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from sdd.core.knowledge.phrases import Phrase, as_written
from sdd.read import kits
from sdd.read.context.blocks import heading_words
from sdd.read.headings import meaning_of
from sdd.read.model.document import Block, Document, in_task_tag, is_tagged
from sdd.read.model.ids import TASK_ID, TASK_NUMBER, id_key
from sdd.read.prose import plain

TASKS_HEADING = Phrase(r"(?:\w+ ){0,2}{tasks_heading}", "{steps_heading}$")
NOTES_HEADING = Phrase(r"{notes_heading}$", r"(?:\w+ )?{matrix_heading}$", "{matrix_opening}")
# What opens a task's title, such as "T-01:", "Task 2 —" or "Step 3."
NAME = re.compile(
    r"(?:\[[ xX]\] )?[\W_]{0,8}?"
    rf"(?P<name>(?P<id>{TASK_ID})|(?:{as_written('units.task')}|(?P<step>{as_written('step')}))[ -]?#?"
    rf"(?P<number>{TASK_NUMBER}|{TASK_ID}))(?![^\W_])[\]`]?(?:\*\*|__)?[ :.—–-]*"
)
_TASK_COLUMN = Phrase("{units.task}")
_NUMBER = re.compile(rf"({TASK_NUMBER})[.)]? ")


@dataclass(eq=False)
class PlanEntry:
    form: Literal["element", "heading", "box", "item", "row", "paragraph"]
    line: int
    span: range  # the positions of its blocks, its own first
    title: str
    id: str = ""  # such as "2"
    name: str = ""  # as written, such as "Task 2"
    is_step: bool = False
    is_task: bool = False
    is_cancelled: bool = False
    attributes: str = ""  # of a <task> element


def without_name(title: str) -> str:
    name = NAME.match(title)
    return title[name.end() :] if name else title


def find_entries(document: Document) -> list[PlanEntry]:
    """In the order written, so that each comes after those that hold it."""
    blocks = document.blocks
    written = [entry for at in range(len(blocks)) if (entry := _entry_at(blocks, at))]
    elements = list(_elements(document))
    if not written and not elements:
        written = list(_plain_items(document))
    # A file writes its tasks in one form: the first of these that it has.
    for entry in _headed(written) or _listed(blocks, written) or elements or _loose(blocks, written):
        entry.is_task = True
    return sorted(written + elements, key=lambda entry: entry.span.start)


def _entry_at(blocks: list[Block], at: int) -> PlanEntry | None:
    block = blocks[at]
    if block.kind == "code" or in_task_tag(block) or (block.kind == "paragraph" and block.parent >= 0):
        return None
    name = _name_of(block)
    if block.checkbox and (not name or name["step"]):
        return _unnamed("box", blocks, at)
    if not name:
        return None
    return PlanEntry(
        "box" if block.checkbox else block.kind,
        block.line,
        _span(blocks, at),
        title=without_name(plain(block.text)),
        id=name["id"] or name["number"],
        name=name["name"],
        is_step=bool(name["step"]),
    )


def _name_of(block: Block) -> re.Match[str] | None:
    opening = plain(block.text[:60])
    if block.header and _TASK_COLUMN.fullmatch(column := heading_words(block.header[0])):
        return NAME.match(opening) or NAME.match(f"{column} {opening}")  # a bare number, under "Task"
    return NAME.match(opening)


def _unnamed(form: Literal["box", "item"], blocks: list[Block], at: int) -> PlanEntry:
    entry = PlanEntry(form, blocks[at].line, _span(blocks, at), plain(blocks[at].text))
    if numbered := _NUMBER.match(entry.title):
        entry.id, entry.title = numbered[1], entry.title[numbered.end() :]
    return entry


def _span(blocks: list[Block], at: int) -> range:
    end = at + 1
    while end < len(blocks) and _holds(blocks[at], at, blocks[end]):
        end += 1
    return range(at, end)


def _holds(first: Block, at: int, later: Block) -> bool:
    if first.kind == "heading":
        return len(later.scope) > len(first.scope)
    if first.kind != "paragraph" or later.parent >= 0:
        return later.parent >= at
    # A task that opens as a paragraph runs on to the next entry or heading.
    return later.scope == first.scope and not (later.kind == "heading" or later.checkbox or _name_of(later))


def _elements(document: Document) -> Iterator[PlanEntry]:
    """Each <task>. One that is never closed ends where the next begins."""
    lines = [block.line for block in document.blocks]
    tags = [tag for tag in document.tags if tag.name in kits.tag_names("task")]
    end = 0
    for number, tag in enumerate(tags, 1):
        last = min([tag.end, *(following.line - 1 for following in tags[number : number + 1])])
        start = max(end, bisect_left(lines, tag.line))
        end = max(start, bisect_right(lines, max(last, tag.line)))
        inside = document.blocks[start:end]
        titles = [block for block in inside if is_tagged(block, "name")] or inside
        title = without_name(plain(titles[0].text)) if titles else ""
        yield PlanEntry(
            "element",
            tag.line,
            range(start, end),
            title,
            str(number),
            f"Task {number}",
            attributes=tag.attributes,
        )


def _plain_items(document: Document) -> Iterator[PlanEntry]:
    """A list under a Tasks heading. Straight under the title, bullets are more likely its particulars."""
    title = document.title
    for at, block in enumerate(document.blocks):
        heading = "".join(block.scope[-1:])
        is_listed = block.kind == "item" and block.parent < 0 and TASKS_HEADING.match(heading_words(heading))
        if is_listed and (heading != title or block.info):
            yield _unnamed("item", document.blocks, at)


def _headed(entries: list[PlanEntry]) -> list[PlanEntry]:
    """Headings such as "Task 1", with their boxes 1.1 and 1.2, and any box that has an ID of its own."""
    boxes = [entry for entry in entries if entry.form == "box"]
    named_at = {box.span.start for box in boxes if box.name}
    # A heading over boxes that have IDs only groups them.
    headings = [e for e in entries if e.form == "heading" and not e.is_step and named_at.isdisjoint(e.span)]
    if not headings:
        return []
    spans = {id_key(heading.id): heading.span for heading in headings}
    parts = [box for box in boxes if box.span.start in spans.get(id_key(box.id.rpartition(".")[0]), ())]
    return headings + parts + [box for box in boxes if box.name and id_key(box.id) not in spans]


def _listed(blocks: list[Block], entries: list[PlanEntry]) -> list[PlanEntry]:
    """The items and rows that are tasks. One without an ID is given its place among them."""
    has_boxes = any(entry.form == "box" for entry in entries)
    listed: list[PlanEntry] = []
    named_until = 0  # a box under `T-01` is that task's definition of done
    for entry in entries:
        block = blocks[entry.span.start]
        if block.kind not in ("item", "row") or entry.is_step:
            continue
        if entry.name:
            named_until = max(named_until, entry.span.stop)
        elif entry.span.start < named_until or _is_checklist(block, follows_tasks=named_until > 0):
            continue
        # Beside boxes, or nested, a line without a box only mentions a task, as in a list of dependencies.
        if block.checkbox or not (has_boxes or block.level > 1):
            listed.append(entry)
            entry.id = entry.id or f"#{len(listed)}"
    return listed


def _is_checklist(box: Block, *, follows_tasks: bool) -> bool:
    """It stands among criteria; or, after tasks that have names, among notes or in a list of coverage."""
    heading = "".join(box.scope[-1:])
    if follows_tasks and NOTES_HEADING.match(heading_words(heading)):
        return True
    meaning = meaning_of(heading)
    return meaning is not None and meaning.type in ("criterion", "ignore")


def _loose(blocks: list[Block], entries: list[PlanEntry]) -> list[PlanEntry]:
    """Paragraphs that open with a task's name; failing those, the steps."""
    steps = [entry for entry in entries if entry.is_step and blocks[entry.span.start].parent < 0]
    paragraphs = [entry for entry in entries if entry.form == "paragraph" and not entry.is_step]
    return paragraphs or [step for step in steps if step.form == "heading"] or steps
