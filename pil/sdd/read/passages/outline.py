"""A section's blocks as a tree: each paragraph or item with the list or table that belongs to it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from sdd.core.knowledge.words import Words
from sdd.core.text import fold
from sdd.read.headings import NONE, meaning_of
from sdd.read.model.document import Block
from sdd.read.model.ids import SHORT_ID, leading_id
from sdd.read.passages.markup import unmarked
from sdd.read.prose import join, split_label
from sdd.read.terms import is_stop_word

# Fields often have no blank line between them. An ID in the middle of a sentence starts none.
_FIELD_START = re.compile(
    rf"\n(?=\*\*[^*\n]{{1,60}}(?::\*\*|\*\*:)|{SHORT_ID}(?!,? [a-z]))|(?<![^\W\d])\n(?={SHORT_ID})"
)
_EXAMPLE = Words("wording.example")


@dataclass(eq=False)
class Node:
    text: str  # inline Markdown
    block: Block
    line: int
    children: list["Node"] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.label, self.after_label = split_label(self.text)
        self.ref = leading_id(self.text)
        self.meaning = (
            meaning_of(self.label) if self.label and not self.ref else None
        ) or NONE  # its label's
        self.plain = _named_cells(self.block) if self.block.cells else unmarked(self.text)

    @property
    def is_title(self) -> bool:
        """Whether it is bold from end to end."""
        return self.text.startswith("**") and self.text.find("**", 2) >= len(self.text.rstrip("*_: "))

    @property
    def leads_in(self) -> bool:
        """Whether it only makes sense with what follows."""
        return self.text.rstrip("*_ ").endswith((":", "：")) or self.is_title

    def whole(self, held: Sequence["Node"]) -> str:
        """Its text, and all the text of these children."""
        return listed(self.plain, [child.whole(child.children) for child in held]) if held else self.plain

    def end(self, held: Sequence["Node"]) -> int:
        """The last line of that text."""
        return (
            held[-1].end(held[-1].children)
            if held
            else min(self.line + self.text.count("\n"), self.block.end)
        )


def outline(blocks: list[tuple[int, Block]]) -> list[Node]:
    """`blocks` are one section's, with their positions in the document."""
    top: list[Node] = []
    items: dict[int, Node] = {}
    lead: Node | None = None
    for position, block in blocks:
        if block.kind == "code" and block.parent < 0:
            lead = None
        nodes = _nodes(block)
        if not nodes:
            continue
        if block.kind == "item":
            items[position] = nodes[0]
        if block.parent in items:
            items[block.parent].children += nodes
        elif lead and _continues(lead, block):
            lead.children += nodes
        elif lead and _is_bare_label(lead) and not nodes[0].label:
            lead.children.append(nodes[0])
            top += nodes[1:]
            lead = nodes[0] if nodes[0].leads_in else None
        else:
            top += nodes
            lead = nodes[-1] if block.kind == "paragraph" else None
    return top


def listed(own: str, parts: list[str]) -> str:
    """A lead-in and its items, on one line."""
    items = (part.rstrip(";") for part in parts if part)
    rest = "".join(item + (" " if item.endswith((".", "?", "!")) else "; ") for item in items)
    return join(own, rest.rstrip("; "))


def _nodes(block: Block) -> list[Node]:
    if block.kind in ("heading", "code"):
        return []
    has_fields = block.kind == "paragraph" and "\n" in block.text
    nodes, line = [], block.line
    for text in _FIELD_START.split(block.text) if has_fields else [block.text]:
        nodes.append(Node(text, block, line))
        line += text.count("\n") + 1
    return [node for node in nodes if not _is_placeholder(node)]


def _is_placeholder(node: Node) -> bool:
    """Whether it is a template's gap, as `**Database:** [e.g., MySQL]` is."""
    value = node.after_label
    return value.startswith("[") and value.endswith("]") and _EXAMPLE.opens(fold(value[1:30]))


def _continues(lead: Node, block: Block) -> bool:
    """Whether the block is part of the list, table or quotation that a paragraph introduces."""
    first = lead.children[0].block if lead.children else block
    if block.kind == "item" and block.info and first.kind == "item" and not first.info:
        return False  # a numbered item after the bullets belongs to an outer list
    if not lead.leads_in:
        return block.kind == "item" and _stops_in_mid_sentence(lead)
    return block.kind != "paragraph" or (block.quoted and not lead.block.quoted)


def _stops_in_mid_sentence(node: Node) -> bool:
    """As `Chosen option: "X", because` does. A field's value, as in `Priority: High`, needs no full stop."""
    if node.label or node.ref:
        return is_stop_word(fold(node.plain.rpartition(" ")[2]))
    return node.plain[-1:].isalpha()


def _is_bare_label(node: Node) -> bool:
    return bool(node.label) and not node.after_label and not node.children


def _named_cells(row: Block) -> str:
    cells = zip(map(unmarked, row.header), map(unmarked, row.cells), strict=False)
    return "; ".join(join(name.strip("#"), cell) for name, cell in cells if cell.strip("-—– "))
