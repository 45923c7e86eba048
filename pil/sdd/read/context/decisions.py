"""Reading a CONTEXT.md, whatever its order and spelling. What cannot be read is reported, never skipped."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from sdd.core.knowledge.phrases import Phrase
from sdd.core.merge_markers import merge_marker_line
from sdd.core.text import fold
from sdd.read.citations import citations
from sdd.read.context.blocks import is_discretion, says_nothing, section_of
from sdd.read.context.labels import ODD_LABEL, Label, label_of, later_labels, trailing_label
from sdd.read.document import Block, Document
from sdd.read.model.decision import Decision
from sdd.read.model.ids import ANY_ID, citation_key
from sdd.read.terms import language_of

MAX_DETAIL = 10_000
_BOLD_LINE = re.compile(r"\*\*[^*]++\*\*:?")
_TODOS = Phrase("{todos_heading}")


class Flaw(NamedTuple):
    """Something that may hide a decision from the gate."""

    kind: Literal["label", "unclosed", "markdown", "merge", "no_block", "no_ids", "no_id"]
    line: int
    text: str = ""


@dataclass
class Context:
    path: str
    document: Document
    sections: dict[str, list[Block]] = field(default_factory=dict)  # by block name; "" is outside them all
    decisions: list[Decision] = field(default_factory=list)
    discretion: list[Block] = field(default_factory=list)  # delegated areas that have no ID
    unnumbered: list[Block] = field(default_factory=list)  # what else stands among the decisions
    # By the line of a block: the line of the decision or delegated area that it is part of.
    owners: dict[int, int] = field(default_factory=dict)
    flaws: list[Flaw] = field(default_factory=list)

    @cached_property
    def lines(self) -> list[str]:
        return self.document.text.split("\n")

    @cached_property
    def language(self) -> str:
        return language_of(self.document.text)

    def items(self, section: str) -> list[Block]:
        """The outermost entries of a block."""
        blocks = self.sections.get(section, [])
        return [b for b in blocks if b.kind in ("item", "row") and b.parent < 0 and b.text]


def read_context(path: str, document: Document) -> Context:
    context = Context(path, document)
    title = document.title
    names: dict[tuple[str, ...], str] = {}
    for block in document.blocks:
        scope = (*block.scope, block.text) if block.kind == "heading" else block.scope
        if scope not in names:
            names[scope] = section_of(scope, title)
        context.sections.setdefault(names[scope], []).append(block)
    _Reader(context).run()
    context.flaws += [*_damage(context), *_missing_ids(context)]
    return context


class _Reader:
    """Sorts the blocks of <decisions> into decisions, delegated areas and text that has no ID."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.section = context.sections.get("decisions", [])
        self.sure: list[Decision] = []
        self.mentions: list[Decision] = []  # each is a decision only if nothing else declares its ID
        self.headings: dict[str, int] = {}  # a heading that is a decision -> its line
        # A file with no D-NN at all may number its decisions in a way of its own.
        labels = (label_of(block.text) for block in self.section if block.kind != "code")
        self.any_prefix = not any(label and label.is_decision for label in labels)

    def run(self) -> None:
        delegated = False
        for block in self.section:
            bold = block.kind == "paragraph" and block.parent < 0 and _BOLD_LINE.fullmatch(block.text)
            if bold or block.kind == "heading":  # a bold line may stand for a heading
                delegated = bool(bold) and is_discretion(block.text)
            if block.kind != "code" and not (bold and delegated):
                self.read(block, delegated or any(map(is_discretion, block.scope)))
        self.read_strays()
        self.settle()

    def read(self, block: Block, delegated: bool) -> None:
        text, owner = _with_id_first(block), self.owner_of(block)
        exempt = "discretion" if delegated else ""
        label = label_of(text)
        if label and self.declares(block, label):
            # Under discretion, an ID that is declared elsewhere only points to that decision.
            is_sure = label.separated and not owner and not delegated
            (self.sure if is_sure else self.mentions).append(self.decision(block, label, exempt))
            owner = owner or block.line
            if block.kind == "heading":
                self.headings[block.text] = block.line
        elif not delegated and (odd := ODD_LABEL.match(text)):
            self.context.flaws.append(Flaw("label", block.line, odd[0].strip("*_")))
        elif block.kind != "heading" and not says_nothing(text):
            owner = self.read_unlabelled(block, text, owner, delegated)
        if owner:
            self.context.owners[block.line] = owner
        for lines, later in later_labels(text):
            self.mentions.append(self.decision(block, later, exempt)._replace(line=block.line + lines))

    def read_unlabelled(self, block: Block, text: str, owner: int, delegated: bool) -> int:
        """Returns the block's owner, which for a delegated area is itself."""
        if delegated or is_discretion(text.partition(":")[0]):
            if block.parent < 0:
                self.context.discretion.append(block)
            return block.line
        if text and not owner and not any(_TODOS.search(fold(name)) for name in block.scope):
            self.context.unnumbered.append(block)
            if block.kind == "item" and (trailing := trailing_label(text)):
                self.mentions.append(self.decision(block, trailing, ""))
        return owner

    def read_strays(self) -> None:
        """One that fell outside its block still binds, and one under a Deferred heading is listed as such."""
        for name in ("", "deferred"):
            for block in self.context.items(name):
                label = label_of(block.text)
                if label and label.is_decision and label.separated and "<deferred>" not in block.scope:
                    self.mentions.append(self.decision(block, label, name))

    def owner_of(self, block: Block) -> int:
        above = self.context.document.blocks[block.parent].line if block.parent >= 0 else 0
        under = (self.headings[name] for name in block.scope if name in self.headings)
        return self.context.owners.get(above) or next(under, 0)

    def declares(self, block: Block, label: Label) -> bool:
        if label.is_decision:  # "D-07 from Phase 3 still holds" declares nothing
            return label.separated or not any(c.owner for c in citations(label.id + label.rest[:30]))
        numbered = re.search(r"-\d", label.id) and not label.id.startswith("ADR")
        return bool(self.any_prefix and numbered and label.separated and block.kind != "heading")

    def decision(self, block: Block, label: Label, exempt: str) -> Decision:
        return Decision(label.id, label.text, self.context.path, block.line, block.end, exempt or label.tag)

    def settle(self) -> None:
        context = self.context
        declared = {citation_key(decision.id) for decision in self.sure}
        for mention in self.mentions:
            if citation_key(mention.id) not in declared:
                declared.add(citation_key(mention.id))
                self.sure.append(mention)
        lines = {decision.line for decision in self.sure}
        context.unnumbered = [block for block in context.unnumbered if block.line not in lines]
        inside: dict[int | None, list[str]] = {}
        for block in self.section:
            number = f"{block.info}. " if block.kind == "item" and block.info else ""
            inside.setdefault(context.owners.get(block.line), []).append(number + block.text)
        context.decisions = [
            decision._replace(detail=" ".join(inside.get(decision.line, [decision.text]))[:MAX_DETAIL])
            for decision in sorted(self.sure, key=lambda decision: decision.line)
        ]


def _with_id_first(block: Block) -> str:
    """In a table, the ID may stand in any column."""
    for at, cell in enumerate(block.cells):
        if re.fullmatch(ANY_ID, cell.strip("*`")):
            return " | ".join(block.cells[at:] + block.cells[:at])
    return block.text


def _damage(context: Context) -> list[Flaw]:
    document = context.document
    tags = [tag for tag in document.tags if tag.name == "decisions"]
    flaws = [Flaw("unclosed", tag.line) for tag in tags if not tag.closed]
    flaws += [
        Flaw("markdown", line, cause) for line, cause in document.problems if line >= document.body_line
    ]
    if line := merge_marker_line(document.text):
        flaws.append(Flaw("merge", line))
    if not (tags or "decisions" in context.sections or context.decisions):
        flaws.append(Flaw("no_block", 1))
    return flaws


def _missing_ids(context: Context) -> list[Flaw]:
    """Each <decisions> block is judged alone, so that a numbered one does not vouch for another."""
    section = context.sections.get("decisions", [])
    spans = [range(tag.line, tag.end + 1) for tag in context.document.tags if tag.name == "decisions"]
    unread = context.unnumbered + [block for block in section if block.kind == "code" and block.parent < 0]
    numbered = [decision.line for decision in context.decisions if decision.exempt != "discretion"]
    flaws, loose = [], _loose_entries(context)
    for span in spans or [range(len(context.lines) + 1)]:
        unnamed = [block.line for block in unread if block.line in span]
        if unnamed and not any(line in span for line in numbered):
            flaws.append(Flaw("no_ids", unnamed[0]))
            loose = [block for block in loose if block.line not in span]
    return flaws + [Flaw("no_id", block.line, block.text) for block in loose]


def _loose_entries(context: Context) -> list[Block]:
    """The items and rows without an ID, but for those that only lead in to decisions."""
    blocks = context.document.blocks
    leads = {blocks[b.parent].line for b in blocks if b.parent >= 0 and b.line in context.owners}
    return [b for b in context.unnumbered if b.kind != "paragraph" and b.parent < 0 and b.line not in leads]
