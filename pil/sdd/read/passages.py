"""A document as passages. Every block of prose is in one; headings and statements only give it a type."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from sdd.core.knowledge.words import Words
from sdd.core.text import fold
from sdd.read.document import Block, Document
from sdd.read.headings import IGNORE, REMEDY, SKIP, Meaning, meaning_of, read_heading
from sdd.read.model.ids import leading_id
from sdd.read.model.passage import ASIDE, BACKGROUND, CONSIDERED, UNTYPED, Passage, Span
from sdd.read.model.source import Source
from sdd.read.model.statement import Statement
from sdd.read.statements.outline import Unit, outline
from sdd.read.statements.scopes import is_option, read_scope
from sdd.read.statements.wording import is_normative
from sdd.read.status import is_status_or_date
from sdd.read.terms import terms

WHOLE = 600  # characters; a lead-in and its list are one passage up to this size
SHORT_ITEM = 60  # characters; a list of items this short on average is never split
MOST_LISTED = 20
_RETIRED = Words("states.superseded")
_QUALIFIER = re.compile(r"[(\[]([^()\[\]]{1,60})[)\]]| [—–-] (\w+)$")
_LINK_TARGET = re.compile(r"\]\([^()\s]{1,500}\)")
_NUMBERED_PART = re.compile(r"\W{0,4}(\d{1,2}(?:\.\d{1,2}){0,2})[.)]? ")


class _Place(NamedTuple):
    """What a passage inherits from the headings and lead-ins above it."""

    meaning: Meaning
    ref: str
    leads: tuple[Span, ...]
    around: str
    retired: bool


def passages_of(document: Document, source: Source, statements: list[Statement]) -> list[Passage]:
    """In order of line. Each of the statements is in one of them."""
    reader = _Reader(document, source, statements)
    headings: dict[str, Block] = {}  # the latest with each text
    for (is_heading, names), group in groupby(
        enumerate(document.blocks), lambda pair: (pair[1].kind == "heading", pair[1].scope)
    ):
        blocks = list(group)
        if is_heading:
            headings |= {block.text: block for _, block in blocks}
        else:
            reader.section(names, [headings[name] for name in names if name in headings], blocks)
    found = reader.found + [passage_of(each) for each in statements if each.id not in reader.held]
    return sorted(found, key=lambda passage: passage.line)


def passage_of(statement: Statement) -> Passage:
    """For a statement that no block holds."""
    line = statement.line
    return Passage(
        line,
        line,
        statement.type,
        statement.role,
        statement.ref,
        statement.terms,
        "",
        statements=[statement.id],
    )


class _Reader:
    def __init__(self, document: Document, source: Source, statements: list[Statement]) -> None:
        self.title, self.kind, self.language = document.title, source.kind, source.language
        self.ordinary = source.traits.ordinary
        self.found: list[Passage] = []
        self.option_headings = {
            block.line
            for block in document.blocks
            if block.kind == "heading" and is_option(meaning_of(block.text)) and ":" not in block.text
        }
        self.decided_at = min((each.line for each in statements if each.type == "decision"), default=0)
        self.held: set[str] = set()
        self.starting: dict[int, Statement] = {}
        for statement in statements:
            if statement.type != "command":
                self.starting.setdefault(statement.line, statement)

    def section(self, names: tuple[str, ...], headings: list[Block], blocks: list[tuple[int, Block]]) -> None:
        if names[:1] == (self.title,):
            names, headings = names[1:], headings[1:]
        place = _Place(
            meaning=_meaning_under(names, self.kind),
            ref=next(filter(None, map(part_named, reversed(headings))), ""),
            leads=tuple((heading.line, heading.end) for heading in _worth_quoting(headings)),
            around=self._terms(" ".join(heading.text for heading in headings)),
            retired=any(_is_retired(heading.text) for heading in headings),
        )
        units = _with_lists(outline(blocks))
        if names and is_status_or_date(names[-1]):  # a quote's label gives the status
            units = [unit for unit in units if unit.children or len(unit.text.split()) > 3]
        entry = self.starting.get(headings[-1].line) if headings else None
        if entry and entry.id not in self.held and entry.type != "task" and self._is_one_thing(units, entry):
            # The heading names one option, risk or requirement, and the section explains it.
            heading = Unit(headings[-1].text, headings[-1], headings[-1].line, units)
            self._add(list(_flat(heading)), place._replace(leads=()))
            return
        for unit in units:
            self._unit(unit, place)

    def _is_one_thing(self, units: list[Unit], entry: Statement) -> bool:
        parts = [part for unit in units for part in _flat(unit)]
        if entry.type == "rejected_option":  # its good points must not be quoted without the verdict
            return True
        return sum(len(part.text) for part in parts) <= 2 * WHOLE and not any(
            part.line in self.starting for part in parts
        )

    def _unit(self, unit: Unit, place: _Place) -> None:
        if unit.label and len(unit.text) < SHORT_ITEM and not unit.children and is_status_or_date(unit.label):
            return  # a quote's label gives the status
        own = self.starting.get(unit.line)
        place = _narrowed(place, unit, own)
        parts = list(_flat(unit))
        if unit.leads and not unit.children and not own and len(unit.text) <= 2 * SHORT_ITEM:
            return  # it only introduces code
        if self._holds_together(parts):
            self._add(parts, place)
            return
        if own or not unit.leads or len(unit.text) > 2 * SHORT_ITEM:
            self._add([unit], place, listed=unit.children[:MOST_LISTED] if unit.leads else ())
        if unit.text:
            around = f"{place.around} {self._terms(unit.text[-200:])}"
            place = place._replace(leads=(*place.leads, _span(unit)), around=around)
        for child in unit.children:
            self._unit(child, place)

    def _holds_together(self, parts: list[Unit]) -> bool:
        """Whether a lead-in and all under it are short, and of one kind."""
        lead, *rest = parts
        if not rest:
            return True
        if any(part.ref or part.block.cells for part in rest):
            return False
        statements = (self.starting.get(part.line) for part in parts)
        if len({(each.type, each.role) for each in statements if each}) > 1:
            return False
        size = sum(len(part.text) for part in rest)
        return len(lead.text) + size <= WHOLE or size <= min(SHORT_ITEM * len(rest), 2 * WHOLE)

    def _add(self, parts: list[Unit], place: _Place, listed: Sequence[Unit] = ()) -> None:
        """`listed` completes its last sentence in a quote, though each of those is a passage of its own."""
        stems = self._terms(" ".join(part.text for part in parts))
        if not stems:
            return
        statements = [self.starting[part.line] for part in parts if part.line in self.starting]
        self.held.update(each.id for each in statements)
        first = statements[0] if statements else None
        meaning = self._meaning(parts[0], first, place)
        leads = place.leads
        if meaning.type == "rejected_option":  # it is quoted with "Rejected", which says more
            leads = tuple(span for span in leads if span[0] not in self.option_headings)
        blocks = [_span(part) for part in parts if part.text]
        end = blocks[-1][1]
        blocks += [_span(item) for item in listed if item.text]
        if first and first.type == "rejected_option" and parts[0].block.cells:
            blocks = []  # the statement has told the rejected cell from the chosen one
        self.found.append(
            Passage(
                line=parts[0].line,
                end=end,
                type=meaning.type,
                role="superseded" if place.retired else meaning.role,
                ref=(first and first.ref) or parts[0].ref or place.ref,
                terms=stems,
                around=place.around,
                blocks=blocks,
                leads=leads,
                statements=[each.id for each in statements],
            )
        )

    def _meaning(self, opening: Unit, first: Statement | None, place: _Place) -> Meaning:
        meaning = Meaning(first.type, first.role) if first else place.meaning
        if meaning == Meaning(UNTYPED) and self.ordinary and is_normative(opening.text):
            return Meaning("constraint")
        # Drawbacks that are weighed before the decision may be any option's.
        if self.kind == "adr" and meaning.role == "consequence" and opening.line < self.decided_at:
            return Meaning(UNTYPED, CONSIDERED)
        return meaning

    def _terms(self, text: str) -> str:
        return " ".join(terms(_LINK_TARGET.sub("]", text) if "](" in text else text, self.language))


def _narrowed(place: _Place, unit: Unit, own: Statement | None) -> _Place:
    """What a unit's own statement, label or strike says of it and of all under it."""
    label = meaning_of(unit.label) if unit.label and not own else None
    if own:
        place = place._replace(meaning=Meaning(own.type, own.role), ref=own.ref or place.ref)
    elif label in (SKIP, IGNORE) and place.meaning.role != CONSIDERED:
        place = place._replace(meaning=Meaning(UNTYPED, BACKGROUND))
    elif is_option(label):
        place = place._replace(meaning=Meaning(UNTYPED, CONSIDERED))
    return place._replace(retired=True) if unit.text.lstrip("*").startswith("~~") else place


def _meaning_under(names: tuple[str, ...], kind: str) -> Meaning:
    """The type and role of a section's text where it is no statement."""
    meaning = read_scope(names, None, kind).meaning
    if is_option(meaning) or (meaning in (SKIP, IGNORE) and any(map(_names_options, names))):
        return Meaning(UNTYPED, CONSIDERED)
    if meaning == IGNORE:
        return Meaning(UNTYPED, ASIDE)
    if meaning == SKIP:
        return Meaning(UNTYPED, BACKGROUND)
    if meaning and meaning.type in ("decision", "constraint", "requirement", "rejected_option"):
        return meaning
    return Meaning(UNTYPED)


def _names_options(heading: str) -> bool:
    return is_option(read_heading(heading)[0])


def _worth_quoting(headings: list[Block]) -> list[Block]:
    """The nearest heading, unless the passage's type says as much. "Cons" needs the one above it too."""
    if not headings:
        return []
    nearest = headings[-1]
    meaning, title = read_heading(nearest.text)
    if meaning is None or title or _QUALIFIER.search(nearest.text):
        return [nearest]
    above = [heading for heading in headings[-2:-1] if read_heading(heading.text)[1]]
    says_its_type = meaning not in (SKIP, IGNORE, REMEDY) and meaning.type not in ("consequences", "pending")
    return above if says_its_type and not is_option(meaning) else [*above, nearest]


def _is_retired(heading: str) -> bool:
    """As "Decision (v1, deprecated)" is, and "Remove deprecated calls" is not."""
    qualifiers = (match[1] or match[2] for match in _QUALIFIER.finditer(heading))
    return any(_RETIRED.opens(fold(part).strip()) for text in qualifiers for part in text.split(","))


def part_named(block: Block) -> str:
    """The ID or number by which a section or item is cited, as in "ADR-4 D7"."""
    numbered = _NUMBERED_PART.match(block.text) if block.kind == "heading" else None
    return leading_id(block.text) or (numbered[1] if numbered else "")


def _with_lists(units: list[Unit]) -> list[Unit]:
    """A paragraph that stops in mid-sentence leads into the list after it, colon or not."""
    joined: list[Unit] = []
    lead = None
    for unit in units:
        if lead and unit.block.kind == "item":
            lead.children.append(unit)
            continue
        joined.append(unit)
        unfinished = unit.block.kind == "paragraph" and unit.text.rstrip("*_")[-1:].isalpha()
        lead = unit if unfinished and not unit.children else None
    return joined


def _flat(unit: Unit) -> Iterator[Unit]:
    yield unit
    for child in unit.children:
        yield from _flat(child)


def _span(unit: Unit) -> Span:
    return unit.line, min(unit.line + unit.text.count("\n"), unit.block.end)
