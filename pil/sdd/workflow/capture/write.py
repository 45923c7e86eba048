"""Writing a feature's CONTEXT.md from the record of a discussion."""

import os
import posixpath
import re
import time
from typing import Any, NamedTuple

from sdd.changes.edits import rewrite
from sdd.changes.proposals import Proposal, commit, propose
from sdd.checks.decisions.planning import contexts_of, document_at
from sdd.core.errors import SddError
from sdd.core.knowledge.words import Words
from sdd.core.templates import render, words_for
from sdd.index.index import Index
from sdd.index.roadmap import RoadmapEntry, entry_of
from sdd.read.context.decisions import Context
from sdd.read.context.spec import Spec, spec_of
from sdd.read.document import parse
from sdd.read.file_names import is_named_context
from sdd.read.model.artifacts import refuse_without_folder
from sdd.read.model.feature import Feature
from sdd.workflow.capture.decisions import grouped, numbered
from sdd.workflow.capture.input import CODE_LISTS, Record
from sdd.workflow.capture.merge import merge
from sdd.workflow.capture.references import references
from sdd.workflow.capture.text import area, paragraph, phrase, statement, verbatim

TEMPLATE = "decisions/context.md.j2"


class Captured(NamedTuple):
    context: Context  # the file as it is, or as it would be once approved
    created: bool
    proposal: Proposal | None = None


def capture(index: Index, feature: Feature, records: list[Record]) -> Captured:
    """Write a feature's first decisions at once. Where it may have locked some, propose the change."""
    refuse_without_folder(feature, "locked decisions", "Write them in that file, or use `sdd adr new`.")
    project = index.project
    with project.lock():
        rivals = _written_contexts(index, feature)
        path = _path(index, feature)
        old = Context(path, document_at(index, path)) if path in rivals else None
        context = _compose(index, feature, path, old, records)
        edit = rewrite(project, path, lambda _: context.document.text)
        if not rivals:
            commit(project, [edit])
            return Captured(context, created=True)
        summary = words_for(project, "decisions")["change"].format(path=path)
        return Captured(context, created=False, proposal=propose(project, "context", summary, [edit]))


def _written_contexts(index: Index, feature: Feature) -> set[str]:
    """Each file that is named like a CONTEXT.md and is not blank, whether or not sdd can read it."""
    folder = index.project.path(feature.path)
    paths = {f"{feature.path}/{name}" for name in (os.listdir(folder) if folder.is_dir() else ())}
    paths.update(source.path for source in feature.sources)
    blank = {s.path for s in feature.of_kind("context") if not index.project.read(s.path).strip()}
    return set(filter(is_named_context, paths - blank))


def _path(index: Index, feature: Feature) -> str:
    """The file that the gate reads first, since a new one beside it could hide its IDs."""
    prefix = f"{feature.number}-" if feature.kit.unit == "phase" and feature.number else ""
    damaged = [path for path in index.unreadable if posixpath.dirname(path) == feature.path]
    found = [*(context.path for context in contexts_of(index, feature)), *filter(is_named_context, damaged)]
    return next(iter(found), f"{feature.path}/{prefix}CONTEXT.md")


def _compose(
    index: Index, feature: Feature, path: str, old: Context | None, records: list[Record]
) -> Context:
    """Render what the records say; then, if there is a file already, splice in what it lacks."""
    spec = spec_of(index.project, feature)
    entries = _listed(records, "decisions")
    if spec:  # what an express path found in the SPEC.md is locked there already
        entries = [entry for entry in entries if not spec.repeated_by(entry.get("stated", ""))]
    existing = old.decisions if old else []
    decisions = numbered(entries, existing, words_for(index.project, "decisions")["general"])
    if not (old or spec or decisions or _listed(records, "discretion")):
        hint = "Give at least one entry under decisions or discretion."
        raise SddError("nothing_to_capture", f"There is nothing to lock in {path}", hint)
    context = Context(path, parse(_rendered(index, feature, records, decisions, spec, is_new=not old)))
    if old:
        takes_domain = _given_domain(records) or [b.kind for b in old.sections.get("domain", [])] == [
            "heading"
        ]
        context = Context(path, parse(merge(old, context, {"spec_lock", "domain" if takes_domain else ""})))
    # Nothing is written unless the gate would read back exactly what the human decided.
    touched = {row["id"] for row in decisions}
    expected = {(row["id"], row["text"], row["tag"]) for row in decisions}
    expected |= {(each.id, each.text, each.exempt) for each in existing if each.id not in touched}
    if lost := expected - {(each.id, each.text, each.exempt) for each in context.decisions}:
        message = f"{min(lost)[0]} would not be read back from {path} as it was given"
        hint = f"Run `sdd check` and mend the file, and check any override of the template {TEMPLATE}."
        raise SddError("capture_mismatch", message, hint)
    return context


def _rendered(
    index: Index,
    feature: Feature,
    records: list[Record],
    decisions: list[Record],
    spec: Spec | None,
    is_new: bool,
) -> str:
    entry = entry_of(index, feature)
    texts = [decision["text"] for decision in decisions]
    cited = references(index, feature, _listed(records, "references"), texts, spec, entry if is_new else None)
    code = [record.get("code_context", {}) for record in records]
    return render(
        index.project,
        TEMPLATE,
        name=phrase(entry.name if entry else feature.name),
        number=re.sub(r"^0+(?=\d)", "", feature.number) if feature.kit.unit == "phase" else "",
        folder=posixpath.basename(feature.path),
        date=time.strftime("%Y-%m-%d"),
        domain=list(map(paragraph, re.split(r"\n\n+", _domain(index, feature, entry, records)))),
        spec=spec and _lock(spec),
        categories=_headed([row | {"text": statement(row["text"])} for row in decisions], "category"),
        topics=_headed(cited, "topic"),
        code_context={name: _items(code, name) for name in CODE_LISTS},
        specifics=_items(records, "specifics"),
        deferred=_items(records, "deferred"),
        reviewed_todos=_items(records, "reviewed_todos"),
        discretion=list(dict.fromkeys(map(area, _listed(records, "discretion")))),
    )


def _listed(records: list[Record], name: str) -> list[Any]:
    return [entry for record in records for entry in record.get(name, [])]


def _items(records: list[Record], name: str) -> list[str]:
    return list(dict.fromkeys(map(verbatim, _listed(records, name))))


def _headed(rows: list[Record], by: str) -> dict[str, list[Record]]:
    return {statement(title): group for title, group in grouped(rows, by).items()}


def _lock(spec: Spec) -> Record:
    return {
        "path": spec.path,
        "count": len(spec.requirements),
        "in_scope": list(map(paragraph, spec.in_scope)),
        "out_of_scope": list(map(paragraph, spec.out_of_scope)),
    }


def _domain(index: Index, feature: Feature, entry: RoadmapEntry | None, records: list[Record]) -> str:
    """As given; else the roadmap's goal; else the goals of the express source, the PRD or the idea."""
    if given := _given_domain(records):
        return given
    if entry and (stated := entry.field(*Words("context_file.roadmap_goal").phrases)[0] or entry.summary):
        return stated
    paths = [source.path for source in feature.of_kind("prd") or feature.of_kind("idea", "spec")]
    goals = _listed(records, "goals") or [goal.summary for goal in index.statements(paths, ["goal"])]
    return "\n\n".join(goals[:5]) or feature.name


def _given_domain(records: list[Record]) -> str:
    return "".join(record.get("domain", "") for record in records)
