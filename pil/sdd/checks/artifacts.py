"""Checks on what an artifact says: its sections, its slots and its IDs."""

import re
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from sdd.checks.foreign_ids import own_citations
from sdd.checks.outline import Filled, Section, blank_artifact, locate, outline, template_of
from sdd.core.errors import SddError
from sdd.core.knowledge.words import Words
from sdd.core.templates import OVERRIDES
from sdd.core.text import words
from sdd.index.index import Index
from sdd.index.steps import Step, steps
from sdd.index.tasks import tasks_named, tasks_of
from sdd.read.document import Block, Document, parse
from sdd.read.model.feature import Feature
from sdd.read.model.finding import Finding, report
from sdd.read.model.ids import id_key, leading_id

_SLOT = re.compile(r"\[TODO\b[^\]\n]{0,80}\]?|(?:^|:\*{0,2} )(?:TBD|TODO)\.?$")
_QUESTION = re.compile(r"(?<!`)\[NEEDS CLARIFICATION:[^\]]{0,120}\]?")
_CODE = re.compile(r"`(?!\[TODO:)[^`\n]*+`")
_NOTHING = Words("artifacts.nothing")
# The stage that defines each kind of ID. Elsewhere, an item that leads with one cites it.
_HOMES = {"RF": ("prd",), "AC": ("prd", "tasks"), "T": ("tasks",)}
_ESSENTIAL = ("RF", "T")


class _Artifact(NamedTuple):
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
                yield from _questions(source.path, parse(text, path=source.path))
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
            override = f"{OVERRIDES}/{template_of(feature, step.stage)}"
            yield report("template-broken", override, 1, cause=error.message)
            continue
        document = parse(index.project.read(step.path), path=step.path)
        if step.status == "done" and step.saved:  # it met the template of its day
            sections = [section._replace(required=False) for section in sections]
        documents.append(_Artifact(step, document, locate(document, sections)))
    leading = (
        (artifact.step.stage, leading_id(b.text)) for artifact in documents for b in artifact.document.blocks
    )
    defined = {ref for stage, ref in leading if stage in _HOMES.get(_prefix(ref), ())}
    others = [other.name for other in index.features if other is not feature]
    for artifact in documents:
        if artifact.step.stage not in stages:
            continue
        yield from _slots(artifact)
        if artifact.step.stage != "discuss":  # the decision rules check its blocks and IDs
            yield from _sections(artifact)
            yield from _questions(artifact.step.path, artifact.document)
            yield from _missing_ids(artifact)
            yield from _duplicates(artifact)
            yield from _citations(artifact, defined, others)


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
        yield report("task-cycle", circle[0].path, circle[0].line, tasks=tuple(task.id for task in circle))


def _slots(artifact: _Artifact) -> Iterator[Finding]:
    path = artifact.step.path
    for filled in artifact.sections:
        if filled.section.required and (heading := filled.heading) and filled.is_empty:
            yield report("slot-unfilled", path, heading.line, "empty", heading=heading.text)
    for block in artifact.document.blocks:
        if block.kind != "code" and (slot := _SLOT.search(_CODE.sub("code", block.text))):
            yield report("slot-unfilled", path, block.line, slot=slot[0].lstrip(":* "))


def _questions(path: str, document: Document) -> Iterator[Finding]:
    for block in document.blocks:
        if block.kind != "code" and (question := _QUESTION.search(block.text)):
            yield report("clarification-open", path, block.line, marker=" ".join(question[0].split()))


def _sections(artifact: _Artifact) -> Iterator[Finding]:
    for section, heading, _ in artifact.sections:
        if section.required and not heading:
            yield report("section-missing", artifact.step.path, 1, heading=section.heading)


def _prefix(ref: str) -> str:
    return re.split(r"[-\d]", ref)[0].upper()


def _entries(artifact: _Artifact) -> Iterator[tuple[Section, list[Block]]]:
    """Each section that defines IDs, with its blocks but for those that belong to an entry above them."""
    for section, _, blocks in artifact.sections:
        homes = _HOMES.get(_prefix(section.example_id), (artifact.step.stage,))
        if section.example_id and artifact.step.stage in homes:
            yield section, [b for b in blocks if b.parent < 0 and not any(map(leading_id, b.scope[1:]))]


def _definitions(artifact: _Artifact) -> list[tuple[str, Block]]:
    blocks = [block for _, entries in _entries(artifact) for block in entries if block.kind != "code"]
    # A table that repeats the list's IDs, such as one of dependencies, cites them.
    listed = {id_key(ref) for b in blocks if b.kind in ("item", "heading") and (ref := leading_id(b.text))}
    return [
        (ref, block)
        for block in blocks
        if (ref := leading_id(block.text))
        and (block.kind in ("item", "heading") or id_key(ref) not in listed)
    ]


def _missing_ids(artifact: _Artifact) -> Iterator[Finding]:
    path = artifact.step.path
    for section, entries in _entries(artifact):
        values = {"heading": section.heading, "example": section.example_id}
        bare = [block for block in entries if not leading_id(block.text)]
        if not bare:
            continue
        none_has_one = len(bare) == len(entries)
        if none_has_one and _prefix(section.example_id) in _ESSENTIAL:
            yield report("id-none", path, entries[0].line, "example", **values)
        elif len(entries) > 1 or not _says_nothing(bare[0]):
            items = [block for block in bare if block.kind == "item"]
            if none_has_one and not items:
                items = bare[:1]
            for block in items:
                yield report("id-missing", path, block.line, "example", **values)


def _says_nothing(block: Block) -> bool:
    return _NOTHING.opens(" ".join(words(block.text)))


def _duplicates(artifact: _Artifact) -> Iterator[Finding]:
    path = artifact.step.path
    first: dict[str, int] = {}
    for ref, block in _definitions(artifact):
        if (line := first.setdefault(id_key(ref), block.line)) != block.line:
            yield report("id-duplicate", path, block.line, id=ref, first=line)


def _citations(artifact: _Artifact, defined: set[str], other_features: list[str]) -> Iterator[Finding]:
    # Only IDs spelled as this feature spells its own: beside T-01, "a T3 instance" is no task.
    spellings, keys = {re.split(r"\d", ref)[0] for ref in defined}, set(map(id_key, defined))
    for block in artifact.document.blocks:
        if block.kind != "code":
            for ref in own_citations(block.text, other_features):
                known = {id_key(ref), id_key(ref.partition(".")[0])} & keys  # RF-01.2 is part of RF-01
                if not known and re.split(r"\d", ref)[0] in spellings:
                    yield report("id-unknown", artifact.step.path, block.line, id=ref)
