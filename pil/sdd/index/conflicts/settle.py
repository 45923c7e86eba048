"""Saying which side of a clash holds, and why: a human's ruling, else a declaration, else precedence."""

from sdd.core.templates import words_for
from sdd.index.conflicts.model import Clash, Conflict, statement_hash
from sdd.index.conflicts.raised import Ruling
from sdd.index.index import Index
from sdd.index.labels import label_of
from sdd.index.precedence import is_draft, standing
from sdd.index.revisions import predates
from sdd.index.scope import Scopes
from sdd.read.model.kinds import KINDS
from sdd.read.model.source import Source
from sdd.read.model.statement import Statement


def settle(index: Index, clash: Clash, ruling: Ruling | None) -> Conflict:
    one, other, verdict = clash.one, clash.other, clash.verdict
    winner, reason = _winner(index, clash, ruling)
    copies = {one.id: clash.one_copies, other.id: clash.other_copies}
    if winner is other:
        one, other = other, one
    sure = verdict.sure or ruling is not None
    words = words_for(index.project, "conflicts")
    facts = {
        "detail": verdict.detail.rstrip("."),
        "first": label_of(index, index.source_of(one)),
        "second": label_of(index, index.source_of(other)),
        "winner": one.place,
        "by": ruling.by if ruling else "",
    }
    why = [words["kinds"][verdict.kind]] if verdict.kind != "reported" or verdict.detail else []
    why.append(words["reasons"][reason] if sure else words["if_so"][reason if winner is None else "other"])
    note = f" {ruling.why}" if ruling and ruling.why and verdict.kind != "reported" else ""
    loses = sure and winner is not None and reason not in ("deviation", "delta", "narrower")
    return Conflict(
        id=clash.id,
        certainty="confirmed" if sure else "possible",
        sides=(one, other),
        winner=winner,
        why=" ".join(why).format_map(facts) + note,
        blocking=sure and winner is None,
        kind=verdict.kind,
        settled_by={"tie": "", "precedence": "precedence", "changed": "precedence", "ruling": "ruling"}.get(
            reason, "declaration"
        ),
        losers=(other, *copies[other.id]) if loses else (),
        copies=clash.one_copies + clash.other_copies,
    )


def _winner(index: Index, clash: Clash, ruling: Ruling | None) -> tuple[Statement | None, str]:
    one, other, kind = clash.one, clash.other, clash.verdict.kind
    if ruling:
        return one if statement_hash(one) == ruling.winner else other, "ruling"
    old, new = index.source_of(one), index.source_of(other)
    if kind == "declared" and new.declares_change(other.section, old):
        return other, "delta"
    if kind == "superseded" or (kind in ("amended", "declared") and standing(new) <= standing(old)):
        return other, "declaration"
    if kind == "declared" and _may_deviate(new):
        return other, "deviation"
    for changed, later in ((one, new), (other, old)):
        if predates(index, later, changed):
            return changed, "changed"
    if old.kind == new.kind == "rules":
        scopes = Scopes(index)
        for inner, outer in ((one, other), (other, one)):
            if scopes.is_inside(inner.path, outer.path):
                return inner, "narrower"
    if standing(old) == standing(new):
        return None, "tie"
    return one if standing(old) < standing(new) else other, "precedence"


def _may_deviate(source: Source) -> bool:
    """A human approved it, or locked it, with the deviation written in it."""
    return source.traits.authority == KINDS["techspec"].authority and not is_draft(source)
