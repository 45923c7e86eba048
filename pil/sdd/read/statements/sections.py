"""Statements from a document's sections, typed by their headings, labels, IDs and wording."""

import re
from itertools import groupby

from sdd.core.knowledge.words import Words
from sdd.core.text import fold
from sdd.read.document import Block, Document
from sdd.read.draft import Draft
from sdd.read.headings import CONSEQUENCES, IGNORE, REMEDY, SKIP, Meaning, meaning_of
from sdd.read.model.ids import leading_id
from sdd.read.model.source import Source
from sdd.read.prose import LIMIT, clip, join, plain, sentences
from sdd.read.statements import wording
from sdd.read.statements.outline import Unit, outline
from sdd.read.statements.scopes import Scope, is_option, is_topic, read_scope, retypes
from sdd.read.statements.tables import read_row, row_meaning

_ENTRIES = ("risk", "finding", "rejected_option", "pattern", "user", "pending", "contract", "requirement")
_NOT_STATEMENTS = ("skip", "ignore", "remedy", "consequences", "command")
_MAY_BE_SHORT = ("decision", "rejected_option", "code_area", "user")
_EXPLAINS = Words("fields.explains")
_WHY_NOT = Words("fields.why_not")
_CHOSEN = Words("fields.chosen")
_BAD_BECAUSE = re.compile(rf"{Words('wording.bad').pattern}, {Words('wording.because').pattern} ", re.I)
_SESSION = re.compile(rf"{Words('units.session').pattern} \d")
PROSE_PARAGRAPHS = 2  # of each section; later ones explain, unless they are worded as rules


def read_sections(document: Document, source: Source, default: Meaning | None) -> list[Draft]:
    reader = _Reader(source, default, document.title)
    for is_heading, group in groupby(enumerate(document.blocks), lambda pair: pair[1].kind == "heading"):
        if is_heading:
            *bare, (_, reader.heading) = group
            for _, heading in bare:  # a heading with nothing under it may be a statement itself
                reader.section((*heading.scope, heading.text), [], heading.line)
            continue
        for names, blocks in groupby(group, lambda pair: pair[1].scope):
            reader.section(names, list(blocks), reader.heading.line if reader.heading else 1)
    if document.blocks and (last := document.blocks[-1]).kind == "heading":
        reader.section((*last.scope, last.text), [], last.line)
    return [found for found in reader.found if found.type not in reader.unwanted]


class _Reader:
    def __init__(self, source: Source, default: Meaning | None, document_title: str) -> None:
        self.kind, self.default, self.document_title = source.kind, default, document_title
        self.unwanted = source.traits.never_states
        self.is_rule_book = source.traits.rule_book
        self.found: list[Draft] = []
        self.heading: Block | None = None
        self.scope = Scope(None)
        self.name = ""
        self.title = ""  # a heading that waits to open the section's first statement
        self.opened = 0  # where the section's statements start in `found`

    def section(self, names: tuple[str, ...], blocks: list[tuple[int, Block]], line: int) -> None:
        below_title = names[1:] if names[:1] == (self.document_title,) else names
        self.scope = meaning, title, depth, _ = read_scope(below_title, self.default, self.kind)
        # An unwanted summary may still hold a labelled decision.
        if meaning is IGNORE or (meaning and meaning.type in self.unwanted and meaning.type != "goal"):
            return
        self.name = plain(names[-1])[:80] if names else ""
        self.opened = len(self.found)
        self.title = _unnumbered(plain(title))
        if by_id := wording.meaning_of_id(leading_id(self.title)):
            depth = 0
            if not meaning or meaning.type != by_id.type:
                meaning = by_id
        units = outline(blocks)
        if meaning and self.title and (by_id or _takes_entries(meaning)) and _is_entry(meaning, units, depth):
            self.entry(meaning, self.title, units, line)
        else:
            self.units(units, meaning)

    def units(self, units: list[Unit], meaning: Meaning | None) -> None:
        # Beside a list or table of options, a paragraph is a remark, not one more option.
        has_list = any(unit.block.kind != "paragraph" for unit in units)
        paragraphs = PROSE_PARAGRAPHS if is_option(meaning) and has_list else 0
        for unit in units:
            is_prose = unit.block.kind == "paragraph" and not unit.label and not unit.children
            if is_prose:
                paragraphs += 1
            if not is_prose or paragraphs <= PROSE_PARAGRAPHS or unit.ref or wording.is_normative(unit.text):
                self.unit(unit, meaning)

    def entry(self, meaning: Meaning, title: str, units: list[Unit], line: int) -> None:
        """A title that names one risk, finding or option, and the fields or prose that explain it."""
        self.title = ""
        units = [unit for unit in units if not unit.block.cells]
        body = [unit for unit in units if _WHY_NOT.search(fold(unit.label))] or [
            unit for unit in units if not unit.label or _EXPLAINS.opens(fold(unit.label))
        ]
        text = wording.finished(body[0].unlabelled().flat()) if body else ""
        self.add(meaning, join(title, text), line, " ".join(unit.text for unit in units))
        for unit in units:
            label = meaning_of(unit.label) if unit.label else None
            listed = unit.block.kind == "item" and meaning.type == "requirement" and unit not in body[:1]
            if listed or label is REMEDY or (label and label.type == "criterion"):
                self.unit(unit, meaning)

    def unit(self, unit: Unit, meaning: Meaning | None, lead: str = "") -> None:
        if unit.block.cells:
            self.row(unit, meaning or row_meaning(unit.block))
            return
        unit, meaning = _retyped(unit, meaning)
        if meaning is CONSEQUENCES and (bad := _BAD_BECAUSE.match(unit.text)):
            self.add(Meaning("risk", "consequence"), plain(unit.text[bad.end() :]), unit.line)
        elif meaning is None or meaning.type in ("consequences", "command"):
            self.guess(unit, meaning)
        elif meaning is REMEDY:
            self.remedy(unit.flat())
        elif _takes_entries(meaning) and unit.is_title and _has_fields(unit.children):
            self.entry(meaning, _unnumbered(plain(unit.text)), unit.children, unit.line)
        elif meaning not in (SKIP, IGNORE):
            self.statement(unit, meaning, lead)

    def statement(self, unit: Unit, meaning: Meaning, lead: str) -> None:
        own = plain(unit.text)
        apart = [child for child in unit.children if _stands_apart(child, meaning)]
        rest = [child for child in unit.children if not _stands_apart(child, meaning)]
        whole = Unit(unit.text, unit.block, unit.line, rest).flat() if rest else own
        each = (len(whole) - len(own)) / max(len(rest), 1)
        too_long = len(whole) > LIMIT and each > 70
        independent = each > 30 and meaning.type != "decision" and not wording.sets_condition(own)
        if rest and (
            not own or (unit.block.kind == "paragraph" and not unit.ref and (too_long or independent))
        ):
            self.listed(unit, meaning, lead)
            return
        if rest or not unit.leads or unit.ref:
            self.add(meaning, join(lead, whole), unit.line)
        elif not apart:
            self.add(meaning, own, unit.line)
        for child in apart:
            self.unit(child, meaning)

    def listed(self, unit: Unit, meaning: Meaning, lead: str) -> None:
        """A lead-in over items that each stand alone. They keep its last sentence if they need it."""
        own = plain(unit.text)
        *before, last = sentences(own) or [""]
        needed = wording.sets_condition(last) or (len(last) <= 60 and not wording.points_ahead(last))
        if meaning.type == "decision" and not needed:
            unfinished = not wording.finished(last) and not wording.points_ahead(last)
            self.add(
                meaning,
                join(own, unit.children[0].flat()) if unfinished else own,
                unit.line,
            )
        else:
            self.add(meaning, " ".join(before), unit.line)
        for child in unit.children:
            self.unit(child, meaning, last if needed and last else lead)

    def row(self, unit: Unit, meaning: Meaning | None) -> None:
        if meaning is None or meaning.type in _NOT_STATEMENTS:
            return
        if meaning.type in ("goal", "contract", "pattern") and self.scope.depth:
            return  # fields and settings, which mean little without their table
        row, self.title = read_row(unit.block, meaning), ""
        if self.add(meaning, row.text, unit.line, unit.block.text):
            self.remedy(row.remedy)
        self.add(Meaning("rejected_option"), row.rejected, unit.line)

    def guess(self, unit: Unit, meaning: Meaning | None) -> None:
        """Under a heading that says nothing, keep only what is worded as a rule."""
        if (self.is_rule_book or (self.kind == "adr" and meaning)) and wording.is_normative(unit.text):
            text, self.title = unit.flat(), ""
            if len(text) > LIMIT and not unit.children:
                text = " ".join(filter(wording.is_normative, sentences(text)))
            if self.add(Meaning("constraint"), text, unit.line):
                self.found[-1].guessed = True
        else:
            for child in unit.children:
                self.unit(child, meaning)

    def remedy(self, text: str) -> None:
        last = self.found[-1] if len(self.found) > self.opened else None
        if last and last.type in ("risk", "finding") and not wording.says_nothing(text):
            last.remedy = last.remedy or clip(wording.finished(text), 240)

    def add(self, meaning: Meaning, text: str, line: int, more: str = "") -> bool:
        """`more` is further text in which to look for paths and IDs."""
        if not leading_id(text):
            text = wording.finished(text)
        if wording.says_nothing(text):
            return False
        text = self._with_title(meaning, text)
        ref = leading_id(text)
        is_fragment = text.isascii() and text.count(" ") < 2
        if is_fragment and not ref and meaning.type not in _MAY_BE_SHORT:
            return False
        meaning = self._refined(meaning, text)
        found = Draft(meaning.type, "", line, ref, meaning.role, self.name, f"{text} {more[:4000]}")
        if meaning.type in ("risk", "finding"):
            text, remedy = wording.split_remedy(text)
            found.remedy = clip(remedy, 240)
        if meaning.role == "amendment":
            found.amendment = self.scope.amendment[:80] or str(line)
        found.text = clip(wording.without_markers(text), 2 * LIMIT if meaning.role == "locked" else LIMIT)
        self.found.append(found)
        return True

    def _with_title(self, meaning: Meaning, text: str) -> str:
        """The waiting title opens the first statement, unless that has an ID or says it already."""
        title, self.title = self.title, ""
        if (
            not title
            or meaning.role not in ("", "amendment")
            or leading_id(text)
            or fold(title) in fold(text)
        ):
            return text
        return join(title, text)

    def _refined(self, meaning: Meaning, text: str) -> Meaning:
        if self.kind == "context" and meaning == Meaning("decision"):
            meaning = Meaning("decision", "locked")
        if meaning.type in ("decision", "pattern") and not meaning.role and wording.is_pointer(text):
            meaning = Meaning("constraint", "reference")
        return wording.tagged(meaning, text) if leading_id(text) else meaning


def _retyped(unit: Unit, meaning: Meaning | None) -> tuple[Unit, Meaning | None]:
    """A label or an ID can say better than the heading what a unit is. Such a label is then left out."""
    label = meaning_of(unit.label) if unit.label and not unit.ref else None
    if label and retypes(label, meaning, unit.block.kind == "item" and unit.block.level == 1):
        meaning = label
        if label.role != "amendment" and not _CHOSEN.opens(fold(unit.label)):
            unit = unit.unlabelled()
    by_id = wording.meaning_of_id(unit.ref)
    if by_id and (meaning is None or (is_topic(meaning) and meaning.type not in ("finding", "evidence"))):
        meaning = by_id
    return unit, meaning


def _unnumbered(title: str) -> str:
    """A heading that only dates a session of questions is no title."""
    return "" if _SESSION.match(fold(title)) else re.sub(r"^(?:\d+[.)]|\d+(?:\.\d+)+\.?) ", "", title)


def _takes_entries(meaning: Meaning) -> bool:
    return meaning.type in _ENTRIES or meaning.role == "prohibition"


def _has_fields(units: list[Unit]) -> bool:
    return any(
        meaning_of(unit.label) in (REMEDY, SKIP) or _EXPLAINS.opens(fold(unit.label))
        for unit in units
        if unit.label
    )


def _is_entry(meaning: Meaning, units: list[Unit], depth: int) -> bool:
    """A subheading over a plain list or table names a group; over prose or fields it names one thing."""
    if depth > 1 or sum(bool(inner.ref) for unit in units for inner in (unit, *unit.children)) > 1:
        return False
    if depth == 0 or is_option(meaning):
        return True
    opens_with_prose = bool(units) and units[0].block.kind == "paragraph" and not units[0].children
    return opens_with_prose or _has_fields(units)


def _stands_apart(child: Unit, meaning: Meaning) -> bool:
    label = meaning_of(child.label) if child.label else None
    return bool(child.ref) or (label is not None and not is_topic(label) and label != meaning)
