"""Edits worked out against today's files: for each file, its hash before and after, and how to get there."""

from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import accumulate, takewhile
from operator import eq
from typing import NamedTuple

from sdd.changes.edits import Edit, Lines, Move, Write, bytes_of, hash_of, link_target
from sdd.core.errors import FAILED, SddError
from sdd.core.files import inside_git
from sdd.core.project import Project


class Splice(NamedTuple):
    """`new` takes the place of the origin's bytes from `start` to `end`."""

    start: int
    end: int
    new: bytes


class Change(NamedTuple):
    """One file. It holds only what is new, so a stored proposal repeats none of a file's secrets."""

    path: str
    before: str
    after: str
    origin: str  # the file whose bytes it starts from: itself, the one it moves from, or none
    splices: tuple[Splice, ...]

    def content(self, project: Project) -> bytes | None:
        if not self.after:
            return None
        base = (bytes_of(project, self.origin) if self.origin else None) or b""
        pieces, at = [], 0
        for start, end, new in self.splices:
            pieces += [base[at:start], new]
            at = end
        content = b"".join(pieces) + base[at:]
        if hash_of(content) != self.after:
            raise _changed_base(self.origin or self.path)
        return content


def plan(project: Project, edits: Iterable[Edit]) -> list[Change]:
    """The net effect of `edits`, taken in order. A file that ends as it began is left out."""
    before: dict[str, bytes | None] = {}
    after: dict[str, tuple[str, bytes | None]] = {}  # path: (origin, content)

    def touch(typed: str) -> str:
        path = real_path(project, typed)
        if path not in before:
            before[path] = bytes_of(project, path)
            after[path] = ("" if before[path] is None else path, before[path])
        return path

    for edit in edits:
        path = touch(edit.path)
        if isinstance(edit, Write):
            if edit.base not in (None, hash_of(before[path])):
                raise _changed_base(path)
            if target := link_target(project, path):
                message = f"{path} is a link to {target} that was checked out as a one-line file"
                raise SddError("is_link", message, "Turn on git's core.symlinks, and check it out again.")
            content = edit.content.encode(errors="replace") if isinstance(edit.content, str) else edit.content
            after[path] = (after[path][0], content)
            continue
        if (project.root / edit.path).is_symlink():
            raise SddError("is_link", f"{edit.path} is a link to {path}", "Move or remove the link yourself.")
        if isinstance(edit, Move):
            if after[path][1] is None:
                raise SddError("no_file", f"There is no file {edit.path} to move", "Check the path.")
            if after[to := touch(edit.to)][1] is not None:
                raise SddError("exists", f"{edit.to} already exists", "Move it out of the way.")
            after[to] = after[path]
        after[path] = ("", None)
    return [
        Change(path, hash_of(before[path]), hash_of(new), origin, tuple(_splices(before.get(origin), new)))
        for path, (origin, new) in sorted(after.items())
        if new != before[path]
    ]


def real_path(project: Project, path: str) -> str:
    """The project path with links followed, so that a link survives and its target is changed once."""
    real = project.path(path).relative_to(project.root)
    if inside_git(real):
        raise SddError("inside_git", f"{path} is inside git's own folder", "Use a project file.")
    return real.as_posix()


def require_unchanged(project: Project, changes: Iterable[Change]) -> None:
    """Refuse changes whose files are no longer what they were made against."""
    for change in changes:
        try:
            in_place = real_path(project, change.path) == change.path
            is_same = in_place and hash_of(bytes_of(project, change.path)) == change.before
        except SddError:  # it is now a folder, or a link that leads out
            is_same = False
        if not is_same:
            raise _changed_base(change.path)


def _changed_base(path: str) -> SddError:
    message = f"{path} changed after this change was worked out, so nothing was applied"
    hint = "Run the command that made it again, to get one for today's files."
    return SddError("changed_base", message, hint, FAILED)


def _splices(old: bytes | None, new: bytes | None) -> Iterator[Splice]:
    if new is None or new == old:
        return
    was, now = BytesIO(old or b"").readlines(), BytesIO(new).readlines()
    offsets = [0, *accumulate(map(len, was))]
    for tag, first, last, start, end in Lines(was, now).get_opcodes():
        if tag != "equal":
            removed, inserted = b"".join(was[first:last]), b"".join(now[start:end])
            head = _shared(removed, inserted)
            tail = _shared(removed[head:][::-1], inserted[head:][::-1])
            yield Splice(offsets[first] + head, offsets[last] - tail, inserted[head : len(inserted) - tail])


def _shared(one: bytes, other: bytes) -> int:
    """How many bytes the two have in common at their start."""
    return sum(takewhile(bool, map(eq, one, other)))
