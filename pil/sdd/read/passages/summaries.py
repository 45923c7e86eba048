"""A statement in short. The ledger knows a statement by its summary, so a change here can undo a ruling."""

import re

from sdd.core.knowledge.words import Words
from sdd.core.text import fold
from sdd.read.headings import REMEDY, meaning_of
from sdd.read.model.document import Block
from sdd.read.passages.markup import unmarked
from sdd.read.passages.outline import Node, listed
from sdd.read.prose import join, sentences
from sdd.read.terms import is_stop_word


def _any(concept: str) -> str:
    return Words(concept).pattern


_ASIDE = Words("fields.aside")
_BOOKKEEPING = Words("fields.bookkeeping")
_IMPACT = Words("fields.impact")
_REMEDY_LABELS = Words("fields.remedy")
_CONDITION = Words("wording.condition")
_POINTS_AHEAD = Words("wording.points_ahead")
_NOTHING = re.compile(
    rf"{_any('wording.nothing')}(?:$|[.,]| [—–-]| \w+\.?$| {_any('wording.nothing_then')})"
    rf"|{_any('wording.there_is_no')} (?:[\w/,-]+ ){{0,4}}{_any('wording.absent')}\b"
    rf"|{_any('fields.effort')}: |{_any('wording.boilerplate')}"
    r"|\[[^\]]*\]$|<[^>]*>$|\W*$"  # a template's placeholder
)
_ARROW_OR_LABEL = re.compile(r"(?:(?<=[\].])|(?<=[a-z]{3})) (?:→|->) (?=[A-Z])|\(?\b(\w{1,30}): ")


def gist(own: str, children: list[Node]) -> str:
    """A text and the items under it, without those that only give a reason or a source."""
    parts = []
    for child in children[:30]:
        if not _ASIDE.opens(fold(child.text.lstrip("*")[:40])):
            cells = " — ".join(filter(None, map(unmarked, child.block.cells[:3])))
            parts.append(gist(cells or child.plain, child.children))
    return listed(own, parts)


def gist_of_row(row: Block, type: str) -> tuple[str, str]:
    """A row's first three cells that say something, and the cell that holds its remedy."""
    cells, remedy = [], ""
    for name, cell in zip(row.header, map(unmarked, row.cells), strict=False):
        is_grade = _IMPACT.opens(fold(name)) and len(cell) < 12
        if not cell.strip("-—#0123456789 ") or is_grade or _BOOKKEEPING.opens(fold(name)):
            continue
        column = meaning_of(name)
        if column is REMEDY:
            remedy = cell
        elif not (type == "decision" and column and column.type in ("option", "rejected_option")):
            cells.append(cell)
    subject, *rest = cells or [""]
    return join(subject, " — ".join(rest[:2])), remedy


def says_nothing(text: str) -> bool:
    """Whether it is what an empty section holds, such as "None found"."""
    return bool(_NOTHING.match(fold(text[:200])))


def sets_condition(lead: str) -> bool:
    """Whether a lead-in changes what its items mean, as "Defer this until:" does."""
    return bool(_CONDITION.search(fold(lead)))


def points_ahead(lead: str) -> bool:
    """Whether a lead-in says no more than that a list follows."""
    return bool(_POINTS_AHEAD.search(fold(lead)))


def finished(text: str) -> str:
    """A lead-in without what it leads to: only the sentences that stand on their own."""
    if not text.endswith(":"):
        return text
    *before, last = sentences(text)
    said = fold(last).rstrip(":").split()
    if len(said) < 7 or points_ahead(last) or is_stop_word(said[-1]) or sets_condition(said[-1]):
        return " ".join(before)
    return " ".join([*before, last.rstrip(":") + "."])


def split_remedy(text: str) -> tuple[str, str]:
    """A risk, and what follows an arrow or a label such as "Mitigation:"."""
    marks = [mark for mark in _ARROW_OR_LABEL.finditer(text) if not mark[1] or _is_remedy_label(mark[1])]
    if not marks or marks[0].start() <= 15:
        return text, ""
    first = marks[0]
    end = next((mark.end() for mark in marks if mark.start() == first.end()), first.end())
    return text[: first.start()].rstrip(" —-"), text[end:]


def _is_remedy_label(word: str) -> bool:
    """A short word in lower case, as in "the fix: ...", is part of the sentence."""
    return fold(word) in _REMEDY_LABELS and (word[0].isupper() or len(word) > 3)
