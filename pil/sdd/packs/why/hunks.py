"""What governs a change to a file."""

from collections.abc import Iterable
from typing import NamedTuple

from sdd.core.git import git
from sdd.index.code.citations import code_text
from sdd.index.code.files import Files
from sdd.index.index import Index
from sdd.index.labels import label_of
from sdd.packs.why import why
from sdd.packs.why.why import Governing

__all__ = ["Governing", "Hunk", "governing", "hunks_since", "line_of", "surely_tied"]


class Hunk(NamedTuple):
    """One run of changed lines."""

    path: str
    line: int = 0  # the first that changes, in the file as it is on disk; 0 if that is not known
    end: int = 0  # the last
    text: str = ""  # the new text


def governing(index: Index, hunks: list[Hunk], limit: int) -> list[Governing]:
    """What governs these hunks, best first."""
    return why.governing(index, [why.Place(hunk.path, hunk.line) for hunk in hunks], limit, once=True)[0]


def surely_tied(index: Index, path: str, limit: int) -> list[Governing]:
    """What someone declared to hold for this file."""
    return [row for row in governing(index, [Hunk(path)], limit) if row.via in ("affects", "rule")]


def hunks_since(index: Index, commit: str, paths: Iterable[str]) -> list[Hunk]:
    """How these files differ from a commit. A file that git does not track is one hunk."""
    paths = list(paths)
    if not paths:
        return []
    options = ("--unified=0", "--no-color", "--no-renames", "--relative", "--no-prefix")
    patch = git(index.project.root, "diff", *options, commit, "--", *(f":(literal){each}" for each in paths))
    spans: dict[str, list[tuple[int, int]]] = {}
    for section in f"\n{patch or ''}".split("\ndiff --git ")[1:]:
        header, *changes = section.split("\n@@ ")
        path = header.rpartition("\n+++ ")[2].rstrip("\t\n")
        spans[path] = list(map(_new_span, changes))
    files = Files(index)
    hunks = []
    for path in paths:
        lines = code_text(files, path).split("\n")
        for first, count in spans.get(path, [(1, len(lines))]):
            text = "\n".join(lines[first - 1 : first - 1 + count])
            hunks.append(Hunk(path, first, first + max(count - 1, 0), text))
    return hunks


def _new_span(change: str) -> tuple[int, int]:
    """The first line and the number of lines, from a header such as `-3,2 +3,4 @@`."""
    first, _, count = change.split(" ", 2)[1].removeprefix("+").partition(",")
    return max(int(first), 1), int(count or 1)


def line_of(index: Index, row: Governing) -> str:
    """The quote, with its source's kind, status and place."""
    said = row.statement
    return f"{said.text} [{label_of(index, index.source_of(said))}] `{said.place}`"
