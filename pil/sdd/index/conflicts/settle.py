"""Saying which side of a clash holds, and why: a human's ruling, else a declaration, else precedence."""

from sdd.core.templates import words_for
from sdd.index.authority.scope import scopes_of
from sdd.index.conflicts.model import Clash, Conflict, Ruling, statement_hash
from sdd.index.conflicts.raised import copies_of
from sdd.index.features.revisions import predates
from sdd.index.index import Index
from sdd.index.search.quoting import label_of
from sdd.read.model.passage import Passage
from sdd.read.model.source import KINDS, is_draft, standing

# Each reason for an outcome, and what it counts as. The words of `conflicts` explain them.
_SETTLED_BY = {
    "ruling": "ruling",
    "declaration": "declaration",
    "deviation": "declaration",
    "delta": "declaration",
    "narrower": "declaration",
    "changed": "precedence",
    "precedence": "precedence",
    "tie": "",
    "both_bind": "",
}
_BOTH_STAND = ("deviation", "delta", "narrower")  # the loser still holds for other work


def settle(index: Index, clash: Clash, ruling: Ruling | None) -> Conflict:
    winner, reason = _outcome(index, clash, ruling)
    if winner is clash.other:
        clash = clash.flipped()
    is_sure = clash.is_sure or ruling is not None
    is_only_reported = clash.kind == "reported" and ruling is None
    has_loser = winner is not None and reason not in _BOTH_STAND and not is_only_reported
    # A declaration is about one place. Any other conflict is with the words, wherever they stand.
    is_declared = clash.kind in ("superseded", "declared")
    ones, others = ([] if is_declared else copies_of(index, side) for side in (clash.one, clash.other))
    return Conflict(
        id=clash.id,
        certainty="confirmed" if is_sure else "possible",
        sides=(clash.one, clash.other),
        winner=winner,
        why=_explanation(index, clash, reason, ruling),
        blocking=is_sure and winner is None,
        kind=clash.kind,
        settled_by=_SETTLED_BY[reason],
        losers=(clash.other, *others) if has_loser else (),
        copies=(*ones, *others),
    )


def _outcome(index: Index, clash: Clash, ruling: Ruling | None) -> tuple[Passage | None, str]:
    """The statement that holds, or None if a human must choose; and the reason."""
    one, other = clash.one, clash.other
    if ruling:
        return (one if statement_hash(one) == ruling.winner else other), "ruling"
    if reason := _declared_change(index, clash):
        return other, reason
    first, second = index.source_of(one), index.source_of(other)
    for statement, rival in ((one, other), (other, one)):
        if predates(index, index.source_of(rival), statement):
            return statement, "changed"
        if first.kind == second.kind == "rules" and scopes_of(index).is_inside(statement.path, rival.path):
            return statement, "narrower"
    if standing(first) == standing(second):
        return None, "tie"
    weaker = max(standing(first), standing(second))
    if clash.kind == "reported" and clash.is_sure and weaker <= KINDS["prd"].authority:
        return None, "both_bind"  # a human approved or locked each, and an agent's word overrules neither
    return (one if standing(first) < standing(second) else other), "precedence"


def _declared_change(index: Index, clash: Clash) -> str:
    """The reason why the side that declares the change holds; empty if it does not."""
    old, new = index.source_of(clash.one), index.source_of(clash.other)
    if clash.kind == "declared" and new.declares_change(clash.other.section, old):
        return "delta"
    if clash.kind == "superseded" or (
        clash.kind in ("amended", "declared") and standing(new) <= standing(old)
    ):
        return "declaration"
    # A human approved the design, or locked the decision, with the deviation written in it.
    is_agreed = new.traits.authority == KINDS["techspec"].authority and not is_draft(new)
    return "deviation" if clash.kind == "declared" and is_agreed else ""


def _explanation(index: Index, clash: Clash, reason: str, ruling: Ruling | None) -> str:
    """What differs, and why the first side holds."""
    words = words_for(index.project, "conflicts")
    sentences = [words["kinds"][clash.kind]] if clash.detail or clash.kind != "reported" else []
    if clash.is_sure or ruling:
        sentences.append(words["reasons"][reason])
    else:
        sentences.append(words["if_so"]["tie" if reason == "tie" else "other"])
    text = " ".join(sentences).format(
        detail=clash.detail.rstrip("."),
        first=label_of(index, index.source_of(clash.one)),
        second=label_of(index, index.source_of(clash.other)),
        winner=clash.one.place,
        by=ruling.by if ruling else "",
    )
    return f"{text} {ruling.why}".strip() if ruling and clash.kind != "reported" else text
