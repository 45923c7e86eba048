"""Reading a CONTEXT.md, whatever its order and spelling. What cannot be read is reported, never skipped."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from sdd.core.merge_markers import merge_marker_line
from sdd.core.text import fold
from sdd.decisions.blocks import is_discretion, says_nothing, section_of
from sdd.decisions.citations import ID, citations, key
from sdd.decisions.labels import ODD_LABEL, Label, label_of, later_labels, trailing_label
from sdd.knowledge.phrases import Phrase
from sdd.model.finding import Finding, excerpt, report
from sdd.read.document import Block, Document, parse

_BOLD_LINE = re.compile(r"\*\*[^*]++\*\*:?")
_TODOS = Phrase("{todos_heading}")


class Decision(NamedTuple):
    id: str
    text: str
    path: str
    line: int
    end: int
    exempt: str  # why no task needs to cite it: discretion or its tag; else empty
    detail: str = ""  # its text with everything nested under it


@dataclass
class Context:
    path: str
    document: Document
    sections: dict[str, list[Block]] = field(default_factory=dict)  # by block name; "" is outside them all
    decisions: list[Decision] = field(default_factory=list)
    discretion: list[Block] = field(default_factory=list)  # delegated areas that have no ID
    findings: list[Finding] = field(default_factory=list)

    @cached_property
    def lines(self) -> list[str]:
        return self.document.text.split("\n")

    def items(self, section: str) -> list[Block]:
        """The outermost entries of a block."""
        blocks = self.sections.get(section, [])
        return [b for b in blocks if b.kind in ("item", "row") and b.parent < 0 and b.text]


def read_context(path: str, text: str) -> Context:
    context = Context(path, parse(text))
    title = context.document.title
    names: dict[tuple[str, ...], str] = {}
    for block in context.document.blocks:
        scope = (*block.scope, block.text) if block.kind == "heading" else block.scope
        if scope not in names:
            names[scope] = section_of(scope, title)
        context.sections.setdefault(names[scope], []).append(block)
    _Reader(context).run()
    return context


class _Reader:
    """Sorts the blocks of <decisions> into decisions, delegated areas and text that has no ID."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.section = context.sections.get("decisions", [])
        self.sure: list[Decision] = []
        self.mentions: list[Decision] = []  # each is a decision only if nothing else declares its ID
        self.loose: list[Block] = []
        self.owners: dict[int, int] = {}  # the line of a block inside a decision -> that decision's line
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
        # One that fell outside its block still binds, and one under a Deferred heading is listed as such.
        for name in ("", "deferred"):
            for block in self.context.items(name):
                label = label_of(block.text)
                if label and label.is_decision and label.separated and "<deferred>" not in block.scope:
                    self.mentions.append(self.decision(block, label, name))
        self.settle()
        self.report_damage()
        self.report_missing_ids()

    def read(self, block: Block, delegated: bool) -> None:
        text, exempt = block.text, "discretion" * delegated
        if block.kind == "row":  # the ID may stand in any column
            at = next((n for n, cell in enumerate(block.cells) if re.fullmatch(ID, cell.strip("*`"))), 0)
            text = " | ".join(block.cells[at:] + block.cells[:at])
        above = self.context.document.blocks[block.parent].line if block.parent >= 0 else 0
        owner = self.owners.get(above) or next(
            (self.headings[s] for s in block.scope if s in self.headings), 0
        )
        label = label_of(text)
        if label and self.declares(block, label):
            # Under discretion, an ID that is declared elsewhere only points to that decision.
            is_sure = label.separated and not owner and not delegated
            (self.sure if is_sure else self.mentions).append(self.decision(block, label, exempt))
            owner = owner or block.line
            if block.kind == "heading":
                self.headings[block.text] = block.line
        elif not delegated and (odd := ODD_LABEL.match(text)):
            self.unreadable(block.line, "label", label=repr(odd[0].strip("*_")))
        elif block.kind == "heading" or says_nothing(text):
            pass
        elif delegated or is_discretion(text.partition(":")[0]):
            self.context.discretion += [block] * (block.parent < 0)
            owner = block.line
        elif text and not owner and not any(_TODOS.search(fold(name)) for name in block.scope):
            self.loose.append(block)
            if block.kind == "item" and (trailing := trailing_label(text)):
                self.mentions.append(self.decision(block, trailing, ""))
        if owner:
            self.owners[block.line] = owner
        for lines, later in later_labels(text):
            self.mentions.append(self.decision(block, later, exempt)._replace(line=block.line + lines))

    def declares(self, block: Block, label: Label) -> bool:
        if label.is_decision:  # "D-07 from Phase 3 still holds" declares nothing
            return label.separated or not any(c.owner for c in citations(label.id + label.rest[:30]))
        numbered = re.search(r"-\d", label.id) and not label.id.startswith("ADR")
        return bool(self.any_prefix and numbered and label.separated and block.kind != "heading")

    def decision(self, block: Block, label: Label, exempt: str) -> Decision:
        return Decision(label.id, label.text, self.context.path, block.line, block.end, exempt or label.tag)

    def settle(self) -> None:
        declared = {key(decision.id) for decision in self.sure}
        for mention in self.mentions:
            if key(mention.id) not in declared:
                declared.add(key(mention.id))
                self.sure.append(mention)
        lines = {decision.line for decision in self.sure}
        self.loose = [block for block in self.loose if block.line not in lines]
        inside: dict[int | None, list[str]] = {}
        for block in self.section:
            number = f"{block.info}. " if block.kind == "item" and block.info else ""
            inside.setdefault(self.owners.get(block.line), []).append(number + block.text)
        self.context.decisions = [
            decision._replace(detail=" ".join(inside.get(decision.line, [decision.text]))[:10_000])
            for decision in sorted(self.sure, key=lambda decision: decision.line)
        ]

    def report_damage(self) -> None:
        document = self.context.document
        tags = [tag for tag in document.tags if tag.name == "decisions"]
        for tag in tags:
            if not tag.closed:
                self.unreadable(tag.line, "unclosed")
        for line, problem in document.problems:
            if line >= document.body_line:
                self.unreadable(line, "markdown", cause=problem)
        if line := merge_marker_line(document.text):
            self.unreadable(line, "merge")
        if not (tags or self.section or self.context.decisions):
            self.unreadable(1)

    def report_missing_ids(self) -> None:
        """Each block is judged alone, so that a numbered one does not vouch for another."""
        context = self.context
        spans = [range(tag.line, tag.end + 1) for tag in context.document.tags if tag.name == "decisions"]
        unread = self.loose + [b for b in self.section if b.kind == "code" and b.parent < 0]
        for span in spans or [range(len(context.lines) + 1)]:
            unnamed = [block.line for block in unread if block.line in span]
            if unnamed and not any(d.line in span and d.exempt != "discretion" for d in context.decisions):
                context.findings.append(report("decisions-without-ids", context.path, unnamed[0]))
                self.loose = [block for block in self.loose if block.line not in span]
        leads = {block.parent for block in self.section if block.parent >= 0 and block.line in self.owners}
        lead_lines = {context.document.blocks[at].line for at in leads}
        for block in self.loose:
            if block.kind != "paragraph" and block.parent < 0 and block.line not in lead_lines:
                quote = excerpt(block.text)
                context.findings.append(report("decision-without-id", context.path, block.line, quote=quote))

    def unreadable(self, line: int, case: str = "", **values: str) -> None:
        self.context.findings.append(report("decisions-unreadable", self.context.path, line, case, **values))
