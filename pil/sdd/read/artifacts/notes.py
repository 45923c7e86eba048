"""A Markdown file that sdd lists, shortens or adds to: its fields, its headings and where it may be cut."""

import re
from typing import Any, NamedTuple

from sdd.core.knowledge.words import Words
from sdd.core.markers import blanked
from sdd.core.text import fold
from sdd.read.model.document import Block, Document
from sdd.read.parsing import parse

HEAD_LINES = 25  # after the frontmatter; a note's fields stand in these
_FIELD = re.compile(r"^[*_]{0,2}([^\W\d_][^\n:*_]{0,40})[*_]{0,2}:[*_ ]{0,4}(.+)", re.M)
_SUMMARY = Words("memory.summary")
_STATUS = Words("fields.status")
_BELONGS_TO = Words("memory.belongs_to")


class Note(NamedTuple):
    text: str  # without the record that sdd adds to what it writes; the other lines keep their numbers
    front: dict[str, Any]
    head: str  # the frontmatter as written
    title: str
    summary: str  # as declared, else the first prose that is no field
    status: str
    ties: list[str]  # the requests and batches that it says it belongs to
    headings: list[Block]
    blocks: list[Block]  # those that no list item holds; a cut before one of them splits nothing
    has_open_fence: bool

    @property
    def body(self) -> str:
        return self.text[len(self.head) :]


def read_note(text: str) -> Note:
    document = parse(blanked(text, "record"))
    prose = (block.text for block in document.blocks if block.kind in ("paragraph", "item") and block.text)
    opening = next((text for text in prose if not _is_field(text)), "")
    return Note(
        text=document.text,
        front=document.front,
        head=document.head,
        title=document.title,
        summary=next(iter(_fields(document, _SUMMARY)), opening),
        status=next(iter(_fields(document, _STATUS)), ""),
        ties=_fields(document, _BELONGS_TO),
        headings=[block for block in document.blocks if block.kind == "heading"],
        blocks=[block for block in document.blocks if block.parent < 0],
        has_open_fence=any("fence" in problem for _, problem in document.problems),
    )


def read_head(text: str) -> Note:
    """The frontmatter and the first lines: all that an index needs, at a fraction of the cost."""
    front = text.count("\n", 0, text.find("\n---", 3) + 1) if text.startswith("---") else 0
    return read_note("\n".join(text.split("\n")[: front + HEAD_LINES]))


def code_lines(text: str) -> set[int]:
    """The numbers of the lines that are code."""
    code = (block for block in parse(text).blocks if block.kind == "code")
    return {line for block in code for line in range(block.line, block.end + 1)}


def _is_field(text: str) -> bool:
    """A short line such as `Owner: billing`."""
    match = _FIELD.match(text)
    return bool(match and len(match[0]) <= 120)


def _fields(document: Document, names: Words) -> list[str]:
    """The values under these names: those of the frontmatter, then those of `Name: value` lines."""
    pairs = list(document.front.items())
    for block in document.blocks:
        if block.kind != "code" and block.line < document.body_line + HEAD_LINES:
            pairs += _FIELD.findall(block.text)
    values = (value for name, value in pairs if fold(name) in names and isinstance(value, str))
    return [value.strip() for value in values if value.strip()]
