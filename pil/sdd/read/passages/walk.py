"""The walk: every block of prose becomes part of one passage. Headings, labels and IDs give it a type."""

import re
from itertools import groupby

from sdd.core.knowledge import table
from sdd.core.knowledge.words import Words
from sdd.core.text import fold
from sdd.read.context.labels import label_of
from sdd.read.document import Block, Document
from sdd.read.formats.builder import MAX_NAME
from sdd.read.headings import ABOUT_OPTION, CONSEQUENCES, IGNORE, NONE, REMEDY, SKIP, Meaning, meaning_of
from sdd.read.model.ids import leading_id
from sdd.read.model.passage import ASIDE, BACKGROUND, CONSIDERED, TYPES, UNTYPED, Passage
from sdd.read.model.source import Source
from sdd.read.passages import summaries
from sdd.read.passages.markup import unmarked
from sdd.read.passages.outline import Node, listed, outline
from sdd.read.passages.places import LEAD, Place, is_option, is_topic, under_heading, under_label, unnumbered
from sdd.read.prose import GAP, LIMIT, clip, join, sentences
from sdd.read.status import is_status_or_date
from sdd.read.terms import terms

WHOLE = 600  # characters; a lead-in and its list are one passage up to this size
SHORT_ITEM = 60  # characters; a list of items this short on average is one passage up to twice that size
REMEDY_LIMIT = 240
# Of these, a title with its explanation is one statement.
_TITLED = "risk finding option rejected_option pattern user pending contract requirement".split()
_MAY_BE_SHORT = ("decision", "option", "rejected_option", "code_area", "user")
_ROLES = {SKIP: BACKGROUND, IGNORE: ASIDE, ABOUT_OPTION: CONSIDERED}
_ID_TYPES = {prefix: Meaning(type) for type, prefixes in table("files")["ids"].items() for prefix in prefixes}
_EXPLAINS, _WHY_NOT, _CHOSEN = Words("fields.explains"), Words("fields.why_not"), Words("fields.chosen")
_NORMATIVE = Words("wording.normative")
_SESSION = Words("units.session")
_BAD_BECAUSE = re.compile(rf"{Words('wording.bad').pattern}, {Words('wording.because').pattern} ", re.I)
_POINTER = re.compile(rf"`[^`]{{1,200}}\.md`(?:$| [—–-] |: )|(?i:{Words('fields.files').pattern}): ")


def walk(document: Document, source: Source, meaning: Meaning = NONE) -> list[Passage]:
    """A document's passages, in order. `meaning` is that of text which no heading gives one."""
    walker = _Walker(source)
    places = {(): Place(meaning), (document.title,): Place(meaning)}

    def place_of(scope: tuple[str, ...]) -> Place:
        if scope not in places:
            places[scope] = under_heading(place_of(scope[:-1]), scope[-1], source)
        return places[scope]

    heading = None
    for scope, group in groupby(enumerate(document.blocks), lambda pair: _scope_of(pair[1])):
        blocks = list(group)
        if blocks[0][1].kind == "heading":
            heading = blocks[0][1]
        walker.section(place_of(scope), heading, [pair for pair in blocks if pair[1].kind != "heading"])
    return walker.found


class _Walker:
    def __init__(self, source: Source) -> None:
        self.source, self.traits = source, source.traits
        self.found: list[Passage] = []
        self.title = ""  # of the section, while it waits to open the summary of the first statement
        self.remediable: int | None = None  # the position of the section's last risk or finding

    def section(self, place: Place, heading: Block | None, blocks: list[tuple[int, Block]]) -> None:
        self.title, self.remediable = "" if _SESSION.opens(fold(place.title)) else place.title, None
        nodes = outline(blocks)
        if is_status_or_date(place.section):  # a quote's label gives the status
            nodes = [node for node in nodes if node.children or len(node.text.split()) > 3]
        by_id = _meaning_of_id(leading_id(place.title))
        if by_id and place.meaning not in (IGNORE, ABOUT_OPTION):
            place = place._replace(
                meaning=place.meaning if place.meaning.type == by_id.type else by_id, depth=0
            )
        takes_titles = self._states(place.meaning) and (by_id or _takes_titles(place.meaning))
        if heading and place.title and takes_titles and _names_one_thing(place, nodes):
            title = Node(heading.text, heading, heading.line, nodes)
            self._titled(title, place.title, place._replace(lead=place.lead[:-1]))
            return
        for node in nodes:
            self._node(node, place)

    def _node(self, node: Node, place: Place) -> None:
        if node.label and not node.children and len(node.text) < SHORT_ITEM and is_status_or_date(node.label):
            return
        if node.text.lstrip("*").startswith("~~"):
            place = place._replace(is_retired=True)
        if node.block.cells:
            self._row(node, place)
            return
        meaning, own = _typed(node, place)
        if meaning is not place.meaning:
            place = place._replace(meaning=meaning)
        if meaning is REMEDY:
            self._remedy(summaries.gist(own, node.children))
        if node.is_title and _takes_titles(meaning) and _has_fields(node.children):
            self._titled(node, unnumbered(own), place)
        elif not node.children:
            if not node.leads_in or node.ref or len(node.plain) > 2 * SHORT_ITEM or summaries.finished(own):
                self._add(node, [], place, own)  # else it only introduces code
        elif self._holds_together(node, own, meaning):
            self._whole(node, own, place)
        else:
            self._list(node, own, place)

    def _holds_together(self, node: Node, own: str, meaning: Meaning) -> bool:
        """Whether a lead-in and its list are one passage."""
        items = [child for child in node.children if not _stands_apart(child, meaning)]
        size = sum(len(_whole_text(item, item.children)) for item in items)
        each = size / max(len(items), 1)
        if not own or (not items and node.leads_in and not node.ref):
            return False
        if not self._states(meaning):
            if any(map(_holds_statement, node.children)):
                return False
        elif node.ref or (node.block.kind == "item" and meaning.type not in ("decision", "constraint")):
            return True
        elif node.block.kind == "paragraph" and meaning.type != "decision" and each > SHORT_ITEM / 2:
            return summaries.sets_condition(own) and len(own) + size <= WHOLE
        return len(own) + size <= WHOLE or (each <= SHORT_ITEM and size <= 2 * WHOLE)

    def _whole(self, node: Node, own: str, place: Place) -> None:
        """One passage for a node and its list, but for the items that are statements themselves."""
        apart = [child for child in node.children if _stands_apart(child, place.meaning)]
        held = [child for child in node.children if child not in apart]
        gist = summaries.gist(own, [child for child in held if not _is_field(child)])
        self._add(node, held, place, gist)
        for child in held:
            if _label(child) is REMEDY:
                self._remedy(summaries.gist(unmarked(child.after_label), child.children))
        for child in apart:
            self._node(child, self._under(node, place))

    def _list(self, node: Node, own: str, place: Place) -> None:
        """A passage for each item, under the lead-in. The lead-in is one too if it says something itself."""
        *before, last = sentences(own) or [""]
        is_needed = summaries.sets_condition(last) or (len(last) <= 60 and not summaries.points_ahead(last))
        if node.block.kind == "item":
            gist = (
                summaries.gist(own, [child for child in node.children if not _is_field(child)]) if own else ""
            )
        else:
            gist = own if place.meaning.type == "decision" and not is_needed else " ".join(before)
        if not node.leads_in or len(node.plain) > LEAD or summaries.finished(own):
            self._add(node, [], place, gist)
        inner = self._under(node, place)._replace(opener=last if is_needed and last else place.opener)
        for child in node.children:
            self._node(child, inner)

    def _titled(self, node: Node, title: str, place: Place) -> None:
        """A title that names one risk, option or requirement, with the part that explains it."""
        self.title = ""
        prose = [child for child in node.children if not child.block.cells]
        reasons = [child for child in prose if _WHY_NOT.search(fold(child.label))]
        body = (reasons or [each for each in prose if not each.label or _EXPLAINS.opens(fold(each.label))])[
            :1
        ]
        explained = [
            summaries.finished(summaries.gist(unmarked(each.after_label), each.children)) for each in body
        ]
        self._add(node, body, place, join(title, "".join(explained)))
        inner = self._under(node, place)
        explaining = inner._replace(meaning=ABOUT_OPTION if is_option(place.meaning) else NONE)
        for child in node.children:
            is_requirement = place.meaning.type == "requirement" and child.block.kind == "item"
            if child not in body:
                self._node(child, inner if is_requirement else explaining)

    def _row(self, node: Node, place: Place) -> None:
        meaning = place.meaning
        if meaning is NONE:
            columns = filter(None, map(meaning_of, node.block.header[:2]))
            named = next((column for column in columns if column.type in ("decision", "risk")), None)
            meaning = named or _meaning_of_id(node.ref) or NONE
        elif meaning.type in ("goal", "contract", "pattern") and place.depth:
            meaning = NONE  # fields and settings, which mean little without their table
        gist, remedy = (
            summaries.gist_of_row(node.block, meaning.type) if self._states(meaning) else (node.plain, "")
        )
        self.title = ""
        self._add(node, [], place._replace(meaning=meaning, opener=""), gist)
        self._remedy(remedy)

    def _under(self, node: Node, place: Place) -> Place:
        """The place of the items under a node."""
        said = sentences(unnumbered(node.plain)) or [""]
        lead = node.plain if len(node.plain) <= LEAD else said[-1 if node.leads_in else 0]
        return place._replace(
            lead=(*place.lead, clip(unnumbered(lead), LEAD).rstrip(":：")),
            part=node.ref or place.part,
            around=" ".join([place.around, *terms(node.plain[-200:], self.source.language)]),
        )

    def _remedy(self, text: str) -> None:
        if text and self.remediable is not None and not summaries.says_nothing(text):
            risk = self.found[self.remediable]
            remedy = risk.remedy or clip(summaries.finished(text), REMEDY_LIMIT)
            self.found[self.remediable] = risk._replace(remedy=remedy)

    def _states(self, meaning: Meaning) -> bool:
        """Whether text with this meaning is a statement, in this kind of source."""
        return (
            meaning.type in TYPES
            and meaning.type != "command"
            and meaning.type not in self.traits.never_states
        )

    def _add(self, node: Node, held: list[Node], place: Place, gist: str) -> None:
        """A passage for a node and the children that it holds. `gist` is what its summary is made from."""
        text = unnumbered(_whole_text(node, held))
        meaning, is_guess = place.meaning, False
        if meaning in (NONE, CONSEQUENCES) and self._is_worded_as_rule(node, meaning):
            meaning, is_guess, self.title = Meaning("constraint"), True, ""
            gist = gist if len(gist) <= LIMIT or held else " ".join(filter(_is_normative, sentences(gist)))
        summary = (
            self._summary(gist if node.ref else join(place.opener, gist), meaning)
            if self._states(meaning)
            else ""
        )
        ref, remedy = leading_id(summary) or node.ref, ""
        if not summary:
            meaning = Meaning(UNTYPED, _ROLES.get(meaning, ""))
        elif meaning.type in ("risk", "finding"):
            summary, remedy = summaries.split_remedy(summary)
        meaning = self._refined(meaning, summary)
        if summary:
            self.remediable = len(self.found) if meaning.type in ("risk", "finding") else None
            summary = clip(
                summaries.without_markers(summary), 2 * LIMIT if meaning.role == "locked" else LIMIT
            )
        self.found.append(
            Passage(
                meaning.type,
                f"{text} {GAP}" if text.endswith(":") else text,
                node.line,
                ref,
                role="superseded" if place.is_retired else meaning.role,
                section=place.section,
                lead=" > ".join(filter(None, place.lead)),
                summary=summary,
                remedy=clip(remedy, REMEDY_LIMIT),
                amendment=(place.amendment[:80] or str(node.line)) if meaning.role == "amendment" else "",
                guessed=is_guess,
                end=held[-1].end if held else min(node.line + node.text.count("\n"), node.block.end),
                part=ref or place.part,
                around=place.around,
            )
        )

    def _is_worded_as_rule(self, node: Node, meaning: Meaning) -> bool:
        holds_rules = (
            self.traits.rule_book
            or self.traits.ordinary
            or (self.traits.is_record and meaning is CONSEQUENCES)
        )
        return holds_rules and _is_normative(node.plain)

    def _summary(self, gist: str, meaning: Meaning) -> str:
        """Empty if the text states nothing. The section's title opens its first statement."""
        has_id = bool(leading_id(gist))
        summary = gist if has_id else summaries.finished(gist)
        if summaries.says_nothing(summary):
            return ""
        title, self.title = self.title, ""
        if meaning.role in ("", "amendment") and not has_id and fold(title) not in fold(summary):
            summary = join(title, summary)
        is_fragment = summary.isascii() and summary.count(" ") < 2 and not leading_id(summary)
        return "" if is_fragment and meaning.type not in _MAY_BE_SHORT else summary

    def _refined(self, meaning: Meaning, summary: str) -> Meaning:
        """What a statement's own tag or form says of it, as `D-04 [deferred]` does."""
        label = label_of(summary) if leading_id(summary) else None
        if label and label.tag in ("superseded", "deferred", "informational"):
            return Meaning("rejected_option" if label.tag == "deferred" else meaning.type, label.tag)
        if self.source.kind == "context" and meaning == Meaning("decision"):
            return Meaning("decision", "locked")
        if meaning in (Meaning("decision"), Meaning("pattern")) and _POINTER.match(summary):
            return Meaning("constraint", "reference")  # a document's path and a word on it
        return meaning


def _scope_of(block: Block) -> tuple[str, ...]:
    """The same for a heading and the blocks directly under it."""
    return (*block.scope, block.text[:MAX_NAME]) if block.kind == "heading" else block.scope


def _typed(node: Node, place: Place) -> tuple[Meaning, str]:
    """A node's meaning, and its text without the label that gave it."""
    label, own = _label(node), node.plain
    meaning = under_label(place, label, node.block.kind == "item" and node.block.level == 1)
    if meaning == label and meaning.role != "amendment" and not _CHOSEN.opens(fold(node.label)):
        own = unmarked(node.after_label)
    if meaning is CONSEQUENCES and (bad := _BAD_BECAUSE.match(own)):
        return Meaning("risk", "consequence"), own[bad.end() :]
    if meaning is NONE or (is_topic(meaning) and meaning.type not in ("finding", "evidence")):
        meaning = _meaning_of_id(node.ref) or meaning
    return meaning, own


def _label(node: Node) -> Meaning | None:
    return meaning_of(node.label) if node.label and not node.ref else None


def _meaning_of_id(ref: str) -> Meaning | None:
    """An ID such as RF-01 types its text wherever it stands."""
    return _ID_TYPES.get(ref.partition("-")[0].rstrip("0123456789.")) if ref else None


def _is_normative(text: str) -> bool:
    return bool(_NORMATIVE.search(fold(text)))


def _whole_text(node: Node, children: list[Node]) -> str:
    return (
        listed(node.plain, [_whole_text(child, child.children) for child in children])
        if children
        else node.plain
    )


def _takes_titles(meaning: Meaning) -> bool:
    return meaning.type in _TITLED or meaning.role == "prohibition"


def _is_field(node: Node) -> bool:
    """Whether it says something about the item above it, as "Rationale:" and "Mitigation:" do."""
    return _label(node) in (REMEDY, SKIP, IGNORE)


def _has_fields(nodes: list[Node]) -> bool:
    return any(_is_field(node) or _EXPLAINS.opens(fold(node.label)) for node in nodes if node.label)


def _stands_apart(child: Node, meaning: Meaning) -> bool:
    """Whether an item is a passage of its own, however short: a row, or one with an ID or another type."""
    label = _label(child)
    has_own_type = label is not None and label.type in TYPES and label != meaning and not is_topic(label)
    return bool(child.ref or child.block.cells) or has_own_type


def _holds_statement(node: Node) -> bool:
    label = _label(node)
    return (label is not None and label.type in TYPES) or any(map(_holds_statement, node.children))


def _names_one_thing(place: Place, nodes: list[Node]) -> bool:
    """A subheading over a plain list or table names a group; over prose or fields it names one thing."""
    with_ids = [inner for node in nodes for inner in (node, *node.children) if inner.ref]
    if place.depth > 1 or len(with_ids) > 1:
        return False
    if place.depth == 0 or is_option(place.meaning):
        return True
    opens_with_prose = bool(nodes) and nodes[0].block.kind == "paragraph" and not nodes[0].children
    return opens_with_prose or _has_fields(nodes)
