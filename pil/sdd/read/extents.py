"""Where each section and block of a document begins and ends."""

from typing import Any, NamedTuple

from sdd.read.model.ids import leading_id
from sdd.read.parsing import parse
from sdd.read.passages.places import part_named


class Extent(NamedTuple):
    """A heading with its section, or a block with all that is nested in it."""

    line: int
    end: int
    is_section: bool
    part: str  # the ID or number by which it is cited, if it has one


def extents(path: str, text: str) -> list[Extent]:
    """In order of their first lines."""
    blocks = parse(text, path=path).blocks
    ends = [text.count("\n") + 1] * len(blocks)
    holders: list[int] = []
    for position, block in enumerate(blocks):
        while holders:
            holder = blocks[holders[-1]]
            if holder.kind == "heading":
                is_inside = block.kind != "heading" or block.level > holder.level
            else:
                is_inside = block.parent >= holders[-1]
            if is_inside:
                break
            ends[holders.pop()] = block.line - 1
        holders.append(position)
    return [
        Extent(block.line, end, True, part_named(block.text))
        if block.kind == "heading"
        else Extent(block.line, end, False, leading_id(block.text))
        for block, end in zip(blocks, ends, strict=True)
    ]


def code_lines(text: str) -> set[int]:
    """The numbers of the lines of Markdown that are code."""
    code = (block for block in parse(text).blocks if block.kind == "code")
    return {line for block in code for line in range(block.line, block.end + 1)}


def front_and_body(text: str) -> tuple[dict[str, Any], str]:
    document = parse(text, most_lines=0)
    return document.front, document.body
