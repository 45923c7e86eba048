"""Reporting a conflict, and proposing a human's ruling on one."""

import json

from sdd.changes.proposals import Proposal, propose
from sdd.core.errors import SddError
from sdd.core.redact import redact
from sdd.core.templates import render
from sdd.core.text import one_line, split_place
from sdd.index.conflicts import Conflict, all_conflicts
from sdd.index.conflicts.model import Clash, statement_hash
from sdd.index.conflicts.raised import REPORTS, RULING, raised, side_at, side_record
from sdd.index.conflicts.settle import settle
from sdd.index.index import Index
from sdd.read.model.passage import Passage


def report(index: Index, first: str, second: str, why: str, sure: bool) -> Conflict:
    """Keep a pair as a possible conflict, or with `sure` as a confirmed one, until a human rules."""
    one, other = _statement_at(index, first), _statement_at(index, second)
    clash = Clash(one, other, "reported", redact(one_line(why)))
    if len(clash.pair) == 1:
        hint = "Name two different statements."
        raise SddError("same_statement", f"{first} and {second} say the same", hint)
    if not clash.detail:
        raise SddError("no_reason", "--why is empty", "Say in a sentence why both cannot hold.")
    earlier, rulings = raised(index)
    ruling = rulings.get(clash.pair)
    if ruling and ruling.winner is None:
        hint = f"If the human now sees one, run `sdd conflicts resolve {clash.id} --winner PATH`."
        raise SddError("already_ruled", f"{ruling.by} ruled that these two do not conflict", hint)
    # Only a human takes a confirmed report back.
    clash = clash._replace(is_sure=sure or any(each.id == clash.id and each.is_sure for each in earlier))
    sides = [side_record(one), side_record(other)]
    record = {"version": 1, "conflict": clash.id, "sides": sides, "why": clash.detail, "sure": clash.is_sure}
    index.project.state.write(f"{REPORTS}/{clash.id}.json", json.dumps(record, ensure_ascii=False, indent=2))
    # The list leaves out a pair whose stronger side has already lost another conflict.
    listed = (each for each in all_conflicts(index) if each.id == clash.id)
    return next(listed, None) or settle(index, clash, ruling)


def propose_ruling(index: Index, name: str, winner: str | None, why: str) -> Proposal | None:
    """`winner` names a side by its path; None rules that there is no conflict."""
    reported, rulings = raised(index)
    listed = [Clash(*conflict.sides, conflict.kind) for conflict in all_conflicts(index)]
    clash = _named(listed + reported, name)  # a pair that was ruled "no conflict" is in no list
    if winner is not None and _chosen(index, clash, winner) is clash.other:
        clash = clash.flipped()
    won = None if winner is None else statement_hash(clash.one)
    if clash.pair in rulings and rulings[clash.pair].winner == won:
        return None
    sides, why = (clash.one, clash.other), one_line(why)
    summary = render(index.project, "conflicts/ruling.md.j2", id=clash.id, sides=sides, winner=won, why=why)
    data = {"conflict": clash.id, "sides": list(map(side_record, sides)), "winner": won, "why": why}
    return propose(index.project, RULING, summary, [], data)


def _named(clashes: list[Clash], name: str) -> Clash:
    for clash in clashes:
        if name.strip().lower() in (clash.id.lower(), clash.id.removeprefix("C-")):
            return clash
    hint = "Run `sdd conflicts list`. A conflict's ID changes when either statement does."
    raise SddError("unknown_conflict", f"There is no conflict called {name!r}", hint)


def _chosen(index: Index, clash: Clash, typed: str) -> Passage:
    path, line = _split(index, typed)
    named = [side for side in (clash.one, clash.other) if side.path == path]
    if len(named) > 1:
        named = [side for side in named if side.line == line]
    if len(named) != 1:
        hint = f"Use {clash.one.place} or {clash.other.place}."
        raise SddError("unknown_side", f"{typed} does not name one side of this conflict", hint)
    return named[0]


def _statement_at(index: Index, typed: str) -> Passage:
    path, line = _split(index, typed)
    if path not in index.sources:
        reason = index.skipped.get(path, "it is not one of the project's sources")
        hint = "Give PATH:LINE as a pack or `sdd search` prints it."
        raise SddError("unknown_source", f"{path}: {reason}", hint)
    if found := side_at(index, path, line):
        return found
    hint = "Name a line of a paragraph, list item or table row."
    raise SddError("no_statement", f"{typed} is not the place of a statement", hint)


def _split(index: Index, typed: str) -> tuple[str, int]:
    """A path and its line, which is 0 if none is given."""
    path, line, _ = split_place(typed.strip().strip("`"))
    return index.project.relative(path), line
