"""A feature's tasks: which are done, and which is ready."""

from collections import defaultdict

from sdd.core.text import natural_key
from sdd.index.index import Index
from sdd.read.model.feature import Feature
from sdd.read.model.ids import id_key
from sdd.read.model.kits import KITS
from sdd.read.model.passage import Task
from sdd.read.model.source import Source
from sdd.read.project.file_names import spare_copies


def tasks_of(index: Index, feature: Feature) -> list[Task]:
    """Those that are not cancelled, in plan order. A task is done when it is ticked or has its summary."""
    return _with_finished_groups([task for task in _all_tasks(index, feature) if task.state != "cancelled"])


def cancelled_keys(index: Index, feature: Feature) -> set[str]:
    """The `task_key` of each ID that only cancelled tasks have."""
    tasks = _all_tasks(index, feature)
    live = {task_key(task.id) for task in tasks if task.state != "cancelled"}
    return {task_key(task.id) for task in tasks} - live


def plan_copies(feature: Feature) -> dict[str, str]:
    """Each spare copy of a plan, with its original. A copy holds no task."""
    return spare_copies(feature.path, [source.path for source in feature.of_kind("tasks")])


def _all_tasks(index: Index, feature: Feature) -> list[Task]:
    copies = plan_copies(feature)
    order = {
        each.path: natural_key(each.path) for each in feature.of_kind("tasks") if each.path not in copies
    }
    records = index.statements([source.path for source in feature.of_kind("execution")], ["evidence"])
    reported = {task_key(record.ref) for record in records if record.role == "completed" and record.ref}
    tasks: list[Task] = []
    first: dict[str, int] = {}  # the position of the first task with each ID
    for task in sorted(index.tasks(order), key=lambda task: order[task.path]):
        summary = index.sources.get(summary_of(task.path))
        if task.state == "open" and (_reports_done(summary) if summary else task_key(task.id) in reported):
            task = task._replace(state="done")
        if index.sources[task.path].is_closed and not feature.track:  # its plan says that the work is over
            task = task._replace(optional=True)
        at = first.setdefault(task_key(task.id), len(tasks))
        if at == len(tasks) or not _is_same_task(tasks[at], task):
            tasks.append(task)
        elif tasks[at].state == "open":
            tasks[at] = tasks[at]._replace(state=task.state)
    return tasks


def _reports_done(summary: Source) -> bool:
    """A plan that was halted or blocked has a summary too."""
    return (summary.declared, summary.declared_in) != ("draft", "frontmatter")


def _is_same_task(first: Task, second: Task) -> bool:
    """A list may name a task that another file details. A cancelled ID in another list is an older task."""
    if first.path == second.path:
        return False
    return first.own_file or second.own_file or "cancelled" not in (first.state, second.state)


def _outline(tasks: list[Task]) -> list[tuple[str, str]]:
    """Each task's key, and that of its group. The heading over 1.1 is called 1, or failing that 1.0."""
    ids = {task.id for task in tasks}
    names = (task.id if task.id.removesuffix(".0") in ids else task.id.removesuffix(".0") for task in tasks)
    return [(id_key(name), id_key(name.rpartition(".")[0])) for name in names]


def _with_finished_groups(tasks: list[Task]) -> list[Task]:
    """People tick 1.1 and 1.2, and leave the box above them open."""
    parts: dict[str, list[bool]] = defaultdict(list)
    for at, (key, group) in reversed(list(enumerate(_outline(tasks)))):
        if parts[key] and all(parts[key]):
            tasks[at] = tasks[at]._replace(state="done")
        if not tasks[at].optional:
            parts[group].append(tasks[at].done)
    return tasks


def summary_of(plan: str) -> str:
    """Where the summary of a PLAN.md goes; empty for any other file."""
    folder, _, name = plan.rpartition("/")
    for in_plan, in_summary in filter(None, (kit.plan_and_summary for kit in KITS.values())):
        if in_plan in name:
            return f"{folder}/{name.replace(in_plan, in_summary)}"
    return ""


def tasks_named(tasks: list[Task], name: str) -> list[Task]:
    """By ID, by path, or by the number that ends an ID: `2` is plan `05-02` or task `T002`."""
    key = task_key(name)
    path = name.replace("\\", "/").removeprefix("./")
    return (
        [task for task in tasks if task_key(task.id) == key]
        or [task for task in tasks if f"/{task.path}".endswith(f"/{path}")]
        or [task for task in tasks if task_key(task.id).endswith(f"-{key}")]
    )


def next_ready(tasks: list[Task]) -> Task | None:
    """The first owed task whose dependencies are done. A heading over open subtasks is not work itself."""
    waiting = [(task, *keys) for task, keys in zip(tasks, _outline(tasks), strict=True) if task.is_owed]
    by_key = {task_key(task.id): task for task in reversed(tasks)}
    by_ending = {key.rpartition("-")[2]: task for key, task in by_key.items()}
    groups = {group for _, _, group in waiting}
    for task, key, _ in waiting:
        needed = (by_key.get(task_key(name)) or by_ending.get(task_key(name), task) for name in task.depends)
        if key not in groups and all(not other.is_owed or other is task for other in needed):
            return task
    return None


def task_key(name: str) -> str:
    return id_key(name.removesuffix(".0"))
