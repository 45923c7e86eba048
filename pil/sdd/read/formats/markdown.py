"""Markdown: markdown-it's tokens as blocks."""

from markdown_it import MarkdownIt
from markdown_it.token import Token

from sdd.read.document import Tag
from sdd.read.formats.builder import TOO_DEEP, Builder, TooLarge
from sdd.read.formats.markdown_lines import with_tags_apart
from sdd.read.formats.markdown_rules import MAX_NESTING, OutOfSteps, State, new_parser, prose

_PARSER = new_parser()
_PARSER.block.ruler.before("extras", "prose", prose)
_CONTAINERS = ("list_item_open", "blockquote_open", "admonition_open")


def parse(lines: list[str], out: Builder, parser: MarkdownIt = _PARSER) -> None:
    pieces, numbers = with_tags_apart(lines, out.first_line)
    state = State("\n".join(pieces) + "\n", parser)
    try:
        parser.block.tokenize(state, 0, state.lineMax)
    except OutOfSteps:
        raise TooLarge(numbers[min(state.line, len(numbers) - 1)]) from None
    finally:
        _Tokens(state.tokens, numbers, out).read()


class _Tokens:
    def __init__(self, tokens: list[Token], numbers: list[int], out: Builder) -> None:
        self.tokens, self.numbers, self.out = tokens, numbers, out
        self.header: tuple[str, ...] = ()
        self.cells: list[str] = []

    def read(self) -> None:
        for at, token in enumerate(self.tokens):
            if token.level >= MAX_NESTING - 2 and token.type in _CONTAINERS:
                self.out.problem(self.lines(token)[0], TOO_DEEP)
            match token.type:
                case "inline":
                    self.inline(_without_comments(token.content), at)
                case "list_item_open":
                    self.out.open_item(self.lines(token)[0], token.info)
                case "list_item_close":
                    self.out.close_item()
                case "tr_close":
                    self.row(self.tokens[at - 2])
                case "table_close":
                    self.header = ()
                case "blockquote_open" | "blockquote_close":
                    self.out.quotes += token.nesting
                case "fence" | "code_block":
                    self.code(token)
                case "admonition_open" if token.content:
                    self.out.label(token.content, *self.lines(token))
                case "tag_open":
                    self.out.open_tag(Tag(token.tag, token.info, self.lines(token)[0], self.numbers[-1]))
                case "tag_close":
                    self.out.close_tag(token.tag, self.lines(token)[0])

    def lines(self, token: Token) -> tuple[int, int]:
        """The token's first and last line in the file."""
        first, after = token.map or (0, 1)
        last = min(max(first, after - 1), len(self.numbers) - 1)
        return self.numbers[first], self.numbers[last]

    def inline(self, text: str, at: int) -> None:
        opening = self.tokens[at - 1]
        if opening.type == "heading_open":
            self.out.heading(text, int(opening.tag[1]), *self.lines(opening))
        elif opening.type != "paragraph_open":
            self.cells.append(text)
        elif at > 1 and self.tokens[at - 2].type == "list_item_open":
            self.out.item_text(text, self.lines(opening)[1])
        else:
            self.out.paragraph(text, *self.lines(opening))

    def row(self, last_cell: Token) -> None:
        if self.header:
            self.out.row(self.cells, self.header, *self.lines(last_cell))
        else:
            self.header = tuple(self.cells)
        self.cells = []

    def code(self, token: Token) -> None:
        line, end = self.lines(token)
        self.out.code(token.content, token.info, line, end)
        first, after = token.map or (0, 0)
        has_no_closing_line = token.content.count("\n") == after - first - 1
        if token.type == "fence" and after == len(self.numbers) and has_no_closing_line:
            self.out.problem(line, "a code fence is never closed")


def _without_comments(text: str) -> str:
    if "<!--" not in text:
        return text
    kept, at = [], 0
    while (start := text.find("<!--", at)) >= 0 and (end := text.find("-->", start)) >= 0:
        if text[start - 1 : start] == "`":
            kept.append(text[at : end + 3])
        else:
            kept.append(text[at:start] + "\n" * text.count("\n", start, end))
        at = end + 3
    return ("".join(kept) + text[at:]).strip()
