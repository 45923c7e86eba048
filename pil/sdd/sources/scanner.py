"""markdown-it-py, set up for blocks only and taught the XML-like tags that other kits write."""

import re
from collections import Counter
from itertools import accumulate

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

MAX_NESTING = 60
TAG = re.compile(r"<(/?)([A-Za-z][\w-]{0,40})((?:[ \t][^<>\n]{0,500})?)>")
_OPENERS = re.compile(r"[ \t]*(<([A-Za-z][\w-]{0,40})(?:[ \t][^<>\n]{0,500})?>)")
_CLOSER = re.compile(r"</([A-Za-z][\w-]{0,40})>")
_INLINE_HTML = frozenset(("a", "b", "i", "em", "strong", "code", "kbd", "span", "sub", "sup", "s", "del"))
_VOID_HTML = frozenset(("br", "hr", "img", "input", "source"))


class _State(StateBlock):
    """Marks lines with string methods; the base class's loop over characters is a third of a parse."""

    def __init__(self, lines: list[str]) -> None:
        super().__init__("", _PARSER, {}, [])
        self.open_tags: Counter[str] = Counter()
        self.src = "\n".join(lines) + "\n"
        self.lineMax = len(lines)
        self.bMarks = [0, *accumulate(len(line) + 1 for line in lines)]
        self.eMarks = [start - 1 for start in self.bMarks[1:]] + [len(self.src)]
        self.tShift = [len(line) - len(line.lstrip(" ")) for line in lines] + [0]
        self.sCount = self.tShift.copy()
        self.bsCount = [0] * len(self.bMarks)

    def is_code_block(self, line: int) -> bool:
        # Inside a tag, indentation is layout.
        return self.sCount[line] - self.blkIndent >= 4 and not self.open_tags


def _tag(state: StateBlock, start: int, _end: int, silent: bool) -> bool:
    """A tag alone on its line. As plain HTML it would swallow the Markdown that follows."""
    at = state.bMarks[start] + state.tShift[start]
    if not state.src.startswith("<", at) or state.is_code_block(start):
        return False
    match = TAG.fullmatch(state.src[at : state.eMarks[start]].rstrip())
    if match and not silent and isinstance(state, _State):
        state.line = start + 1
        name = match[2].lower()
        if name not in _VOID_HTML and not match[3].endswith("/"):
            token = state.push("tag_close" if match[1] else "tag_open", name, 0)
            token.map, token.info = [start, start + 1], match[3].strip()
            state.open_tags += Counter({name: -1 if match[1] else 1})
    return bool(match)


def _comment(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    at = state.bMarks[start] + state.tShift[start]
    if not state.src.startswith("<!--", at) or state.is_code_block(start) or state.env.get("unclosed"):
        return False
    close = state.src.find("-->", at + 2)
    if close < 0:
        state.env["unclosed"] = True  # spares every later opener the same search
        return False
    last = start + state.src.count("\n", at, close)
    if last == start and state.src[close + 3 : state.eMarks[last]].strip():
        return False  # text follows on the line, so it is a paragraph with a comment in it
    if not silent:
        state.line = min(last + 1, end)
    return True


_PARSER = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).enable("table").disable("html_block")
for _rule in (_tag, _comment):
    _PARSER.block.ruler.before(
        "table", _rule.__name__, _rule, {"alt": ["paragraph", "reference", "blockquote", "list"]}
    )


def scan(lines: list[str], first_line: int) -> tuple[list[Token], list[int]]:
    """Block tokens, and the file's line number for each line that their maps count."""
    closed = {name.lower() for line in lines if "</" in line for name in _CLOSER.findall(line)} - _INLINE_HTML
    pieces: list[str] = []
    numbers: list[int] = []
    tidy = _Tidy(closed)
    for number, line in enumerate(lines, first_line):
        if "\t" in line or "\xa0" in line:
            line = line.replace("\xa0", " ").expandtabs(4)
        for piece in tidy.pieces(line) if closed else (line,):
            pieces.append(piece)
            numbers.append(number)
    state = _State(pieces)
    _PARSER.block.tokenize(state, 0, state.lineMax)
    return state.tokens, numbers


class _Tidy:
    """Gives tags lines of their own, and removes the indentation that only shows how they nest."""

    def __init__(self, closed: set[str]) -> None:
        self.closed = closed  # a name that is never closed is a placeholder, such as <slug>
        self.depth = 0
        self.margin: int | None = 0  # None until the first line after a tag sets it
        self.fence = ""

    def pieces(self, line: str) -> list[str]:
        text = line.lstrip(" ")
        indent = len(line) - len(text)
        if "<" in text and not self.fence and (self.depth or indent < 4):
            opening, middle, closing = self._split(text)
            if opening or closing:
                self.depth = max(0, self.depth + len(opening) - len(closing))
                self.margin = None if self.depth else 0
                return [piece for piece in (*opening, middle, *closing) if piece]
        if text.startswith(self.fence or ("```", "~~~")):
            run = text[: len(text) - len(text.lstrip(text[0]))]
            self.fence = "" if self.fence or "`" in text[len(run) :] else run
        if self.margin is None and text:
            self.margin = indent
        return [line[min(indent, self.margin or 0) :]]

    def _split(self, text: str) -> tuple[list[str], str, list[str]]:
        opening, closing = [], []
        start, end = 0, len(text)
        while (match := _OPENERS.match(text, start)) and match[2].lower() in self.closed:
            opening.append(match[1])
            start = match.end()
        while (at := text.rfind("</", start, end)) >= 0:
            match = _CLOSER.fullmatch(text[at:end].rstrip())
            if not match or match[1].lower() not in self.closed:
                break
            closing.append(match[0])
            end = at
        return opening, text[start:end].strip(), closing[::-1]
