"""What an editing tool's call makes of a file's text."""

import json
import re
from typing import Any, NamedTuple

from sdd.cli.hooks.calls import path_in, text_in
from sdd.core.project import Project
from sdd.core.text import normalise

_HEADER = re.compile(r"^\*\*\* (Add File|Update File|Delete File|Move to): (.+)\n?", re.M)
# What the clients call each argument.
_WHOLE = ("content", "contents", "file_text")
_OLD = ("old_string", "old_str", "oldString")
_NEW = ("new_string", "new_str", "newString", "insert_text", "code")
_CELL = ("new_source", "newCode")

Draft = tuple[str, str, str]  # a file's path, and its text before and after


class Edit(NamedTuple):
    old: str
    new: str
    is_whole: bool = False  # `new` is all of the file
    everywhere: bool = False
    moved_from: str = ""


def edits_in(arguments: Any) -> dict[str, list[Edit]]:
    """The edits of each file, from the arguments of any client's editing tool."""
    if not isinstance(arguments, dict):
        return _edits_in_patch(str(arguments))
    if patch := _edits_in_patch(text_in(arguments, "command", "input", "patch")):
        return patch
    edits: dict[str, list[Edit]] = {}
    for part in arguments.get("edits") or arguments.get("replacements") or [arguments]:
        old, new = normalise(text_in(part, *_OLD)), normalise(text_in(part, *_WHOLE, *_NEW))
        if cell := text_in(part, *_CELL):  # as a notebook stores it, which is how its imports are read
            new = json.dumps(
                {"cell_type": part.get("cell_type", "code"), "source": cell.split("\n")}, indent=1
            )
        everywhere = True in (part.get("replace_all"), part.get("allow_multiple"))
        edit = Edit(old, new, is_whole=bool(part.keys() & _WHOLE), everywhere=everywhere)
        edits.setdefault(path_in(part) or path_in(arguments), []).append(edit)
    return edits


def draft_of(project: Project, paths: dict[str, str], name: str, edits: list[Edit], written: bool) -> Draft:
    """`paths` gives the project's path for each name in the call. Edits already `written` are undone."""
    path = paths[name]
    text = project.text(path)
    if origin := paths.get(edits[0].moved_from):
        return path, text, _applied(project.text(origin), edits)[1]
    if not written:
        return path, *_applied(text, edits)
    after, before = _applied(text, [edit._replace(old=edit.new, new=edit.old) for edit in edits[::-1]])
    return path, before, after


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


def _edits_in_patch(patch: str) -> dict[str, list[Edit]]:
    """From an `apply_patch` text. A file that is deleted or moved away has an edit that changes nothing."""
    edits: dict[str, list[Edit]] = {}
    parts = _HEADER.split(normalise(patch))
    for action, path, body in zip(parts[1::3], map(str.strip, parts[2::3]), parts[3::3], strict=True):
        moved_from = next(reversed(edits), "") if action == "Move to" else ""
        for hunk in re.split(r"(?m)^@@.*\n", body):
            old, new = _side(hunk, "-"), _side(hunk, "+")
            edit = Edit(old, new, is_whole=action == "Add File", moved_from=moved_from)
            edits.setdefault(path, []).append(edit)
    return edits


def _side(hunk: str, mark: str) -> str:
    lines = hunk.removesuffix("\n").split("\n")
    return "\n".join(line[1:] for line in lines if line[:1] in (mark, " ", ""))
