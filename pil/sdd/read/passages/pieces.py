"""A piece of the outline as a passage, with its type and its summary."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sdd.core.knowledge.words import Words
from sdd.core.text import fold
from sdd.read.context.labels import label_of
from sdd.read.headings import ABOUT_OPTION, CONSEQUENCES, IGNORE, NONE, REMEDY, SKIP, Meaning
from sdd.read.model.ids import leading_id
from sdd.read.model.passage import ASIDE, BACKGROUND, CONSIDERED, UNTYPED, Passage
from sdd.read.passages import summaries
from sdd.read.passages.outline import Node
from sdd.read.passages.places import Place, unnumbered
from sdd.read.prose import GAP, LIMIT, clip, join
from sdd.read.terms import terms

REMEDY_LIMIT = 240
_FAULTS = ("risk", "finding")
_MAY_BE_SHORT = ("decision", "option", "rejected_option", "code_area", "user")
_ROLES = {SKIP: BACKGROUND, IGNORE: ASIDE, ABOUT_OPTION: CONSIDERED}
_NORMATIVE = Words("wording.normative")
_ADDRESS = re.compile(r"(?:[\w ]{1,30}: )?(?:https?://\S+|`[^`]+`)")


class Piece(NamedTuple):
    node: Node
    held: list[Node]  # the children that are part of it
    place: Place
    gist: str  # what its summary is made from
    remedy: str = ""
    preview: Sequence[Node] = ()  # the items that complete its quote, though each is a piece of its own


def as_passages(pieces: Iterable[Piece], title: str) -> list[Passage]:
    """Those of one section. Its title opens the first summary, and a remedy goes to the risk before it."""
    passages: list[Passage] = []
    latest = -1  # the position of the last statement
    for piece in pieces:
        passages.append(_passage(piece, title if latest < 0 else ""))
        if passages[-1].is_statement:
            latest = len(passages) - 1
        remedy = piece.gist if piece.place.meaning is REMEDY else piece.remedy
        fault = passages[latest]
        if fault.type in _FAULTS and not fault.remedy and not summaries.says_nothing(remedy):
            passages[latest] = fault._replace(remedy=clip(summaries.finished(remedy), REMEDY_LIMIT))
    return passages


def _passage(piece: Piece, title: str) -> Passage:
    node, place = piece.node, piece.place
    text = unnumbered(node.whole(piece.held or piece.preview))
    if is_guess := _is_worded_as_rule(node, place):
        place, title = place._replace(meaning=Meaning("constraint")), ""
    summary, remedy = _summary(piece, place.meaning, title) if place.states else "", ""
    if place.meaning.type in _FAULTS:
        summary, remedy = summaries.split_remedy(summary)
    if summary:
        type, role = _tagged(place.meaning, summary, place.source.kind)
    else:
        type, role = UNTYPED, ASIDE if _ADDRESS.fullmatch(text) else _ROLES.get(place.meaning, "")
    ref = leading_id(summary) or node.ref
    return Passage(
        type,
        f"{text} {GAP}" if text.endswith(":") or piece.preview else text,
        node.line,
        ref,
        role="superseded" if place.is_retired else role,
        section=place.section,
        lead=" > ".join(filter(None, place.lead)),
        summary=clip(summary, 2 * LIMIT if role == "locked" else LIMIT),
        remedy=clip(remedy, REMEDY_LIMIT),
        end=node.end(piece.held),
        part=ref or place.part,
        around=place.around,
        terms=" ".join(terms(node.plain, place.source.language)) if piece.preview else "",
        guessed=is_guess,
    )


def _is_worded_as_rule(node: Node, place: Place) -> bool:
    """Where no heading says what a text is, "must" or "never" makes it a constraint."""
    traits = place.source.traits
    if place.meaning is NONE:
        may_be_rule = traits.rule_book or traits.ordinary
    else:
        may_be_rule = place.meaning is CONSEQUENCES and traits.is_record
    return may_be_rule and bool(_NORMATIVE.search(fold(node.plain)))


def _summary(piece: Piece, meaning: Meaning, title: str) -> str:
    """Empty if the text states nothing."""
    if leading_id(piece.gist):
        return piece.gist
    summary = summaries.finished(
        piece.gist if piece.node.block.cells else join(piece.place.opener, piece.gist)
    )
    if summaries.says_nothing(summary):
        return ""
    if meaning.role in ("", "amendment") and not piece.node.block.cells and fold(title) not in fold(summary):
        summary = join(title, summary)
    is_fragment = summary.isascii() and summary.count(" ") < 2
    return "" if is_fragment and meaning.type not in _MAY_BE_SHORT else summary


def _tagged(meaning: Meaning, summary: str, kind: str) -> Meaning:
    """What a statement's own tag says of it, as `D-04 [deferred]` does. A CONTEXT.md locks the rest."""
    label = label_of(summary) if leading_id(summary) else None
    if label and label.tag in ("superseded", "deferred", "informational"):
        return Meaning("rejected_option" if label.tag == "deferred" else meaning.type, label.tag)
    return Meaning("decision", "locked") if kind == "context" and meaning == Meaning("decision") else meaning
