"""The label that opens a decision, such as `**D-03 [superseded]:**`, in the spellings that people use."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from sdd.core.knowledge.phrases import Phrase, as_written
from sdd.core.text import one_line, words
from sdd.read.context.blocks import DISCRETION
from sdd.read.model.ids import ANY_ID, is_decision_id, plain_hyphens

_TAG = Phrase(
    "(?:(?P<informational>{informational})|(?P<folded>{folded})|(?P<deferred>{deferred})"
    "|(?P<superseded>{superseded})|(?P<discretion>" + DISCRETION + "))(?: {by} .*)?"
)
INLINE_LABEL = re.compile(rf"\*\*{ANY_ID}(?::\*\*|\*\*:)")
# Anything that looks like a label, also where no task could cite it: `D-cursor:` or `D 02:`.
ANY_LABEL = re.compile(r"[*_]{0,2}((?:D|DEC)(?:[-_#][^\s:*]{1,30}|[ .] ?#?\d{1,3}))(?=[*_]{0,2}:)")
_LABEL = re.compile(
    r"(?P<opening>[^\w\"“(]{0,8}+_{0,2}+)(?:\d{1,3}[.)] )?"
    rf"(?:{as_written('decision')} )?(?P<id>{ANY_ID})(?![*`]{{0,2}}['’]s)"
)
_LATER = re.compile(rf"(?={INLINE_LABEL.pattern})|\n(?=[|•· ]{{0,3}}(?:\*\*{ANY_ID}|{ANY_ID}(?::| ?\|)))")
_TRAILING = re.compile(rf" [(\[]({ANY_ID})[)\]](?=\*{{0,2}}(?::|\.?$)|\*\*)")
_SEPARATOR = re.compile(r"[*_`~\]]{0,4}(?: ?[\[(][^\])\n]{0,80}[\])]){0,3}[*_]{0,2}(?: ?[:—–|]| -|[.)] )")
_MARKS = re.compile(
    r"[*_`~\]]{0,4}(?: ?\[[^\]\n]{0,80}\])?(?:[*_]{2})?(?: ?[:—–|]| -|\.)?(?:[*_]{2}(?=\s|$))?"
)
# The brackets that follow the ID, or the one that closes a bold title.
_TAGS = re.compile(
    r"(?:[\s*_`:—–|-]{0,8}+(?:\[[^\]\n]{1,80}\](?!\()|\([^)\n]{1,80}\))){1,4}"
    r"|[^*]{0,300}?(\[[^\[\]]{1,80}\])[^\w*]{0,3}\*\*"
)


class Label(NamedTuple):
    opening: str  # the marks before the ID
    id: str
    rest: str

    @property
    def is_decision(self) -> bool:
        return is_decision_id(self.id)

    @property
    def separated(self) -> bool:
        """A colon or a dash follows, so the ID is not just the subject of a sentence."""
        return bool(_SEPARATOR.match(self.rest))

    @property
    def text(self) -> str:
        text = _MARKS.sub("", self.rest, count=1)
        if "**" in self.opening and "**" not in self.rest.removesuffix(text):
            text = text.replace("**", "", 1)  # the end of a bold title
        return html.unescape(one_line(text))

    @property
    def tag(self) -> str:
        """The tag that exempts the decision, in English; or empty."""
        if "~~" in self.opening:
            return "superseded"
        brackets = _TAGS.match(self.rest)
        if not brackets or (brackets[1] and "**" not in self.opening):
            return ""
        for piece in re.split(r"[\[\](),;:—–]", brackets[1] or brackets[0]):
            if tag := _TAG.fullmatch(" ".join(words(piece))):
                return str(tag.lastgroup)
        return ""


def label_of(text: str) -> Label | None:
    match = _LABEL.match(plain_hyphens(text[:200]))
    return Label(match["opening"], match["id"], text[match.end() :]) if match else None


def trailing_label(text: str) -> Label | None:
    """A decision's ID in brackets after a title or at the end, as in `**Paging (D-02):** by cursor`."""
    match = _TRAILING.search(plain_hyphens(text))
    if match and is_decision_id(match[1]):
        return Label("", match[1], f" {text[: match.start()]}{text[match.end() :]}")
    return None


def later_labels(text: str) -> Iterator[tuple[int, Label]]:
    """Decisions that Markdown runs into the one before, each with the count of lines above it."""
    lines = counted = 0
    for match in _LATER.finditer(plain_hyphens(text), 1):
        start = match.end()
        lines, counted = lines + text.count("\n", counted, start), start
        label = label_of(text[start : start + 500].partition("\n")[0])
        if label and label.is_decision and label.separated:
            yield lines, label
