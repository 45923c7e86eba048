"""What people and agents have said of a pair: rulings in the ledger, and reports under `.sdd/`."""

import json
from contextlib import suppress
from typing import Any

from sdd.core.ledger import entries
from sdd.core.project import Project
from sdd.index.conflicts.model import Clash, Ruling, statement_hash
from sdd.index.index import Index
from sdd.index.precedence import NO_AUTHORITY, standing
from sdd.index.scope import Scopes
from sdd.read.model.identity import is_reworded_from
from sdd.read.model.passage import Passage
from sdd.read.prose import clip

RULING = "ruling"
REPORTS = "conflicts"
_OPTIONS = ("option", "rejected_option")
_LONGEST = 1000  # characters of a passage that is a side


def raised(index: Index) -> tuple[list[Clash], dict[frozenset[str], Ruling]]:
    """The pairs that were reported or ruled on and still read the same, and the latest ruling on each."""
    records = [_migrated(index, each) for each in _reports(index.project) if _is_well_formed(each)]
    rulings = {}
    for entry in entries(index.project, RULING):
        data = entry["data"]
        if entry["outcome"] == "approved" and _is_well_formed(data):
            data = _migrated(index, data)
            pair = frozenset(side["sha256"] for side in data["sides"])
            if data.get("winner", "") in (None, *pair):
                rulings[pair] = Ruling(data["winner"], entry["by"], data["why"])
                records.append(data)
    clashes = []
    for record in records:
        ones, others = (_statements(index, side) for side in record["sides"])
        if ones and others:
            copies = tuple(ones[1:]), tuple(others[1:])
            is_sure = record.get("sure") is True
            clashes.append(Clash(ones[0], others[0], "reported", record["why"], *copies, is_sure))
    return clashes, rulings


def side_record(statement: Passage) -> dict[str, str]:
    text = clip(statement.summary or statement.text, _LONGEST)
    return {"path": statement.path, "id": statement.id, "sha256": statement_hash(statement), "text": text}


def side_at(index: Index, path: str, line: int) -> Passage | None:
    """The passage that begins on this line, or else the innermost that holds it."""
    holding = [each for each in index.passages(path) if each.line <= line <= each.end]
    return max(holding, key=lambda each: (each.line, each.type != "command"), default=None)


def _migrated(index: Index, record: dict[str, Any]) -> dict[str, Any]:
    """A record of release 0.1 or 0.2, whose sides have no `id`, with the hashes that they have today."""
    hashes = {}
    for side in record["sides"]:
        passages = [] if "id" in side else index.passages(side["path"])
        if side["sha256"] not in map(statement_hash, passages):
            same = [each for each in passages if is_reworded_from(each, str(side.get("text", "")))]
            if same:
                hashes[side["sha256"]] = statement_hash(same[0])
    migrated = record | {
        "sides": [side | {"sha256": hashes.get(side["sha256"], side["sha256"])} for side in record["sides"]]
    }
    if isinstance(winner := record.get("winner"), str):
        migrated["winner"] = hashes.get(winner, winner)
    return migrated


def _reports(project: Project) -> list[Any]:
    found = []
    for name in project.state.names(REPORTS, "*.json"):
        with suppress(ValueError, RecursionError):  # a damaged report raises nothing
            found.append(json.loads(project.state.read(name) or b""))
    return found


def _is_well_formed(record: Any) -> bool:
    match record:
        case {"sides": [{"path": str(), "sha256": str()}, {"path": str(), "sha256": str()}], "why": str()}:
            return True
    return False


def _statements(index: Index, side: dict[str, Any]) -> list[Passage]:
    """A recorded statement, then its copies. If it has left its file, the strongest copy stands for it."""
    path, wanted = side["path"], side["sha256"]
    here = [each for each in index.passages(path) if statement_hash(each) == wanted]
    if here and here[0].type in _OPTIONS:  # "Redis" means something else in each document
        return here[:1]
    found = here + _copies_elsewhere(index, side)
    scopes = Scopes(index)
    return found[:1] + [each for each in found[1:] if scopes.overlap(each.path, found[0].path)]


def _copies_elsewhere(index: Index, side: dict[str, Any]) -> list[Passage]:
    """Strongest first. Every copy lies in a source that holds the rarest of its words."""
    rarities = index.corpus().rarities(index.stems(str(side.get("text", ""))))
    rarest = sorted(rarities, key=rarities.__getitem__)[-1:]
    holders = (
        index.parts[key] for key in index.corpus().scores(dict.fromkeys(rarest, 1)) if key in index.parts
    )
    copies = [
        statement
        for source in sorted(holders, key=standing)
        if source.path != side["path"] and standing(source) < NO_AUTHORITY
        for statement in index.statements_of(source)
    ]
    return [each for each in copies if statement_hash(each) == side["sha256"] and each.type not in _OPTIONS]
