"""A document of any format, as a flat list of blocks that know their lines and their place."""

from dataclasses import dataclass, field
from typing import Any, Literal

BlockKind = Literal["heading", "paragraph", "item", "row", "code"]


@dataclass(slots=True)
class Block:
    kind: BlockKind
    text: str  # inline Markdown, whatever the format, with its line breaks; cells are joined by " | "
    line: int
    end: int  # its last line, not counting blocks nested in it
    scope: tuple[str, ...]  # the headings and "<tags>" around it, outermost first
    level: int = 0  # a heading's level, or how many lists deep the block is
    parent: int = -1  # the position in `blocks` of the list item that holds it
    quoted: bool = False
    checkbox: str = ""  # " ", "x" or "~" on an item that has a box
    starred: bool = False  # a star follows its box
    cells: tuple[str, ...] = ()
    header: tuple[str, ...] = ()  # a row's column names
    info: str = ""  # a fence's language, or an item's number

    @property
    def section(self) -> str:
        """The heading or "<tag>" that it stands directly under."""
        return self.scope[-1] if self.scope else ""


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
    only_includes: bool = False  # it has no text but that of other files, which are not read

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
