"""The lines that describe the work in hand: the task, the diff, and the conflicts to judge."""

from collections.abc import Iterator, Sequence

from sdd.core.escaping import markdown_code
from sdd.core.globs import matches
from sdd.core.redact import redact
from sdd.core.text import one_line
from sdd.index.conflicts import Conflict
from sdd.index.index import Index
from sdd.index.labels import label_of
from sdd.index.related import Reason
from sdd.index.revisions import requirements_of
from sdd.packs.focus import Diff, Focus
from sdd.packs.model import Line
from sdd.read.model.feature import Feature
from sdd.read.model.task import Task
from sdd.read.prose import clip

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


def changed_lines(index: Index, feature: Feature | None) -> Iterator[Line]:
    """The requirements that later artifacts are behind on. They come before anything that those say."""
    for position, revision in enumerate(requirements_of(index, feature).revisions() if feature else ()):
        place = f"{revision.path}:{revision.line}"
        text = clip(redact(revision.text)) or revision.id
        line = Line(
            "changed", text, revision.path, place, "requirement", revision.change, revision.id, own=True
        )
        line.label = label_of(index, index.sources[revision.path])
        line.reason, line.priority, line.order = Reason("changed"), 0.02 + 0.02 * position, (position,)
        yield line


def review_lines(index: Index, focus: Focus, has_criteria: bool) -> Iterator[Line]:
    """The diff against the plan; and, for a feature with no criteria of its own, what its tasks promised."""
    if focus.diff:
        yield from _diff_lines(index, focus.diff, focus.tasks)
        yield from _idle_tasks(focus.diff, focus.tasks)
    promises = [(task, text) for task in focus.tasks for text in task.done_when[:3]]
    for position, (task, text) in enumerate([] if has_criteria else promises[:14]):
        yield _of_task("criteria", task, "done_when", f"{task.id}: {text}", 0.3 + 0.03 * position, position)


def _diff_lines(index: Index, diff: Diff, tasks: list[Task]) -> Iterator[Line]:
    """Files that no task names come first, and a feature's own documents last."""
    named = [name for task in tasks for name in _files_of(task)]
    lines = []
    for path, added, removed in diff.files:
        line = Line("diff", f"+{added} -{removed}" if added or removed else "", "", one_line(path))
        if path in index.sources and index.sources[path].feature:
            line.role = "artifact"
        elif named and not any(_is_named(path, name) for name in named):
            line.role = "unplanned"
        lines.append(line)
    lines.sort(key=lambda line: ("unplanned", "", "artifact").index(line.role))
    for position, line in enumerate(lines[:MOST_DIFF_FILES]):
        line.priority, line.order = 0.3 + 0.06 * position, (position,)
        yield line


def _idle_tasks(diff: Diff, tasks: list[Task]) -> Iterator[Line]:
    """Tasks that are done, although files that they were to change are as they were."""
    changed = [path for path, _, _ in diff.files]
    position = 0
    for task in (task for task in tasks if task.done):
        untouched = [name for name in _files_of(task) if not any(_is_named(path, name) for path in changed)]
        # A path in a title may be only something to read, so it counts if nothing at all changed.
        if untouched and (task.files or len(untouched) == len(_files_of(task))):
            files = ", ".join(map(markdown_code, untouched[:MOST_TASK_FILES]))
            yield _of_task("idle", task, "idle", files, 0.3 + 0.06 * position, position)
            position += 1


def _files_of(task: Task) -> Sequence[str]:
    return task.files or task.statement.paths


def _is_named(path: str, name: str) -> bool:
    """A task may give a folder or a glob, and may leave out the folders above."""
    return f"/{path}".endswith(f"/{name}") or matches(f"**/{name}", path)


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
