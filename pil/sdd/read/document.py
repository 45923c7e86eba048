"""The one Markdown reader: a document as a flat list of blocks that know their lines and their place."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal

from markdown_it.token import Token

from sdd.read.formats.markdown_lines import scan
from sdd.read.formats.markdown_rules import MAX_NESTING

MAX_NAME = 500  # of a heading or a column, as each block under it carries it
_CHECKBOX = re.compile(r"\[([ xX~/-]?)\]\*?(?:\s+|$)")
_FRONTMATTER = re.compile(r"\A\s*+^---[ \t]*\n(?=[ \t]*(?:#.*\n\s*+)*+[\w\"'][^\n:]*:)", re.M)
_FRONTMATTER_END = re.compile(r"^(?:---|\.\.\.)[ \t]*$", re.M)
_RULE_KEYS = frozenset(("globs", "alwaysApply", "applyTo", "paths", "fileMatchPattern"))


@dataclass(slots=True)
class Block:
    kind: Literal["heading", "paragraph", "item", "row", "code"]
    text: str  # inline Markdown as written, with its line breaks; a row's cells are joined by " | "
    line: int
    end: int  # its last line, not counting blocks nested in it
    scope: tuple[str, ...]  # the headings and "<tags>" around it, outermost first
    level: int = 0  # a heading's level, or how many lists deep the block is
    parent: int = -1  # the position in `blocks` of the list item that holds it
    checkbox: str = ""  # " ", "x" or "~" on an item that has a box
    quoted: bool = False
    cells: tuple[str, ...] = ()
    header: tuple[str, ...] = ()  # a row's column names
    info: str = ""  # a fence's language, or an item's number


@dataclass(slots=True)
class Tag:
    name: str
    attributes: str
    line: int
    end: int
    closed: bool = False


@dataclass(slots=True)
class Document:
    text: str
    front: dict[str, Any] = field(default_factory=dict)  # every scalar is text; top-level keys are lower case
    body_line: int = 1
    blocks: list[Block] = field(default_factory=list)
    tags: list[Tag] = field(default_factory=list)
    problems: list[tuple[int, str]] = field(default_factory=list)  # what could not be read, by line

    @property
    def title(self) -> str:
        first = next((b.text for b in self.blocks if b.kind == "heading" and b.level == 1), "")
        declared = self.front.get("title")
        return first or (declared if isinstance(declared, str) else "")

    @property
    def head(self) -> str:
        """The frontmatter as written, with its last line break."""
        return "".join(f"{line}\n" for line in self.text.split("\n")[: self.body_line - 1])

    @property
    def body(self) -> str:
        return self.text[len(self.head) :]


def parse(text: str, most_lines: int | None = None, skipping: tuple[str, ...] = ()) -> Document:
    """Read normalised text. Never raises: what cannot be read goes to `problems`."""
    document = Document(text)
    _read_frontmatter(document)
    lines = _emptied(text, skipping).split("\n")[document.body_line - 1 :][:most_lines]
    tokens, numbers, stopped = scan(lines, document.body_line)
    if stopped:
        document.problems.append((stopped, "it has too many blocks to read past this line; split the file"))
    _Builder(document, tokens, numbers).run()
    return document


def _emptied(text: str, tags: tuple[str, ...]) -> str:
    """The text with what these tags hold turned into blank lines."""
    for tag in tags:
        kept, done = [], 0
        for opening in re.finditer(f"<{tag}>\n", text):
            if opening.start() < done or text[opening.start() - 1] not in " \n":
                continue
            if (end := text.find(f"</{tag}>", opening.end())) < 0:
                break
            kept += [text[done : opening.end()], "\n" * text.count("\n", opening.end(), end)]
            done = end
        text = "".join(kept) + text[done:]
    return text


def _read_frontmatter(document: Document) -> None:
    text = document.text
    start = _FRONTMATTER.match(text)
    end = start and _FRONTMATTER_END.search(text, start.end())
    if not start or not end:
        return
    from sdd.core.yamlio import YamlError, load_yaml

    document.body_line = text.count("\n", 0, end.start()) + 2
    try:
        first = text.count("\n", 0, start.end()) + 1
        front = load_yaml(text[start.end() : end.start()], "frontmatter", first_line=first)
    except YamlError as error:
        # One bad line should not hide a plain `status: draft` beside it.
        written = text[start.end() : end.start()]
        pairs = re.findall(r"^([\w-]+):[ \t]+(.+)", written, re.M)
        front = {key: value.strip(" \"'") for key, value in pairs}
        if not _is_rule_header(written):
            document.problems.append((error.line, f"the frontmatter is not valid YAML: {error.cause}"))
    if isinstance(front, dict):
        document.front = {str(key).lower(): value for key, value in front.items()}


def _is_rule_header(written: str) -> bool:
    """Clients write a rule's header as `key: value` lines that need not be YAML, such as `globs: *.py`."""
    keys = [line.partition(":")[0] for line in written.split("\n") if line.strip() and line[0] != "#"]
    return not _RULE_KEYS.isdisjoint(keys) and all(key.replace("-", "_").isidentifier() for key in keys)


def _without_comments(text: str) -> str:
    if "<!--" not in text:
        return text
    kept, at = [], 0
    while (start := text.find("<!--", at)) >= 0 and (end := text.find("-->", start)) >= 0:
        in_code = text[start - 1 : start] == "`"
        kept.append(text[at : end + 3] if in_code else text[at:start] + "\n" * text.count("\n", start, end))
        at = end + 3
    return ("".join(kept) + text[at:]).strip()


class _Builder:
    """Flattens markdown-it's token stream."""

    def __init__(self, document: Document, tokens: list[Token], numbers: list[int]) -> None:
        self.document, self.tokens, self.numbers = document, tokens, numbers
        self.frames: list[tuple[int, str, Tag | None]] = []  # (heading level or 0, name, tag)
        self.scope: tuple[str, ...] = ()
        self.items: list[int] = []
        self.quotes = 0

    def run(self) -> None:
        for at, token in enumerate(self.tokens):
            if handler := _HANDLERS.get(token.type):
                handler(self, token, at)

    def add(self, kind: Any, text: str, token: Token) -> Block:
        first, after = token.map or (0, 1)
        line, end = self.numbers[first], self.numbers[min(max(first, after - 1), len(self.numbers) - 1)]
        parent = self.items[-1] if self.items else -1
        block = Block(kind, text, line, end, self.scope, len(self.items), parent, quoted=self.quotes > 0)
        self.document.blocks.append(block)
        if token.level >= MAX_NESTING - 2:
            self.document.problems.append((line, f"it nests deeper than {MAX_NESTING // 2 - 1} levels"))
        return block

    def enter(self, keep: int, frame: tuple[int, str, Tag | None] | None = None) -> None:
        self.frames[keep:] = [frame] if frame and keep < MAX_NESTING else []
        self.scope = tuple(name for _, name, _ in self.frames)

    def heading(self, token: Token, at: int) -> None:
        level, text = int(token.tag[1]), _without_comments(self.tokens[at + 1].content)
        if self.quotes or self.items:  # a quoted heading labels the quote; it starts no section
            self.add("paragraph", f"**{text}**", token)
            return
        keep = len(self.frames)
        while keep and self.frames[keep - 1][0] >= level:
            keep -= 1
        self.enter(keep)
        self.add("heading", text, token).level = level
        self.enter(keep, (level, text[:MAX_NAME], None))

    def paragraph(self, token: Token, at: int) -> None:
        text = _without_comments(self.tokens[at + 1].content)
        if at and self.tokens[at - 1].type == "list_item_open":
            self.fill(self.document.blocks[-1], text, token)
        elif text:
            self.add("paragraph", text, token)

    def fill(self, item: Block, text: str, token: Token) -> None:
        if box := _CHECKBOX.match(text):
            item.checkbox = {"": " ", "X": "x", "-": "~", "/": "~"}.get(box[1], box[1])
            text = text[box.end() :]
        item.text, item.end = text, self.numbers[(token.map or (0, 1))[1] - 1]

    def plain_item(self, token: Token, _: int) -> None:
        item = self.add("item", "", token)
        item.level = 1
        self.fill(item, _without_comments(token.content), token)

    def item(self, token: Token, _: int) -> None:
        block = self.add("item", "", token)
        block.level, block.info, block.end = block.level + 1, token.info, block.line
        self.items.append(len(self.document.blocks) - 1)

    def item_end(self, _token: Token, _: int) -> None:
        self.items.pop()

    def quote(self, token: Token, _: int) -> None:
        self.quotes += token.nesting

    def code(self, token: Token, _: int) -> None:
        block = self.add("code", token.content.rstrip("\n"), token)
        block.info = token.info.strip().lower()
        first, after = token.map or (0, 0)
        if (
            token.type == "fence"
            and after == len(self.numbers)
            and token.content.count("\n") == after - first - 1
        ):
            self.document.problems.append((block.line, "a code fence is never closed"))

    def row(self, token: Token, _: int) -> None:
        cells = tuple(map(_without_comments, token.meta["cells"]))
        block = self.add("row", " | ".join(cells), token)
        block.cells, block.header = cells, tuple(name[:MAX_NAME] for name in token.meta["header"])

    def tag(self, token: Token, _: int) -> None:
        tag = Tag(token.tag, token.info, self.numbers[(token.map or (0,))[0]], self.numbers[-1])
        self.document.tags.append(tag)
        self.enter(len(self.frames), (0, f"<{tag.name}>", tag))

    def tag_end(self, token: Token, _: int) -> None:
        for keep in reversed(range(len(self.frames))):
            if (tag := self.frames[keep][2]) and tag.name == token.tag:
                for _level, _name, inner in self.frames[keep:]:
                    if inner:
                        inner.end = self.numbers[(token.map or (0,))[0]]
                tag.closed = True
                self.enter(keep)
                return


_HANDLERS = {
    "heading_open": _Builder.heading,
    "paragraph_open": _Builder.paragraph,
    "plain_item": _Builder.plain_item,
    "list_item_open": _Builder.item,
    "list_item_close": _Builder.item_end,
    "blockquote_open": _Builder.quote,
    "blockquote_close": _Builder.quote,
    "fence": _Builder.code,
    "code_block": _Builder.code,
    "row": _Builder.row,
    "tag_open": _Builder.tag,
    "tag_close": _Builder.tag_end,
}
