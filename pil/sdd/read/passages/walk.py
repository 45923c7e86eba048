"""The walk of a document's outline: where each passage begins and ends, and what it states."""

import re
from collections.abc import Iterator
from itertools import groupby

from sdd.core.knowledge.words import Words
from sdd.core.text import fold
from sdd.read.context.blocks import scope_of
from sdd.read.context.labels import label_of
from sdd.read.model.document import Block, Document
from sdd.read.model.ids import leading_id
from sdd.read.model.passage import ASIDE, BACKGROUND, CONSIDERED, TYPES, UNTYPED, Passage
from sdd.read.model.source import Source
from sdd.read.passages import places
from sdd.read.passages.outline import Node, outline, plain_cell
from sdd.read.passages.places import OPTIONS, TOPICS, Place, unnumbered
from sdd.read.records.status import is_status_or_date
from sdd.read.text.headings import ABOUT_OPTION, CONSEQUENCES, IGNORE, NONE, REMEDY, SKIP, Meaning, meaning_of
from sdd.read.text.prose import GAP, LIMIT, clip, join, sentences
from sdd.read.text.terms import joined_terms

Scope = tuple[str, ...]
WHOLE = 600  # characters; a lead-in and its list are one passage up to this size
SHORT = 60  # characters; a list of items this short on average is one passage up to twice that size
_TITLED = "risk finding option rejected_option pattern user pending contract requirement".split()
_EXPLAINS, _WHY_NOT = Words("fields.explains"), Words("fields.why_not")
_CONDITION, _POINTS_AHEAD = Words("wording.condition"), Words("wording.points_ahead")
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


def walk(document: Document, source: Source, meaning: Meaning) -> Iterator[Passage]:
    """Every block of prose is in a passage. `meaning` is that of text which no heading gives one."""
    root = Place(source.traits, source.language, meaning)
    known = {(): root, (document.title,): root}
    for scope, group in groupby(enumerate(document.blocks), lambda pair: scope_of(pair[1])):
        blocks, place = list(group), _place_of(scope, known)
        first, nodes = blocks[0][1], outline(blocks)
        untitled = place._replace(title="") if place.title else place
        if is_status_or_date(place.section):  # a quote's label gives the status
            nodes = [node for node in nodes if node.children or len(node.text.split()) > 3]
        if first.kind == "heading" and _names_one_thing(place, nodes):
            heading = Node(first.text, first, first.line)
            heading.children = nodes
            yield from _titled(heading, place.title, untitled._replace(lead=place.lead[:-1]))
            continue
        for node in nodes:
            yield from _passages(node, place if node is nodes[0] else untitled)


def _place_of(scope: Scope, known: dict[Scope, Place]) -> Place:
    if scope not in known:
        known[scope] = places.under_heading(_place_of(scope[:-1], known), scope[-1])
    return known[scope]


def _passages(node: Node, outer: Place) -> Iterator[Passage]:
    place, own = places.at_node(outer, node)
    if not node.children:
        if node.leads_in and not _finished(node, own):  # to code, most often
            yield _passage(node, [], place, "")._replace(role=ASIDE, around="")
        elif not (node.label and len(node.text) < SHORT and is_status_or_date(node.label)):
            yield _passage(node, [], place, _finished(node, own))
    elif node.is_title and _takes_titles(place.meaning) and _has_fields(node.children):
        yield from _titled(node, unnumbered(own), place)
    else:
        yield from _listed(node, own, place)


def _listed(node: Node, own: str, place: Place) -> Iterator[Passage]:
    """A lead-in and its list as one passage, but for the items that stand apart; or else one by one."""
    held = [child for child in node.children if not _stands_apart(child, place.meaning)]
    *before, last = sentences(own) or [""]
    if _holds_together(node, own, held, place):
        stated = [child for child in held if child.meaning not in (REMEDY, SKIP, IGNORE)]
        yield _passage(node, held, place, node.whole(stated, own))
        apart, last = [child for child in node.children if _stands_apart(child, place.meaning)], ""
    else:
        apart = node.children
        if _finished(node, own) or not node.leads_in:
            is_stated = node.block.kind == "item" or place.meaning.type == "decision"
            yield _lead_in(node, own if is_stated else " ".join(before), place)
    says_of_what = len(last) <= SHORT and not _POINTS_AHEAD.search(fold(last))
    is_needed = _states(place) and (says_of_what or _CONDITION.search(fold(last)))
    inner = places.under_node(place, node, last if is_needed else "")
    for child in apart:
        yield from _passages(child, inner)


def _lead_in(node: Node, stated: str, place: Place) -> Passage:
    """Its quote shows the first items too, but only its own words find it."""
    passage = _passage(node, [], place, stated)
    if not node.leads_in:
        return passage
    text = unnumbered(node.whole(node.children[:3]))
    return passage._replace(text=f"{text} {GAP}", terms=joined_terms(node.plain, place.language))


def _titled(node: Node, title: str, place: Place) -> Iterator[Passage]:
    """A title that names one risk, option or requirement is one passage with what explains it."""
    first: dict[str, Node] = {}
    for child in node.children:
        first.setdefault(_field_of(child), child)
    held = [child for field, child in first.items() if field]
    explanation = first.get("reason") or first.get("explanation")
    yield _passage(node, held, place, join(title, explanation.unlabelled if explanation else ""))
    inner = places.under_node(place, node)
    detail = inner._replace(meaning=ABOUT_OPTION if place.meaning in OPTIONS else NONE)
    for child in node.children:
        is_requirement = place.meaning.type == "requirement" and child.block.kind == "item"
        if child not in held:
            yield from _passages(child, inner if is_requirement else detail)


def _field_of(node: Node) -> str:
    """What it tells of the thing that a title names; empty for a mere detail."""
    if node.block.cells:
        return ""
    if node.meaning is REMEDY:
        return "remedy"
    if _WHY_NOT.search(fold(node.label)):
        return "reason"
    return "explanation" if not node.label or _EXPLAINS.opens(fold(node.label)) else ""


def _holds_together(node: Node, own: str, held: list[Node], place: Place) -> bool:
    """Whether a lead-in and these of its items are one passage."""
    type, is_item = place.meaning.type, node.block.kind == "item"
    if not own or (node.leads_in and not held and not node.ref):
        return False
    size = sum(len(each.whole(each.children)) for each in held)
    is_small = len(own) + size <= WHOLE
    if not _states(place):
        if _holds_statement(node):
            return False
    elif node.ref or (is_item and type not in ("decision", "constraint")):
        return True
    elif not is_item and type != "decision" and size > len(held) * SHORT / 2:
        return is_small and bool(_CONDITION.search(fold(own)))  # else each item is a statement
    return is_small or size <= min(len(held) * SHORT, 2 * WHOLE)


def _names_one_thing(place: Place, nodes: list[Node]) -> bool:
    """A subheading over a plain list or table names a group; over prose or fields it names one thing."""
    takes_titles = _takes_titles(place.meaning) or places.meaning_of_id(leading_id(place.title))
    if not (place.title and _states(place) and takes_titles) or place.depth > 1:
        return False
    if sum(bool(inner.ref) for node in nodes for inner in (node, *node.children)) > 1:
        return False
    opens_with_prose = bool(nodes) and nodes[0].block.kind == "paragraph" and not nodes[0].children
    return place.depth == 0 or place.meaning in OPTIONS or opens_with_prose or _has_fields(nodes)


def _finished(node: Node, own: str) -> str:
    """Without a last sentence that only leads in, as "Configure it like this:" does."""
    if node.ref or not own.endswith(":"):
        return own
    *before, last = sentences(own)
    only_leads_in = last.count(" ") < 6 or (len(last) <= 2 * SHORT and _POINTS_AHEAD.search(fold(last)))
    return " ".join(before) if only_leads_in else own


def _takes_titles(meaning: Meaning) -> bool:
    return meaning.type in _TITLED or meaning.role == "prohibition"


def _has_fields(nodes: list[Node]) -> bool:
    return any(node.meaning in (REMEDY, SKIP) or _EXPLAINS.opens(fold(node.label)) for node in nodes)


def _stands_apart(child: Node, meaning: Meaning) -> bool:
    """Whether an item is a passage of its own, however short: a row, or one with an ID or another type."""
    has_own_type = child.meaning.type in TYPES and child.meaning != meaning and child.meaning not in TOPICS
    return bool(child.ref or child.block.cells or has_own_type)


def _holds_statement(node: Node) -> bool:
    return any(child.meaning.type in TYPES or _holds_statement(child) for child in node.children)


def _states(place: Place) -> bool:
    """Whether text in this place is a statement."""
    type = place.meaning.type
    return type in TYPES and type != "command" and type not in place.kind.never_states


def says_nothing(text: str) -> bool:
    """Whether it is what an empty section holds, such as "None found"."""
    return bool(re.match(_NOTHING, fold(text[:200])))


def _passage(node: Node, held: list[Node], place: Place, stated: str) -> Passage:
    """`held` are the children that are part of it, and `stated` is what its summary is made from."""
    text = unnumbered(node.whole(held) if held else node.plain)
    if is_guess := _is_worded_as_rule(node, place):
        place = place._replace(meaning=Meaning("constraint"), title="")
    summary, remedy = _summary(node, held, place, stated) if _states(place) else ("", "")
    if summary:
        type, role = _tagged(place.meaning, summary, place.kind.name)
        summary = clip(summary, 2 * LIMIT if role == "locked" else LIMIT)
        ref = leading_id(summary) or node.ref
    else:
        type, ref = UNTYPED, node.ref
        role = ASIDE if _ADDRESS.fullmatch(text) else _ROLES.get(place.meaning, "")
    return Passage(
        type,
        f"{text} {GAP}" if text.endswith(":") else text,
        node.line,
        ref,
        "superseded" if place.is_retired else role,
        place.section,
        " > ".join(filter(None, place.lead)),
        summary,
        clip(stated if place.meaning is REMEDY else remedy, REMEDY_LIMIT),
        node.end(held),
        ref or place.part,
        place.around,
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
    for name, cell in zip(row.header, map(plain_cell, row.cells), strict=False):
        is_grade = len(cell) < 12 and _IMPACT.opens(fold(name))
        if not cell.strip("-—#0123456789 ") or is_grade or _BOOKKEEPING.opens(fold(name)):
            continue
        if meaning_of(name) is REMEDY:
            remedy = cell
        elif not (place.meaning.type == "decision" and meaning_of(name) in OPTIONS):
            cells.append(cell)
    return join("".join(cells[:1]), " — ".join(cells[1:3])), remedy


def _tagged(meaning: Meaning, summary: str, kind: str) -> Meaning:
    """What the tag beside its ID says, as in `D-04 [deferred]`. A CONTEXT.md locks the rest."""
    label = label_of(summary) if leading_id(summary) else None
    if label and label.tag in ("superseded", "deferred", "informational"):
        return Meaning("rejected_option" if label.tag == "deferred" else meaning.type, label.tag)
    return Meaning("decision", "locked") if kind == "context" and meaning == Meaning("decision") else meaning
