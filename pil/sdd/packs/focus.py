"""The work in hand: the task of an execution pack, or the diff of a review pack."""

from pathlib import Path
from typing import NamedTuple

from sdd.core import ledger
from sdd.core.errors import SddError
from sdd.core.git import changed_since, fork_point, git_line
from sdd.graph.tasks import next_ready, tasks_named, tasks_of
from sdd.index.index import Index
from sdd.model.feature import MAP_FILE
from sdd.model.task import Task
from sdd.packs.model import Request

_TRUNKS = ("main", "master", "trunk", "develop")
MOST_FILES = 40


class Diff(NamedTuple):
    base: str
    files: list[tuple[str, int, int]]  # path, lines added, lines removed; the largest change first


class Focus(NamedTuple):
    tasks: list[Task]
    task: Task | None = None
    chosen: str = ""  # asked, next, waiting (none is ready) or done (all are)
    diff: Diff | None = None

    @property
    def files(self) -> list[str]:
        if self.task:
            return list(self.task.files or self.task.statement.paths)
        return [path for path, _, _ in self.diff.files[:MOST_FILES]] if self.diff else []

    @property
    def text(self) -> str:
        return " ".join([self.task.title, *self.task.done_when]) if self.task else ""

    @property
    def cited_adrs(self) -> str:
        numbers = self.task.adrs if self.task else ()
        return " ".join(f"ADR-{number}" for number in numbers)

    @property
    def needs(self) -> list[Task]:
        names = self.task.depends if self.task else []
        return [other for name in dict.fromkeys(names) for other in tasks_named(self.tasks, name)[:1]]


def focus_of(index: Index, request: Request) -> Focus:
    for flag, given, stage in (("--task", request.task, "execution"), ("--base", request.base, "review")):
        if given and request.stage != stage:
            raise SddError("usage", f"{flag} is for the {stage} stage", f"Drop it, or give --stage {stage}.")
    if not request.feature or request.stage not in ("execution", "review"):
        return Focus([])
    tasks = tasks_of(index, request.feature)
    if request.stage == "review":
        return Focus(tasks, diff=_diff(index, request.base))
    if request.task:
        return Focus(tasks, _asked(tasks, request.task, request.feature.path), "asked")
    if ready := next_ready(tasks):
        return Focus(tasks, ready, "next")
    waiting = [task for task in tasks if not task.done]
    return Focus(tasks, waiting[0], "waiting") if waiting else Focus(tasks, None, "done" if tasks else "")


def _asked(tasks: list[Task], name: str, folder: str) -> Task:
    found = tasks_named(tasks, name)
    if len(found) == 1:
        return found[0]
    known = ", ".join(task.id for task in (found or tasks)[:30])
    cause = f"{name!r} names several tasks in {folder}" if found else f"{folder} has no task {name!r}"
    raise SddError("unknown_task", cause, f"Give one of: {known}." if known else "Write its tasks first.")


def _default_branch(root: Path) -> str:
    """The branch that the remote calls its default, else one with a usual name; empty if there is none."""
    declared = git_line(root, "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD")
    configured = git_line(root, "config", "init.defaultBranch")
    refs = [declared] if declared else []
    for name in filter(None, (*_TRUNKS, configured)):
        refs += [f"refs/remotes/origin/{name}", f"refs/heads/{name}"]
    refs.sort(key=lambda ref: ref != declared and ref.startswith("refs/heads/"))  # the remote's come first
    known = git_line(root, "for-each-ref", "--format=%(refname)", *refs).split()
    return next((ref.split("/", 2)[2] for ref in refs if ref in known), "")


def _diff(index: Index, base: str) -> Diff | None:
    root = index.project.root
    if not base:
        base = _default_branch(root)
        if not base and not git_line(root, "rev-parse", "--verify", "--quiet", "HEAD"):
            return None
    in_ledger = f"{ledger.folder(index.project)}/"
    changed = {
        path: lines
        for path, lines in changed_since(root, fork_point(root, base or "HEAD")).items()
        if not path.startswith(in_ledger) and not path.endswith(MAP_FILE)
    }
    return Diff(
        base or "HEAD",
        sorted(((path, *lines) for path, lines in changed.items()), key=lambda row: -row[1] - row[2]),
    )
