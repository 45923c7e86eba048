"""Markdown to blocks, by markdown-it-py with a size guard and a plug-in for what Markdown itself lacks."""

import re
from bisect import bisect_right
from functools import cache, partial
from typing import Literal, cast

from markdown_it import MarkdownIt
from markdown_it.parser_block import RuleFuncBlockType as Rule
from markdown_it.rules_block import StateBlock, reference
from markdown_it.token import Token

from sdd.read.formats.scanner import Scanner
from sdd.read.model.document import Block, BlockKind, Tag

MAX_LISTS = 29
MAX_NESTING = 2 * MAX_LISTS + 2  # a list and its item are a level each
MAX_STEPS = 550_000  # about 60,000 list items
DEFINITION_LINES = 20
MAX_NAME = 500  # of a heading or a column, as each block under it carries it
MAX_SECTIONS = 60  # one inside another
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]{0,40})((?:[ \t][^<>\n]{0,500})?)>")
_UNDERLINE = re.compile(r"\n(?<!\n\n)[ >]*+[=-]++ *+(?!.)")
# The characters that a line must open with, for each of these rules to match it.
_OPENINGS = {
    "extras": "<!?=:",
    "fence": "`~",
    "blockquote": ">",
    "hr": "*-_",
    "list": "*-+0123456789",
    "reference": "[",
    "heading": "#",
}
_READ_TOKENS = frozenset(
    """inline heading_open list_item_open list_item_close tr_open tr_close table_close blockquote_open
    blockquote_close fence code_block admonition_open tag_open tag_close""".split()
)
_CONTAINERS = ("list_item_open", "blockquote_open", "admonition_open")
_CHECKBOX = re.compile(r"\[([ xX~/-]?)\]\*?(?:\s+|$)")
_MARKS = {"": " ", "X": "x", "-": "~", "/": "~"}
_VOID_HTML = frozenset(("br", "hr", "img", "input", "source"))
# MkDocs' `!!! note "Title"` over indented text, or a `:::note` line, as in Docusaurus.
_ADMONITION = re.compile(
    r'(?:(?:!!!|\?\?\?\+?) ?[A-Za-z][\w-]*+(?: [\w-]++){0,3}|===[!+]?(?= "))(?: ++"(.*)")?'
    r"|:::++ ?(?:\{?[\w-]++\}?(?:\[(.*)\]| ++(.*))?)?"
)


class OutOfSteps(Exception):
    """The document is huge, or has a shape that makes markdown-it reread the same lines without end."""


class State(StateBlock):
    """What the plug-in keeps while one document is parsed."""

    def __init__(self, source: Scanner) -> None:
        text = "\n".join(source.written)
        super().__init__(text, PARSER, {}, [])
        self.source, self.builder = source, _Builder(source)
        self.token = Token("", "", 0)
        self.has_underlines = bool(_UNDERLINE.search(text))
        self.comment_ends = [match.start() for match in re.finditer("-->", text)]
        # The size guard: each token, and each look at a line, is a step.
        # In proportion to the text, and past MAX_STEPS only where limits.file_kb was raised.
        self.steps_left = min(10_000 + 4 * len(text), max(MAX_STEPS, len(text) // 4))

    def push(self, ttype: str, tag: str, nesting: Literal[-1, 0, 1]) -> Token:
        """No list of tokens is kept. A rule fills the one token in, and it is read before its next use."""
        self.steps_left -= 1
        self.level += nesting
        if self.level >= MAX_NESTING - 1 and ttype in _CONTAINERS:
            self.source.problem(f"it nests deeper than {MAX_LISTS} levels", self.source.numbers[self.line])
        token = self.token
        if token.type in _READ_TOKENS:
            self.builder.take(token)
        token.type, token.tag, token.info = ttype, tag, ""
        return token

    def is_code_block(self, line: int) -> bool:
        return self.sCount[line] - self.blkIndent >= 4 and self.source.indents_code


def _extras(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Reads a tag alone on its line, an admonition or a comment."""
    assert isinstance(state, State)
    at = state.bMarks[start] + state.tShift[start]
    line = state.src[at : state.eMarks[start]].rstrip()
    tag, admonition = _TAG.fullmatch(line), _ADMONITION.fullmatch(line)
    after = start + 1 if tag or admonition else _line_after_comment(state, line, at)
    if silent or not after:
        return bool(after)
    state.line = min(after, end)
    if tag:  # as plain HTML it would swallow the Markdown that follows
        token = state.push("tag_close" if tag[1] else "tag_open", tag[2].lower(), 0)
        token.map, token.info = [start, after], tag[3].strip()
    elif admonition:
        token = state.push("admonition_open", "", 1)
        token.map, token.content = [start, after], "".join(admonition.groups(""))
        if not line.startswith(":"):  # its text is indented
            outer, state.blkIndent = state.blkIndent, state.sCount[start] + 4
            state.md.block.tokenize(state, after, end)
            state.blkIndent = outer
        state.push("admonition_close", "", -1)
    return True


def _line_after_comment(state: State, line: str, at: int) -> int:
    """0 if the line opens no comment that is closed, or if it is a paragraph that opens with one."""
    following = bisect_right(state.comment_ends, at + 1)
    if not line.startswith("<!--") or following == len(state.comment_ends) or line.partition("-->")[2]:
        return 0
    return bisect_right(state.eMarks, state.comment_ends[following]) + 1


def _definition(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A link definition, kept to a few lines: markdown-it copies an unclosed title once for each."""
    whole, state.lineMax = state.lineMax, min(state.lineMax, start + DEFINITION_LINES)
    found = reference(state, start, end, silent)
    state.lineMax = whole
    return found


def _first_match(chain: str, state: State, start: int, end: int, silent: bool) -> bool:
    """Stands in for one chain of markdown-it's rules, and spares a line those that cannot match it."""
    state.steps_left -= 1
    if state.steps_left < 0:
        raise OutOfSteps
    line = state.src[state.bMarks[start] + state.tShift[start] : state.eMarks[start]]
    for rule in _possible(chain, line[:1], "|" in line, state.is_code_block(start), state.has_underlines):
        if rule(state, start, end, silent):
            return True
    return False


@cache
def _possible(chain: str, first: str, has_bar: bool, is_code: bool, has_underlines: bool) -> list[Rule]:
    may_match = {name: first in openings and not is_code for name, openings in _OPENINGS.items()}
    may_match |= {"table": has_bar, "code": is_code, "lheading": has_underlines}
    names = dict(zip(_RULES.getRules(""), _RULES.get_active_rules(), strict=True))
    return [rule for rule in _RULES.getRules(chain) if may_match.get(names[rule], True)]


# The first chain opens a block, and always matches. Each other one ends the kind of block that it names.
_CHAINS = ["", "paragraph", "reference", "blockquote", "list"]
_RULES = MarkdownIt("commonmark").enable("table").disable("html_block").block.ruler
_RULES.before("table", "extras", _extras, {"alt": _CHAINS})
_RULES.at("reference", _definition)
PARSER = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING})
PARSER.block.ruler.enableOnly([])
for _chain in _CHAINS:
    PARSER.block.ruler.push(f"{_chain} chain", cast(Rule, partial(_first_match, _chain)), {"alt": [_chain]})


def add_blocks(source: Scanner) -> None:
    """Parse the Markdown that the scanner has written, into its document."""
    source.write("", number=max(source.numbers[-1:], default=1))
    state = State(source)
    try:
        PARSER.block.tokenize(state, 0, state.lineMax)
    except OutOfSteps:
        problem = "it has too many blocks to read past this line; split the file"
        source.problem(problem, source.numbers[state.line])
    state.builder.take(state.token)


class _Builder:
    def __init__(self, source: Scanner) -> None:
        self.source, self.blocks = source, source.document.blocks
        self.opened = ""  # the type of the last token
        self.quotes = 0  # how many quotations are open
        self.items: list[int] = []  # the positions of the open list items
        self.sections: list[int | Tag] = []  # the open ones: a heading's level, or a tag
        self.scope: tuple[str, ...] = ()  # their names
        self.header: tuple[str, ...] = ()
        self.cells: list[str] | None = None  # those of the open row

    def take(self, token: Token) -> None:
        match token.type:
            case "inline":
                self._text(self.source.inline(token.content), token)
            case "list_item_open":
                item = self._add("item", "", token)  # its end is not known yet
                item.level, item.info, item.end = item.level + 1, token.info, item.line
                self.items.append(len(self.blocks) - 1)
            case "list_item_close":
                self.items.pop()
            case "heading_open":
                self._heading(token)
            case "tr_open":
                self.cells = []
            case "tr_close":
                self._row(tuple(self.cells or ()), token)
                self.cells = None
            case "table_close":
                self.header = ()
            case "blockquote_open":
                self.quotes += 1
            case "blockquote_close":
                self.quotes -= 1
            case "fence" | "code_block":
                self._code(token)
            case "admonition_open" if token.content:
                self._add("paragraph", f"**{token.content}**", token)
            case "tag_open" if token.tag not in _VOID_HTML and not token.info.endswith("/"):
                tag = Tag(token.tag, token.info, self._lines(token)[0], self.source.numbers[-1])
                self.source.document.tags.append(tag)
                self._enter(f"<{tag.name}>", tag)
            case "tag_close" if f"<{token.tag}>" in self.scope:
                self._close_tag(token)
        self.opened = token.type

    def _text(self, text: str, token: Token) -> None:
        """It belongs to the row, item or heading that has just been opened, or else is a paragraph."""
        if self.cells is not None:
            self.cells.append(text)
        elif self.opened == "list_item_open":
            item = self.blocks[-1]
            if box := _CHECKBOX.match(text):
                item.checkbox, item.starred = _MARKS.get(box[1], box[1]), "*" in box[0]
                text = text[box.end() :]
            item.text, item.end = text, self._lines(token)[1]
        elif self.opened != "heading_open":
            if text:
                self._add("paragraph", text, token)
        elif self.blocks[-1].kind == "heading":
            self.blocks[-1].text = text
            self._enter(text[:MAX_NAME], self.blocks[-1].level)
        else:
            self.blocks[-1].text = f"**{text}**"

    def _heading(self, token: Token) -> None:
        if self.quotes or self.items:  # there it starts no section, and is only a line in bold
            self._add("paragraph", "", token)
            return
        level = int(token.tag[1])
        while self.sections and self.sections[-1] in range(level, 7):
            self._leave()
        self._add("heading", "", token).level = level

    def _row(self, cells: tuple[str, ...], token: Token) -> None:
        """The token still has the line of the last cell."""
        if self.header:
            row = self._add("row", " | ".join(cells), token)
            row.cells, row.header = cells, self.header[: len(cells)]
        else:
            self.header = tuple(name[:MAX_NAME] for name in cells)

    def _code(self, token: Token) -> None:
        block = self._add("code", token.content.rstrip("\n"), token)
        block.info = token.info.strip().lower()
        first, after = token.map or (0, 0)
        has_no_closing_line = token.content.count("\n") == after - first - 1
        if token.type == "fence" and after >= len(self.source.numbers) - 1 and has_no_closing_line:
            self.source.problem("a code fence is never closed", block.line)

    def _close_tag(self, token: Token) -> None:
        """Whatever is still open inside the tag ends with it."""
        while self.sections:
            if isinstance(section := self._leave(), Tag):
                section.end, section.closed = self._lines(token)[0], section.name == token.tag
                if section.closed:
                    return

    def _lines(self, token: Token) -> tuple[int, int]:
        """The token's first and last line in the file."""
        first, after = token.map or (0, 1)
        return self.source.numbers[first], self.source.numbers[after - 1]

    def _add(self, kind: BlockKind, text: str, token: Token) -> Block:
        parent = self.items[-1] if self.items else -1
        line, end = self._lines(token)
        block = Block(kind, text, line, end, self.scope, len(self.items), parent, self.quotes > 0)
        self.blocks.append(block)
        return block

    def _enter(self, name: str, section: int | Tag) -> None:
        if len(self.sections) < MAX_SECTIONS:
            self.sections.append(section)
            self.scope += (name,)

    def _leave(self) -> int | Tag:
        self.scope = self.scope[:-1]
        return self.sections.pop()
