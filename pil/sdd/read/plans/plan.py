"""A plan: its entries, its status, and which of its work is cancelled."""

import posixpath
import re
from dataclasses import replace
from functools import cached_property

from sdd.core.knowledge.words import Words
from sdd.read import layouts
from sdd.read.context.blocks import heading_words
from sdd.read.context.decisions import scope_of
from sdd.read.model.document import Document, in_task_tag, is_tagged
from sdd.read.model.ids import id_key
from sdd.read.parsing import parse
from sdd.read.plans import marks
from sdd.read.plans.entries import TASKS_HEADING, PlanEntry, find_entries
from sdd.read.status import Declared, declared, says_finished

_TASK_FILE = re.compile(rf"(\d+)[_-]{Words('units.task').pattern}\.md", re.I)


class Plan:
    def __init__(self, path: str, document: Document) -> None:
        self.path, self.document, self.blocks = path, document, document.blocks
        self.title = document.title
        self.is_plan_file = layouts.is_one_task(path)  # a PLAN.md, whose entries are its steps
        numbered = _TASK_FILE.fullmatch(posixpath.basename(path))
        self.task_file = f"{int(numbered[1])}.0" if numbered else ""  # the ID that 3_task.md has
        self.entries = find_entries(document)
        if layouts.kit_of_file(path).lists_tasks_apart:
            self.entries = list(filter(self._is_under_tasks, self.entries)) or self.entries
        self.owners: dict[int, PlanEntry] = {}  # by a block's position: the entry that it is the work of
        for entry in self.entries:
            if entry.is_task or entry.form == "element" or entry.span.start not in self.owners:
                self.owners.update(dict.fromkeys(entry.span, entry))
        self.cancelled = self._cancelled()  # the positions of blocks

    @cached_property
    def status(self) -> Declared:
        return declared(self._header)

    @cached_property
    def is_finished(self) -> bool:
        """Its status says that it was carried out, whatever its boxes say."""
        return says_finished(self._header)

    @property
    def is_retired(self) -> bool:
        """A plan that was replaced or cancelled promises nothing."""
        is_replaced = bool(self.document.front.get("superseded_by"))
        return is_replaced or self.status.state in ("superseded", "rejected")

    def task_id_at(self, at: int) -> str:
        """The ID of the task that the block at this position belongs to, or mentions."""
        owner = self.owners.get(at)
        if self.task_file or self.is_plan_file or not owner:
            return self.task_file
        return owner.id if owner.is_task or not owner.is_step else ""

    def given_up_by(self, at: int) -> str:
        """The heading or tag, such as "Out of scope", that gives up the block at this position."""
        names = (name for name in scope_of(self.blocks[at]) if name != self.title)
        return next(filter(marks.gives_up, names), "")

    @cached_property
    def _header(self) -> Document:
        """The file without its tasks, since a status inside a task is that task's."""
        if self.task_file:
            return self.document
        outside = [block for at, block in enumerate(self.blocks) if at not in self.owners]
        return replace(self.document, blocks=outside)

    def _is_under_tasks(self, entry: PlanEntry) -> bool:
        scope = self.blocks[entry.span.start].scope if entry.span else ()
        return any(TASKS_HEADING.match(heading_words(name)) for name in set(scope) - {self.title})

    def _cancelled(self) -> set[int]:
        """Mark each entry that is cancelled: by itself, by a table of statuses, or with what holds it."""
        innermost = {at: entry for entry in self.entries for at in entry.span}
        marked = set(filter(self._is_marked, self.entries))
        marked.update(entry for at, entry in innermost.items() if self._is_status_of(entry, at))
        by_table = {id_key(entry.id) for entry in marked if entry.form == "row" and not entry.is_task}
        positions: set[int] = set()
        for entry in self.entries:
            is_held = bool(entry.span) and entry.span.start in positions
            if entry in marked or is_held or (entry.is_task and id_key(entry.id) in by_table):
                entry.is_cancelled = True
                positions.update(entry.span)
        return positions

    def _is_marked(self, entry: PlanEntry) -> bool:
        inside = self.blocks[entry.span.start : entry.span.stop]
        # A box that was ticked is done, whatever section it was left in.
        if inside and inside[0].checkbox != "x" and self.given_up_by(entry.span.start):
            return True
        if entry.form != "element":
            return marks.is_marked(inside[0])
        statuses = [f"status: {block.text}" for block in inside if is_tagged(block, "status")]
        names = [block for block in inside if is_tagged(block, "name")]
        has_status = any(map(marks.has_cancelled_status, [entry.attributes, *statuses]))
        return has_status or any(map(marks.is_marked, names))

    def _is_status_of(self, entry: PlanEntry, at: int) -> bool:
        """Whether this block is a status that cancels the entry.

        Deeper in a list, or in a <task>, a status is more likely something that the task is to write.
        """
        block = self.blocks[at]
        is_its_own = block.parent <= entry.span.start and block.kind != "code" and not in_task_tag(block)
        return is_its_own and marks.has_cancelled_status(block.text)


def read_plan(path: str, text: str) -> Plan:
    return Plan(path, parse(text, path=path))
