"""Asking git questions. Git is optional, so "no answer" is a normal result."""

import os
from pathlib import Path

from sdd.core.errors import SddError
from sdd.core.files import read_text

MOST_COUNTED = 200  # untracked files; more than that are a build folder, not work
_SETTINGS = (
    "core.quotepath=off",
    # These two would start programs that a repository's config names.
    "core.fsmonitor=false",
    "log.showSignature=false",
    "safe.bareRepository=explicit",  # a committed folder can be laid out as a repository, config included
)


def git_bytes(root: Path, *args: str) -> bytes | None:
    """The output of a git command, or None if git is missing or the command fails."""
    import subprocess

    command = ["git", "--no-optional-locks", *(word for line in _SETTINGS for word in ("-c", line)), *args]
    try:
        done = subprocess.run(
            command, cwd=root, stdin=subprocess.DEVNULL, capture_output=True, env=os.environ | {"LC_ALL": "C"}
        )
    except (OSError, ValueError):
        return None
    return done.stdout if done.returncode == 0 else None


def git(root: Path, *args: str) -> str | None:
    output = git_bytes(root, *args)
    return None if output is None else output.decode(errors="replace")


def git_line(root: Path, *args: str) -> str:
    return (git(root, *args) or "").strip()


def fork_point(root: Path, base: str) -> str:
    """The commit at which the current work left `base`."""
    commit = git_line(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{base}^{{commit}}")
    if not commit:
        _require_git(root)
        raise SddError(
            "unknown_ref",
            f"git knows no commit called {base!r} here",
            "Give --base a branch, tag or commit. In a shallow clone, fetch it first.",
        )
    return git_line(root, "merge-base", commit, "HEAD") or commit


def _require_git(root: Path) -> None:
    if git(root, "--version") is None:
        raise SddError(
            "unknown_ref", "--base needs git, which was not found", "Install git, or put it on PATH."
        )
    if git(root, "rev-parse", "--git-dir") is None:
        message = f"--base needs a git repository, and git cannot open one at {root}"
        raise SddError("unknown_ref", message, "Run `git status` there to see why, or leave out --base.")


def changed_since(root: Path, commit: str) -> dict[str, tuple[int, int]]:
    """Lines added and removed in each file that differs from `commit`, untracked files included."""
    untracked = git(root, "ls-files", "-z", "--others", "--exclude-standard") or ""
    new = [path for path in untracked.split("\0") if path]
    changed = {path: (_count_lines(root / path) if len(new) < MOST_COUNTED else 0, 0) for path in new}
    stat = git(root, "diff", "-z", "--numstat", "--no-renames", "--relative", commit, "--")
    if stat is None:
        raise SddError("git_failed", f"git could not diff against {commit}", "Run `git status` to see why.")
    for row in filter(None, stat.split("\0")):
        added, removed, path = row.split("\t", 2)
        changed[path] = (0, 0) if added == "-" else (int(added), int(removed))
    return dict(sorted(changed.items()))


def _count_lines(path: Path) -> int:
    """Zero for what is binary, huge, or not to be opened."""
    if path.is_symlink():
        return 0
    try:
        return read_text(path, path.name).count("\n")
    except SddError:
        return 0
