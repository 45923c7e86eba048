"""The things that a document lists, each whole: an item with its sub-items, a heading with its section.

Maps keep hashes of an entry's text, so that text is frozen. That is why an entry is not made of passages.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from sdd.read.model.document import Block
from sdd.read.model.ids import ID, cited_ids, id_key, leading_id, part_named
from sdd.read.parsing import parse
from sdd.read.text.prose import plain

_ID_LABEL = re.compile(rf"\*\*{ID}|{ID}(?::| [—–-] )")
_NEXT_ID_LABEL = re.compile(rf"\n(?={_ID_LABEL.pattern})")


class Entry(NamedTuple):
    id: str  # the ID that it leads with; or empty
    line: int
    end: int
    headings: tuple[str, ...]  # those above it, outermost first
    lead: str  # its own first block, as one line
    text: str  # with all that it holds. Wrapping, emphasis, link targets and ticks leave no trace in it
    cites: frozenset[str]  # the keys of the IDs in its text, and of the ID that it stands under


class Extent(NamedTuple):
    """A heading with its section, or a block with all that it holds."""

    line: int
    end: int  # the line before whatever follows
    is_section: bool
    part: str  # the ID or number by which it is cited, if it has one


def extents(path: str, text: str) -> list[Extent]:
    """In order of their first lines."""
    blocks = parse(text, path=path).blocks
    starts = [*(block.line for block in blocks), text.count("\n") + 2]
    found = []
    for at, block in enumerate(blocks):
        is_section = block.kind == "heading"
        part = part_named(block.text) if is_section else leading_id(block.text)
        found.append(Extent(block.line, starts[_after(blocks, at)] - 1, is_section, part))
    return found


def entries(path: str, text: str, *, every: bool = False) -> list[Entry]:
    """Each block that stands by itself or has an ID of its own; or, with `every`, each block."""
    blocks = list(_split_at_ids(parse(text, path=path).blocks))
    texts = [plain(block.text[:6000]) for block in blocks]
    found = []
    holders: list[tuple[int, str]] = []  # the end and the ID of each block with an ID that is still open
    for at, block in enumerate(blocks):
        holders = [(end, id) for end, id in holders if end > at]
        id = leading_id(block.text)
        stands_alone = block.kind != "heading" and block.parent < 0 and not holders
        if not (every or id or stands_alone):
            continue
        end = _after(blocks, at)
        whole = " ".join(texts[at:end])
        cites = frozenset(map(id_key, [*cited_ids(whole), *(id for _, id in holders)]))
        found.append(Entry(id, block.line, blocks[end - 1].end, block.scope, texts[at], whole, cites))
        if id:
            holders.append((end, id))
    return found


def _after(blocks: list[Block], at: int) -> int:
    """The position of the first block that this one does not hold."""
    later = range(at + 1, len(blocks))
    return next((end for end in later if not _holds(blocks[at], blocks[end])), len(blocks))


def _holds(block: Block, later: Block) -> bool:
    """Whether a block that holds all between them holds this later one too."""
    if later.kind == "heading":
        return block.kind == "heading" and later.level > block.level
    if block.kind == "item":
        return later.level > block.level or (later.level == block.level and later.kind != "item")
    if _is_labelled(block):
        return later.scope == block.scope and not _is_labelled(later)
    return block.kind == "heading"


def _is_labelled(block: Block) -> bool:
    """Whether it is a paragraph such as `**RF-01:** ...`, which holds what follows as a heading would."""
    return block.kind == "paragraph" and block.parent < 0 and bool(_ID_LABEL.match(block.text))


def _split_at_ids(blocks: list[Block]) -> Iterator[Block]:
    """Requirements often have no blank line between them."""
    for block in blocks:
        texts = _NEXT_ID_LABEL.split(block.text) if _is_labelled(block) else []
        if len(texts) < 2:
            yield block
            continue
        line = block.line
        for text in texts:
            yield replace(block, text=text, line=line, end=line + text.count("\n"))
            line += text.count("\n") + 1
