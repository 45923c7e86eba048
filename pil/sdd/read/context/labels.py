"""The label that opens a decision, such as `**D-03 [superseded]:**`, in the spellings that people use."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from sdd.core.knowledge.phrases import any_of, as_written
from sdd.core.text import one_line, words
from sdd.read.context.blocks import DISCRETION
from sdd.read.model.ids import ANY_ID, is_decision_id, plain_hyphens

TAGS = {
    "informational": any_of("informational"),
    "folded": any_of("folded"),
    "deferred": any_of("deferred"),
    "superseded": any_of("superseded"),
    "discretion": DISCRETION,
}
INLINE_LABEL = re.compile(rf"\*\*{ANY_ID}(?::\*\*|\*\*:)")
ODD_LABEL = re.compile(r"[*_]{0,2}(?:D|DEC)(?:[-_#][^\s:*]{1,30}|[ .] ?#?\d{1,3})(?=[*_]{0,2}:)")
_LABEL = re.compile(
    r"(?P<opening>[^\w\"“(]{0,8}+_{0,2}+)(?:\d{1,3}[.)] )?"
    rf"(?:{as_written('decision')} )?"
    rf"(?P<id>{ANY_ID})(?![*`]{{0,2}}['’]s)"
)
_ON_A_LATER_LINE = re.compile(rf"\n(?=[|•· ]{{0,3}}(?:\*\*{ANY_ID}|{ANY_ID}(?::| ?\|)))")
_TRAILING = re.compile(rf" [(\[]({ANY_ID})[)\]](?=\*{{0,2}}(?::|\.?$)|\*\*)")
_SEPARATOR = re.compile(r"[*_`~\]]{0,4}(?: ?[\[(][^\])\n]{0,80}[\])]){0,3}[*_]{0,2}(?: ?[:—–|]| -|[.)] )")
_MARKS = re.compile(
    r"[*_`~\]]{0,4}(?: ?\[[^\]\n]{0,80}\])?(?:[*_]{2})?(?: ?[:—–|]| -|\.)?(?:[*_]{2}(?=\s|$))?"
)
_LEADING_TAGS = re.compile(r"(?:[\s*_`:—–|-]{0,8}+(?:\[[^\]\n]{1,80}\](?!\()|\([^)\n]{1,80}\)))++")


class Label(NamedTuple):
    opening: str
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
        marks = found[0] if (found := _MARKS.match(self.rest)) else ""
        text = self.rest[len(marks) :]
        if "**" in self.opening and "**" not in marks:
            text = text.replace("**", "", 1)
        return html.unescape(one_line(text))

    @property
    def tag(self) -> str:
        """The tag that follows the ID or closes its bold title."""
        if "~~" in self.opening:
            return "superseded"
        leading = _LEADING_TAGS.match(self.rest)
        title = self.rest.partition("**")[0][:300] if "**" in self.opening else ""
        groups = re.findall(r"[\[(]([^\])]{1,80})", leading[0] if leading else "")
        groups += re.findall(r"\[([^\]]{1,80})\]\W{0,3}$", title)
        for piece in (" ".join(words(piece)) for group in groups for piece in re.split(r"[,;:—–]", group)):
            for name, said in TAGS.items():
                if re.fullmatch(rf"(?:{said})(?: {any_of('by')} .*)?", piece):
                    return name
        return ""


def label_of(text: str) -> Label | None:
    match = _LABEL.match(plain_hyphens(text[:200]))
    return Label(match["opening"], match["id"], text[match.end() :]) if match else None


def trailing_label(text: str) -> Label | None:
    """An ID in brackets after a title or at the end, as in `**Paging (D-02):** by cursor`."""
    match = _TRAILING.search(plain_hyphens(text))
    label = match and Label("", match[1], f": {text[: match.start()]}{text[match.end() :]}")
    return label if label and label.is_decision else None


def later_labels(text: str) -> Iterator[tuple[int, Label]]:
    """Decisions that Markdown runs into the one before, each with the count of lines above it."""
    same = plain_hyphens(text)
    starts = {m.start() for m in INLINE_LABEL.finditer(same)} | {
        m.end() for m in _ON_A_LATER_LINE.finditer(same)
    }
    lines = at = 0
    for start in sorted(starts - {0}):
        lines, at = lines + text.count("\n", at, start), start
        label = label_of(text[start : start + 500].partition("\n")[0])
        if label and label.is_decision and label.separated:
            yield lines, label
