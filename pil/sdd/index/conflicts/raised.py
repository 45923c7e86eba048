"""What people and agents have said of a pair: rulings in the ledger, and reports under `.sdd/`."""

from collections.abc import Iterable
from typing import Any

from sdd.core.ledger import entries
from sdd.index.authority.scope import scopes_of
from sdd.index.conflicts.model import Clash, Ruling, statement_hash
from sdd.index.index import Index
from sdd.read.model.passage import Passage
from sdd.read.model.source import NO_AUTHORITY, standing
from sdd.read.text.prose import clip

RULING = "ruling"
REPORTS = "conflicts"
OPTIONS = ("option", "rejected_option")  # "Redis" means something else in each document, so it has no copies
_LONGEST = 1000  # characters of a passage that is a side


def raised(index: Index) -> tuple[list[Clash], dict[frozenset[str], Ruling]]:
    """The pairs that were reported or ruled on and still read the same, and the latest ruling on each."""
    reports = map(index.project.state.table, index.project.state.names(REPORTS, "*.json"))
    records = [_migrated(index, each) for each in reports if _is_well_formed(each)]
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
        one, other = (_recorded(index, side) for side in record["sides"])
        if one and other:
            clashes.append(Clash(one, other, "reported", record["why"], record.get("sure") is True))
    return clashes, rulings


def side_record(statement: Passage) -> dict[str, str]:
    text = clip(statement.summary or statement.text, _LONGEST)
    return {"path": statement.path, "id": statement.id, "sha256": statement_hash(statement), "text": text}


def side_at(index: Index, path: str, line: int) -> Passage | None:
    """The passage that begins on this line, or else the innermost that holds it."""
    holding = [each for each in index.passages(path) if each.line <= line <= each.end]
    return max(holding, key=lambda each: (each.line, each.type != "command"), default=None)


def copies_of(index: Index, statement: Passage) -> list[Passage]:
    """The same statement in the other sources that govern any of its files."""
    scopes = scopes_of(index)
    same = [] if statement.type in OPTIONS else _saying(index, statement.stems, statement_hash(statement))
    return [each for each in same if each.id != statement.id and scopes.overlap(each.path, statement.path)]


def _recorded(index: Index, side: dict[str, Any]) -> Passage | None:
    """If a statement has left its file, the strongest copy stands for it."""
    here = [each for each in index.passages(side["path"]) if statement_hash(each) == side["sha256"]]
    return next(iter(here or _saying(index, index.stems(str(side.get("text"))), side["sha256"])), None)


def _saying(index: Index, stems: Iterable[str], wanted: str) -> list[Passage]:
    """The statements with this hash, strongest first. Each lies in a source that holds the rarest stem."""
    rarities = index.corpus().rarities(stems)
    rarest = dict.fromkeys(sorted(rarities, key=rarities.__getitem__)[-1:], 1.0)
    holders = sorted(filter(None, map(index.parts.get, index.corpus().scores(rarest))), key=standing)
    held = [
        each for source in holders if standing(source) < NO_AUTHORITY for each in index.statements_of(source)
    ]
    return [each for each in held if statement_hash(each) == wanted and each.type not in OPTIONS]


def _migrated(index: Index, record: dict[str, Any]) -> dict[str, Any]:
    """A record of release 0.1 or 0.2, whose sides have no `id`, with the hashes that they have today."""
    for side in record["sides"]:
        passages = [] if "id" in side else index.passages(side["path"])
        if not passages or side["sha256"] in map(statement_hash, passages):
            continue
        from sdd.read.passages.earlier import found_again

        if same := found_again(passages, str(side.get("text", ""))):
            if record.get("winner") == side["sha256"]:
                record["winner"] = statement_hash(same)
            side["sha256"] = statement_hash(same)
    return record


def _is_well_formed(record: Any) -> bool:
    match record:
        case {"sides": [{"path": str(), "sha256": str()}, {"path": str(), "sha256": str()}], "why": str()}:
            return True
    return False
