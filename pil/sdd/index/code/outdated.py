"""Statements that cite a file which git shows as since deleted or renamed."""

import os
import posixpath
from collections.abc import Iterable

from sdd.core.knowledge.words import Words
from sdd.core.ledger import entries
from sdd.core.text import fold
from sdd.index.code.history import history
from sdd.index.index import Index
from sdd.read.model.kits import archives
from sdd.read.model.passage import Passage
from sdd.read.model.source import Source

LEDGER_KIND = "confirm"
# A statement that reports the removal is not outdated by it.
_REMOVAL = Words("wording.removal")


def outdated(index: Index, learnings: Iterable[Passage]) -> dict[str, str]:
    """Each outdated learning's ID, with its references: `old` if deleted, `old -> new` if renamed."""
    found = [(learning, gone) for learning in learnings if (gone := vanished_references(index, learning))]
    confirmed = _confirmed(index) if found else {}
    return {
        learning.id: ", ".join(f"{old} -> {new}" if new else old for old, new in gone.items())
        for learning, gone in found  # one more vanished file asks again
        if not confirmed.get(learning.id, confirmed.get(learning.path, set())).issuperset(gone)
    }


def outdated_in(index: Index, sources: Iterable[Source]) -> list[tuple[Passage, str]]:
    """The outdated statements of these sources, each with its references."""
    statements = index.statements(source.path for source in sources)
    gone = outdated(index, statements)
    return [(each, gone[each.id]) for each in statements if each.id in gone]


def _confirmed(index: Index) -> dict[str, set[str]]:
    """Each confirmed statement's ID, with the files that were gone.

    An entry with no `text` is from a release that cut statements otherwise, so its file's path stands in.
    """
    latest = {}
    for entry in entries(index.project, LEDGER_KIND):
        data = entry["data"]
        latest[str(data.get("learning" if "text" in data else "path")), str(data.get("references"))] = entry
    confirmed: dict[str, set[str]] = {}
    for (name, _), entry in latest.items():
        if entry["outcome"] == "approved" and isinstance(gone := entry["data"].get("references"), list):
            confirmed.setdefault(name, set()).update(map(str, gone))
    return confirmed


def vanished_references(index: Index, learning: Passage) -> dict[str, str]:
    """The files that it cites and that are gone, each with its new name or ""."""
    if not learning.paths or not (vanished := history(index).vanished):
        return {}
    gone = {}
    folders = learning.path.split("/")[:-1]
    for path in learning.paths:
        # A package's documents cite files from the package's folder, and links from their own.
        readings = [posixpath.normpath("/".join([*folders[:up], path])) for up in range(len(folders) + 1)]
        old = next((reading for reading in readings if reading in vanished), "")
        if not old or any(os.path.lexists(index.project.root / reading) for reading in readings):
            continue
        if _reports_removal(learning, path):
            return {}
        new = vanished[old]
        archived = archives() & set(new.split("/")) - set(old.split("/"))  # put away, not made untrue
        if not archived and new not in learning.paths:
            gone[old] = new
    return gone


def _reports_removal(learning: Passage, path: str) -> bool:
    """A word for removing stands right beside the path, as in "deleted `a.py`" or "`a.py` foi removido"."""
    before, _, after = fold(learning.text).partition(fold(path))
    return bool(_REMOVAL.search(" ".join(before.split()[-4:] + after.split()[:3])))
