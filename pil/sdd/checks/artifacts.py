"""Checks on what an artifact says: its sections, its slots and its IDs."""

import re
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from sdd.checks.foreign_ids import own_citations
from sdd.checks.outline import Filled, Section, blank_artifact, locate, outline, template_of
from sdd.core.errors import SddError
from sdd.core.templates import OVERRIDES
from sdd.core.text import words
from sdd.graph.steps import Step, steps
from sdd.graph.tasks import tasks_named, tasks_of
from sdd.index.index import Index
from sdd.model.finding import Finding, Rule
from sdd.model.ids import id_key, leading_id
from sdd.model.source import Feature
from sdd.read.document import Block, Document, parse

BAD_TEMPLATE = Rule(
    "template-broken",
    "error",
    "An override of an artifact's template cannot be rendered.",
    "Fix the template, or delete the override to use the built-in one.",
)
NO_SECTION = Rule(
    "section-missing",
    "error",
    "An artifact lacks a section that its template requires.",
    'Add the section; write "None" in it if nothing applies.',
)
UNFILLED = Rule(
    "slot-unfilled",
    "error",
    "A required section is empty, or a `[TODO: ...]` or a bare TBD is left.",
    'Replace the slot with real text, outside any comment; or write "None".',
)
NO_IDS = Rule(
    "id-none",
    "error",
    "A PRD has no requirement with an ID, or a task list has no task with one.",
    "Lead each item with its ID, as the template shows.",
)
NO_ID = Rule(
    "id-missing",
    "warning",
    "A requirement, criterion, task, risk or finding has no ID, so nothing can cite it.",
    "Lead the item with the next free ID.",
)
DUPLICATE = Rule(
    "id-duplicate", "error", "An artifact defines one ID twice.", "Give the newer item the next free number."
)
UNKNOWN = Rule(
    "id-unknown",
    "error",
    "An artifact cites a requirement, criterion or task that the feature does not have.",
    "Correct the ID. To cite another feature's, name that feature's file in the same item.",
)
CYCLE = Rule(
    "task-cycle", "error", "Tasks depend on each other in a circle.", "Remove one of the dependencies."
)
QUESTION = Rule(
    "clarification-open",
    "warning",
    "A `[NEEDS CLARIFICATION: ...]` marker is left in a spec or plan.",
    "Ask the human, and write the answer in its place.",
)
RULES = (BAD_TEMPLATE, NO_SECTION, UNFILLED, NO_IDS, NO_ID, DUPLICATE, UNKNOWN, CYCLE, QUESTION)

_SLOT = re.compile(r"\[TODO\b[^\]\n]{0,80}\]?|(?:^|:\*{0,2} )(?:TBD|TODO)\.?$")
_QUESTION = re.compile(r"(?<!`)\[NEEDS CLARIFICATION:[^\]]{0,120}\]?")
_CODE = re.compile(r"`(?!\[TODO:)[^`\n]*+`")
_NOTHING = {"none", "no", "nothing", "n", "nenhum", "nenhuma", "nada", "sem", "nao"}
# The stage that defines each kind of ID. Elsewhere, an item that leads with one cites it.
_HOMES = {"RF": ("prd",), "AC": ("prd", "tasks"), "T": ("tasks",)}
_ESSENTIAL = ("RF", "T")


class _Read(NamedTuple):
    step: Step
    document: Document
    sections: list[Filled]


def check(index: Index, features: list[Feature]) -> Iterator[Finding]:
    for feature in features:
        if feature.archived:
            continue
        found = steps(index, feature)
        yield from cycles(index, feature)
        for source in feature.of_kind("prd", "techspec"):
            if "[NEEDS CLARIFICATION" in (text := index.project.read(source.path)):
                yield from _questions(source.path, parse(text))
        # Documents that did not come from our templates are not held to them.
        ours = [s.stage for s in found.values() if s.source and (feature.track or s.entry.get("pack"))]
        if feature.is_own and ours:
            yield from validate(index, feature, found, ours)


def validate(index: Index, feature: Feature, found: dict[str, Step], stages: list[str]) -> Iterator[Finding]:
    """Findings on these stages' artifacts. The feature's others are read for the IDs that they define."""
    documents = []
    for step in found.values():
        if not step.source:
            continue
        try:
            sections = outline(blank_artifact(index.project, feature, step.stage))
        except SddError as error:
            yield BAD_TEMPLATE.at(f"{OVERRIDES}/{template_of(feature, step.stage)}", 1, error.message)
            continue
        document = parse(index.project.read(step.path))
        if step.status == "done" and step.saved:  # it met the template of its day
            sections = [section._replace(required=False) for section in sections]
        documents.append(_Read(step, document, locate(document, sections)))
    leading = ((read.step.stage, leading_id(b.text)) for read in documents for b in read.document.blocks)
    defined = {ref for stage, ref in leading if stage in _HOMES.get(_prefix(ref), ())}
    others = [other.name for other in index.features if other is not feature]
    for read in documents:
        if read.step.stage not in stages:
            continue
        yield from _slots(read)
        if read.step.stage != "discuss":  # the decision rules check its blocks and IDs
            yield from _sections(read)
            yield from _questions(read.step.path, read.document)
            yield from _ids(read)
            yield from _citations(read, defined, others)


def cycles(index: Index, feature: Feature) -> Iterator[Finding]:
    tasks = tasks_of(index, feature)
    by_id = {task.id: task for task in tasks}
    graph = {
        task.id: {other.id for name in task.depends for other in tasks_named(tasks, name)[:1]} - {task.id}
        for task in tasks
    }
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        circle = [by_id[name] for name in reversed(error.args[1])]
        yield CYCLE.at(circle[0].path, circle[0].line, " waits for ".join(task.id for task in circle))


def _slots(read: _Read) -> Iterator[Finding]:
    path = read.step.path
    for filled in read.sections:
        if filled.section.required and (heading := filled.heading) and filled.is_empty:
            yield UNFILLED.at(path, heading.line, f'"{heading.text}" is empty')
    for block in read.document.blocks:
        if block.kind != "code" and (slot := _SLOT.search(_CODE.sub("code", block.text))):
            yield UNFILLED.at(path, block.line, f"{slot[0].lstrip(':* ')} is still to be filled in")


def _questions(path: str, document: Document) -> Iterator[Finding]:
    for block in document.blocks:
        if block.kind != "code" and (question := _QUESTION.search(block.text)):
            yield QUESTION.at(path, block.line, " ".join(question[0].split()))


def _sections(read: _Read) -> Iterator[Finding]:
    for section, heading, _ in read.sections:
        if section.required and not heading:
            yield NO_SECTION.at(read.step.path, 1, f'there is no "{section.heading}" section')


def _prefix(ref: str) -> str:
    return re.split(r"[-\d]", ref)[0].upper()


def _entries(read: _Read) -> Iterator[tuple[Section, list[Block]]]:
    """Each section that defines IDs, with its blocks but for those that belong to an entry above them."""
    for section, _, blocks in read.sections:
        homes = _HOMES.get(_prefix(section.example_id), (read.step.stage,))
        if section.example_id and read.step.stage in homes:
            yield section, [b for b in blocks if b.parent < 0 and not any(map(leading_id, b.scope[1:]))]


def _definitions(read: _Read) -> list[tuple[str, Block]]:
    blocks = [block for _, entries in _entries(read) for block in entries if block.kind != "code"]
    # A table that repeats the list's IDs, such as one of dependencies, cites them.
    listed = {id_key(ref) for b in blocks if b.kind in ("item", "heading") and (ref := leading_id(b.text))}
    return [
        (ref, block)
        for block in blocks
        if (ref := leading_id(block.text))
        and (block.kind in ("item", "heading") or id_key(ref) not in listed)
    ]


def _ids(read: _Read) -> Iterator[Finding]:
    path = read.step.path
    for section, entries in _entries(read):
        fix = f"Lead each item with its ID, as in `- **{section.example_id}:** ...`."
        bare = [block for block in entries if not leading_id(block.text)]
        if entries and bare == entries and _prefix(section.example_id) in _ESSENTIAL:
            yield NO_IDS.at(path, entries[0].line, f'nothing under "{section.heading}" has an ID', fix)
        elif bare and not (len(entries) == 1 and _NOTHING.intersection(words(bare[0].text)[:1])):
            for block in [b for b in bare if b.kind == "item"] or bare[: bare == entries]:
                yield NO_ID.at(path, block.line, f'an item under "{section.heading}" has no ID', fix)
    first: dict[str, int] = {}
    for ref, block in _definitions(read):
        if (line := first.setdefault(id_key(ref), block.line)) != block.line:
            yield DUPLICATE.at(path, block.line, f"{ref} is already defined on line {line}")


def _citations(read: _Read, defined: set[str], other_features: list[str]) -> Iterator[Finding]:
    # Only IDs spelled as this feature spells its own: beside T-01, "a T3 instance" is no task.
    spellings, keys = {re.split(r"\d", ref)[0] for ref in defined}, set(map(id_key, defined))
    for block in read.document.blocks:
        if block.kind != "code":
            for ref in own_citations(block.text, other_features):
                known = {id_key(ref), id_key(ref.partition(".")[0])} & keys  # RF-01.2 is part of RF-01
                if not known and re.split(r"\d", ref)[0] in spellings:
                    yield UNKNOWN.at(read.step.path, block.line, f"this feature has no {ref}")
