"""The things that a document lists, each whole: an item with its sub-items, a heading with its section."""

from typing import NamedTuple

from sdd.read.document import Block, Document
from sdd.read.model.ids import cited_ids, id_key, leading_id
from sdd.read.prose import plain


class Entry(NamedTuple):
    id: str  # the ID that it leads with; or empty
    line: int
    end: int
    headings: tuple[str, ...]  # those above it, outermost first
    lead: str  # its own first block, as one line
    text: str  # with all that it holds. Wrapping, emphasis, link targets and ticks leave no trace in it
    cites: frozenset[str]  # the keys of the IDs in its text, and of the ID that it stands under


def entries(document: Document) -> list[Entry]:
    """Each block that stands by itself, and each one that has an ID of its own."""
    found = []
    for at, holders in enumerate(_holders(document.blocks)):
        block = document.blocks[at]
        under = [id for holder in holders if (id := leading_id(holder.text))]
        stands_alone = block.kind != "heading" and block.parent < 0 and not under
        if stands_alone or leading_id(block.text):
            entry = entry_at(document, at)
            found.append(entry._replace(cites=entry.cites.union(map(id_key, under))))
    return found


def entry_at(document: Document, at: int) -> Entry:
    """The block at this position, with all that it holds."""
    blocks, end = document.blocks, at + 1
    while end < len(blocks) and _holds(blocks[at], at, blocks[end]):
        end += 1
    texts = [plain(block.text[:6000]) for block in blocks[at:end]]
    text = " ".join(texts)
    cites = frozenset(map(id_key, cited_ids(text)))
    first, last = blocks[at], blocks[end - 1]
    return Entry(leading_id(first.text), first.line, last.end, first.scope, texts[0], text, cites)


def _holds(block: Block, at: int, later: Block) -> bool:
    if block.kind == "heading":
        return later.kind != "heading" or later.level > block.level
    return later.parent >= at


def _holders(blocks: list[Block]) -> list[list[Block]]:
    """For each block, the headings and items around it."""
    open_at: list[int] = []
    found = []
    for at, block in enumerate(blocks):
        while open_at and not _holds(blocks[open_at[-1]], open_at[-1], block):
            open_at.pop()
        found.append([blocks[holder] for holder in open_at])
        open_at.append(at)
    return found
