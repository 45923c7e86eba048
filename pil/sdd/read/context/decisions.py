"""Reading a CONTEXT.md, whatever its order and spelling."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from sdd.core.knowledge.phrases import Phrase, plain
from sdd.read.citations import OWNER_AFTER
from sdd.read.context.blocks import block_of, is_discretion, says_nothing
from sdd.read.context.labels import ANY_LABEL, Label, label_of, later_labels, trailing_label
from sdd.read.model.document import Block, Document
from sdd.read.model.ids import ANY_ID, citation_key
from sdd.read.parsing import parse

MAX_DETAIL = 10_000
_BOLD_LINE = re.compile(r"\*\*[^*]++\*\*:?")
_OWN_NUMBERING = re.compile(r"(?!ADR).*-\d")
_TODOS = Phrase("{todos_heading}")


class ContextDecision(NamedTuple):
    id: str
    text: str
    path: str
    line: int
    end: int
    # Why no task need cite it: discretion, informational, folded, deferred or superseded. Empty if locked.
    exempt: str
    detail: str = ""  # its text with everything nested under it

    @property
    def key(self) -> str:
        return citation_key(self.id)


class Context:
    """A CONTEXT.md, with <decisions> sorted into decisions, delegated areas and text that has no ID."""

    def __init__(self, path: str, document: Document) -> None:
        self.path, self.document = path, document
        self.sections: dict[str, list[Block]] = {}  # by block name; "" is outside them all
        title = document.title
        for block in document.blocks:
            self.sections.setdefault(block_of(scope_of(block), title), []).append(block)
        self.discretion: list[Block] = []  # delegated areas that have no ID
        self.mislabelled: list[Block] = []  # each opens with a label that no task could cite
        self.unnumbered: list[Block] = []  # what else stands among the decisions
        self.owners: dict[int, int] = {}  # by a block's line: that of the decision or area that it is part of
        self._headings: dict[str, int] = {}  # the line of each heading that is a decision
        self._declared: list[ContextDecision] = []
        self._mentioned: list[ContextDecision] = []  # each is a decision only if no other has its ID
        self._prose = [block for block in self.sections.get("decisions", []) if block.kind != "code"]
        for block, is_delegated in _with_delegation(self._prose):
            self._read(block, is_delegated)
        self._read_strays()
        self.decisions = self._settled()

    @cached_property
    def lines(self) -> list[str]:
        return self.document.text.split("\n")

    def items(self, section: str) -> list[Block]:
        """The outermost entries of a block."""
        blocks = self.sections.get(section, [])
        return [b for b in blocks if b.kind in ("item", "row") and b.parent < 0 and b.text]

    def _read(self, block: Block, is_delegated: bool) -> None:
        text, owner = _with_id_first(block), self._owner_of(block)
        exempt = "discretion" if is_delegated else ""
        stands_alone = not owner and not is_delegated
        if label := self._label(block, text, stands_alone):
            # Nested, or under discretion, an ID that is declared elsewhere only points to that decision.
            found = self._declared if label.separated and stands_alone else self._mentioned
            found.append(self._decision(block, label, exempt))
            owner = owner or block.line
            if block.kind == "heading":
                self._headings[block.text] = block.line
        elif not is_delegated and ANY_LABEL.match(text):
            self.mislabelled.append(block)
        elif block.kind == "heading" or says_nothing(text):
            pass
        elif is_delegated or is_discretion(text.partition(":")[0]):
            owner = block.line
            if block.parent < 0:
                self.discretion.append(block)
        elif text and not owner and not _TODOS.search(plain(" ".join(block.scope))):
            self.unnumbered.append(block)
        if owner:
            self.owners[block.line] = owner
        for lines, later in later_labels(text):
            self._mentioned.append(self._decision(block, later, exempt)._replace(line=block.line + lines))

    def _label(self, block: Block, text: str, stands_alone: bool) -> Label | None:
        label = label_of(text)
        if label and label.is_decision:  # "D-07 from Phase 3 still holds" declares nothing
            return label if label.separated or not OWNER_AFTER.match(label.rest) else None
        if block.kind == "heading":
            return None
        if label and label.separated and _OWN_NUMBERING.match(label.id) and self._has_own_numbering:
            return label
        return trailing_label(text) if stands_alone and block.kind == "item" else None

    @cached_property
    def _has_own_numbering(self) -> bool:
        """A file with no D-NN at all may number its decisions in its own way, such as AUTH-01."""
        labels = filter(None, (label_of(block.text) for block in self._prose))
        return not any(label.is_decision for label in labels)

    def _owner_of(self, block: Block) -> int:
        if block.parent >= 0 and (owner := self.owners.get(self.document.blocks[block.parent].line)):
            return owner
        return next(filter(None, map(self._headings.get, block.scope)), 0)

    def _read_strays(self) -> None:
        """One that fell outside its block still binds, and one under a Deferred heading is listed as such."""
        for section in ("", "deferred"):
            for block in self.items(section):
                label = label_of(block.text)
                if label and label.is_decision and label.separated and "<deferred>" not in block.scope:
                    self._mentioned.append(self._decision(block, label, section))

    def _decision(self, block: Block, label: Label, exempt: str) -> ContextDecision:
        return ContextDecision(label.id, label.text, self.path, block.line, block.end, exempt or label.tag)

    def _settled(self) -> list[ContextDecision]:
        """The decisions in the order written, each with its detail."""
        keys = {decision.key for decision in self._declared}
        for mention in self._mentioned:
            if mention.key not in keys:
                keys.add(mention.key)
                self._declared.append(mention)
        parts = defaultdict(list)
        for block in self._prose:
            parts[self.owners.get(block.line)].append(f"{block.info}. {block.text}".removeprefix(". "))
        return [
            decision._replace(detail=" ".join(parts.get(decision.line, [decision.text]))[:MAX_DETAIL])
            for decision in sorted(self._declared, key=lambda decision: decision.line)
        ]


def scope_of(block: Block) -> tuple[str, ...]:
    """The headings and tags around a block. A heading stands in its own section."""
    return (*block.scope, block.text) if block.kind == "heading" else block.scope


def _with_delegation(blocks: list[Block]) -> Iterator[tuple[Block, bool]]:
    """Each block, and whether it is left to the agent: by a heading, or a bold line that stands for one."""
    bold_line = ""
    for block in blocks:
        if block.kind == "heading":
            bold_line = ""
        elif block.kind == "paragraph" and block.parent < 0 and _BOLD_LINE.fullmatch(block.text):
            bold_line = block.text
            if is_discretion(bold_line):
                continue
        yield block, any(map(is_discretion, (*block.scope, bold_line)))


def _with_id_first(block: Block) -> str:
    """In a table, the ID may stand in any column."""
    for at, cell in enumerate(block.cells):
        if re.fullmatch(ANY_ID, cell.strip("*`")):
            return " | ".join(block.cells[at:] + block.cells[:at])
    return block.text


def read_context(path: str, text: str) -> Context:
    return Context(path, parse(text, path=path))
