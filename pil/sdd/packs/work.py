"""The lines that describe the work in hand: the task, the diff, and the conflicts to judge."""

from collections.abc import Iterator

from sdd.conflicts import Conflict
from sdd.core.text import one_line
from sdd.graph.labels import label_of
from sdd.index.index import Index
from sdd.model.task import Task
from sdd.packs.focus import Focus
from sdd.packs.model import Item

MOST_DIFF_FILES = 15
MOST_TASK_FILES = 12
_CONFLICT_PRIORITY = {"blocking": 0.0, "confirmed": 0.25, "possible": 0.9}


def task_items(focus: Focus) -> Iterator[Item]:
    """Each has a role that says which part of the task it is."""
    if not (task := focus.task):
        return
    parts = [
        ("title", task.title, 0.01),
        ("prompt", task.prompt, 0.1),
        ("needs", ", ".join(other.id for other in focus.needs if other.done), 0.3),
        ("waits", ", ".join(other.id for other in focus.needs if not other.done), 0.05),
        ("files", ", ".join(f"`{one_line(path)}`" for path in focus.files[:MOST_TASK_FILES]), 0.1),
        *(("step", text, 0.5) for text in task.steps[:8]),
        *(("done_when", text, 0.2 + 0.05 * n) for n, text in enumerate(task.done_when[:8])),
    ]
    for position, (role, text, priority) in enumerate(parts):
        if text:
            yield _of_task("task", task, role, text, priority, position)


def review_items(focus: Focus, has_criteria: bool) -> Iterator[Item]:
    """The diff; and, for a feature with no criteria of its own, what its tasks promised."""
    files = focus.diff.files[:MOST_DIFF_FILES] if focus.diff else []
    for position, (path, added, removed) in enumerate(files):
        lines = f"+{added} -{removed}" if added or removed else ""
        yield Item("diff", lines, "", one_line(path), priority=0.3 + 0.06 * position, order=(position,))
    promises = [(task, text) for task in focus.tasks for text in task.done_when[:3]]
    for position, (task, text) in enumerate([] if has_criteria else promises[:14]):
        yield _of_task("criteria", task, "done_when", f"{task.id}: {text}", 0.3 + 0.03 * position, position)


def _of_task(section: str, task: Task, role: str, text: str, priority: float, position: int) -> Item:
    item = Item(section, text, task.path, task.statement.place, "task", role, task.id, own=True)
    item.reason, item.priority, item.order = "holds the task", priority, (-1, position)
    return item


def conflict_items(index: Index, conflicts: list[Conflict]) -> Iterator[Item]:
    """One item for each conflict, so that the budget keeps both sides or neither."""
    for position, conflict in enumerate(conflicts):
        role = "blocking" if conflict.blocking else conflict.certainty
        item = Item("conflicts", conflict.why, "", "", role=role, ref=conflict.id)
        item.priority, item.order = _CONFLICT_PRIORITY[role] + 0.1 * position, (position,)
        for side in conflict.sides:
            quoted = Item("conflicts", side.text, side.path, side.place, side.type, side.role)
            quoted.label = label_of(index, index.source_of(side))
            quoted.reason = f"a side of conflict {conflict.id}"
            item.sides.append(quoted)
        yield item
