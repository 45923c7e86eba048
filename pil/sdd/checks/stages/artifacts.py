"""Checks on an artifact's sections, slots and IDs, against the blank artifact that it started from."""

import re
import time
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from sdd.core.errors import SddError
from sdd.core.knowledge.words import Words
from sdd.core.project import Project
from sdd.core.templates import OVERRIDES, render
from sdd.core.text import one_line, words
from sdd.index.features.steps import Step, steps
from sdd.index.features.tasks import tasks_named, tasks_of
from sdd.index.index import Index
from sdd.read.artifacts.artifact import Artifact, Section
from sdd.read.model.feature import Feature
from sdd.read.model.finding import Finding, report
from sdd.read.model.ids import id_key, id_prefix, leading_id

_NOTHING = Words("artifacts.nothing")
# The stages that define each kind of ID. Elsewhere, an item that leads with one cites it.
_HOMES = {"RF": ("prd",), "AC": ("prd", "tasks"), "T": ("tasks",)}
_ESSENTIAL = ("RF", "T")


def check(index: Index, features: list[Feature]) -> Iterator[Finding]:
    for feature in features:
        if feature.archived:
            continue
        yield from cycles(index, feature)
        for source in feature.of_kind("prd", "techspec"):
            if "[NEEDS CLARIFICATION" in (text := index.project.read(source.path)):
                yield from _questions(Artifact(text, source.path))
        if feature.is_own:  # documents that did not come from our templates are not held to them
            found = steps(index, feature)
            ours = [step.stage for step in found.values() if feature.track or step.entry.get("pack")]
            yield from validate(index, feature, found, ours) if ours else ()


def validate(index: Index, feature: Feature, found: dict[str, Step], stages: list[str]) -> Iterator[Finding]:
    """Findings on these stages' artifacts. The feature's others are read for the IDs that they define."""
    artifacts = {}
    for stage, step in found.items():
        if not step.source:
            continue
        try:
            blank = blank_artifact(index.project, feature, stage)
        except SddError as error:
            override = f"{OVERRIDES}/{template_of(feature, stage)}"
            yield report("template-broken", override, 1, cause=error.message)
        else:
            artifacts[stage] = Artifact(index.project.read(step.path), step.path, blank)
    defined: set[str] = set()
    for stage, artifact in artifacts.items():
        leading = [leading_id(block.text) for block in artifact.blocks]
        defined.update(id for id in leading if stage in _HOMES.get(_family(id), ()))
    for stage, artifact in artifacts.items():
        if stage in stages:
            yield from _findings(found[stage], artifact, defined)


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


def _findings(step: Step, artifact: Artifact, defined: set[str]) -> Iterator[Finding]:
    path = artifact.path
    has_own_checks = step.stage == "discuss"
    met_its_template = step.status == "done" and step.saved  # which may have changed since
    for section in artifact.sections:
        if not section.required or met_its_template:
            continue
        if section.heading and section.is_empty:
            yield report("slot-unfilled", path, section.heading.line, "empty", heading=section.heading.text)
        elif not section.heading and not has_own_checks:
            yield report("section-missing", path, 1, heading=section.name)
    for line, slot in artifact.slots():
        yield report("slot-unfilled", path, line, slot=slot)
    if has_own_checks:
        return
    defining = [each for each in artifact.sections if _defines_ids(step.stage, each)]
    for section in defining:
        yield from _missing_ids(path, section)
    yield from _duplicates(path, defining)
    yield from _unknown_ids(artifact, defined)
    yield from _questions(artifact)


def _questions(artifact: Artifact) -> Iterator[Finding]:
    for line, marker in artifact.questions():
        yield report("clarification-open", artifact.path, line, marker=marker)


def _family(id: str) -> str:
    return id_prefix(id).partition("-")[0].upper()


def _defines_ids(stage: str, section: Section) -> bool:
    return bool(section.example_id) and stage in _HOMES.get(_family(section.example_id), [stage])


def _missing_ids(path: str, section: Section) -> Iterator[Finding]:
    items = section.items
    bare = [block for block in items if not leading_id(block.text)]
    if not bare:
        return
    values = {"heading": section.name, "example": section.example_id}
    if bare == items and _family(section.example_id) in _ESSENTIAL:
        yield report("id-none", path, items[0].line, "example", **values)
        return
    if len(items) == 1 and _NOTHING.opens(" ".join(words(items[0].text))):
        return
    listed = [block for block in bare if block.kind == "item"]
    if bare == items and not listed:
        listed = bare[:1]
    for block in listed:
        yield report("id-missing", path, block.line, "example", **values)


def _duplicates(path: str, sections: list[Section]) -> Iterator[Finding]:
    blocks = [block for section in sections for block in section.items if leading_id(block.text)]
    listed = {id_key(leading_id(block.text)) for block in blocks if block.kind in ("item", "heading")}
    first: dict[str, int] = {}
    for block in blocks:
        id = leading_id(block.text)
        # A table that repeats the list's IDs, such as one of dependencies, only cites them.
        only_cites = block.kind not in ("item", "heading") and id_key(id) in listed
        if block.kind == "code" or only_cites:
            continue
        if (line := first.setdefault(id_key(id), block.line)) != block.line:
            yield report("id-duplicate", path, block.line, id=id, first=line)


def _unknown_ids(artifact: Artifact, defined: set[str]) -> Iterator[Finding]:
    """Only IDs spelled as this feature spells its own count: beside T-01, T3 is no task."""
    prefixes, keys = set(map(id_prefix, defined)), set(map(id_key, defined))
    for line, id in artifact.traces():
        whole = id.partition(".")[0]  # RF-01.2 is a part of RF-01
        if id_prefix(id) in prefixes and keys.isdisjoint([id_key(id), id_key(whole)]):
            yield report("id-unknown", artifact.path, line, id=id)


def as_text(name: str) -> str:
    """A name that stays text inside Markdown: it opens no comment and no tag."""
    return re.sub(r"(?<!\\)<(?=[!/?A-Za-z])", r"\\<", one_line(name))


def template_of(feature: Feature, stage: str) -> str:
    quick = stage == "tasks" and feature.is_quick
    return f"artifacts/{'quick' if quick else stage}.md.j2"


def blank_artifact(project: Project, feature: Feature, stage: str) -> str:
    names = {"name": as_text(feature.name), "slug": feature.slug, "folder": feature.path}
    return render(project, template_of(feature, stage), **names, stage=stage, date=time.strftime("%Y-%m-%d"))
