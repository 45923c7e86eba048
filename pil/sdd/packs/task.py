"""The lines that describe the work in hand: the task, the diff, and the conflicts to judge."""

from collections.abc import Iterator

from sdd.conflicts import Conflict
from sdd.core.text import one_line
from sdd.graph.labels import label_of
from sdd.graph.related import Reason
from sdd.index.index import Index
from sdd.model.task import Task
from sdd.packs.focus import Focus
from sdd.packs.model import Line

MOST_DIFF_FILES = 15
MOST_TASK_FILES = 12
_CONFLICT_PRIORITY = {"blocking": 0.0, "confirmed": 0.25, "possible": 0.9}


def task_lines(focus: Focus) -> Iterator[Line]:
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


def review_lines(focus: Focus, has_criteria: bool) -> Iterator[Line]:
    """The diff; and, for a feature with no criteria of its own, what its tasks promised."""
    files = focus.diff.files[:MOST_DIFF_FILES] if focus.diff else []
    for position, (path, added, removed) in enumerate(files):
        lines = f"+{added} -{removed}" if added or removed else ""
        yield Line("diff", lines, "", one_line(path), priority=0.3 + 0.06 * position, order=(position,))
    promises = [(task, text) for task in focus.tasks for text in task.done_when[:3]]
    for position, (task, text) in enumerate([] if has_criteria else promises[:14]):
        yield _of_task("criteria", task, "done_when", f"{task.id}: {text}", 0.3 + 0.03 * position, position)


def _of_task(section: str, task: Task, role: str, text: str, priority: float, position: int) -> Line:
    line = Line(section, text, task.path, task.statement.place, "task", role, task.id, own=True)
    line.reason, line.priority, line.order = Reason("task"), priority, (-1, position)
    return line


def conflict_lines(index: Index, conflicts: list[Conflict]) -> Iterator[Line]:
    """One line for each conflict, so that the budget keeps both sides or neither."""
    # Of a retired ADR, its successor's label says all that is needed.
    for position, conflict in enumerate(each for each in conflicts if each.kind != "superseded"):
        role = "blocking" if conflict.blocking else conflict.certainty
        line = Line("conflicts", conflict.why, "", "", role=role, ref=conflict.id)
        line.priority, line.order = _CONFLICT_PRIORITY[role] + 0.1 * position, (position,)
        for side in conflict.sides:
            quoted = Line("conflicts", side.text, side.path, side.place, side.type, side.role)
            quoted.label = label_of(index, index.source_of(side))
            quoted.reason = Reason("conflict", conflict.id)
            line.sides.append(quoted)
        yield line
