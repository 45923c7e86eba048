"""What git history says about files: which went away, and which changed together."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from sdd.core.git import git, git_line
from sdd.index.index import Index
from sdd.read.model.ids import adr_refs

MAX_COMMITS = 5000
MAX_FILES = 80  # a larger commit is an import or a sweep, and ties no file to another
_LOG = ("log", "-z", "--name-status", "--relative", "--no-merges", "--topo-order", "--no-show-signature")

# The ADRs that its message names, and rows of [path before, path after].
# A side is empty where there was no file.
Commit = tuple[list[str], list[list[str]]]


class History(NamedTuple):
    state: str  # changes when the history does
    vanished: dict[str, str]
    # Each small commit, newest first: the ADRs that its message names, and its files by today's names.
    commits: list[tuple[list[str], list[str]]]


def vanished(index: Index) -> dict[str, str]:
    """Each path that commits took away, with its name at HEAD, or "" if it was deleted."""
    return history(index).vanished


@lru_cache(maxsize=1)
def history(index: Index) -> History:
    """Empty without git, or before the first commit."""
    # Deepening a shallow clone changes its history but not its HEAD.
    state = git_line(index.project.root, "rev-parse", "--is-shallow-repository", "--verify", "-q", "HEAD")
    if not state:
        return History("", {}, [])
    shallow, head = state.split()
    gone, together = index.memo("history", state, lambda: _follow(_commits(index, head, shallow)))
    return History(state, gone, together)


def _commits(index: Index, head: str, shallow: str) -> list[Commit]:
    """Read up to a landmark that moves about once in 64 commits, so that a new commit costs a short log."""
    root = index.project.root
    line = git_line(root, "rev-list", "--first-parent", "--max-count=500", head, "--").split()
    landmark = next((commit for commit in line if commit[:2] < "04"), "")
    if not landmark or shallow == "true":
        return _log(root, head)
    older: list[Commit] = index.memo("history-older", landmark, lambda: _log(root, landmark))
    return (_log(root, f"{landmark}..{head}") + older)[:MAX_COMMITS]


def _log(root: Path, revisions: str) -> list[Commit]:
    # Comparing contents would make a partial clone download them. Forbid that, and settle for exact renames.
    command = ("-c", "protocol.allow=never", *_LOG, "--format=%x01%B", f"--max-count={MAX_COMMITS}")
    output = git(root, *command, "-M", revisions, "--")
    if output is None:
        output = git(root, *command, "-M100%", revisions, "--") or ""
    commits: list[Commit] = []
    rows: list[list[str]] = []
    fields = iter(output.split("\0"))
    for field in fields:
        mark = field.strip()[:1]
        if mark == "\x01":
            rows = []
            commits.append((sorted(set(adr_refs(field))), rows))
        elif mark == "R":
            rows.append([next(fields), next(fields)])
        elif mark:
            path = next(fields)
            rows.append(["" if mark == "A" else path, "" if mark == "D" else path])
    return commits


def _follow(commits: list[Commit]) -> tuple[dict[str, str], list[tuple[list[str], list[str]]]]:
    """Walk back in time, tracking what each path of the day is called now."""
    today: dict[str, str] = {"": ""}
    newest: dict[str, str] = {}  # the same, but as each path's last arrival or removal left it
    together = []
    for refs, commit in commits:
        rows = [(before, after, today.get(after, after)) for before, after in commit]
        for before, after, _ in rows:
            if after != before:
                newest.setdefault(after, after)
        for before, after, now in rows:
            if before not in ("", after):
                today[before] = now
                newest.setdefault(before, now)
        # Moving a file, as archiving a feature does, is not work on it.
        files = sorted({now for before, after, now in rows if now and before in ("", after)})
        if len(files) + len(refs) > 1 and len(commit) <= MAX_FILES:
            together.append((refs, files))
    return {old: new for old, new in sorted(newest.items()) if old != new}, together
