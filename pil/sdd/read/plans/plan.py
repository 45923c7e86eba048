"""A plan's entries, and which of its work is cancelled."""

import posixpath
import re
from dataclasses import replace
from functools import cache, cached_property, lru_cache, partial

from sdd.core.knowledge.words import Words
from sdd.read import kits, layouts
from sdd.read.context.blocks import heading_words
from sdd.read.document import Block, Document, in_task_tag, is_tagged
from sdd.read.model.ids import id_key
from sdd.read.plans import marks
from sdd.read.plans.entries import TASKS_HEADING, Entry, find_entries, item_span, name_in
from sdd.read.status import Declared, declared, says_finished

_TASK_FILE = re.compile(rf"(\d+)[_-]{Words('units.task').pattern}\.md", re.I)
_STATUS_ATTRIBUTE = re.compile(rf"\b{Words('fields.status').pattern}=[\"']?([\w -]{{1,40}})")


class Plan:
    def __init__(self, path: str, document: Document) -> None:
        self.path, self.document, self.blocks = path, document, document.blocks
        self.title = document.title
        self.entries = find_entries(document)
        if layouts.kit_of_file(path).lists_tasks_apart:
            self.entries = list(filter(self._is_under_tasks, self.entries)) or self.entries
        name = posixpath.basename(path)
        self.is_plan_file = layouts.is_one_task(path)
        numbered = _TASK_FILE.fullmatch(name)
        self.task_file = (
            f"{int(numbered[1])}.0" if numbered else ""
        )  # the ID that a name like 3_task.md gives
        # By position: the entry that a block is the work of, and the innermost one around it.
        self.owners: dict[int, Entry] = {}
        self._innermost: dict[int, Entry] = {}
        for entry in self.entries:
            self._innermost.update(dict.fromkeys(entry.span, entry))
            if entry.is_task or entry.form == "element" or entry.span.start not in self.owners:
                self.owners.update(dict.fromkeys(entry.span, entry))
        self.cancelled: set[int] = set()  # the positions of blocks
        self._marked: set[Entry] = set()  # an element may hold no block
        self._item_span = cache(partial(item_span, self.blocks))
        self._read_marks()
        self._share_marks()

    @property
    def is_one_task(self) -> bool:
        """Its entries are then that task's steps."""
        return self.is_plan_file or bool(self.task_file)

    @cached_property
    def _header(self) -> Document:
        """The file without its tasks, since a status inside a task is that task's."""
        if self.task_file:
            return self.document
        outside = [block for at, block in enumerate(self.blocks) if at not in self.owners]
        return replace(self.document, blocks=outside)

    @cached_property
    def status(self) -> Declared:
        return declared(self._header)

    @cached_property
    def is_finished(self) -> bool:
        """Its status says that it was carried out, whatever its boxes say."""
        return says_finished(self._header)

    @property
    def is_retired(self) -> bool:
        """A plan that was replaced promises nothing."""
        return self.status.state in ("superseded", "rejected") or bool(
            self.document.front.get("superseded_by")
        )

    def task_id_at(self, at: int) -> str:
        owner = self.owners.get(at)
        return owner.id if owner and owner.is_task and not self.is_one_task else self.task_file

    def is_cancelled(self, entry: Entry) -> bool:
        return entry in self._marked or (bool(entry.span) and entry.span.start in self.cancelled)

    def given_up_by(self, at: int) -> str:
        """The heading or tag, such as "Out of scope", that gives up what stands at this position."""
        names = scope_of(self.blocks[at])
        return next((name for name in names if name != self.title and _gives_up(name)), "")

    def _is_under_tasks(self, entry: Entry) -> bool:
        scope = self.blocks[entry.span.start].scope if entry.span else ()
        return any(TASKS_HEADING.match(heading_words(name)) for name in scope if name != self.title)

    def _read_marks(self) -> None:
        attributes = {
            tag.line: tag.attributes for tag in self.document.tags if tag.name in kits.tag_names("task")
        }
        for entry in self.entries:
            statuses = _STATUS_ATTRIBUTE.findall(attributes.get(entry.line, ""))
            if any(map(marks.is_cancelled_status, statuses)) or (entry.span and self._is_marked(entry)):
                self._marked.add(entry)
                self.cancelled.update(entry.span)
        spans: set[range] = set()
        for at, block in enumerate(self.blocks):
            # In a <task>, a status line is more likely something to write than the task's own state.
            if block.kind == "code" or in_task_tag(block):
                continue
            if marks.status_cancels(block.text):
                spans.add(self._described_by(at))
            elif block.kind in ("item", "row") and at not in self.owners and _has_mark(block):
                spans.add(self._item_span(at))
        self.cancelled.update(*spans)

    def _is_marked(self, entry: Entry) -> bool:
        first = self.blocks[entry.span.start]
        # A box that was ticked is done, whatever section it was left in.
        if first.checkbox != "x" and self.given_up_by(entry.span.start):
            return True
        if entry.form != "element":
            return _has_mark(first)
        inside = self.blocks[entry.span.start : entry.span.stop]
        statuses = [block.text for block in inside if is_tagged(block, "status")]
        names = [block for block in inside if is_tagged(block, "name")]
        return any(map(marks.is_cancelled_status, statuses)) or any(map(_has_mark, names[:1]))

    def _described_by(self, at: int) -> range:
        """What a status line is the status of."""
        entry, parent = self._innermost.get(at), self.blocks[at].parent
        if parent >= 0 and not (entry and entry.span.start == at):
            return self._item_span(parent)
        return entry.span if entry else range(0)

    def _share_marks(self) -> None:
        """A table of statuses speaks for the tasks that it lists, and a mention has its task's state."""
        tasks = [entry for entry in self.entries if entry.is_task]
        mentions = [entry for entry in self.entries if entry.name and not entry.is_task and not entry.is_step]
        by_table = {id_key(each.id) for each in mentions if each.form == "row" and self.is_cancelled(each)}
        for task in tasks:
            if id_key(task.id) in by_table:
                self.cancelled.update(task.span)
        gone = {id_key(task.id) for task in tasks}
        gone -= {id_key(task.id) for task in tasks if not self.is_cancelled(task)}
        for mention in mentions:
            if id_key(mention.id) in gone and mention.form != "element":
                self.cancelled.update(mention.span)


def scope_of(block: Block) -> tuple[str, ...]:
    """A heading stands in its own section."""
    return (*block.scope, block.text) if block.kind == "heading" else block.scope


def _has_mark(block: Block) -> bool:
    if block.kind == "row":
        return marks.row_cancels(block)
    return marks.title_cancels(_title(block.text))


@lru_cache(maxsize=1000)
def _gives_up(name: str) -> bool:
    """A task's own heading needs a mark: "Task 3: Backlog" is work like any other."""
    if name_in(name):
        return marks.title_cancels(_title(name))
    return marks.heading_cancels(name.strip("<>").replace("_", " "))


def _title(text: str) -> str:
    """Without the task's name, and still struck out if the name was."""
    name = name_in(text)
    if not name:
        return text
    title = name.rest.lstrip("*_]:. ")
    return f"~~{title}" if "~~" in text.removesuffix(name.rest) else title
