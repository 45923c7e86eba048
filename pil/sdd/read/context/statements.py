"""A CONTEXT.md's statements, typed by what its reader found: its decisions, and which are locked."""

from sdd.read.context.decisions import Context
from sdd.read.draft import Draft
from sdd.read.headings import Meaning
from sdd.read.model.decision import Decision
from sdd.read.model.ids import citation_key, is_decision_id
from sdd.read.prose import LIMIT, clip, plain

# By the reason that a decision is exempt from the gate.
MEANINGS = {
    "": Meaning("decision", "locked"),
    "discretion": Meaning("decision", "discretion"),
    "informational": Meaning("decision", "informational"),
    "folded": Meaning("decision", "informational"),
    "superseded": Meaning("decision", "superseded"),
    "deferred": Meaning("rejected_option", "deferred"),
}


def with_decisions(drafts: list[Draft], context: Context) -> list[Draft]:
    """Each decision gets one statement with its ID. No text changes, since a statement is known by it."""
    unclaimed: dict[int, list[Draft]] = {}  # by the line of the decision that each is part of, or its own
    starts = {decision.line for decision in context.decisions}
    for draft in drafts:
        line = draft.line if draft.line in starts else context.owners.get(draft.line, draft.line)
        unclaimed.setdefault(line, []).append(draft)
    added = []
    for decision in context.decisions:
        statement = _claim(decision, unclaimed.get(decision.line, []))
        if statement is None:
            statement = _statement_of(decision)
            added.append(statement)
        statement.ref = decision.id
        _retype(statement, decision.exempt)
    exempt = {decision.line: decision.exempt for decision in context.decisions}
    delegated = {block.line for block in context.discretion}
    unnumbered = {block.line for block in context.unnumbered}
    for line, others in unclaimed.items():
        for draft in others:
            if draft.role in ("locked", "discretion"):
                _settle(draft, "discretion" if line in delegated else exempt.get(line), line in unnumbered)
    return drafts + added


def _claim(decision: Decision, drafts: list[Draft]) -> Draft | None:
    """Take the statement that is this decision out of those at its place."""
    for draft in drafts:
        if citation_key(draft.ref) == citation_key(decision.id) or (
            draft.line == decision.line and not draft.ref
        ):
            drafts.remove(draft)
            return draft
    return None


def _statement_of(decision: Decision) -> Draft:
    text = clip(f"{decision.id}: {plain(decision.text)}", 2 * LIMIT)
    return Draft("decision", text, decision.line, whole=decision.detail)


def _settle(draft: Draft, exempt: str | None, among_decisions: bool) -> None:
    """A statement that declares no ID shares the standing of the decision or delegated area that holds it."""
    if exempt is not None:
        _retype(draft, exempt)
    elif is_decision_id(draft.ref) and draft.role == "locked":
        draft.role = ""  # it only mentions a decision, which may be another feature's
    elif among_decisions:
        _retype(draft, "")  # such as one under "Manager's discretion"
    if draft.role == "locked":
        draft.ref = ""


def _retype(draft: Draft, exempt: str) -> None:
    draft.type, draft.role = MEANINGS[exempt].type, MEANINGS[exempt].role
