"""Whether a statement's words could stand as a rule or a lesson, and which of them make its point."""

import re
from itertools import pairwise

from sdd.core.knowledge.words import Words, languages
from sdd.core.text import fold, words
from sdd.read.model.ids import ID, cited_ids
from sdd.read.model.statement import Statement
from sdd.read.prose import sentences, split_label
from sdd.read.terms import language_of

_NEGATION = {code: Words("wording.negation", code) for code in languages()}
UNCHANGED = Words("health.unchanged")
_NORMATIVE = Words("wording.normative")
_NOTHING = Words("wording.nothing")
_NO = Words("wording.there_is_no")
_ABSENT = Words("wording.absent")
_DRAFT = Words("states.draft")
_NOT_YET = Words("states.not_yet")
_PRAISE = Words("health.praise")
_TAG = Words("health.tags")
WITHOUT = Words("health.without")
_REMEDY = Words("fields.remedy")
_UNIT = "|".join(Words(f"units.{unit}").pattern for unit in ("phase", "feature", "task", "session"))
_THIS = Words("health.this").pattern

_ONE_FEATURE = re.compile(rf"\b(?:{_THIS} (?:{_UNIT})\b|(?:{_UNIT})s? ?\d)")
_ASIDE = re.compile(rf" \((?:{ID}(?:, |/)?){{1,9}}\)| \[[A-Z]{{4,20}}\b[^\[\]]{{0,400}}\]")
_LINE_NUMBER = re.compile(r"(?<=[a-z]):\d{1,5}(?:-\d{1,5})?(?=`)")
_LEAD = re.compile(r"[^\w`\[(@#.]*+(?:[\[(][\w ,/-]{1,24}[\])]|([^\W\d]{1,20}) ?\d{0,3}:)[\s:.—–]*")
_CODE = re.compile(r"`[^`]*`")
_BRACKETS = re.compile(r"\([^()]*\)")
_VERDICT = re.compile(r"[✅✔✓☑⭐]|(?:^|: )\d[\d.]{0,5} ?(?:%|/ ?\d)")
_ABOUT_A_FILE = re.compile(r"`[^`]{1,300}\.md[:\d-]{0,12}`(?::| [—–-] | §)")
_NESTED_LABELS = re.compile(r"(?:[^:`.,;]{1,40}: ){2}")
MIN_WORDS = 3
MAX_LABEL_WORDS = 3
TITLE_WORDS = 5  # with this many, what stands before a colon is a statement of its own


def split_remedy(statement: Statement) -> tuple[str, str]:
    """A statement without its IDs and tags, and its mitigation or fix."""
    text, remedy = statement.text.removeprefix(statement.ref).lstrip(" :.—–"), statement.remedy
    if statement.type in ("risk", "finding"):
        text, inline = _at_remedy(text, labelled_only=statement.type == "finding")
        remedy = remedy or inline
    elif not statement.ref and len(statement.section.split()) < 5:
        text = text.removeprefix(f"{statement.section}: ")
    if _is_blank(remedy):
        remedy = ""
    return _without_tags(_without_places(text)), _without_places(remedy)


def has_remedy(text: str) -> bool:
    return bool(_at_remedy(text, labelled_only=False)[1])


def _at_remedy(text: str, labelled_only: bool) -> tuple[str, str]:
    """Cut at "Fix:" or "mitigated by". After "without mitigation" there is none."""
    for before, word in pairwise(re.finditer(r"\w+:?", text)):
        is_label = word[0].endswith(":")
        if fold(word[0].rstrip(":")) not in _REMEDY or (labelled_only and not is_label):
            continue
        if not is_label and (is_negated(before[0]) or fold(before[0]) in WITHOUT):
            return text[: before.start()].rstrip(" ;,(—-"), ""
        remedy = text[word.end() :].strip() if is_label else text[word.start() :]
        return text[: word.start()].rstrip(" :;,(—-"), remedy
    return text, ""


def _is_blank(remedy: str) -> bool:
    folded = " ".join(fold(remedy).split()).strip(" .-—")
    return not folded or _NOTHING.opens(folded) or folded in _NOT_YET or folded in _DRAFT


def _without_places(text: str) -> str:
    return _LINE_NUMBER.sub("", _ASIDE.sub("", text))


def _without_tags(text: str) -> str:
    """Without "[High]", "Risk 2:" and the like, at either end."""
    while (lead := _LEAD.match(text)) and (lead[1] is None or fold(lead[1]) in _TAG):
        text = text[lead.end() :]
    head, _, last = text.rpartition(" ")
    if head.endswith((":", "—")) and fold(last) in _TAG:
        text = head.rstrip(" :—")
    return text.rstrip(" ,;")


def is_report(text: str) -> bool:
    """It records how things stand, and asks nothing: a field, a verdict, a pointer or a clean bill."""
    folded = fold(text)
    if _VERDICT.search(text) or _ABOUT_A_FILE.match(text) or _NOTHING.opens(folded):
        return True
    if _NO.opens(folded) and _ABSENT.search(" ".join(words(text)[:5])):
        return True
    return _is_field(text) and not _is_rule(folded)


def _is_field(text: str) -> bool:
    """A short label whose value is names and figures, or is itself a field."""
    label, value = split_label(text)
    if _NESTED_LABELS.match(text):
        return True
    if not label or len(label.split()) > MAX_LABEL_WORDS:
        return False
    prose = re.findall(r"(?<![\w.-])[^\W\d_]+", _BRACKETS.sub("", _CODE.sub("code", value)))
    return sum(not word[0].isupper() for word in prose) < MIN_WORDS


def is_praise(text: str) -> bool:
    folded = fold(_CODE.sub("", text))
    return bool(_PRAISE.search(folded)) and not _is_rule(folded) and not WITHOUT.search(folded)


def _is_rule(folded: str) -> bool:
    return bool(_NORMATIVE.search(folded)) or is_negated(folded)


def is_negated(text: str) -> bool:
    """In the text's own language: one language's "no" is another's "in the"."""
    return bool(_NEGATION[language_of(text)].search(fold(text)))


def is_general(text: str) -> bool:
    """It can be read away from its feature: it is whole, and names no phase, task or local ID."""
    if len(words(text)) < MIN_WORDS or text.endswith(("?", ":", "…")):
        return False
    return not cited_ids(text) and not _ONE_FEATURE.search(fold(text))


def shortenings(text: str, titled: bool) -> list[str]:
    """The text up to the end of each of its sentences, its title, and each clause that it lists."""
    openings, end = [], 0
    for sentence in sentences(text):
        end = text.index(sentence, end) + len(sentence)
        openings.append(text[:end])
    clauses = [clause for clause in text.split("; ") if len(clause.split()) > MIN_WORDS]
    title = text.partition(": ")[0]
    if titled and len(title.split()) >= TITLE_WORDS:
        clauses.append(title)
    return [part for part in (*openings, *clauses) if _is_balanced(part)]


def _is_balanced(text: str) -> bool:
    return text.count("`") % 2 == 0 and text.count("(") == text.count(")")
