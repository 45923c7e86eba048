"""Reading a CONTEXT.md, whatever its order and spelling."""

import re
from collections import defaultdict
from operator import attrgetter
from typing import NamedTuple

from sdd.core.knowledge.words import Phrase, plain
from sdd.read.context.blocks import block_of, is_discretion, says_nothing, scope_of
from sdd.read.context.labels import ANY_LABEL, Label, decision_label, label_of, later_labels, with_id_first
from sdd.read.model.document import Block, Document
from sdd.read.model.ids import citation_key
from sdd.read.parsing import parse

MAX_DETAIL = 10_000
_BOLD_LINE = re.compile(r"\*\*[^*]++\*\*:?")
_OWN_NUMBERING = re.compile(r"^(?!ADR).*-\d")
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
        self.path, self.document, self.lines = path, document, document.text.split("\n")
        self.sections: dict[str, list[Block]] = defaultdict(list)  # by block name; "" is outside them all
        title = document.title
        for block in document.blocks:
            self.sections[block_of(scope_of(block), title)].append(block)
        self.decisions: list[ContextDecision] = []
        self.discretion: list[Block] = []  # delegated areas that have no ID
        self.mislabelled: list[Block] = []  # each opens with a label that no task could cite
        self.unnumbered: list[Block] = []  # what else stands among the decisions
        self.owners: dict[int, int] = {}  # by a block's line: that of the decision or area that it is part of
        self._headings: dict[str, int] = {}  # the line of each heading that is a decision
        self._mentioned: list[ContextDecision] = []  # each is a decision only if no other has its ID
        self._has_usual_ids = any(decision_label(block.text) for block in self.sections["decisions"])
        bold_line = ""  # it stands for a heading, until the next one
        for block in self.sections["decisions"]:
            if block.kind == "heading":
                bold_line = ""
            elif block.level == 0 and _BOLD_LINE.fullmatch(block.text):
                bold_line = block.text
                if is_discretion(bold_line):
                    continue
            self._read(block, is_delegated=any(map(is_discretion, (*block.scope, bold_line))))
        self._read_strays()
        self._settle()

    def items(self, section: str) -> list[Block]:
        """The outermost entries of a block."""
        return [b for b in self.sections[section] if b.kind in ("item", "row") and b.parent < 0 and b.text]

    def _read(self, block: Block, *, is_delegated: bool) -> None:
        if block.kind == "code":  # an example declares nothing
            self.unnumbered.append(block)
            return
        owner, exempt = self._owner_of(block), "discretion" if is_delegated else ""
        stands_alone = not owner and not is_delegated
        text = with_id_first(block, stands_alone=stands_alone)
        if label := decision_label(text) or self._own_label(block, text):
            # Nested, or under discretion, an ID that is declared elsewhere only points to that decision.
            found = self.decisions if label.declares and stands_alone else self._mentioned
            found.append(self._decision(block, label, exempt))
            owner = owner or block.line
            if block.kind == "heading":
                self._headings[block.text] = block.line
        elif not is_delegated and ANY_LABEL.match(text):
            self.mislabelled.append(block)
        elif block.kind == "heading" or not text or says_nothing(text):
            pass
        elif is_delegated or is_discretion(text.partition(":")[0]):
            owner = block.line
            if block.parent < 0:
                self.discretion.append(block)
        elif not owner and not _TODOS.search(plain(" ".join(block.scope))):
            self.unnumbered.append(block)
        self.owners[block.line] = owner
        for lines, later in later_labels(text):
            self._mentioned.append(self._decision(block, later, exempt)._replace(line=block.line + lines))

    def _own_label(self, block: Block, text: str) -> Label | None:
        """A file with no D-NN at all may number its decisions in its own way, such as AUTH-01."""
        label = None if self._has_usual_ids or block.kind == "heading" else label_of(text)
        return label if label and label.declares and _OWN_NUMBERING.match(label.id) else None

    def _owner_of(self, block: Block) -> int:
        """The line of the decision or area that holds it; or 0."""
        by_item = self.owners.get(self.document.blocks[block.parent].line) if block.parent >= 0 else 0
        return by_item or next(filter(None, map(self._headings.get, block.scope)), 0)

    def _read_strays(self) -> None:
        """One that fell outside its block still binds, and one under a Deferred heading is listed as such."""
        for section in ("", "deferred"):
            for block in self.items(section):
                label = decision_label(block.text)
                if label and label.declares and "<deferred>" not in block.scope:
                    self._mentioned.append(self._decision(block, label, section))

    def _decision(self, block: Block, label: Label, exempt: str) -> ContextDecision:
        return ContextDecision(label.id, label.text, self.path, block.line, block.end, exempt or label.tag)

    def _settle(self) -> None:
        """Take in the IDs that are only mentioned, and give each decision its detail."""
        keys = {decision.key for decision in self.decisions}
        for mention in self._mentioned:
            if mention.key not in keys:
                keys.add(mention.key)
                self.decisions.append(mention)
        parts = defaultdict(list)
        for block in self.sections["decisions"]:
            parts[self.owners.get(block.line)].append(f"{block.info}. {block.text}".removeprefix(". "))
        self.decisions = [
            decision._replace(detail=" ".join(parts.get(decision.line, [decision.text]))[:MAX_DETAIL])
            for decision in sorted(self.decisions, key=attrgetter("line"))
        ]


def read_context(path: str, text: str) -> Context:
    return Context(path, parse(text, path=path))
