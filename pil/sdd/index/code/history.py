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

    def touching(self, path: str) -> list[tuple[list[str], list[str]]]:
        """The commits that changed a file, or any file of a folder."""
        inside = f"{path}/"
        return [
            (refs, paths)
            for refs, paths in self.commits
            if path in paths or any(each.startswith(inside) for each in paths)
        ]


@lru_cache(maxsize=1)
def history(index: Index) -> History:
    """Empty without git, or before the first commit."""
    # Deepening a shallow clone changes its history but not its HEAD.
    state = git_line(index.project.root, "rev-parse", "--is-shallow-repository", "--verify", "-q", "HEAD")
    if not state:
        return History("", {}, [])

    def follow() -> tuple[dict[str, str], list[tuple[list[str], list[str]]]]:
        return _follow(index.memo("log", state, lambda: _commits(index, state)))

    return History(state, *index.memo("history", state, follow))


def _commits(index: Index, state: str) -> list[Commit]:
    """Newest first. Where HEAD has only moved on, the new commits are put before those in the cache."""
    root, (is_shallow, head) = index.project.root, state.split()
    saved_state, older = index.saved_memo("log")
    was_shallow, _, saved_head = saved_state.partition("\n")
    is_whole = is_shallow == was_shallow == "false"
    if is_whole and git(root, "merge-base", "--is-ancestor", saved_head, head) is not None:
        return [*_log(root, f"{saved_head}..{head}"), *older][:MAX_COMMITS]
    return _log(root, head)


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
