"""Writing a feature's CONTEXT.md from the record of a discussion."""

import os
import posixpath
from typing import NamedTuple

from sdd.changes.edits import rewrite
from sdd.changes.proposals import Proposal, commit, propose
from sdd.checks.decisions.planning import contexts_of
from sdd.core.errors import SddError
from sdd.core.templates import words_for
from sdd.index.index import Index
from sdd.read.context.decisions import Context, ContextDecision, read_context
from sdd.read.context.spec import spec_of
from sdd.read.file_names import is_named_context
from sdd.read.model.artifacts import refuse_without_folder
from sdd.read.model.feature import Feature
from sdd.workflow.capture.decisions import numbered
from sdd.workflow.capture.input import LISTS, Record
from sdd.workflow.capture.merge import merge
from sdd.workflow.capture.render import TEMPLATE, rendered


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
        old = read_context(path, index.project.read(path)) if path in rivals else None
        context = _compose(index, feature, path, old, _joined(records))
        edit = rewrite(project, path, lambda _: context.document.text)
        if not rivals:
            commit(project, [edit])
            return Captured(context, created=True)
        summary = words_for(project, "decisions")["change"].format(path=path)
        return Captured(context, created=False, proposal=propose(project, "context", summary, [edit]))


def _joined(records: list[Record]) -> Record:
    """One record with every key."""
    joined: Record = {name: [] for name in (*LISTS, "goals")} | {"domain": "", "code_context": {}}
    for record in records:
        for name, value in record.items():
            joined[name] = joined[name] + value if isinstance(value, list) else value
    return joined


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


def _compose(index: Index, feature: Feature, path: str, old: Context | None, record: Record) -> Context:
    """Render what the record says; then, if there is a file already, splice in what it lacks."""
    spec, existing = spec_of(index.project, feature), old.decisions if old else []
    # What an express path found in the SPEC.md is locked there already.
    entries = [
        each for each in record["decisions"] if not (spec and spec.repeated_by(each.get("stated", "")))
    ]
    decisions = numbered(entries, existing, words_for(index.project, "decisions")["general"])
    if not (old or spec or decisions or record["discretion"]):
        hint = "Give at least one entry under decisions or discretion."
        raise SddError("nothing_to_capture", f"There is nothing to lock in {path}", hint)
    text = rendered(index, feature, record | {"decisions": decisions}, spec, is_new=not old)
    context = read_context(path, text)
    if old:
        lacks_domain = [block.kind for block in old.sections.get("domain", [])] == ["heading"]
        replaced = {"spec_lock", "domain"} if record["domain"] or lacks_domain else {"spec_lock"}
        context = read_context(path, merge(old, context, replaced))
    _verify(context, decisions, existing)
    return context


def _verify(written: Context, given: list[Record], existing: list[ContextDecision]) -> None:
    """Nothing is written unless the gate would read back exactly what the human decided."""
    touched = {row["id"] for row in given}
    expected = {(row["id"], row["text"], row["tag"]) for row in given}
    expected |= {(each.id, each.text, each.exempt) for each in existing if each.id not in touched}
    if lost := expected - {(each.id, each.text, each.exempt) for each in written.decisions}:
        message = f"{min(lost)[0]} would not be read back from {written.path} as it was given"
        hint = f"Run `sdd check` and mend the file, and check any override of the template {TEMPLATE}."
        raise SddError("capture_mismatch", message, hint)
