"""The work in hand: the task of an execution pack, or the files and diff of a review or a brief."""

import posixpath
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sdd.core import ledger
from sdd.core.errors import SddError
from sdd.core.files import may_hold_secrets
from sdd.core.git import changed_since, fork_point, git, git_line
from sdd.core.text import spaced
from sdd.index.index import Index
from sdd.index.tasks import next_ready, tasks_named, tasks_of
from sdd.packs.model import Request
from sdd.packs.recipes import BRIEF
from sdd.read.model.feature import MAP_FILE
from sdd.read.model.task import Task

_TRUNKS = ("main", "master", "trunk", "develop")
MOST_FILES = 40
MOST_CHANGES = 100_000  # characters of changed lines


class Diff(NamedTuple):
    base: str
    files: list[tuple[str, int, int]]  # path, lines added, lines removed; the largest change first


class Focus(NamedTuple):
    tasks: list[Task]
    task: Task | None = None
    chosen: str = ""  # asked, next, waiting (none is ready) or done (all are)
    diff: Diff | None = None
    paths: Sequence[str] = ()  # named by the caller
    changes: str = ""  # the names of the files in hand and their changed lines, as words for the query

    @property
    def all_files(self) -> list[str]:
        if self.task:
            return list(self.task.files or self.task.statement.paths)
        changed = [path for path, _, _ in self.diff.files] if self.diff else []
        return list(dict.fromkeys([*self.paths, *changed]))

    @property
    def files(self) -> list[str]:
        return self.all_files[:MOST_FILES]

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
    if request.stage == BRIEF:
        diff = _diff(index, request.base) if request.base else None
        return _with_changes(index, Focus([], diff=diff, paths=request.paths))
    for flag, given, stage in (("--task", request.task, "execution"), ("--base", request.base, "review")):
        if given and request.stage != stage:
            raise SddError("usage", f"{flag} is for the {stage} stage", f"Drop it, or give --stage {stage}.")
    if not request.feature or request.stage not in ("execution", "review"):
        return Focus([])
    tasks = tasks_of(index, request.feature)
    if request.stage == "review":
        return _with_changes(index, Focus(tasks, diff=_diff(index, request.base)))
    if request.task:
        return Focus(tasks, _asked(tasks, request.task, request.feature.path), "asked")
    if ready := next_ready(tasks):
        return Focus(tasks, ready, "next")
    waiting = [task for task in tasks if task.is_owed]
    return Focus(tasks, waiting[0], "waiting") if waiting else Focus(tasks, None, "done" if tasks else "")


def _with_changes(index: Index, focus: Focus) -> Focus:
    names = " ".join(posixpath.splitext(path)[0] for path in focus.files)
    # The documents that a branch changes are in the query already, or are the rules themselves.
    code = [path for path in focus.files if path not in index.sources] or focus.files
    changes = _changed_lines(index, focus.diff.base, code) if focus.diff else ""
    return focus._replace(changes=f"{names}\n{spaced(changes[:MOST_CHANGES])}")


def _changed_lines(index: Index, base: str, files: list[str]) -> str:
    """What was added and removed, and the whole of each new file."""
    root = index.project.root
    readable = [path for path in files if not may_hold_secrets(posixpath.basename(path))]
    if not readable:
        return ""
    paths = [f":(literal){path}" for path in readable]
    options = ("--unified=0", "--no-ext-diff", "--no-textconv", "--no-color", "--relative")
    patch = git(root, "diff", *options, fork_point(root, base), "--", *paths) or ""
    lines = [
        line for line in patch.split("\n") if line[:1] in ("+", "-") and line[:4] not in ("+++ ", "--- ")
    ]
    untracked = git(root, "ls-files", "-z", "--others", "--exclude-standard", "--", *paths) or ""
    for path in filter(None, untracked.split("\0")):
        with suppress(SddError):  # a binary file has no words
            lines.append(index.project.read(path))
    return "\n".join(lines)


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
