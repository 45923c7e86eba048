"""A document, cut at each of its headings."""

from typing import NamedTuple

from sdd.read.document import Block, Document


class Section(NamedTuple):
    headings: tuple[Block, ...]  # those above it, outermost first, and its own
    blocks: list[Block]
    first: int
    last: int


def sections(document: Document) -> list[Section]:
    found = [Section((), [], document.body_line, 0)]
    for block in document.blocks:
        if block.kind == "heading":
            above = (heading for heading in found[-1].headings if heading.level < block.level)
            found.append(Section((*above, block), [], block.line, 0))
        else:
            found[-1].blocks.append(block)
    ends = [section.first - 1 for section in found[1:]] + [document.text.rstrip("\n").count("\n") + 1]
    return [section._replace(last=end) for section, end in zip(found, ends, strict=True) if section.blocks]


def with_context(document: Document, section: Section, block: Block) -> list[Block]:
    """A statement with what gives it its meaning: its parent items, its lead sentence and its headings."""
    chain = [block]
    while chain[-1].parent >= 0:
        chain.append(document.blocks[chain[-1].parent])
    if (top := chain[-1]).kind != "paragraph":
        prose = [b for b in section.blocks if b.kind == "paragraph" and b.parent < 0 and b.line < top.line]
        chain += [lead for lead in prose[-1:] if leads_in(lead)]
    return [*chain, *section.headings]


def leads_in(block: Block) -> bool:
    return block.text.rstrip("*_").endswith(":")
