"""What people and agents have said of a pair: rulings in the ledger, and reports under `.sdd/`."""

import json
from contextlib import suppress
from typing import Any, NamedTuple

from sdd.conflicts.model import Clash, Verdict, statement_hash
from sdd.core.ledger import entries
from sdd.core.project import Project
from sdd.index.index import Index
from sdd.model.statement import Statement

RULING = "ruling"
REPORTS = "conflicts"


class Ruling(NamedTuple):
    winner: str | None  # a statement's hash; None for "no conflict"
    by: str
    why: str


def side_record(learning: Statement) -> dict[str, str]:
    return {"path": learning.path, "sha256": statement_hash(learning), "text": learning.text}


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
            records += [data] if data["winner"] else []
    clashes = []
    for record in records:
        one, other = (_statement(index, side) for side in record["sides"])
        if one and other:
            clashes.append(Clash(one, other, Verdict("reported", False, 9, record["why"])))
    return clashes, rulings


def _statement(index: Index, side: dict[str, str]) -> Statement | None:
    learnings = index.statements(paths=[side["path"]]) if side["path"] in index.sources else []
    return next((each for each in learnings if statement_hash(each) == side["sha256"]), None)
