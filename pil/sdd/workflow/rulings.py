"""Raising a conflict that the rules missed, and proposing a human's ruling on one."""

import json
import re

from sdd.changes.proposals import Proposal, propose
from sdd.core.errors import SddError
from sdd.core.redact import redact
from sdd.core.templates import render
from sdd.core.text import one_line
from sdd.index.conflicts import Conflict, all_conflicts
from sdd.index.conflicts.model import HALF, Clash, Verdict, conflict_id, statement_hash
from sdd.index.conflicts.passages import passage_at
from sdd.index.conflicts.raised import REPORTS, RULING, raised, seal, side_record
from sdd.index.conflicts.settle import settle
from sdd.index.index import Index
from sdd.read.model.statement import Statement

_PLACE = re.compile(r"(.+):(\d{1,9})(?:-\d{1,9})?")
_ID = re.compile(rf"(?:c-?)?([0-9a-f]{{{2 * HALF}}})")


def report(index: Index, first: str, second: str, why: str, sure: bool) -> Conflict:
    """Keep a pair as a possible conflict, or with `sure` as a confirmed one, until a human rules."""
    one, other = _statement_at(index, first), _statement_at(index, second)
    hashes = statement_hash(one), statement_hash(other)
    if hashes[0] == hashes[1]:
        raise SddError(
            "same_statement", f"{first} and {second} say the same", "Name two different statements."
        )
    if not (why := redact(one_line(why))):
        raise SddError("no_reason", "--why is empty", "Say in a sentence why both cannot hold.")
    name = conflict_id(*hashes)
    earlier, rulings = raised(index)
    ruling = rulings.get(frozenset(hashes))
    if ruling and ruling.winner is None:
        hint = f"If the human now sees one, run `sdd conflicts resolve {name} --winner PATH`."
        raise SddError("already_ruled", f"{ruling.by} ruled that these two do not conflict", hint)
    # Only a human takes a confirmed report back.
    sure = sure or any(clash.id == name and clash.verdict.sure for clash in earlier)
    sides = [side_record(one), side_record(other)]
    record = {"version": 1, "conflict": name, "sides": sides, "why": why}
    if sure:
        record |= {"sure": True, "seal": seal(index.project)}
    index.project.state.write(f"{REPORTS}/{name}.json", json.dumps(record, ensure_ascii=False, indent=2))
    # The list leaves out a pair whose stronger side has already lost another conflict.
    listed = next((each for each in all_conflicts(index) if each.id == name), None)
    return listed or settle(index, Clash(one, other, Verdict("reported", sure, why)), ruling)


def propose_ruling(index: Index, name: str, winner: str | None, why: str) -> Proposal | None:
    """`winner` names a side by its path; None rules that there is no conflict."""
    sides = _sides(index, name)
    if winner is not None and _chosen(index, sides, winner) is sides[1]:
        sides = sides[1], sides[0]
    hashes = [statement_hash(side) for side in sides]
    name, why, won = conflict_id(*hashes), one_line(why), None if winner is None else hashes[0]
    earlier = raised(index)[1].get(frozenset(hashes))
    if earlier and earlier.winner == won:
        return None
    summary = render(index.project, "conflicts/ruling.md.j2", id=name, sides=sides, winner=won, why=why)
    data = {"conflict": name, "sides": [side_record(side) for side in sides], "winner": won, "why": why}
    return propose(index.project, RULING, summary, [], data)


def _sides(index: Index, name: str) -> tuple[Statement, Statement]:
    if typed := _ID.fullmatch(name.strip().lower()):
        code = typed[1]
        for conflict in all_conflicts(index):
            if conflict.id == f"C-{code}":
                return conflict.sides
        for clash in raised(index)[0]:  # a pair ruled "no conflict" is in no list
            if clash.id == f"C-{code}":
                return clash.one, clash.other
        # An earlier release may have shown a pair that the rules no longer find.
        halves: dict[str, list[Statement]] = {code[:HALF]: [], code[HALF:]: []}
        for statement in index.statements():
            halves.get(statement_hash(statement)[:HALF], []).append(statement)
        pairs = [(a, b) for a in halves[code[:HALF]] for b in halves[code[HALF:]] if a.text != b.text]
        if pairs:
            return max(pairs, key=lambda pair: len(pair[0].stems & pair[1].stems))
    hint = "Run `sdd conflicts list`. A conflict's ID changes when either statement does."
    raise SddError("unknown_conflict", f"There is no conflict called {name!r}", hint)


def _split(index: Index, typed: str) -> tuple[str, int]:
    typed = typed.strip().strip("`")
    place = _PLACE.fullmatch(typed)
    return index.project.relative(place[1] if place else typed), int(place[2]) if place else 0


def _chosen(index: Index, sides: tuple[Statement, Statement], typed: str) -> Statement:
    path, line = _split(index, typed)
    named = [side for side in sides if side.path == path]
    named = [side for side in named if side.line == line] if len(named) > 1 else named
    if len(named) != 1:
        hint = f"Use {sides[0].place} or {sides[1].place}."
        raise SddError("unknown_side", f"{typed} does not name one side of this conflict", hint)
    return named[0]


def _statement_at(index: Index, typed: str) -> Statement:
    """The statement that begins on a line, or else the passage that holds it."""
    path, line = _split(index, typed)
    if path not in index.sources:
        reason = index.skipped.get(path, "it is not one of the project's sources")
        raise SddError(
            "unknown_source", f"{path}: {reason}", "Give PATH:LINE as a pack or `sdd search` prints it."
        )
    statements = index.statements(paths=[path])
    begun = [each for each in statements if each.line == line]
    if found := begun[0] if begun else passage_at(index, path, line):
        return found
    nearest = sorted(
        sorted(statements, key=lambda each: abs(each.line - line))[:3], key=lambda each: each.line
    )
    hint = f"The nearest are {', '.join(each.place for each in nearest)}."
    raise SddError(
        "no_statement",
        f"{typed} is not the place of a statement",
        hint if nearest else "Name a line of a paragraph, list item or table row.",
    )
