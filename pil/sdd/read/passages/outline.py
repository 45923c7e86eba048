"""A section's blocks as a tree: each paragraph or item with the list or table that belongs to it."""

import re
from collections.abc import Sequence
from functools import lru_cache

from sdd.core.knowledge.words import Words
from sdd.core.text import fold, one_line
from sdd.read.model.document import Block
from sdd.read.model.ids import SHORT_ID, leading_id
from sdd.read.text.headings import NONE, meaning_of
from sdd.read.text.prose import join, plain, split_label
from sdd.read.text.terms import is_stop_word

# Fields often have no blank line between them. An ID in the middle of a sentence starts none.
_FIELD_START = re.compile(
    rf"\n(?=\*\*[^*\n]{{1,60}}(?::\*\*|\*\*:)|{SHORT_ID}(?!,? [a-z])|(?<![^\W\d]\n){SHORT_ID})"
)
_EXAMPLE = Words("wording.example")
_HTML = "a|b|center|code|details|div|em|font|h[1-6r]|i|img|kbd|li|mark|[ou]l|p|pre|small|span|strong|su[bp]"
_ITALIC = r"[*_](?<![\w*/].)(?=[\w`])"  # `plain` only knows italics with no code in them
# What only a renderer reads. Where a pattern has a group, that text stays.
_PATTERNS = (
    r"(`[^`]{1,500}`)",  # code, as it is written
    r"\\([!-/:-@\[-`{-~])",  # an escaped mark
    rf"{_ITALIC}((?:[^*_`]{{0,200}}+`[^`]{{1,200}}+`){{1,9}}[^*_`]{{0,200}}+)[*_](?![\w/*])",
    r"<(https?://[^<>\s]{1,500})>",
    r"\[(`[^`]{1,200}`)\]\([^()]{0,500}\)",  # a link whose code may hold brackets
    r"(?<![\w\]])!?\[([^\[\]]{4,300})\]\[[^\[\]]{1,100}\]",  # a link by reference
    r"\[!\[[^\[\]]{0,200}\]\([^()]{0,500}\)\]\([^()]{0,500}\)",  # a badge
    rf"</?(?:{_HTML}|summary|t[rdh]|table)(?: [^<>]{{0,500}})?/?>",
    r"\{[#:] ?[\w.#][^{}]{0,300}\}",  # an anchor or a class
    r"\{\{[<%][^{}]{0,300}[%>]\}\}|\{%[^{}]{0,300}%\}",  # a site generator's code
    r"\[\^[\w-]{1,40}\]:?|\[![A-Za-z]{1,20}\]",  # the mark of a footnote or an alert
    r"(?<![^*])\[[ xX]\] ",  # a box
    r"\|(?: ?:?-{2,200}:? ?\|){1,50}",  # the rule of a table that did not parse
)
_MARKUP = re.compile(rf"(?=[`<{{\[!\\|*_])(?:{'|'.join(_PATTERNS)})")
_SIGN = re.compile(r"[<{\[\\|*_](?:(?<![*_])|(?<![\w*/].)[\w`])")  # far quicker, and absent from most text


class Node:
    """A block, or one field of a paragraph. `text` is inline Markdown."""

    def __init__(self, text: str, block: Block, line: int) -> None:
        self.text, self.block, self.line = text, block, line
        self.children: list[Node] = []
        self.plain = _named_cells(block) if block.cells else unmarked(text)
        self.label, self.after_label = split_label(text)
        self.ref = leading_id(text)
        self.meaning = NONE  # its label's
        if self.label and not self.ref:
            self.meaning = meaning_of(self.label) or NONE
        ending = text.rstrip("*_ ")
        self.is_title = text.startswith("**") and text.find("**", 2) >= len(ending)  # bold from end to end
        self.leads_in = self.is_title or ending.endswith((":", "："))  # it needs what follows

    def whole(self, held: Sequence["Node"], own: str | None = None) -> str:
        """Its text, or `own` in place of that, and all the text of these children, on one line."""
        items = filter(None, (child.whole(child.children).rstrip(";") for child in held))
        rest = "".join(item + (" " if item.endswith((".", "?", "!")) else "; ") for item in items)
        return join(self.plain if own is None else own, rest.rstrip("; "))

    @property
    def unlabelled(self) -> str:
        return self.whole(self.children, unmarked(self.after_label))

    def end(self, held: Sequence["Node"]) -> int:
        """The last line of that text."""
        if held:
            return held[-1].end(held[-1].children)
        return min(self.line + self.text.count("\n"), self.block.end)


def unmarked(text: str) -> str:
    """Inline Markdown as one plain line, without HTML, anchors and the like."""
    if _SIGN.search(text):
        text = _MARKUP.sub(lambda match: match[match.lastindex] if match.lastindex else "", one_line(text))
    return plain(text)


plain_cell = lru_cache(maxsize=1024)(unmarked)  # column names and short cells come again and again


def outline(blocks: list[tuple[int, Block]]) -> list[Node]:
    """`blocks` are one section's, with their positions in the document."""
    top: list[Node] = []
    items: dict[int, Node] = {}
    lead: Node | None = None  # the paragraph that may introduce the next block
    for position, block in blocks:
        if block.kind == "code" and block.parent < 0:
            lead = None
        if block.kind in ("heading", "code") or not (nodes := _nodes(block)):
            continue
        if block.kind == "item":
            items[position] = nodes[0]
        if block.parent in items:
            items[block.parent].children += nodes
        elif lead and _continues(lead, block):
            lead.children += nodes
        elif lead and lead.label and not (lead.after_label or lead.children or nodes[0].label):
            lead.children.append(nodes[0])  # the value of a label that stands alone
            top += nodes[1:]
            lead = nodes[0] if nodes[0].leads_in else None
        else:
            top += nodes
            lead = nodes[-1] if block.kind == "paragraph" else None
    return top


def _nodes(block: Block) -> list[Node]:
    """One for each field, but for a template's gaps, such as `**Database:** [e.g., MySQL]`."""
    has_fields = block.kind == "paragraph" and "\n" in block.text
    nodes, line = [], block.line
    for text in _FIELD_START.split(block.text) if has_fields else [block.text]:
        node = Node(text, block, line)
        value = node.after_label
        if not (value.startswith("[") and value.endswith("]") and _EXAMPLE.opens(fold(value[1:30]))):
            nodes.append(node)
        line += text.count("\n") + 1
    return nodes


def _continues(lead: Node, block: Block) -> bool:
    """Whether the block is part of the list, table or quotation that a paragraph introduces."""
    first = lead.children[0].block if lead.children else block
    if block.kind == first.kind == "item" and block.info and not first.info:
        return False  # a numbered item after the bullets belongs to an outer list
    if lead.leads_in:
        return block.kind != "paragraph" or block.quoted > lead.block.quoted
    if block.kind != "item":
        return False
    # `Chosen option: "X", because` stops in mid-sentence. A field, such as `Priority: High`, does not.
    if lead.label or lead.ref:
        return is_stop_word(fold(lead.plain.rpartition(" ")[2]))
    return lead.plain[-1:].isalpha()


def _named_cells(row: Block) -> str:
    cells = zip(map(plain_cell, row.header), map(plain_cell, row.cells), strict=False)
    return "; ".join(join(name.strip("#"), cell) for name, cell in cells if cell.strip("-—– "))
