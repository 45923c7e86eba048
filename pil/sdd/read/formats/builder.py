"""A document's blocks, from markdown-it's tokens."""

import re
from typing import NamedTuple

from markdown_it.token import Token

from sdd.read.formats.markdown_rules import MAX_LISTS, MAX_NESTING, PARSER, OutOfSteps, State
from sdd.read.formats.scanner import Scanner
from sdd.read.model.document import Block, BlockKind, Tag

MAX_NAME = 500  # of a heading or a column, as each block under it carries it
MAX_SECTIONS = 60  # one inside another
_CONTAINERS = ("list_item_open", "blockquote_open", "admonition_open")
_CHECKBOX = re.compile(r"\[([ xX~/-]?)\]\*?(?:\s+|$)")
_MARKS = {"": " ", "X": "x", "-": "~", "/": "~"}


class _Section(NamedTuple):
    level: int = 0  # a heading's
    tag: Tag | None = None


def add_blocks(source: Scanner) -> None:
    """Parse the Markdown that the scanner has written, into its document."""
    source.write("", number=max(source.numbers[-1:], default=1))
    state = State("\n".join(source.written), source.indents_code)
    builder = _Builder(source, state.tokens)
    try:
        PARSER.block.tokenize(state, 0, state.lineMax)
    except OutOfSteps:
        source.problem(
            "it has too many blocks to read past this line; split the file", source.numbers[state.line]
        )
    for at, token in enumerate(state.tokens):
        builder.take(token, at)


class _Builder:
    def __init__(self, source: Scanner, tokens: list[Token]) -> None:
        self.source, self.tokens = source, tokens
        self.blocks = source.document.blocks
        self.quotes = 0  # how many quotations are open
        self.items: list[int] = []  # the positions of the open list items
        self.sections: list[_Section] = []
        self.scope: tuple[str, ...] = ()  # their names
        self.header: tuple[str, ...] = ()
        self.cells: list[str] = []

    def take(self, token: Token, at: int) -> None:
        if token.level >= MAX_NESTING - 2 and token.type in _CONTAINERS:
            self.source.problem(f"it nests deeper than {MAX_LISTS} levels", self._lines(token)[0])
        match token.type:
            case "inline":
                self._text(self.source.inline(token.content), at)
            case "list_item_open":
                item = self._add("item", "", token)
                item.level, item.info, item.end = item.level + 1, token.info, item.line
                self.items.append(len(self.blocks) - 1)
            case "list_item_close":
                self.items.pop()
            case "tr_close":
                self._row(self.tokens[at - 2])
            case "table_close":
                self.header = ()
            case "blockquote_open" | "blockquote_close":
                self.quotes += token.nesting
            case "fence" | "code_block":
                self._code(token)
            case "admonition_open" if token.content:
                self._add("paragraph", f"**{token.content}**", token)
            case "tag_open":
                tag = Tag(token.tag, token.info, self._lines(token)[0], self.source.numbers[-1])
                self.source.document.tags.append(tag)
                self._enter(f"<{tag.name}>", _Section(tag=tag))
            case "tag_close":
                self._close_tag(token)

    def _text(self, text: str, at: int) -> None:
        opening = self.tokens[at - 1]
        if opening.type == "heading_open":
            self._heading(text, opening)
        elif opening.type != "paragraph_open":
            self.cells.append(text)
        elif at > 1 and self.tokens[at - 2].type == "list_item_open":
            item = self.blocks[self.items[-1]]
            if box := _CHECKBOX.match(text):
                item.checkbox, item.starred = _MARKS.get(box[1], box[1]), "*" in box[0]
                text = text[box.end() :]
            item.text, item.end = text, self._lines(opening)[1]
        elif text:
            self._add("paragraph", text, opening)

    def _heading(self, text: str, token: Token) -> None:
        if self.quotes or self.items:  # there it starts no section
            self._add("paragraph", f"**{text}**", token)
            return
        level, keep = int(token.tag[1]), len(self.sections)
        while keep and self.sections[keep - 1].level >= level:
            keep -= 1
        self._leave(keep)
        self._add("heading", text, token).level = level
        self._enter(text[:MAX_NAME], _Section(level))

    def _row(self, last_cell: Token) -> None:
        if self.header:
            row = self._add("row", " | ".join(self.cells), last_cell)
            row.cells, row.header = tuple(self.cells), self.header[: len(self.cells)]
        else:
            self.header = tuple(name[:MAX_NAME] for name in self.cells)
        self.cells = []

    def _code(self, token: Token) -> None:
        block = self._add("code", token.content.rstrip("\n"), token)
        block.info = token.info.strip().lower()
        first, after = token.map or (0, 0)
        has_no_closing_line = token.content.count("\n") == after - first - 1
        if token.type == "fence" and after >= len(self.source.numbers) - 1 and has_no_closing_line:
            self.source.problem("a code fence is never closed", block.line)

    def _close_tag(self, token: Token) -> None:
        inner: list[Tag] = []
        for keep in reversed(range(len(self.sections))):
            inner += filter(None, [self.sections[keep].tag])
            if inner and inner[-1].name == token.tag:
                for tag in inner:
                    tag.end = self._lines(token)[0]
                inner[-1].closed = True
                self._leave(keep)
                return

    def _lines(self, token: Token) -> tuple[int, int]:
        """The token's first and last line in the file."""
        first, after = token.map or (0, 1)
        return self.source.numbers[first], self.source.numbers[max(first, after - 1)]

    def _add(self, kind: BlockKind, text: str, token: Token) -> Block:
        parent = self.items[-1] if self.items else -1
        block = Block(
            kind, text, *self._lines(token), self.scope, len(self.items), parent, quoted=self.quotes > 0
        )
        self.blocks.append(block)
        return block

    def _enter(self, name: str, section: _Section) -> None:
        if len(self.sections) < MAX_SECTIONS:
            self.sections.append(section)
            self.scope += (name,)

    def _leave(self, keep: int) -> None:
        del self.sections[keep:]
        self.scope = self.scope[:keep]
