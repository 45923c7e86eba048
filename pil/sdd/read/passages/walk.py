"""The walk of a document's outline, which decides where each passage begins and ends."""

from collections.abc import Iterator
from itertools import groupby

from sdd.core.knowledge.words import Words
from sdd.core.text import fold
from sdd.read.formats.builder import MAX_NAME
from sdd.read.headings import ABOUT_OPTION, IGNORE, NONE, REMEDY, SKIP, Meaning
from sdd.read.model.document import Block, Document
from sdd.read.model.ids import leading_id
from sdd.read.model.passage import TYPES, Passage
from sdd.read.model.source import Source
from sdd.read.passages import places, summaries
from sdd.read.passages.markup import unmarked
from sdd.read.passages.outline import Node, outline
from sdd.read.passages.pieces import Piece, as_passages
from sdd.read.passages.places import Place
from sdd.read.prose import join, sentences
from sdd.read.status import is_status_or_date

WHOLE = 600  # characters; a lead-in and its list are one passage up to this size
SHORT = 60  # characters; a list of items this short on average is one passage up to twice that size
_TITLED = "risk finding option rejected_option pattern user pending contract requirement".split()
_EXPLAINS, _WHY_NOT = Words("fields.explains"), Words("fields.why_not")


def walk(document: Document, source: Source, meaning: Meaning = NONE) -> Iterator[Passage]:
    """Every block of prose is in one passage. `meaning` is that of text which no heading gives one."""
    known = dict.fromkeys([(), (document.title,)], Place(source, meaning))

    def place_of(scope: tuple[str, ...]) -> Place:
        if scope not in known:
            known[scope] = places.under_heading(place_of(scope[:-1]), scope[-1])
        return known[scope]

    for scope, group in groupby(enumerate(document.blocks), lambda pair: _section_of(pair[1])):
        blocks, place = list(group), place_of(scope)
        first, nodes = blocks[0][1], outline(blocks)
        if is_status_or_date(place.section):  # a quote's label gives the status
            nodes = [node for node in nodes if node.children or len(node.text.split()) > 3]
        if first.kind == "heading" and _names_one_thing(place, nodes):
            heading = Node(first.text, first, first.line, nodes)
            yield from as_passages(_titled(heading, place.title, place._replace(lead=place.lead[:-1])), "")
        else:
            yield from as_passages((piece for node in nodes for piece in _pieces(node, place)), place.title)


def _section_of(block: Block) -> tuple[str, ...]:
    """The same for a heading and the blocks directly under it."""
    return (*block.scope, block.text[:MAX_NAME]) if block.kind == "heading" else block.scope


def _pieces(node: Node, outer: Place) -> Iterator[Piece]:
    if node.label and not node.children and len(node.text) < SHORT and is_status_or_date(node.label):
        return
    place, own = places.at_node(outer, node)
    if node.block.cells and place.states:
        yield Piece(node, [], place, *summaries.gist_of_row(node.block, place.meaning.type))
    elif not node.children:
        if _says_something(node, own):  # else it only introduces code
            yield Piece(node, [], place, own)
    elif node.is_title and _takes_titles(place.meaning) and _has_fields(node.children):
        yield from _titled(node, places.unnumbered(own), place)
    elif _holds_together(node, own, place):
        yield from _whole(node, own, place)
    else:
        yield from _one_by_one(node, own, place)


def _whole(node: Node, own: str, place: Place) -> Iterator[Piece]:
    """One piece for a node and its list, but for the items that stand apart."""
    held = [child for child in node.children if not _stands_apart(child, place.meaning)]
    remedy = next((_unlabelled(child) for child in held if child.meaning is REMEDY), "")
    yield Piece(node, held, place, _gist(own, held), remedy)
    for child in node.children:
        if _stands_apart(child, place.meaning):
            yield from _pieces(child, places.under_node(place, node))


def _one_by_one(node: Node, own: str, place: Place) -> Iterator[Piece]:
    """A piece for each item, and one for the lead-in if it says something itself."""
    *before, last = sentences(own) or [""]
    is_needed = summaries.sets_condition(last) or (
        0 < len(last) <= SHORT and not summaries.points_ahead(last)
    )
    if node.block.kind == "item":
        gist = own and _gist(own, node.children)
    else:
        gist = own if place.meaning.type == "decision" and not is_needed else " ".join(before)
    if _says_something(node, own):
        yield Piece(node, [], place, gist, preview=node.children[:3] if node.leads_in else [])
    inner = places.under_node(place, node)._replace(
        opener=last if is_needed and place.states else place.opener
    )
    for child in node.children:
        yield from _pieces(child, inner)


def _titled(node: Node, title: str, place: Place) -> Iterator[Piece]:
    """A title that names one risk, option or requirement is one piece with what explains it."""
    prose = [child for child in node.children if not child.block.cells]
    reasons = [child for child in prose if _WHY_NOT.search(fold(child.label))]
    explaining = [child for child in prose if not child.label or _EXPLAINS.opens(fold(child.label))]
    remedies = [child for child in prose if child.meaning is REMEDY]
    held = [child for child in prose if child in (*reasons[:1], *explaining[:1], *remedies[:1])]
    explanation = summaries.finished("".join(map(_unlabelled, [*reasons, *explaining][:1])))
    yield Piece(node, held, place, join(title, explanation), "".join(map(_unlabelled, remedies[:1])))
    inner = places.under_node(place, node)
    detail = inner._replace(meaning=ABOUT_OPTION if places.is_option(place.meaning) else NONE)
    for child in node.children:
        is_requirement = place.meaning.type == "requirement" and child.block.kind == "item"
        if child not in held:
            yield from _pieces(child, inner if is_requirement else detail)


def _holds_together(node: Node, own: str, place: Place) -> bool:
    """Whether a lead-in and its list are one passage."""
    type, is_item = place.meaning.type, node.block.kind == "item"
    sizes = [
        len(each.whole(each.children)) for each in node.children if not _stands_apart(each, place.meaning)
    ]
    average = sum(sizes) / max(len(sizes), 1)
    is_small = len(own) + sum(sizes) <= WHOLE
    if not own or (node.leads_in and not sizes and not node.ref):
        return False
    if not place.states and _holds_statement(node):
        return False
    if place.states and (node.ref or (is_item and type not in ("decision", "constraint"))):
        return True
    if place.states and not is_item and type != "decision" and average > SHORT / 2:
        return is_small and summaries.sets_condition(own)  # else each item is a statement
    return is_small or (average <= SHORT and sum(sizes) <= 2 * WHOLE)


def _names_one_thing(place: Place, nodes: list[Node]) -> bool:
    """A subheading over a plain list or table names a group; over prose or fields it names one thing."""
    takes_titles = _takes_titles(place.meaning) or places.meaning_of_id(leading_id(place.title))
    if not (place.title and place.states and takes_titles) or place.depth > 1:
        return False
    if sum(bool(inner.ref) for node in nodes for inner in (node, *node.children)) > 1:
        return False
    opens_with_prose = bool(nodes) and nodes[0].block.kind == "paragraph" and not nodes[0].children
    return place.depth == 0 or places.is_option(place.meaning) or opens_with_prose or _has_fields(nodes)


def _says_something(node: Node, own: str) -> bool:
    return not node.leads_in or bool(node.ref) or len(own) > 2 * SHORT or bool(summaries.finished(own))


def _takes_titles(meaning: Meaning) -> bool:
    return meaning.type in _TITLED or meaning.role == "prohibition"


def _has_fields(nodes: list[Node]) -> bool:
    return any(node.meaning in (REMEDY, SKIP) or _EXPLAINS.opens(fold(node.label)) for node in nodes)


def _stands_apart(child: Node, meaning: Meaning) -> bool:
    """Whether an item is a passage of its own, however short: a row, or one with an ID or another type."""
    has_own_type = (
        child.meaning.type in TYPES and child.meaning != meaning and not places.is_topic(child.meaning)
    )
    return bool(child.ref or child.block.cells) or has_own_type


def _holds_statement(node: Node) -> bool:
    return any(child.meaning.type in TYPES or _holds_statement(child) for child in node.children)


def _gist(own: str, items: list[Node]) -> str:
    """Without the fields that say something about it, such as "Rationale:" and "Mitigation:"."""
    return summaries.gist(own, [item for item in items if item.meaning not in (REMEDY, SKIP, IGNORE)])


def _unlabelled(node: Node) -> str:
    return summaries.gist(unmarked(node.after_label), node.children)
