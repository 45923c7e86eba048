"""What a statement's own words say about it."""

import re

from sdd.core.knowledge import table
from sdd.core.knowledge.words import Words
from sdd.core.text import fold
from sdd.read.context.labels import label_of
from sdd.read.headings import Meaning
from sdd.read.prose import sentences
from sdd.read.terms import is_stop_word


def _any(concept: str) -> str:
    return Words(concept).pattern


# An ID types its statement wherever it stands.
_ID_TYPES = {prefix: kind for kind, prefixes in table("files")["ids"].items() for prefix in prefixes}
_NORMATIVE = Words("wording.normative")
_CONDITION = Words("wording.condition")
_POINTS_AHEAD = Words("wording.points_ahead")
_NOTHING = re.compile(
    rf"{_any('wording.nothing')}(?:$|[.,]| [—–-]| \w+\.?$| {_any('wording.nothing_then')})"
    rf"|{_any('wording.there_is_no')} (?:[\w/,-]+ ){{0,4}}{_any('wording.absent')}\b"
    rf"|{_any('fields.effort')}: |{_any('wording.boilerplate')}"
    r"|\[[^\]]*\]$|<[^>]*>$|\W*$"  # a template's placeholder
)
_POINTER = re.compile(rf"`[^`]{{1,200}}\.md`(?:$| [—–-] |: )|(?i:{_any('fields.files')}): ")
_ASKS, _ANSWERS = _any("fields.question").upper(), _any("fields.answer").upper()
_QUESTION = re.compile(rf"\b{_ASKS}: ((?:(?!\b{_ASKS}: ).){{1,500}}?) (?:(?:→|->) )?{_ANSWERS}: ")
_MARKER = re.compile(rf"{_any('fields.quoted_request')}: |{_any('wording.yes_or_no')}\. (?=[^\W\d])")
_REMEDY_LABELS = Words("fields.remedy")
_ARROW = re.compile(r"(?:(?<=[\].])|(?<=[a-z]{3})) (?:→|->) (?=[A-Z])")
_LABEL = re.compile(r"\(?\b(\w{1,30}): ")


def meaning_of_id(ref: str) -> Meaning | None:
    known = _ID_TYPES.get(re.split(r"[-\d]", ref)[0]) if ref else None
    return Meaning(known) if known else None


def tagged(meaning: Meaning, text: str) -> Meaning:
    """`D-03 [superseded]` is no longer in force, and `D-04 [deferred]` is not to be built."""
    label = label_of(text)
    if not label or label.tag not in ("superseded", "deferred", "informational"):
        return meaning
    return Meaning("rejected_option" if label.tag == "deferred" else meaning.type, label.tag)


def is_pointer(text: str) -> bool:
    """A document's path and a word on it, as in a list of things to read."""
    return bool(_POINTER.match(text))


def is_normative(text: str) -> bool:
    return bool(_NORMATIVE.search(fold(text)))


def says_nothing(text: str) -> bool:
    return bool(_NOTHING.match(fold(text[:200])))


def sets_condition(lead: str) -> bool:
    """Whether a lead-in changes what its items mean, as "Defer this until:" does."""
    return bool(_CONDITION.search(fold(lead)))


def points_ahead(lead: str) -> bool:
    return bool(_POINTS_AHEAD.search(fold(lead)))


def finished(text: str) -> str:
    """A lead-in without what it leads to: only the sentences that stand on their own."""
    if not text.endswith(":"):
        return text
    *before, last = sentences(text)
    said = fold(last).rstrip(":").split()
    whole = (
        len(said) >= 7
        and not points_ahead(last)
        and not is_stop_word(said[-1])
        and not sets_condition(said[-1])
    )
    return " ".join([*before, last.rstrip(":") + "."] if whole else before)


def without_markers(text: str) -> str:
    """Without the "Q:" and "A:" of a clarification, or a "No." that answers a question above it."""
    if marker := _MARKER.match(fold(text[:60])):
        text = text.split(" ", marker[0].count(" "))[-1]
    return _QUESTION.sub(r"\1 ", text, 1) if ": " in text else text


def split_remedy(text: str) -> tuple[str, str]:
    """A risk, and what follows an arrow or a label such as "Mitigation:"."""
    labels = [label for label in _LABEL.finditer(text) if _is_remedy_label(label[1])]
    marks = sorted([*labels, *_ARROW.finditer(text)], key=re.Match.start)
    if not marks or marks[0].start() <= 15:
        return text, ""
    first = marks[0]
    end = next((label.end() for label in labels if label.start() == first.end()), first.end())
    return text[: first.start()].rstrip(" —-"), text[end:]


def _is_remedy_label(word: str) -> bool:
    """A short word in lower case, as in "the fix: ...", is part of the sentence."""
    return fold(word) in _REMEDY_LABELS and (word[0].isupper() or len(word) > 3)
