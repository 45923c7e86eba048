"""The lines that describe the work in hand: the task, the diff, and the conflicts to judge."""

from collections.abc import Iterator

from sdd.analysis.conflicts import Conflict
from sdd.core.text import one_line
from sdd.learnings.index import Index
from sdd.packs.focus import Focus
from sdd.packs.labels import label_of
from sdd.packs.model import Item

MOST_DIFF_FILES = 15
MOST_TASK_FILES = 12


def task_items(focus: Focus) -> Iterator[Item]:
    """Each has a role that says which part of the task it is."""
    if not (task := focus.task):
        return
    extra = task.learning.extra
    parts = [
        ("title", task.title, 0.01),
        ("prompt", extra.get("prompt", ""), 0.1),
        ("needs", ", ".join(other.id for other in focus.needs if other.done), 0.3),
        ("waits", ", ".join(other.id for other in focus.needs if not other.done), 0.05),
        ("files", ", ".join(f"`{one_line(path)}`" for path in focus.files[:MOST_TASK_FILES]), 0.1),
        *(("step", text, 0.5) for text in extra.get("steps", ())[:8]),
        *(("done_when", text, 0.2 + 0.05 * n) for n, text in enumerate(extra.get("dod", ())[:8])),
    ]
    for position, (role, text, priority) in enumerate(parts):
        if text:
            place = task.learning.place
            yield Item("task", text, task.path, place, "task", role, task.id, reason="holds the task",
                       priority=priority, order=(position,), own=True)  # fmt: skip


def review_items(focus: Focus, has_criteria: bool) -> Iterator[Item]:
    """The diff; and, for a feature with no criteria of its own, what its tasks promised."""
    for position, (path, added, removed) in enumerate(
        focus.diff.files[:MOST_DIFF_FILES] if focus.diff else ()
    ):
        lines = f"+{added} -{removed}" if added or removed else ""
        yield Item("diff", lines, "", one_line(path), priority=0.3 + 0.06 * position, order=(position,))
    promises = [(task, text) for task in focus.tasks for text in task.learning.extra.get("dod", ())[:3]]
    for position, (task, text) in enumerate([] if has_criteria else promises[:14]):
        yield Item("criteria", f"{task.id}: {text}", task.path, task.learning.place, "criterion",
                   reason="says when its task is done", priority=0.3 + 0.03 * position, order=(-1, position), own=True)  # fmt: skip


def conflict_items(index: Index, conflicts: list[Conflict]) -> Iterator[Item]:
    """One item for each conflict, so that the budget keeps both sides or neither."""
    for position, conflict in enumerate(conflicts):
        sides = [
            Item("conflicts", s.text, s.path, s.place, s.type, s.role, label=label_of(index, index.sources[s.path]),
                 reason=f"a side of conflict {conflict.id}")
            for s in conflict.sides
        ]  # fmt: skip
        role = "blocking" if conflict.blocking else conflict.certainty
        priority = {"blocking": 0.0, "confirmed": 0.25, "possible": 0.9}[role] + 0.1 * position
        yield Item(
            "conflicts",
            conflict.why,
            "",
            "",
            role=role,
            ref=conflict.id,
            priority=priority,
            order=(position,),
            sides=sides,
        )
