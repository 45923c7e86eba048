"""Asking git questions. Git is optional, so "no answer" is a normal result."""

import os
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from io import BytesIO
from pathlib import Path

from sdd.core.errors import SddError
from sdd.core.files import read_text
from sdd.core.state import shown

MOST_COUNTED = 200  # untracked files; more than that are a build folder, not work
_SETTINGS = (  # they override the user's own, which would change what git prints
    "core.quotepath=off",
    "i18n.logOutputEncoding=UTF-8",
    "color.diff=false",
    "color.grep=false",
    "grep.fullName=false",
    "submodule.recurse=false",
    "log.showRoot=true",
    "log.follow=false",
    "diff.algorithm=myers",
    "diff.renameLimit=1000",
    "diff.interHunkContext=0",
    "diff.autoRefreshIndex=true",
    # These three would start a repository's own programs.
    f"core.hooksPath={os.devnull}",
    "core.fsmonitor=false",
    "log.showSignature=false",
    "safe.bareRepository=explicit",  # a committed folder can be laid out as a repository, config included
)


def git_bytes(root: Path, *args: str) -> bytes | None:
    """The output of a git command, or None if git is missing or the command fails."""
    if args[0] == "diff":
        return _diff(root, args)
    if args[0] == "ls-files" and "--others" in args:  # whatever its .gitignore is, git stays out of it
        args = ("ls-files", f"--exclude={shown('')}", *args[1:])
    return _run(root, args, {})


def _diff(root: Path, args: Sequence[str]) -> bytes | None:
    """Left to itself, `git diff` rewrites the index, and runs the filters that the repository configures."""
    import shutil
    import tempfile

    variables = _without_own_filters(root)
    index = root / git_line(root, "rev-parse", "--git-path", "index")
    with ExitStack() as stack:
        with suppress(OSError):  # there is no index yet, or nowhere to write
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            variables["GIT_INDEX_FILE"] = shutil.copy2(index, os.path.join(folder, "index"))
            # This takes `assume-unchanged` off the files that did change, in the copy alone.
            _run(root, ["update-index", "-q", "--ignore-submodules", "--really-refresh"], variables)
        options = ("--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty")
        return _run(root, ["diff", *options, *args[1:]], variables)


def _without_own_filters(root: Path) -> dict[str, str]:
    """Variables that empty those settings. The user's global filters, such as Git LFS, still run."""
    pattern = r"^filter\..*\.(clean|process|required)$"
    listed = git_bytes(root, "config", "-z", "--show-scope", "--name-only", "--get-regexp", pattern) or b""
    fields = os.fsdecode(listed).split("\0")
    variables: dict[str, str] = {}
    count = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    for scope, key in zip(fields[::2], fields[1::2], strict=False):
        if scope in ("local", "worktree"):
            variables |= {f"GIT_CONFIG_KEY_{count}": key, f"GIT_CONFIG_VALUE_{count}": ""}
            count += 1
    return variables | {"GIT_CONFIG_COUNT": str(count)}


def _run(root: Path, args: Sequence[str], variables: dict[str, str], stdin: bytes = b"") -> bytes | None:
    import subprocess

    command = ["git", "--no-optional-locks", *(word for line in _SETTINGS for word in ("-c", line)), *args]
    env = os.environ | variables | {"LC_ALL": "C"}
    try:
        done = subprocess.run(command, cwd=root, input=stdin, capture_output=True, env=env)
    except (OSError, ValueError):
        return None
    return done.stdout if done.returncode == 0 else None


def git(root: Path, *args: str) -> str | None:
    output = git_bytes(root, *args)
    return None if output is None else output.decode(errors="replace")


def git_line(root: Path, *args: str) -> str:
    return (git(root, *args) or "").strip()


def git_fields(root: Path, *args: str) -> list[str] | None:
    """The fields that a command prints with `-z`. A name that is not UTF-8 still opens its file."""
    output = git_bytes(root, *args)
    return None if output is None else os.fsdecode(output).split("\0")[:-1]


def listed_files(root: Path, *more: str) -> list[str] | None:
    """The untracked files that no .gitignore names. Other ignore files are one user's, so they hide none."""
    return git_fields(root, "ls-files", "-z", "--others", "--exclude-per-directory=.gitignore", *more)


def blobs(root: Path, names: dict[str, str]) -> dict[str, bytes]:
    """The content of each path's object, from one process."""
    if not names:
        return {}
    return from_batch(
        names, _run(root, ["cat-file", "--batch"], {}, "\n".join(names.values()).encode()) or b""
    )


def from_batch(names: dict[str, str], printed: bytes) -> dict[str, bytes]:
    """The same, from what `git cat-file --batch` printed for these objects."""
    output, contents = BytesIO(printed), {}
    for path, name in names.items():
        size = output.readline().rpartition(b" ")[2].strip()
        if not size.isdigit():
            raise SddError("git_failed", f"git cannot read the object {name}", "Fetch it, or run `git fsck`.")
        contents[path] = output.read(int(size))
        output.readline()
    return contents


def commit_of(root: Path, name: str = "HEAD") -> str:
    """Empty if git knows no such commit, as before the first one."""
    return git_line(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")


def fork_point(root: Path, base: str) -> str:
    """The commit at which the current work left `base`."""
    commit = commit_of(root, base)
    if not commit:
        require_git(root)
        hint = "Give --base a branch, tag or commit. In a shallow clone, fetch it first."
        raise SddError("unknown_ref", f"git knows no commit called {base!r} here", hint)
    if shared := git_line(root, "merge-base", commit, "HEAD"):
        return shared
    # A shallow clone hides HEAD's parents from the history, but the commit still states them.
    is_parent = f"\nparent {commit}" in git_line(root, "cat-file", "commit", "HEAD").partition("\n\n")[0]
    if git_line(root, "rev-parse", "--is-shallow-repository") == "true" and not is_parent:
        message = f"This clone is too shallow to show where the work left {base!r}"
        hint = "Run `git fetch --unshallow`. In GitHub Actions, check out with `fetch-depth: 0`."
        raise SddError("shallow_clone", message, hint)
    return commit


def require_git(root: Path) -> None:
    """Raises an error that says why, unless git can open a repository here."""
    if git(root, "--version") is None:
        raise SddError("unknown_ref", "This needs git, which was not found", "Install it, or put it on PATH.")
    if git(root, "rev-parse", "--git-dir") is None:
        message = f"This needs a git repository, and git cannot open one at {root}"
        hint = "Run `git status` there to see why. If another user owns it, add it to git's safe.directory."
        raise SddError("unknown_ref", message, hint)


def changed_since(root: Path, commit: str) -> dict[str, tuple[int, int]]:
    """Lines added and removed in each file that differs from `commit`, untracked files included."""
    new = listed_files(root) or []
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
    with suppress(SddError):
        return 0 if path.is_symlink() else read_text(path, path.name).count("\n")
    return 0
