"""The label that opens a decision, such as `**D-03 [superseded]:**`, in the spellings that people use."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from sdd.core.knowledge.words import Phrase, as_written
from sdd.core.text import one_line, words
from sdd.read.context.blocks import DISCRETION
from sdd.read.context.citations import OWNER_AFTER
from sdd.read.model.document import Block
from sdd.read.model.ids import ANY_ID, is_decision_id, plain_hyphens

_TAG = Phrase(
    "(?:(?P<informational>{informational})|(?P<folded>{folded})|(?P<deferred>{deferred})"
    "|(?P<superseded>{superseded})|(?P<discretion>" + DISCRETION + "))(?: {by} .*)?"
)
INLINE_LABEL = re.compile(rf"\*\*{ANY_ID}(?::\*\*|\*\*:)")
# Anything that looks like a label, also where no task could cite it: `D-cursor:` or `D 02:`.
ANY_LABEL = re.compile(r"[*_]{0,2}((?:D|DEC)(?:[-_#][^\s:*]{1,30}|[ .] ?#?\d{1,3}))(?=[*_]{0,2}:)")
_LABEL = (
    r"(?P<opening>[^\w\"“(]{0,8}+_{0,2}+)(?:\d{1,3}[.)] )?"
    rf"(?:{as_written('decision')} )?(?P<id>{ANY_ID})(?![*`]{{0,2}}['’]s)"
)
_LATER = rf"(?={INLINE_LABEL.pattern})|\n(?=[|•· ]{{0,3}}(?:\*\*{ANY_ID}|{ANY_ID}(?::| ?\|)))"
_TRAILING = rf" [(\[]({ANY_ID})[)\]](?=\*{{0,2}}(?::|\.?$)|\*\*)"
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
    id: str
    text: str  # what follows it
    tag: str  # the one that exempts the decision, in English; or empty
    declares: bool  # a colon or a dash follows, so the ID is not just the subject of a sentence


def label_of(text: str) -> Label | None:
    """The label that opens a text, whatever its ID stands for."""
    match = re.match(_LABEL, plain_hyphens(text[:200]))
    if not match:
        return None
    opening, rest = match["opening"], text[match.end() :]
    said = _MARKS.sub("", rest, count=1)
    if "**" in opening and "**" not in rest.removesuffix(said):
        said = said.replace("**", "", 1)  # the end of a bold title
    tag = "superseded" if "~~" in opening else _tag(rest, in_bold="**" in opening)
    return Label(match["id"], html.unescape(one_line(said)), tag, bool(_SEPARATOR.match(rest)))


def decision_label(text: str) -> Label | None:
    """The same for a decision's ID. "D-07 from Phase 3 still holds" has none."""
    label = label_of(text)
    if not label or not is_decision_id(label.id):
        return None
    return label if label.declares or not OWNER_AFTER.match(f" {label.text}") else None


def _tag(rest: str, *, in_bold: bool) -> str:
    brackets = _TAGS.match(rest)
    if not brackets or (brackets[1] and not in_bold):
        return ""
    for piece in re.split(r"[\[\](),;:—–]", brackets[1] or brackets[0]):
        if tag := _TAG.fullmatch(" ".join(words(piece))):
            return str(tag.lastgroup)
    return ""


def with_id_first(block: Block, *, stands_alone: bool) -> str:
    """A block's text. The ID may stand in any column, or in brackets: `**Paging (D-02):** by cursor`."""
    for at, cell in enumerate(block.cells):
        if re.fullmatch(ANY_ID, cell.strip("*`")):
            return " | ".join(block.cells[at:] + block.cells[:at])
    is_lone_item = stands_alone and block.kind == "item"
    trailing = re.search(_TRAILING, plain_hyphens(block.text)) if is_lone_item else None
    if trailing and is_decision_id(trailing[1]) and not decision_label(block.text):
        return f"{trailing[1]} {block.text[: trailing.start()]}{block.text[trailing.end() :]}"
    return block.text


def later_labels(text: str) -> Iterator[tuple[int, Label]]:
    """Decisions that Markdown runs into the one before, each with the count of lines above it."""
    lines = counted = 0
    for match in re.compile(_LATER).finditer(plain_hyphens(text), 1):
        start = match.end()
        lines, counted = lines + text.count("\n", counted, start), start
        label = decision_label(text[start : start + 500].partition("\n")[0])
        if label and label.declares:
            yield lines, label
