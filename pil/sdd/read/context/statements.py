"""A CONTEXT.md's passages, typed by what its reader found: its decisions, and which are locked."""

from sdd.read.context.decisions import Context
from sdd.read.model.ids import is_decision_id
from sdd.read.model.passage import Passage
from sdd.read.text.prose import LIMIT, clip, plain

# By the reason that a decision is exempt from the gate, where that is not its role.
_ROLES = {"": "locked", "folded": "informational"}


def with_decisions(passages: list[Passage], context: Context) -> list[Passage]:
    """Each decision gets one statement with its ID, and what belongs to it shares its standing."""
    first_at = {passage.line: passage for passage in reversed(passages)}
    found, taken = [], set()
    for decision in context.decisions:
        text = f"{decision.id}: {plain(decision.text)}"
        passage = first_at.pop(decision.line, Passage("decision", text, decision.line))
        taken.add(passage)
        summary = passage.summary or clip(text, 2 * LIMIT)
        found.append(
            _typed(passage, decision.exempt)._replace(ref=decision.id, part=decision.id, summary=summary)
        )
    standings = {block.line: "" for block in context.unnumbered}
    standings |= {block.line: "discretion" for block in context.discretion}
    standings |= {decision.line: decision.exempt for decision in context.decisions}
    for passage in passages:
        if passage not in taken:
            found.append(_settled(passage, standings.get(context.owners.get(passage.line) or passage.line)))
    return found


def _settled(passage: Passage, exempt: str | None) -> Passage:
    if passage.role not in ("locked", "discretion"):
        return passage
    if is_decision_id(passage.ref) and not exempt:  # it only mentions one, which may be another feature's
        return passage._replace(role="")
    return (passage if exempt is None else _typed(passage, exempt))._replace(ref="")


def _typed(passage: Passage, exempt: str) -> Passage:
    kind = "rejected_option" if exempt == "deferred" else "decision"
    return passage._replace(type=kind, role=_ROLES.get(exempt, exempt))
