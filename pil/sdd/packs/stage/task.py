"""The lines that describe the step in hand: what to read, what has changed, the task, and the diff."""

from collections.abc import Iterator
from typing import Any

from sdd.core.escaping import markdown_code
from sdd.core.globs import matches
from sdd.core.redact import redact
from sdd.core.text import one_line
from sdd.index.features.revisions import requirements_of
from sdd.index.features.tasks import summary_of
from sdd.index.search.quoting import label_of
from sdd.packs.lines import Line
from sdd.packs.stage.sections import RECIPES
from sdd.packs.stage.work import Work, files_of
from sdd.read.model.passage import Task
from sdd.read.model.source import Source
from sdd.read.text.prose import clip

READABLE = 12_000  # tokens; a longer document is never to be read whole
MOST = 8  # documents, steps, or conditions for being done
MOST_FILES = 15


def reading_list(work: Work) -> list[Line]:
    """An execution pack names its task and the reports of those before it; others, the earlier documents."""
    if task := work.task:
        plan = work.index.source_of(task)
        lines = [_to_read(work, plan, plan.size, plan.path)]
        if sum(other.path == task.path for other in work.tasks) > 1:
            size = plan.size * (task.end - task.line + 1) // plan.lines
            lines = [_to_read(work, plan, size, f"{task.path}:{task.line}-{task.end}")]
        sources = list(filter(None, (work.index.sources.get(summary_of(each.path)) for each in work.needs)))
    else:
        kinds, instead = RECIPES[work.stage].get("read", ()), RECIPES["kinds"]["read_instead"]
        sources = [source for kind in kinds for source in work.earlier if source.kind == kind]
        lines, sources = [], sources or [source for source in work.earlier if source.kind in instead][-1:]
    return [*lines, *(_to_read(work, source, source.size, source.path) for source in sources)][:MOST]


def _to_read(work: Work, source: Source, size: int, place: str) -> Line:
    """Its text is its size in tokens."""
    tokens, label = size // 4 + 1, label_of(work.index, source)
    return Line(
        "read", f"{tokens:,}", source.path, place, label, role="huge" * (tokens > READABLE), reason="own"
    )


def changed_lines(work: Work) -> Iterator[Line]:
    """The requirements that later artifacts are behind on."""
    for each in requirements_of(work.index, work.feature).revisions() if work.feature else ():
        text, label = clip(redact(each.text)) or each.id, label_of(work.index, work.index.sources[each.path])
        place = f"{each.path}:{each.line}"
        yield Line(
            "changed", text, each.path, place, label, "requirement", each.change, each.id, reason="changed"
        )


def task_lines(work: Work) -> list[Line]:
    """Each has a role that says which part of the task it is."""
    if not (task := work.task):
        return []
    parts = [
        ("title", task.title),
        ("prompt", task.prompt),
        ("needs", ", ".join(other.id for other in work.needs if other.done)),
        ("waits", ", ".join(other.id for other in work.needs if not other.done)),
        ("files", _listed(list(files_of(task)))),
        *(("step", text) for text in task.steps[:MOST]),
        *(("done_when", text) for text in task.done_when[:MOST]),
    ]
    return [_of_task("task", task, role, text) for role, text in parts if text]


def promise_lines(work: Work) -> list[Line]:
    """What the tasks say must be true when they are done, for a feature that has no criteria."""
    promises = ((task, text) for task in work.tasks for text in task.done_when[:3])
    return [_of_task("criteria", task, "done_when", f"{task.id}: {text}") for task, text in promises][
        :MOST_FILES
    ]


def diff_lines(work: Work) -> list[Line]:
    """Files that no task names come first, and a feature's own documents last."""
    named = [name for task in work.tasks for name in files_of(task)]
    by_role: dict[str, list[Line]] = {"unplanned": [], "": [], "artifact": []}
    for path, added, removed in work.change.diff:
        role = ""
        if path in work.index.sources and work.index.sources[path].feature:
            role = "artifact"
        elif named and not any(_is_named(path, name) for name in named):
            role = "unplanned"
        text = f"+{added} -{removed}" if added or removed else ""
        by_role[role].append(Line("diff", text, place=one_line(path), role=role))
    return [line for lines in by_role.values() for line in lines][:MOST_FILES]


def idle_lines(work: Work) -> Iterator[Line]:
    """Tasks that are done, although files that they were to change are as they were."""
    changed = work.change.files
    for task in work.tasks if work.change.base else ():
        untouched = [name for name in files_of(task) if not any(_is_named(path, name) for path in changed)]
        # A path in a title may be only something to read, so it counts if nothing at all changed.
        if task.done and untouched and (task.files or len(untouched) == len(files_of(task))):
            yield _of_task("idle", task, "idle", _listed(untouched))


def tracker_lines(work: Work) -> list[Line]:
    """Links in the feature's map. They are pointers only: nothing is fetched."""
    maps = work.feature.of_kind("map") if work.feature else []
    links = [(each.path, one_line(link)[:300]) for each in maps for link in _links(each.map, "", False)]
    return [Line("pointers", link, path, path, reason="tracker") for path, link in links[:5]]


def _links(value: Any, key: str, in_tracker: bool) -> Iterator[str]:
    in_tracker = in_tracker or key.startswith(("tracker", "link", "issue", "jira", "ticket"))
    if isinstance(value, dict):
        for inner, item in value.items():
            if in_tracker or inner != "artifacts":
                yield from _links(item, inner, in_tracker)
    elif isinstance(value, list):
        for item in value:
            yield from _links(item, key, in_tracker)
    elif value and (in_tracker or value.startswith(("http://", "https://"))):
        yield f"{key}: {value}"


def _is_named(path: str, name: str) -> bool:
    """A task may give a folder or a glob, and may leave out the folders above."""
    return f"/{path}".endswith(f"/{name}") or matches(f"**/{name}", path)


def _listed(files: list[str]) -> str:
    return ", ".join(map(markdown_code, files[:MOST_FILES]))


def _of_task(section: str, task: Task, role: str, text: str) -> Line:
    return Line(section, text, task.path, task.statement.place, "", "task", role, task.id, reason="task")
