"""What people and agents have said of a pair: rulings in the ledger, and reports under `.sdd/`."""

import json
from contextlib import suppress
from typing import Any, NamedTuple

from sdd.core.ledger import entries
from sdd.core.project import Project
from sdd.core.text import digest
from sdd.index.conflicts.model import Clash, Verdict, statement_hash
from sdd.index.conflicts.passages import passage_sides
from sdd.index.index import Index
from sdd.index.precedence import NO_AUTHORITY, standing
from sdd.index.scope import Scopes
from sdd.read.model.statement import Statement

RULING = "ruling"
REPORTS = "conflicts"


class Ruling(NamedTuple):
    winner: str | None  # a statement's hash; None for "no conflict"
    by: str
    why: str


def side_record(statement: Statement) -> dict[str, str]:
    return {"path": statement.path, "sha256": statement_hash(statement), "text": statement.text}


def seal(project: Project) -> str:
    """Marks a report as made in this checkout. One that came with the files is never more than possible."""
    return digest(project.state.own(REPORTS))


def _well_formed(record: Any) -> bool:
    match record:
        case {
            "sides": [{"path": str(), "sha256": str()}, {"path": str(), "sha256": str()}],
            "why": str(),
        }:
            return True
    return False


def _hashes(record: dict[str, Any]) -> frozenset[str]:
    return frozenset(side["sha256"] for side in record["sides"])


def _reports(project: Project) -> list[Any]:
    found = []
    for name in project.state.names(REPORTS, "*.json"):
        with suppress(ValueError, RecursionError):  # a damaged report raises nothing
            found.append(json.loads(project.state.read(name) or b""))
    return found


def raised(index: Index) -> tuple[list[Clash], dict[frozenset[str], Ruling]]:
    """The pairs that were reported or ruled on and still read the same, and the latest ruling on each."""
    rulings, records = {}, list(filter(_well_formed, _reports(index.project)))
    for entry in entries(index.project, RULING):
        data = entry["data"]
        if (
            entry["outcome"] == "approved"
            and _well_formed(data)
            and data.get("winner", "") in (None, *_hashes(data))
        ):
            rulings[_hashes(data)] = Ruling(data["winner"], entry["by"], data["why"])
            records.append(data)
    clashes = []
    for record in records:
        ones, others = (_statements(index, side) for side in record["sides"])
        if ones and others:
            sure = record.get("sure") is True and record.get("seal") == seal(index.project)
            verdict = Verdict("reported", sure, record["why"])
            clashes.append(Clash(ones[0], others[0], verdict, tuple(ones[1:]), tuple(others[1:])))
    return clashes, rulings


def _statements(index: Index, side: dict[str, Any]) -> list[Statement]:
    """A recorded statement, then its copies. If it has left its file, the strongest copy stands for it."""
    here = [each for each in index.statements(paths=[side["path"]]) if statement_hash(each) == side["sha256"]]
    if not here and side["path"] in index.sources:
        here = [each for each in passage_sides(index, side["path"]) if statement_hash(each) == side["sha256"]]
    if here and here[0].type == "rejected_option":  # "Redis" means something else in each document
        return here[:1]
    found = here + _copies_elsewhere(index, side)
    scopes = Scopes(index)
    return [
        each
        for each in found
        if each is found[0] or (each.type != "rejected_option" and scopes.overlap(each.path, found[0].path))
    ]


def _copies_elsewhere(index: Index, side: dict[str, Any]) -> list[Statement]:
    """Strongest first. Every copy holds the rarest of its words."""
    counts = index.frequency(index.stems(str(side.get("text", ""))))
    rarest = sorted((stem for stem in counts if counts[stem]), key=counts.__getitem__)[:1]
    elsewhere = [each for each, _ in index.matching(rarest, index.count) if each.path != side["path"]]
    copies = [each for each in elsewhere if statement_hash(each) == side["sha256"]]
    copies = [each for each in copies if standing(index.source_of(each)) < NO_AUTHORITY]
    return sorted(copies, key=lambda each: (standing(index.source_of(each)), each.path, each.line))
