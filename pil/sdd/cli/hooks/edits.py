"""What an editing tool's call makes of a file's text."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from sdd.cli.hooks.calls import path_in
from sdd.core.errors import SddError
from sdd.core.project import Project
from sdd.core.text import normalise

_HEADER = re.compile(r"^\*\*\* (Add File|Update File|Delete File|Move to): (.+)\n?", re.M)
# What the clients call each argument.
_WHOLE = ("content", "contents", "file_text")
_OLD = ("old_string", "old_str", "oldString")
_NEW = ("new_string", "new_str", "newString", "insert_text", "code", "new_source", "newCode")


class Edit(NamedTuple):
    path: str
    old: str = ""
    new: str = ""
    is_whole: bool = False  # `new` is all of the file
    everywhere: bool = False
    moved_from: str = ""


class Draft(NamedTuple):
    path: str
    before: str
    after: str

    def changes(self, *, written: bool) -> Iterator[tuple[int, int, str]]:
        """Each run of changed lines: its first and last line in the file on disk, and its new text."""
        if not self.before:
            yield 0, 0, self.after
            return
        from difflib import SequenceMatcher

        old, new = self.before.split("\n"), self.after.split("\n")
        for kind, old_start, old_end, start, end in SequenceMatcher(None, old, new).get_opcodes():
            first, last = (start, end) if written else (old_start, old_end)
            if kind != "equal":
                yield first + 1, max(last, first + 1), "\n".join(new[start:end])


def edits_in(arguments: Any, path: str = "") -> list[Edit]:
    """From the arguments of any client's editing tool."""
    if not isinstance(arguments, dict):
        return _edits_in_patch(str(arguments))
    path = path_in(arguments) or path
    if isinstance(parts := arguments.get("edits") or arguments.get("replacements"), list):
        return [edit for part in parts for edit in edits_in(part, path)]
    if not path:
        return _edits_in_patch(_first(arguments, ("command", "input", "patch")))
    if arguments.keys() & _WHOLE:
        return [Edit(path, new=_first(arguments, _WHOLE), is_whole=True)]
    everywhere = True in (arguments.get("replace_all"), arguments.get("allow_multiple"))
    return [Edit(path, _first(arguments, _OLD), _first(arguments, _NEW), everywhere=everywhere)]


def drafts_of(project: Project, paths: dict[str, str], edits: list[Edit], *, written: bool) -> list[Draft]:
    """Each file on both sides of its edits. `paths` gives the project's path for each name in the call."""
    drafts = []
    for name, path in paths.items():
        own = [edit for edit in edits if edit.path == name]
        text = _text(project, path)
        if written:
            after, before = _applied(text, [edit._replace(old=edit.new, new=edit.old) for edit in own[::-1]])
        elif moved_from := paths.get(own[0].moved_from):
            before, after = text, _applied(_text(project, moved_from), own)[1]
        else:
            before, after = _applied(text, own)
        drafts.append(Draft(path, before, after))
    return drafts


def _text(project: Project, path: str) -> str:
    with suppress(SddError):
        return project.read(path)
    return ""


def _applied(before: str, edits: list[Edit]) -> tuple[str, str]:
    after = before
    for edit in edits:
        if edit.is_whole:
            after = edit.new
        elif edit.old and edit.old in after:
            after = after.replace(edit.old, edit.new, -1 if edit.everywhere else 1)
        elif edit.old or edit.new:
            # Clients match more loosely. At the end of both texts, the added lines still show as added.
            before, after = f"{before}\n{edit.old}", f"{after}\n{edit.new}"
    return before, after


def _first(arguments: dict[str, Any], keys: Iterable[str]) -> str:
    return next((normalise(arguments[key]) for key in keys if isinstance(arguments.get(key), str)), "")


def _edits_in_patch(patch: str) -> list[Edit]:
    """From an `apply_patch` text. A file that is deleted or moved away has an edit that changes nothing."""
    edits: list[Edit] = []
    parts = _HEADER.split(normalise(patch))
    for action, path, body in zip(parts[1::3], map(str.strip, parts[2::3]), parts[3::3], strict=True):
        if action == "Add File":
            edits.append(Edit(path, new=_side(body, "+"), is_whole=True))
            continue
        moved_from = edits[-1].path if action == "Move to" and edits else ""
        for hunk in re.split(r"(?m)^@@.*\n", body):
            edits.append(Edit(path, _side(hunk, "-"), _side(hunk, "+"), moved_from=moved_from))
    return edits


def _side(hunk: str, mark: str) -> str:
    lines = hunk.removesuffix("\n").split("\n")
    return "\n".join(line[1:] for line in lines if line[:1] in (mark, " ", ""))
