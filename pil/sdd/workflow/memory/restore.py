"""Undoing an archive or a distillation."""

import posixpath
from itertools import chain, count

from sdd.changes.edits import hash_of
from sdd.changes.proposals import Proposal
from sdd.checks.memory import forwards
from sdd.core.errors import FAILED, SddError
from sdd.core.text import digest
from sdd.read.hyperlinks import key
from sdd.read.model.ids import id_key
from sdd.workflow.memory.archive import conclude
from sdd.workflow.memory.records import Record, id_of, records
from sdd.workflow.memory.relink import Targets, always, repair
from sdd.workflow.memory.selection import ties_of
from sdd.workflow.memory.tree import Tree, within


def restore(tree: Tree, typed: str) -> Proposal | None:
    """`typed` is the former path (its latest version), an original, a synthesis, a former folder or an ID."""
    every = records(tree)
    chosen = _choose(tree, typed, every)
    targets: Targets = {}
    places = {}
    for record in chosen:
        if hash_of(tree.content(record.original)) != record.sha256:
            message = f"{record.original} is missing, or is not the file that {record.synthesis} records"
            hint = "Get it back from git, or copy it into place yourself if the change is meant."
            raise SddError("original_changed", message, hint, FAILED)
        place = places[record.source] = _place(tree, record)
        if tree.exists(place):
            tree.delete(place)
        tree.delete(record.synthesis)
        targets[record.original] = targets[record.synthesis] = always(place)
    repairs = repair(tree, targets)  # before the originals are back, so that their bytes stay as they were
    for record in chosen:
        tree.move(record.original, places[record.source])
    return conclude(tree, "restore", chosen, repairs, places=places)


def _choose(tree: Tree, typed: str, every: list[Record]) -> list[Record]:
    # The file is gone, so nothing on disk says whether it was typed from here or from the root.
    paths = (tree.project.relative(typed), posixpath.normpath(typed.replace("\\", "/")))
    named = set(map(key, paths))
    found = (
        [r for r in every if named & {key(r.source), key(r.original), key(r.synthesis)}]
        or [r for r in every if within(r.source, paths[0])]
        or _under_id(tree, typed, every)
    )
    if latest := {record.source: record for record in found}:
        return list(latest.values())
    hint = "Give the path that the file had, its ID, or its path under archive/original/."
    raise SddError("not_archived", f"No archived original was found for {typed}", hint)


def _under_id(tree: Tree, typed: str, every: list[Record]) -> list[Record]:
    """What `archive ID` takes: the document itself, those that name it, and those that name one of them."""
    ids = {record: id_key(id_of(tree, record.synthesis)) for record in every}
    ties = {r: ties_of(tree, r.source, tree.head(r.original).ties) for r in every if not r.left}
    batches = {id_key(typed), *(ids[record] for record in ties if id_key(typed) in ties[record])}
    return [record for record in every if ids[record] == id_key(typed) or batches & ties.get(record, set())]


def _place(tree: Tree, record: Record) -> str:
    """Its former path, unless newer text lies there: then a free name beside it."""
    if not tree.exists(record.source):
        return record.source
    if digest(tree.text(record.source)) == record.left or forwards(tree.text(record.source)):
        return record.source
    stem, extension = posixpath.splitext(record.source)
    marks = chain([""], (f"-{number}" for number in count(2)))
    names = (f"{stem}-restored{mark}{extension}" for mark in marks)
    return next(name for name in names if not tree.exists(name))
