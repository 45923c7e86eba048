"""The files that a piece of work changes, and what governs them."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from sdd.core import ledger
from sdd.core.git import changed_since, fork_point, git_line
from sdd.index.index import Index
from sdd.packs.choice import Pick, is_manual
from sdd.read.model.feature import MAP_FILE
from sdd.read.model.source import Source

MOST_FILES = 40  # that are looked into
MOST_TIED = 12
_CLIENT_FOLDERS = (".agents/", ".claude/", ".codex/", ".cursor/", ".gemini/", ".opencode/")
_TRUNKS = ("main", "master", "trunk", "develop")


class Change(NamedTuple):
    named: Sequence[str] = ()  # the files that the caller or a task names
    base: str = ""  # empty if there is no diff
    commit: str = ""  # where the work left its base
    diff: Sequence[tuple[str, int, int]] = ()  # path, lines added, lines removed; the largest change first

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys([*self.named, *(path for path, _, _ in self.diff)]))


def change_since(index: Index, base: str, named: Sequence[str] = ()) -> Change:
    """With no `base`, only the files that are `named`."""
    if not base:
        return Change(named)
    root, in_ledger = index.project.root, f"{ledger.folder(index.project)}/"
    commit = fork_point(root, base)
    diff = [
        (path, added, removed)
        for path, (added, removed) in changed_since(root, commit).items()
        if not path.startswith(in_ledger) and not path.endswith(MAP_FILE)
    ]
    return Change(named, base, commit, sorted(diff, key=lambda row: -row[1] - row[2]))


def default_base(root: Path) -> str:
    """The remote's default branch, else one with a usual name, else HEAD; empty before the first commit."""
    if declared := git_line(root, "symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD"):
        return declared
    names = [*_TRUNKS, git_line(root, "config", "init.defaultBranch")]
    refs = [f"{where}/{name}" for where in ("refs/remotes/origin", "refs/heads") for name in names if name]
    known = git_line(root, "for-each-ref", "--format=%(refname)", *refs).split()
    if found := [ref for ref in refs if ref in known]:
        return found[0].split("/", 2)[2]
    return "HEAD" if git_line(root, "rev-parse", "--verify", "--quiet", "HEAD") else ""


def tied_to(index: Index, change: Change, among: Callable[[Source], bool]) -> list[Pick]:
    """What governs each changed hunk, and each named file as a whole."""
    if not change.files:
        return []
    from sdd.packs.why.hunks import Hunk, governing, hunks_since
    from sdd.read.code.source_code import is_prose

    # The documents and agents' settings that a branch changes are the rules themselves.
    changed = [
        path for path, _, _ in change.diff if not is_prose(path) and not path.startswith(_CLIENT_FOLDERS)
    ]
    hunks = hunks_since(index, change.commit, changed[:MOST_FILES])
    hunks += [Hunk(path) for path in change.named[:MOST_FILES] if path not in changed]
    picks = []
    for row in governing(index, hunks, MOST_TIED):
        source = index.source_of(row.statement)
        if among(source) and not (row.tie.via == "text" and is_manual(source, row.statement)):
            picks.append(Pick(row.statement, "governs"))
    return picks
