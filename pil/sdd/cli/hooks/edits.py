"""What an editing tool's call would make of a file's text."""

import re
from typing import Any, NamedTuple

from sdd.core.text import normalise

_HEADER = re.compile(r"^\*\*\* (Add File|Update File|Delete File|Move to): (.+)\n?", re.M)


class Edit(NamedTuple):
    path: str
    whole: str | None = None  # the new text, if the call gives all of it
    replacements: tuple[tuple[str, str], ...] = ()  # each old text with its new one
    everywhere: bool = False
    moved_from: str = ""

    def applied_to(self, text: str) -> str:
        """New text whose place cannot be found goes at the end, where a rule still sees it."""
        if self.whole is not None:
            return normalise(self.whole)
        for old, new in self.replacements:
            old, new = normalise(old), normalise(new)
            if old and old in text:
                text = text.replace(old, new, -1 if self.everywhere else 1)
            else:
                text = f"{text}\n{new}" if text else new
        return text


def edit_in(path: str, arguments: dict[str, Any]) -> Edit:
    """From a tool that writes one file, or replaces text in it."""
    whole = arguments.get("content", arguments.get("file_text"))
    old = arguments.get("old_string", arguments.get("old_str"))
    new = arguments.get("new_string", arguments.get("new_str"))
    if isinstance(whole, str):
        return Edit(path, whole)
    if isinstance(old, str) and isinstance(new, str):
        return Edit(path, None, ((old, new),), arguments.get("replace_all") is True)
    return Edit(path)


def edits_in_patch(patch: str) -> list[Edit]:
    """From Codex's `apply_patch`. A file that is deleted or moved away has an edit that changes nothing."""
    edits: list[Edit] = []
    parts = _HEADER.split(patch)
    for action, path, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        hunks = tuple((_side(hunk, "-"), _side(hunk, "+")) for hunk in re.split(r"(?m)^@@.*\n", body))
        if action == "Add File":
            edits.append(Edit(path.strip(), _side(body, "+")))
        else:
            moved_from = edits[-1].path if action == "Move to" and edits else ""
            edits.append(Edit(path.strip(), None, tuple(filter(any, hunks)), moved_from=moved_from))
    return edits


def _side(hunk: str, mark: str) -> str:
    lines = hunk.removesuffix("\n").split("\n") if hunk else []
    return "\n".join(line[1:] for line in lines if line[:1] in (mark, " ", ""))
