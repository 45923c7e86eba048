"""What people and agents have said of a pair: rulings in the ledger, and reports under `.sdd/`."""

import json
from contextlib import suppress
from typing import Any

from sdd.core.ledger import entries
from sdd.core.project import Project
from sdd.core.redact import redact
from sdd.index.conflicts.model import Clash, Ruling, statement_hash
from sdd.index.index import Index
from sdd.index.precedence import NO_AUTHORITY, standing
from sdd.index.quoting import Quoter
from sdd.index.scope import Scopes
from sdd.read.model.passage import Passage
from sdd.read.model.statement import Statement
from sdd.read.prose import clip, plain

RULING = "ruling"
REPORTS = "conflicts"
_LONGEST = 1000  # characters of a passage that is a side


def raised(index: Index) -> tuple[list[Clash], dict[frozenset[str], Ruling]]:
    """The pairs that were reported or ruled on and still read the same, and the latest ruling on each."""
    records = list(filter(_is_well_formed, _reports(index.project)))
    rulings = {}
    for entry in entries(index.project, RULING):
        data = entry["data"]
        if entry["outcome"] == "approved" and _is_well_formed(data):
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


def side_record(statement: Statement) -> dict[str, str]:
    return {"path": statement.path, "sha256": statement_hash(statement), "text": statement.text}


def side_at(index: Index, path: str, line: int) -> Statement | None:
    """The statement that begins on this line, or else the passage that holds it."""
    if begun := [each for each in index.statements(paths=[path]) if each.line == line]:
        return begun[0]
    holding = [each for each in _passages(index, path) if each.line <= line <= each.end]
    if not holding:
        return None
    passage = max(holding, key=lambda each: each.line)
    held = index.statement(passage.statements[0]) if passage.statements else None
    return held or _as_side(Quoter(index), path, passage)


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


def _statements(index: Index, side: dict[str, Any]) -> list[Statement]:
    """A recorded statement, then its copies. If it has left its file, the strongest copy stands for it."""
    path, wanted = side["path"], side["sha256"]
    here = [each for each in index.statements(paths=[path]) if statement_hash(each) == wanted]
    if not here:
        quoter = Quoter(index)
        passages = (_as_side(quoter, path, each) for each in _passages(index, path) if each.blocks)
        here = [each for each in passages if statement_hash(each) == wanted]
    if here and here[0].type == "rejected_option":  # "Redis" means something else in each document
        return here[:1]
    found = here + _copies_elsewhere(index, side)
    scopes = Scopes(index)
    return found[:1] + [each for each in found[1:] if scopes.overlap(each.path, found[0].path)]


def _copies_elsewhere(index: Index, side: dict[str, Any]) -> list[Statement]:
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
    return [
        each for each in copies if statement_hash(each) == side["sha256"] and each.type != "rejected_option"
    ]


def _passages(index: Index, path: str) -> list[Passage]:
    keys = [key for key, part in index.parts.items() if part.path == path]
    return [passage for text in index.corpus().texts(keys).values() for passage in text.passages]


def _as_side(quoter: Quoter, path: str, passage: Passage) -> Statement:
    """Its text is its own lines. A ruling is tied to that, so it must not depend on how packs quote."""
    written = " ".join(quoter.page(path).lines[passage.line - 1 : passage.end])
    text = clip(plain(written).lstrip("-*+> "), _LONGEST)
    return quoter.quote(path, passage)._replace(text=redact(text))
