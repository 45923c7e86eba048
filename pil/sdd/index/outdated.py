"""Statements that cite a file which git shows as since deleted or renamed."""

import os
import posixpath
from collections.abc import Iterable

from sdd.core.knowledge.words import Words
from sdd.core.ledger import entries
from sdd.core.text import fold
from sdd.index.history import vanished
from sdd.index.index import Index
from sdd.read.kits import archives
from sdd.read.model.statement import Statement

LEDGER_KIND = "confirm"
# A statement that reports the removal is not outdated by it.
_REMOVAL = Words("wording.removal")


def outdated(index: Index, learnings: Iterable[Statement]) -> dict[str, str]:
    """Each outdated learning's ID, with its references: `old` if deleted, `old -> new` if renamed."""
    found = {learning.id: gone for learning in learnings if (gone := vanished_references(index, learning))}
    if not found:
        return {}
    confirmed = {
        (str(entry["data"].get("learning")), str(entry["data"].get("references"))): entry["outcome"]
        for entry in entries(index.project, LEDGER_KIND)
    }
    return {
        id: describe(gone)
        for id, gone in found.items()
        if confirmed.get((id, str(sorted(gone)))) != "approved"  # one more vanished file asks again
    }


def describe(gone: dict[str, str]) -> str:
    return ", ".join(f"{old} -> {new}" if new else old for old, new in gone.items())


def vanished_references(index: Index, learning: Statement) -> dict[str, str]:
    """The files that it cites and that are gone, each with its new name or ""."""
    named = learning.paths
    if not named or not (history := vanished(index)):
        return {}
    gone = {}
    folders = learning.path.split("/")[:-1]
    for path in named:
        # A package's documents cite files from the package's folder, and links from their own.
        readings = [posixpath.normpath("/".join([*folders[:up], path])) for up in range(len(folders) + 1)]
        old = next((reading for reading in readings if reading in history), "")
        if not old or any(os.path.lexists(index.project.root / reading) for reading in readings):
            continue
        new = history[old]
        archived = archives() & set(new.split("/")) - set(old.split("/"))  # put away, not made untrue
        if not archived and new not in named:
            gone[old] = new
    return gone if gone and not _reports_removal(learning, named) else {}


def _reports_removal(learning: Statement, named: tuple[str, ...]) -> bool:
    """A word for removing stands right beside a path, as in "deleted `a.py`" or "`a.py` foi removido"."""
    text = fold(learning.text)
    for path in map(fold, named):
        before, found, after = text.partition(path)
        if found and _REMOVAL.search(" ".join(before.split()[-4:] + after.split()[:3])):
            return True
    return False
