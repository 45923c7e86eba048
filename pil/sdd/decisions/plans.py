"""Reading a plan: its tasks, whether each is live, and its sentences with what they cite."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from sdd.core.text import one_line, words
from sdd.decisions import cancelled
from sdd.decisions.blocks import block_name, heading_words
from sdd.decisions.citations import Citation, citations, plain_hyphens
from sdd.knowledge.phrases import Phrase, as_written, plain
from sdd.read.document import Block, Document, parse

# "task" is a live task's work, "outline" says what a plan is for, and "aside" promises no work.
Place = Literal["task", "outline", "aside", "cancelled"]

UNNAMED = "line "  # opens the label of a task that has no ID
_OUTLINE_KEYS = ("must_haves", "truths", "objective", "goal")
# The first row that names a tag around a block gives its place.
_TAGS: tuple[tuple[set[str], Place], ...] = (
    ({"option", "options", "context", "files"}, "aside"),
    ({"read_first", "objective", "must_haves"}, "outline"),
    ({"task", "action", "feature"}, "task"),
    ({"behavior", "acceptance_criteria", "verify", "done"}, "outline"),
)
_HEADINGS: tuple[tuple[Phrase, Place], ...] = (
    (Phrase(r"{notes_heading}$", r"(?:\w+ )?{matrix_heading}$", "{matrix_opening}"), "aside"),
    (Phrase("{goal}"), "outline"),
    (Phrase(r"(?:\w+ ){0,2}{tasks_heading}", "{steps_heading}$"), "task"),
)
_TASK_WORD = f"(?:{as_written('units.task')}|{as_written('step')})"
_TASK_ID = re.compile(r"[\W_]{0,8}(?:" + _TASK_WORD + r"[ -]?#?T?-?|T-?)\d{1,4}(?:\.\d{1,3})?\b")
_GOAL_LINE = Phrase(r"\W{0,3}{goal}\W{0,3}:")
_SENTENCE = re.compile(r"(?<=[^.][.!?])\s+(?=[^a-z\s])|(?<=[.!?][*\"”)])\s+(?=[A-Z])")
_INLINE_TAG = re.compile(r"</?(?:action|name|files|verify|done|tasks?)\b[^<>]{0,200}>")
_TASK_FIELD = re.compile(r"<(name|status)>([^<]{0,600})<")
_STATUS_ATTRIBUTE = re.compile(r"\b(?:status|state)=[\"']?([\w -]{1,40})")
_FRONT_ENTRY = re.compile(r"\s*+(?:- |[\w-]++:(?: |$))")


@dataclass
class Task:
    label: str  # such as T03
    line: int
    cancelled: bool = False


class Sentence(NamedTuple):
    text: str
    path: str
    line: int
    place: Place
    task: str  # the label of its task, if it has one
    lead: str  # the line that introduces its list, such as "Do not build:"
    scope: tuple[str, ...]
    cites: tuple[Citation, ...]


class Plan(NamedTuple):
    path: str
    document: Document
    retired: bool
    tasks: list[Task]
    sentences: list[Sentence]


def read_plan(path: str, text: str) -> Plan:
    document = parse(text)
    reader = _Reader(document)
    sentences = list(_front_sentences(path, document))
    lead = ""
    for at, block in enumerate(document.blocks):
        if block.kind != "item" and block.parent < 0:
            introduces = block.kind == "paragraph" and block.text.rstrip("*").endswith(":")
            lead = block.text if introduces else ""
        if block.kind == "code":
            continue
        above = ""
        if block.parent >= 0:
            above = document.blocks[block.parent].text
        elif block.kind == "item":
            above = lead
        place, task = reader.place(at), reader.task_of[at]
        if section := reader.cancelled_section(at):
            above = f"{section}:"
        label = task.label if task else f"{UNNAMED}{reader.roots[at].line}"
        for line, part in _split(block.text, block.line):
            cites = tuple(citations(part))
            sentences.append(Sentence(part, path, line, place, label, above[-200:], _scope(block), cites))
    return Plan(path, document, cancelled.is_retired(document), list(reader.tasks.values()), sentences)


class _Reader:
    """Finds the task that each block belongs to.

    A task is a <task> element, or a heading, list item, row or paragraph that opens with a task's ID, or an
    item with a checkbox.
    """

    def __init__(self, document: Document) -> None:
        self.document, self.blocks, self.title = document, document.blocks, document.title
        self.tasks: dict[int, Task] = {}  # by the line where each starts
        self.task_of: list[Task | None] = []
        self.roots: list[Block] = []  # the outermost list item around each block, or the block itself
        self.cancelled_items: set[int] = set()  # the positions of sub-tasks that are cancelled
        self.first_listed: dict[tuple[str, ...], int] = {}  # by section: the line of its first listed task
        self.by_heading: dict[tuple[str, ...], Task] = {}
        self.element_lines = [tag.line for tag in document.tags if tag.name == "task"]
        self._read_elements()
        for at, block in enumerate(self.blocks):
            self.roots.append(self.roots[block.parent] if block.parent >= 0 else block)
            task = self._owner(at, block)
            self.task_of.append(task)
            self._read_marks(at, block, task)

    def _read_elements(self) -> None:
        lines = self.document.text.split("\n")
        elements = [tag for tag in self.document.tags if tag.name == "task"]
        for number, tag in enumerate(elements, 1):
            task = self.tasks[tag.line] = Task(f"Task {number}", tag.line)
            statuses = _STATUS_ATTRIBUTE.findall(tag.attributes)
            head = "\n".join(lines[tag.line - 1 : min(tag.end, tag.line + 200)])
            fields = dict(reversed(_TASK_FIELD.findall(head)))
            statuses.append(fields.get("status", ""))
            named = cancelled.title_cancels(_without_id(fields.get("name", "").strip()))
            task.cancelled = named or any(map(cancelled.is_cancelled_status, statuses))

    def _owner(self, at: int, block: Block) -> Task | None:
        scope = _scope(block)
        if "<task>" in scope:
            return self.tasks[self.element_lines[bisect_right(self.element_lines, block.line) - 1]]
        if block.parent >= 0:
            return self.task_of[block.parent]
        named = _TASK_ID.match(block.text) if block.kind != "code" else None
        for depth in range(1, len(scope) + 1):
            if scope[:depth] in self.by_heading and not (named and depth == len(scope) > len(block.scope)):
                return self.by_heading[scope[:depth]]
        if not named and not block.checkbox:
            return self._continued(at, block)
        label = one_line(named[0]).strip("*_[`#~ ") if named else f"{UNNAMED}{block.line}"
        task = self.tasks[block.line] = Task(label, block.line, bool(self.cancelled_section(at)))
        if block.kind == "heading":
            self.by_heading[scope] = task
        else:
            self.first_listed.setdefault(scope, block.line)
        return task

    def _continued(self, at: int, block: Block) -> Task | None:
        """A task that opens as a paragraph runs on to the next task or heading."""
        task = self.task_of[-1] if at else None
        if task is None or block.kind == "heading" or self.blocks[at - 1].scope != block.scope:
            return None
        previous = self.roots[at - 1]
        return task if previous.kind == "paragraph" or previous.line != task.line else None

    def _read_marks(self, at: int, block: Block, task: Task | None) -> None:
        if block.kind == "code":
            return
        in_element = "<task>" in block.scope
        opens_task = task is not None and task.line == block.line and not in_element
        is_entry = block.kind in ("item", "row") and (task is None or bool(block.checkbox))
        if opens_task or (is_entry and not in_element):
            if block.kind == "row":
                marked = cancelled.row_cancels(block)
            else:
                marked = cancelled.title_cancels(_without_id(block.text))
            if marked and task and opens_task:
                task.cancelled = True
            elif marked:
                self.cancelled_items.add(at)
        # In a <task>, a status line is more likely something to write than the task's own state.
        if not in_element and cancelled.status_cancels(block.text):
            if block.parent >= 0 and not (task and self.blocks[block.parent].line == task.line):
                self.cancelled_items.add(block.parent)
            elif task:
                task.cancelled = True

    def cancelled_section(self, at: int) -> str:
        """The heading or tag, such as "Out of scope", that gives up what stands under it."""
        for name in _scope(self.blocks[at]):
            said = _without_id(name.strip("<>").replace("_", " "))
            if name != self.title and cancelled.heading_cancels(said):
                return said
        return ""

    def place(self, at: int) -> Place:
        task = self.task_of[at]
        if task and task.cancelled:
            return "cancelled"
        if self.cancelled_section(at):
            return "aside"
        above = at
        while above >= 0:
            if above in self.cancelled_items:
                return "cancelled"
            above = self.blocks[above].parent
        return self._live_place(_scope(self.blocks[at]), self.roots[at], task)

    def _live_place(self, scope: tuple[str, ...], root: Block, task: Task | None) -> Place:
        tags = {block_name(name) for name in scope if name.startswith("<")}
        for names, place in _TAGS:
            if tags & names:
                return place
        headings = [name for name in scope if not name.startswith("<")]
        if any(map(_TASK_ID.match, headings)):
            return "task"
        titled = headings[:1] == [self.title]
        section = _innermost_place(headings[1:] if titled else headings)
        if task and tags <= {"tasks"} and section in (None, "task"):
            return "task"
        if root.kind == "paragraph" and _GOAL_LINE.match(plain(root.text[:20])):
            return "outline"
        if section is None and titled and _heading_place(self.title) == "task":
            section = _under_title(headings, root)
        if section is None:
            section = "task" if "tasks" in tags else "aside"
        if section == "aside" or task or root.kind == "heading" or scope not in self.first_listed:
            return section
        # Where tasks are listed, what stands beside them is no task: it introduces them, or is a note.
        if root.kind == "paragraph" and root.line > self.first_listed[scope]:
            return "aside"
        return "outline"


def _scope(block: Block) -> tuple[str, ...]:
    return (*block.scope, block.text) if block.kind == "heading" else block.scope


def _without_id(title: str) -> str:
    named = _TASK_ID.match(title)
    if not named:
        return title
    struck = "~~" if "~~" in named[0] else ""
    return struck + title[named.end() :].lstrip("*_]:. ")


def _innermost_place(headings: list[str]) -> Place | None:
    return next(filter(None, map(_heading_place, reversed(headings))), None)


@lru_cache(maxsize=1000)
def _heading_place(heading: str) -> Place | None:
    said = heading_words(heading)
    return next((place for phrase, place in _HEADINGS if phrase.match(said)), None)


def _under_title(headings: list[str], root: Block) -> Place | None:
    """The title "Tasks: Feed" makes tasks of its lists and numbered sections, not of its introduction."""
    if len(headings) > 1:
        return "task" if headings[1][:1].isdigit() or root.info else "outline"
    return "task" if root.kind in ("item", "row") or len(words(headings[0])) == 1 else None


def _split(text: str, line: int) -> Iterator[tuple[int, str]]:
    """Each sentence with its line, as a reader sees it: without tags, escapes or struck words."""
    text = re.sub(r"~~[^~]{1,500}~~", "", _INLINE_TAG.sub(" ", plain_hyphens(text)))
    text = re.sub(r"\\(?=[-.()\[\]_*])", "", text)
    start = 0
    for end in [*(gap.end() for gap in _SENTENCE.finditer(text)), len(text)]:
        yield line, html.unescape(text[start:end])
        line, start = line + text.count("\n", start, end), end


def _front_sentences(path: str, document: Document) -> Iterator[Sentence]:
    """The must-haves are read as lines, since one stray quote in them makes the YAML invalid."""
    entries: list[tuple[str, int, list[str]]] = []
    name = ""
    for number, text in enumerate(document.head.split("\n"), 1):
        if top := re.match(r"([\w-]++):", text):
            name = block_name(top[1].lower())
        if name not in _OUTLINE_KEYS or text.lstrip().startswith("#"):
            continue
        if _FRONT_ENTRY.match(text):
            entries.append((name, number, [text.strip().removeprefix("- ")]))
        elif entries:
            entries[-1][2].append(text.strip())
    for name, number, lines in entries:
        for line, part in _split("\n".join(lines).strip("\"'\n-"), number):
            yield Sentence(part, path, line, "outline", "", "", (name,), tuple(citations(part)))
