"""markdown-it-py for blocks only, with a plug-in for tags, comments and admonitions, and a size guard."""

import re
from bisect import bisect_right
from collections import Counter
from functools import cached_property
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, reference
from markdown_it.token import Token

MAX_LISTS = 29
MAX_NESTING = 2 * MAX_LISTS + 2  # a list and its item are a level each
MAX_STEPS = 550_000  # about 60,000 list items
DEFINITION_LINES = 20
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]{0,40})((?:[ \t][^<>\n]{0,500})?)>")
_VOID_HTML = frozenset(("br", "hr", "img", "input", "source"))
_ADMONITION = re.compile(
    r'(?:(?:!!!|\?\?\?\+?) ?[A-Za-z][\w-]*+(?: [\w-]++){0,3}|===[!+]?(?= "))(?: ++"(.*)")?'
    r"|:::++ ?(?:\{?[\w-]++\}?(?:\[(.*)\]| ++(.*))?)?"
)


class OutOfSteps(Exception):
    """The document is huge, or has a shape that makes markdown-it reread the same lines without end."""


class State(StateBlock):
    """What the plug-in keeps while one document is parsed."""

    def __init__(self, text: str, indents_code: bool) -> None:
        super().__init__(text, PARSER, {}, [])
        self.indents_code = indents_code
        self.open_tags: Counter[str] = Counter()
        # In proportion to the text, and past MAX_STEPS only where limits.file_kb was raised.
        self.steps_left = min(10_000 + 4 * len(text), max(MAX_STEPS, len(text) // 4))

    def step(self) -> None:
        """The size guard: each token, and each look at a line, is a step."""
        self.steps_left -= 1
        if self.steps_left < 0:
            raise OutOfSteps

    def push(self, ttype: str, tag: str, nesting: Literal[-1, 0, 1]) -> Token:
        self.step()
        return super().push(ttype, tag, nesting)

    def is_code_block(self, line: int) -> bool:
        """Inside a tag, indentation is layout."""
        return self.sCount[line] - self.blkIndent >= 4 and self.indents_code and not self.open_tags

    @cached_property
    def comment_ends(self) -> list[int]:
        return [match.start() for match in re.finditer("-->", self.src)]


def _text_at(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].rstrip()


def _extras(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Our one plug-in. It sees every line that the parser looks at, so the guard counts here."""
    assert isinstance(state, State)
    state.step()
    first = state.src[state.bMarks[start] + state.tShift[start]]
    if first not in "<!?=:" or state.is_code_block(start):
        return False
    return (
        _tag(state, start, silent)
        or _comment(state, start, end, silent)
        or _admonition(state, start, end, silent)
    )


def _tag(state: State, start: int, silent: bool) -> bool:
    """A tag alone on its line. As plain HTML it would swallow the Markdown that follows."""
    if not (match := _TAG.fullmatch(_text_at(state, start))):
        return False
    if silent:
        return True
    state.line = start + 1
    closes, name, attributes = match[1], match[2].lower(), match[3]
    if name not in _VOID_HTML and not attributes.endswith("/"):
        token = state.push("tag_close" if closes else "tag_open", name, 0)
        token.map, token.info = [start, start + 1], attributes.strip()
        state.open_tags[name] += -1 if closes else 1
        if state.open_tags[name] <= 0:
            del state.open_tags[name]
    return True


def _comment(state: State, start: int, end: int, silent: bool) -> bool:
    if not state.src.startswith("<!--", state.bMarks[start] + state.tShift[start]):
        return False
    following = bisect_right(state.comment_ends, state.bMarks[start] + state.tShift[start] + 1)
    if following == len(state.comment_ends):
        return False
    close = state.comment_ends[following]
    last = bisect_right(state.eMarks, close)
    if last == start and state.src[close + 3 : state.eMarks[last]].strip():
        return False  # text follows on the line, so it is a paragraph with a comment in it
    if not silent:
        state.line = min(last + 1, end)
    return True


def _admonition(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """MkDocs' `!!! note "Title"` over indented text, or a `:::note` line, as in Docusaurus."""
    line = _text_at(state, start)
    match = _ADMONITION.fullmatch(line)
    if not match or silent:
        return bool(match)
    token = state.push("admonition_open", "", 1)
    token.map, token.content = [start, start + 1], match[match.lastindex] if match.lastindex else ""
    state.line = start + 1
    if not line.startswith(":"):
        outer, state.blkIndent = state.blkIndent, state.sCount[start] + 4
        state.md.block.tokenize(state, start + 1, end)
        state.blkIndent = outer
    state.push("admonition_close", "", -1)
    return True


def _definition(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A link definition, kept to a few lines: markdown-it copies an unclosed title once for each."""
    whole, state.lineMax = state.lineMax, min(state.lineMax, start + DEFINITION_LINES)
    found = reference(state, start, end, silent)
    state.lineMax = whole
    return found


PARSER = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).enable("table").disable("html_block")
PARSER.block.ruler.before(
    "table", "extras", _extras, {"alt": ["paragraph", "reference", "blockquote", "list"]}
)
PARSER.block.ruler.at("reference", _definition)
