"""A plan, and where its tasks stand. Packs, `next`, the trace and the gate all go by what is found here."""

import posixpath
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from operator import attrgetter

from sdd.core.knowledge.words import Phrase, Words
from sdd.read.context.blocks import heading_words, scope_of
from sdd.read.model import kits
from sdd.read.model.document import Block, Document
from sdd.read.model.ids import TASK_NUMBER, id_key
from sdd.read.model.passage import Passage, Task, TaskState
from sdd.read.parsing import parse
from sdd.read.plans.marks import NAME, giving_up, has_cancelled_status, is_marked, without_name
from sdd.read.project import layouts
from sdd.read.records.status import declared, state_of
from sdd.read.text.headings import meaning_of
from sdd.read.text.prose import plain

TASKS_HEADING = Phrase(r"(?:\w+ ){0,2}{tasks_heading}", "{steps_heading}$")
NOTES_HEADING = Phrase(r"{notes_heading}$", r"(?:\w+ )?{matrix_heading}$", "{matrix_opening}")
_TASK_FILE = re.compile(rf"(\d+)[_-]{Words('units.task').pattern}\.md", re.I)
_NUMBERED = re.compile(rf"(?:({TASK_NUMBER})[.)]? )?(.*)", re.S)
_LINE = attrgetter("line")


class Plan:
    """Its tasks have only their place, name, title and state. `read.tasks` adds what each says of itself."""

    def __init__(self, path: str, document: Document) -> None:
        self.path, self.document, self.blocks = path, document, document.blocks
        self.title = document.title
        self.is_plan_file = layouts.is_one_task(path)  # a PLAN.md, whose tasks are its steps
        numbered = _TASK_FILE.fullmatch(posixpath.basename(path))
        self.task_file = f"{int(numbered[1])}.0" if numbered else ""  # the ID that 3_task.md has
        self.tasks = list(self._elements())
        if not (self.tasks and self.is_plan_file):
            self.tasks = sorted([*self.tasks, *self._written()], key=_LINE)
        self.owners: dict[int, Task] = {}  # by line: the innermost task that holds it
        for task in self.tasks:
            self.owners.update(dict.fromkeys(task.lines, task))
        # A status inside a task is that task's.
        outside = [block for block in self.blocks if self.task_file or block.line not in self.owners]
        self.status = declared(replace(document, blocks=outside))

    @property
    def is_retired(self) -> bool:
        """A plan that was replaced or cancelled promises nothing."""
        is_replaced = bool(self.document.front.get("superseded_by"))
        return is_replaced or self.status.state in ("superseded", "rejected")

    def blocks_in(self, lines: range) -> list[Block]:
        start = bisect_left(self.blocks, lines.start, key=_LINE)
        return self.blocks[start : bisect_left(self.blocks, lines.stop, key=_LINE)]

    def _elements(self) -> Iterator[Task]:
        """Each <task>. One that is never closed ends where the next begins."""
        tags = [tag for tag in self.document.tags if tag.name in kits.tag_names("task")]
        for number, tag in enumerate(tags, 1):
            end = max(tag.line, min([tag.end, *(later.line - 1 for later in tags[number : number + 1])]))
            inside = self.blocks_in(range(tag.line, end + 1))
            names = [block for block in inside if block.section in kits.tags("name")]
            statuses = [f"status: {block.text}" for block in inside if block.section in kits.tags("status")]
            title = plain((names or inside)[0].text) if inside else ""
            is_cancelled = (
                any(map(has_cancelled_status, [tag.attributes, *statuses]))
                or any(map(is_marked, names))
                or (inside and giving_up(inside[0].scope, self.title))
            )
            statement = Passage("task", without_name(title), tag.line, str(number))
            yield Task(statement, end, "cancelled" if is_cancelled else "open", f"Task {number}")

    def _written(self) -> Iterator[Task]:
        """A file writes its tasks in one form: the first of these that it has."""
        found = self._by_form()
        tasks = _headed(found["heading"], found["box"]) or _boxes(found["box"], found["listed"])
        for form in ("listed", "paragraph", "step heading", "step", "plain item"):
            tasks = tasks or found[form]
        # A task is also cancelled by a table of statuses, and with the task that holds it.
        statuses = [] if tasks is found["listed"] else found["listed"]
        dropped = {id_key(row.id) for row in statuses if row.state == "cancelled"}
        cancelled_until = 0
        for number, task in enumerate(sorted(tasks, key=_LINE), 1):
            if task.state == "cancelled" or id_key(task.id) in dropped or task.line <= cancelled_until:
                task = task._replace(state="cancelled")
                cancelled_until = max(cancelled_until, task.end)
            yield task._replace(statement=task.statement._replace(ref=task.id or f"#{number}"))

    def _by_form(self) -> dict[str, list[Task]]:
        """All that is written like a task."""
        positions = list(range(len(self.blocks)))
        if layouts.kit_of_file(self.path).lists_tasks_apart:
            positions = list(filter(self._is_under_tasks, positions)) or positions
        found: dict[str, list[Task]] = defaultdict(list)
        has_names = False
        for at in positions:
            block = self.blocks[at]
            name = _name_of(block)
            if block.checkbox and not name and _is_checklist(block, follows_tasks=has_names):
                continue
            if form := _form_of(block, name, self.title):
                found[form].append(self._task_at(at, name))
                has_names |= bool(name)
        return found

    def _is_under_tasks(self, at: int) -> bool:
        headings = set(self.blocks[at].scope) - {self.title}
        return any(map(TASKS_HEADING.match, map(heading_words, headings)))

    def _task_at(self, at: int, name: re.Match[str] | None) -> Task:
        first, end = self.blocks[at], at + 1
        while end < len(self.blocks) and _holds(first, at, self.blocks[end]):
            end += 1
        if name:
            ref, title = name["id"] or name["number"], without_name(plain(first.text))
        else:
            ref, title = _NUMBERED.findall(plain(first.text))[0]
        if first.cells:
            title = plain(max(first.cells[1:3], key=len, default=""))
        inside = self.blocks[at:end]
        statement, state = Passage("task", title, first.line, ref), self._state(at, inside)
        return Task(statement, inside[-1].end, state, name["name"] if name else "", optional=first.starred)

    def _state(self, at: int, inside: list[Block]) -> TaskState:
        """By its title, its status, its section and its boxes."""
        first = inside[0]
        if is_marked(first) or any(has_cancelled_status(b.text) for b in inside if _speaks_for(first, at, b)):
            return "cancelled"
        if first.checkbox != "x" and giving_up(scope_of(first), self.title):  # what was done stays done
            return "cancelled"
        boxes = {first.checkbox} if first.checkbox else {block.checkbox for block in inside} - {""}
        says_done = any(state_of(cell) == "approved" for cell in first.cells[2:] if len(cell) < 14)
        return "done" if boxes == {"x"} or says_done or first.text.lower().startswith("[x]") else "open"


def read_plan(path: str, text: str) -> Plan:
    return Plan(path, parse(text, path=path))


def _speaks_for(first: Block, at: int, block: Block) -> bool:
    """Whether a status in this block is the task's, and not a subtask's or something that it is to write."""
    in_subtask = block.checkbox or any(map(NAME.match, block.scope[len(scope_of(first)) :]))
    return block is first or (block.parent <= at and block.kind != "code" and not in_subtask)


def _name_of(block: Block) -> re.Match[str] | None:
    """The name that opens a block. In a "Task" column a number will do; on a box, a step's will not."""
    opening, column = plain(block.text[:60]), heading_words("".join(block.header[:1]))
    name = NAME.match(opening)
    if not name and Phrase("{units.task}").fullmatch(column):
        return NAME.match(f"{column} {opening}")
    return None if name and name["step"] and block.checkbox else name


def _form_of(block: Block, name: re.Match[str] | None, title: str) -> str:
    """The way in which a block writes a task; or empty. Nested, a line without a box only mentions one."""
    in_element = kits.tags("task").intersection(block.scope)
    if block.kind == "code" or in_element or (block.parent >= 0 and not block.checkbox):
        return ""
    if block.checkbox:
        return "box"
    if name and name["step"]:
        return "step heading" if block.kind == "heading" else "step"
    if name:
        return "listed" if block.kind in ("item", "row") else block.kind
    is_listed = block.kind == "item" and TASKS_HEADING.match(heading_words(block.section))
    # Straight under the title, bullets are more likely its particulars.
    return "plain item" if is_listed and (block.section != title or block.info) else ""


def _is_checklist(box: Block, *, follows_tasks: bool) -> bool:
    """It stands among criteria; or, after tasks that have names, among notes or in a list of coverage."""
    if follows_tasks and NOTES_HEADING.match(heading_words(box.section)):
        return True
    meaning = meaning_of(box.section)
    return meaning is not None and meaning.type in ("criterion", "ignore")


def _holds(first: Block, at: int, later: Block) -> bool:
    """Whether the block at this position, which holds all between them, holds this later one too."""
    if first.kind == "heading":
        return len(later.scope) > len(first.scope)
    if first.kind != "paragraph" or later.parent >= 0:
        return later.parent >= at
    # A task that opens as a paragraph runs on to the next task or heading.
    return later.scope == first.scope and not (later.kind == "heading" or later.checkbox or _name_of(later))


def _headed(headings: list[Task], boxes: list[Task]) -> list[Task]:
    """Headings such as "Task 1", with their boxes 1.1 and 1.2, and any box that has a name of its own."""
    named = {box.line: box for box in boxes if box.name}
    headings = [each for each in headings if named.keys().isdisjoint(each.lines)]  # else it only groups them
    if not headings:
        return []
    spans = {id_key(heading.id): heading.lines for heading in headings}
    parts = [box for box in boxes if box.line in spans.get(id_key(box.id.rpartition(".")[0]), ())]
    return headings + parts + [box for box in named.values() if id_key(box.id) not in spans]


def _boxes(boxes: list[Task], listed: list[Task]) -> list[Task]:
    """The boxes that are tasks. One with no name, under `T-01`, is that task's definition of done."""
    held = {line for task in boxes + listed if task.name for line in task.lines}
    return [box for box in boxes if box.name or box.line not in held]
