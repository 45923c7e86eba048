"""A passage as one line that stands alone, read from its file's lines."""

import re
from collections.abc import Callable, Sequence

from sdd.core.text import COLOUR
from sdd.read.model.formats import MARKDOWN, format_name
from sdd.read.model.passage import Passage, Span
from sdd.read.prose import TYPED_BULLETS, clip, join, plain, sentences

LEAD = 160  # characters of a lead-in
GAP = "[…]"
_MARKER = re.compile(
    rf"[\s>]*+(?:#{{1,6}} +|(?:(?:[-*+{TYPED_BULLETS}]|\d{{1,9}}[.)])\s+)++(?:\[[ xX~/-]?\]\*? +)?)?"
)
_ADMONITION = re.compile(r'(?:!!!|\?\?\?|===)[^"]*+"(.*)"|:::++ ?[\w{}-]++[ \[]++(.*?)\]?')
_COMMENT = re.compile(r"(?<!`)<!--.{0,2000}?-->")
_TAGS_AT_ENDS = re.compile(r"^(?:<[a-z][\w-]*(?: [^<>]{0,200})?>)++|</[a-z][\w-]*>$")
_TABLE_RULE = re.compile(r"[\s>]*+\|?+ *+:?-++:? *+(?:\| *+:?-++:? *+)*+\|? *+")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_NUMBERING = re.compile(r"^(?:\d+[.)]|\d+(?:\.\d+)+\.?) ")


class Page:
    """One file's text. Markdown is not parsed again, which would take longer than all the rest of a pack."""

    def __init__(self, path: str, text: str) -> None:
        self.lines = COLOUR.sub("", text).split("\n")
        self._blocks = None
        if format_name(path) != MARKDOWN:
            from sdd.read.document import parse

            self._blocks = parse(text, path=path).blocks

    def lead(self, passage: Passage) -> str:
        """The headings and lead-ins that the passage's text continues."""
        lead = ""
        for span in passage.leads:
            text = _NUMBERING.sub("", self._block(span))
            if len(text) > LEAD:
                said = sentences(text)
                text = said[-1] if text.endswith(":") else clip(said[0], LEAD)
            lead = join(lead, text)
        return lead

    def text(self, passage: Passage) -> str:
        """Its first block, then the list under it."""
        first, *rest = [text for span in passage.blocks if (text := self._block(span))] or [""]
        listed = "".join(text + (" " if text[-1] in ".?!:;," else "; ") for text in rest)
        text = join(_NUMBERING.sub("", first), listed.rstrip(";, "))
        return f"{text} {GAP}" if text.endswith(":") else text

    def _block(self, span: Span) -> str:
        if self._blocks is None:
            return _markdown_block(self.lines, span)
        for block in reversed(self._blocks):
            if block.line <= span[0] <= block.end:
                return _row(block.header, block.cells) if block.cells else plain(block.text)
        return ""


def excerpt(text: str, limit: int, worth: Callable[[str], float]) -> str:
    """Whole sentences: the first, which names the subject, then those worth most. Gaps are marked."""
    if len(text) <= limit:
        return text
    said = [clip(part, limit) for sentence in sentences(text) for part in _clauses(sentence, limit)]
    kept, room = {0}, limit - len(said[0])
    for position in sorted(range(1, len(said)), key=lambda position: -worth(said[position])):
        if len(said[position]) <= room or len(kept) == 1:
            kept.add(position)
            room -= len(said[position])
    pieces = []
    for position, sentence in enumerate(said):
        if position in kept:
            pieces.append(sentence)
        elif position - 1 in kept:
            pieces.append(GAP)
    return " ".join(pieces)


def _clauses(sentence: str, limit: int) -> list[str]:
    """A list that runs on as one sentence can be cut between its items."""
    return re.split(r"(?<=;) ", sentence) if len(sentence) > limit else [sentence]


def _markdown_block(lines: list[str], span: Span) -> str:
    first, last = span
    written = lines[first - 1 : last]
    if len(written) == 1 and "|" in written[0] and (header := _header_above(lines, first)):
        return _row(_cells(header), _cells(written[0]))
    if len(written) == 1 and (title := _ADMONITION.fullmatch(written[0].strip())):
        return plain(title[1] or title[2] or "")
    opening = [line[match.end() :] for line in written[:1] if (match := _MARKER.match(line))]
    text = " ".join([*opening, *(line.lstrip(" \t>") for line in written[1:])])
    if "<" in text:
        text = _TAGS_AT_ENDS.sub("", _COMMENT.sub("", text).strip())
    return plain(text)


def _header_above(lines: list[str], line: int) -> str:
    """The header of the table that this line is a row of, if it is one."""
    for above in range(line - 2, 0, -1):
        if "|" not in lines[above]:
            break
        if _TABLE_RULE.fullmatch(lines[above]):
            return lines[above - 1]
    return ""


def _row(header: Sequence[str], cells: Sequence[str]) -> str:
    named = zip(map(plain, header), map(plain, cells), strict=False)
    return "; ".join(join(name.strip("#"), cell) for name, cell in named if cell.strip("-—– "))


def _cells(row: str) -> list[str]:
    inner = row.strip(" \t>").removeprefix("|").removesuffix("|")
    return [cell.replace("\\|", "|") for cell in _CELL_BORDER.split(inner)]
