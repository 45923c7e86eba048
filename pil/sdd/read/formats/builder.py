"""What a format's parser calls, in the order of the text, to make a document's blocks."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sdd.read.document import Block, BlockKind, Document, Tag

MAX_NAME = 500  # of a heading or a column, as each block under it carries it
MAX_SECTIONS = 60  # one inside another
MAX_LISTS = 29
TOO_DEEP = f"it nests deeper than {MAX_LISTS} levels"
_CHECKBOX = re.compile(r"\[([ xX~/-]?)\]\*?(?:\s+|$)")
_MARKS = {"": " ", "X": "x", "-": "~", "/": "~"}


class TooLarge(Exception):
    """Reading ends at this line. The blocks before it stand."""

    def __init__(self, line: int) -> None:
        self.line = line


class _Section(NamedTuple):
    name: str
    level: int = 0  # a heading's
    tag: Tag | None = None


class Builder:
    """Text is inline Markdown, and lines are the file's. `first_line` is the first that the parser gets."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.first_line = document.body_line
        self.quotes = 0  # how many quotations are open
        self.has_sections = False  # whether there was a heading below the title
        self._first_include = 0
        self._sections: list[_Section] = []
        self._scope: tuple[str, ...] = ()
        self._items: list[int] = []  # the positions of the open list items

    def heading(self, text: str, level: int, line: int, end: int) -> None:
        if self.quotes or self._items:
            self.label(text, line, end)
            return
        self.has_sections |= level > 1
        keep = len(self._sections)
        while keep and self._sections[keep - 1].level >= level:
            keep -= 1
        self._leave(keep)
        self._add("heading", text, line, end).level = level
        self._enter(_Section(text[:MAX_NAME], level))

    def label(self, text: str, line: int, end: int) -> None:
        """A title that starts no section, such as an admonition's."""
        self._add("paragraph", f"**{text}**", line, end)

    def paragraph(self, text: str, line: int, end: int) -> None:
        if text:
            self._add("paragraph", text, line, end)

    def open_item(self, line: int, number: str = "") -> None:
        """Until `close_item`, blocks are nested in this one."""
        item = self._add("item", "", line, line)
        item.level, item.info = item.level + 1, number
        self._items.append(len(self.document.blocks) - 1)

    def item_text(self, text: str, end: int) -> None:
        """The open item's own words."""
        item = self.document.blocks[self._items[-1]]
        if box := _CHECKBOX.match(text):
            item.checkbox = _MARKS.get(box[1], box[1])
            item.starred = "*" in box[0]
            text = text[box.end() :]
        item.text, item.end = text, end

    def close_item(self) -> None:
        self._items.pop()

    def code(self, text: str, language: str, line: int, end: int) -> None:
        self._add("code", text.rstrip("\n"), line, end).info = language.strip().lower()

    def row(self, cells: Sequence[str], header: tuple[str, ...], line: int, end: int) -> None:
        block = self._add("row", " | ".join(cells), line, end)
        block.cells, block.header = tuple(cells), tuple(name[:MAX_NAME] for name in header[: len(cells)])

    def open_tag(self, tag: Tag) -> None:
        self.document.tags.append(tag)
        self._enter(_Section(f"<{tag.name}>", tag=tag))

    def close_tag(self, name: str, line: int) -> None:
        for keep in reversed(range(len(self._sections))):
            if (tag := self._sections[keep].tag) and tag.name == name:
                for section in self._sections[keep:]:
                    if section.tag:
                        section.tag.end = line
                tag.closed = True
                self._leave(keep)
                return

    def field(self, name: str, value: str) -> None:
        """What the document says of itself in its header, as frontmatter would."""
        self.document.front.setdefault(name.lower(), value)

    def include(self, line: int) -> None:
        """Another file is never read. That is worth saying where it opens a section."""
        self._first_include = self._first_include or line
        last = self.document.blocks[-1] if self.document.blocks else None
        if last and last.kind == "heading" and last.level > 1:
            self.problem(line, "the text that this section includes from another file is not read")

    def finish(self) -> None:
        if self._first_include and not self.document.blocks:
            self.document.only_includes = True
            self.problem(self._first_include, "it only includes another file, which is not read from here")

    def problem(self, line: int, message: str) -> None:
        self.document.problems.append((line, message))

    def _add(self, kind: BlockKind, text: str, line: int, end: int) -> Block:
        parent = self._items[-1] if self._items else -1
        block = Block(kind, text, line, end, self._scope, len(self._items), parent, quoted=self.quotes > 0)
        self.document.blocks.append(block)
        return block

    def _enter(self, section: _Section) -> None:
        if len(self._sections) < MAX_SECTIONS:
            self._sections.append(section)
            self._scope += (section.name,)

    def _leave(self, keep: int) -> None:
        del self._sections[keep:]
        self._scope = self._scope[:keep]
