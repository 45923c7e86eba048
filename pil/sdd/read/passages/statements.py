"""A piece of the outline as a passage: its type, and its summary if it states something."""

import re

from sdd.core.knowledge.words import Words
from sdd.core.text import fold
from sdd.read.context.labels import label_of
from sdd.read.model.document import Block
from sdd.read.model.ids import leading_id
from sdd.read.model.passage import ASIDE, BACKGROUND, CONSIDERED, TYPES, UNTYPED, Passage
from sdd.read.passages.outline import Node, unmarked
from sdd.read.passages.places import OPTIONS, Place, unnumbered
from sdd.read.text.headings import ABOUT_OPTION, CONSEQUENCES, IGNORE, NONE, REMEDY, SKIP, Meaning, meaning_of
from sdd.read.text.prose import GAP, LIMIT, clip, join

REMEDY_LIMIT = 240
FAULTS = ("risk", "finding")
_MAY_BE_SHORT = ("decision", "option", "rejected_option", "code_area", "user")
_ROLES = {SKIP: BACKGROUND, IGNORE: ASIDE, ABOUT_OPTION: CONSIDERED}
_NORMATIVE = Words("wording.normative")
_BOOKKEEPING, _IMPACT = Words("fields.bookkeeping"), Words("fields.impact")
_REMEDY_MARK = (
    rf"(?:(?<=[\].a-z]) (?:→|->)(?= [A-Z])|[ —(-]{{1,3}}(?i:{Words('fields.remedy').as_written}):){{1,2}} "
)
_ADDRESS = re.compile(r"(?:[\w ]{1,30}: )?(?:https?://\S+|`[^`]+`)")
_NOTHING = (
    rf"{Words('wording.nothing').pattern}(?:$|[.,]| [—–-]| \w+\.?$| {Words('wording.nothing_then').pattern})"
    rf"|{Words('wording.there_is_no').pattern} (?:[\w/,-]+ ){{0,4}}{Words('wording.absent').pattern}\b"
    rf"|{Words('fields.effort').pattern}: |{Words('wording.boilerplate').pattern}"
    r"|\[[^\]]*\]$|<[^>]*>$|\W*$"  # a template's placeholder
)


def states(place: Place) -> bool:
    """Whether text in this place is a statement."""
    type = place.meaning.type
    return type in TYPES and type != "command" and type not in place.kind.never_states


def says_nothing(text: str) -> bool:
    """Whether it is what an empty section holds, such as "None found"."""
    return bool(re.match(_NOTHING, fold(text[:200])))


def passage_of(node: Node, held: list[Node], place: Place, stated: str) -> Passage:
    """`held` are the children that are part of it, and `stated` is what its summary is made from."""
    text = unnumbered(node.whole(held) if held else node.plain)
    if is_guess := _is_worded_as_rule(node, place):
        place = place._replace(meaning=Meaning("constraint"), title="")
    summary, remedy = _summary(node, held, place, stated) if states(place) else ("", "")
    if summary:
        type, role = _tagged(place.meaning, summary, place.kind.name)
    else:
        type, role = UNTYPED, ASIDE if _ADDRESS.fullmatch(text) else _ROLES.get(place.meaning, "")
    ref = leading_id(summary) or node.ref
    return Passage(
        type,
        f"{text} {GAP}" if text.endswith(":") else text,
        node.line,
        ref,
        role="superseded" if place.is_retired else role,
        section=place.section,
        lead=" > ".join(filter(None, place.lead)),
        summary=clip(summary, 2 * LIMIT if role == "locked" else LIMIT),
        remedy=clip(stated if place.meaning is REMEDY else remedy, REMEDY_LIMIT),
        end=node.end(held),
        part=ref or place.part,
        around=place.around,
        guessed=is_guess,
    )


def _is_worded_as_rule(node: Node, place: Place) -> bool:
    """Where no heading says what a text is, "must" or "never" makes it a constraint."""
    traits = place.kind
    if place.meaning is NONE:
        may_be_rule = traits.rule_book or traits.ordinary
    else:
        may_be_rule = place.meaning is CONSEQUENCES and traits.is_record
    return may_be_rule and bool(_NORMATIVE.search(fold(node.plain)))


def _summary(node: Node, held: list[Node], place: Place, stated: str) -> tuple[str, str]:
    """What it states, with the title that it needs to stand alone, or else nothing; and its remedy."""
    title, remedy = place.title, next((child.unlabelled for child in held if child.meaning is REMEDY), "")
    if node.block.cells:
        title, (stated, remedy) = "", _of_row(node.block, place)
    if place.meaning.type in FAULTS and (mark := re.compile(_REMEDY_MARK).search(stated, 16)):
        stated, remedy = stated[: mark.start()], stated[mark.end() :]
    if leading_id(stated):
        return stated, remedy
    if says_nothing(stated):
        return "", ""
    if title and place.meaning.role in ("", "amendment") and fold(title) not in fold(stated):
        stated = join(title, stated)
    is_fragment = stated.isascii() and stated.count(" ") < 2
    return "" if is_fragment and place.meaning.type not in _MAY_BE_SHORT else stated, remedy


def _of_row(row: Block, place: Place) -> tuple[str, str]:
    """A row's first three cells that say something, and the cell that holds its remedy."""
    cells, remedy = [], ""
    for name, cell in zip(row.header, map(unmarked, row.cells), strict=False):
        is_grade = len(cell) < 12 and _IMPACT.opens(fold(name))
        if not cell.strip("-—#0123456789 ") or is_grade or _BOOKKEEPING.opens(fold(name)):
            continue
        if meaning_of(name) is REMEDY:
            remedy = cell
        elif not (place.meaning.type == "decision" and meaning_of(name) in OPTIONS):
            cells.append(cell)
    return join("".join(cells[:1]), " — ".join(cells[1:3])), remedy


def _tagged(meaning: Meaning, summary: str, kind: str) -> Meaning:
    """What a statement's own tag says of it, as `D-04 [deferred]` does. A CONTEXT.md locks the rest."""
    label = label_of(summary) if leading_id(summary) else None
    if label and label.tag in ("superseded", "deferred", "informational"):
        return Meaning("rejected_option" if label.tag == "deferred" else meaning.type, label.tag)
    return Meaning("decision", "locked") if kind == "context" and meaning == Meaning("decision") else meaning
