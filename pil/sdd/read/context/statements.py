"""A CONTEXT.md's passages, typed by what its reader found: its decisions, and which are locked."""

from sdd.read.context.decisions import Context, ContextDecision
from sdd.read.headings import Meaning
from sdd.read.model.ids import citation_key, is_decision_id
from sdd.read.model.passage import Passage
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


def with_decisions(passages: list[Passage], context: Context) -> list[Passage]:
    """Each decision gets one statement with its ID."""
    unclaimed: dict[int, list[Passage]] = {}  # by the line of the decision that each is part of, or its own
    exempt = {decision.line: decision.exempt for decision in context.decisions}
    for passage in passages:
        line = passage.line if passage.line in exempt else context.owners.get(passage.line, passage.line)
        unclaimed.setdefault(line, []).append(passage)
    found = [_statement_of(decision, unclaimed.get(decision.line, [])) for decision in context.decisions]
    delegated = {block.line for block in context.discretion}
    unnumbered = {block.line for block in context.unnumbered}
    for line, others in unclaimed.items():
        standing = "discretion" if line in delegated else exempt.get(line)
        found += [_settled(passage, standing, line in unnumbered) for passage in others]
    return found


def _statement_of(decision: ContextDecision, at_its_place: list[Passage]) -> Passage:
    """Takes the passage that is this decision out of the list, or makes one."""
    text = f"{decision.id}: {plain(decision.text)}"
    statement = Passage("decision", text, decision.line)
    for passage in at_its_place:
        is_named = citation_key(passage.ref) == citation_key(decision.id)
        if is_named or (passage.line == decision.line and not passage.ref):
            at_its_place.remove(passage)
            statement = passage
            break
    summary = statement.summary or clip(text, 2 * LIMIT)
    return _retyped(statement, decision.exempt)._replace(ref=decision.id, part=decision.id, summary=summary)


def _settled(passage: Passage, exempt: str | None, among_decisions: bool) -> Passage:
    """A statement that declares no ID shares the standing of the decision or delegated area that holds it."""
    if passage.role not in ("locked", "discretion"):
        return passage
    if exempt is not None:
        passage = _retyped(passage, exempt)
    elif is_decision_id(passage.ref) and passage.role == "locked":
        passage = passage._replace(role="")  # it only mentions a decision, which may be another feature's
    elif among_decisions:
        passage = _retyped(passage, "")  # such as one under "Manager's discretion"
    return passage._replace(ref="") if passage.role == "locked" else passage


def _retyped(passage: Passage, exempt: str) -> Passage:
    return passage._replace(type=MEANINGS[exempt].type, role=MEANINGS[exempt].role)
