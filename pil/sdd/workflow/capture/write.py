"""Writing a feature's CONTEXT.md from the record of a discussion."""

import posixpath
import re
import time
from typing import Any, NamedTuple

from sdd.changes.edits import rewrite
from sdd.changes.proposals import Proposal, commit, propose
from sdd.checks.decisions.form import repeats
from sdd.checks.decisions.spec import Spec, spec_of
from sdd.core.errors import SddError
from sdd.core.knowledge.words import Words
from sdd.core.templates import render, words_for
from sdd.index.index import Index
from sdd.index.roadmap import Entry, entry_of
from sdd.read.context.decisions import Context, read_context
from sdd.read.document import parse
from sdd.read.model.artifacts import refuse_without_folder
from sdd.read.model.feature import Feature
from sdd.read.model.stages import STAGES
from sdd.workflow.capture.decisions import Record, grouped, numbered
from sdd.workflow.capture.input import CODE_LISTS
from sdd.workflow.capture.merge import merge
from sdd.workflow.capture.references import references
from sdd.workflow.capture.text import area, paragraph, phrase, statement, verbatim

TEMPLATE = "decisions/context.md.j2"
_FILE = STAGES["discuss"].file


class Captured(NamedTuple):
    path: str
    created: bool
    proposal: Proposal | None
    context: Context  # the file as it is, or as it would be once approved


def capture(index: Index, feature: Feature, records: list[Record]) -> Captured:
    """Write a new file at once. A file that exists is sealed, so a change to it is a proposal."""
    project, path = index.project, _path(index, feature)
    with project.lock():
        old = read_context(path, parse(project.read(path))) if project.path(path).exists() else None
        old = old if old and old.document.text.strip() else None
        text = _compose(index, feature, path, old, records)
        edit = rewrite(project, path, lambda _: text)
        if old is None:
            commit(project, [edit])
            return Captured(path, True, None, read_context(path, parse(text)))
        summary = words_for(project, "decisions")["change"].format(path=path)
        return Captured(
            path, False, propose(project, "context", summary, [edit]), read_context(path, parse(text))
        )


def _path(index: Index, feature: Feature) -> str:
    refuse_without_folder(feature, "locked decisions", "Write them in that file, or use `sdd adr new`.")
    damaged = (path for path in index.unreadable if posixpath.dirname(path) == feature.path)
    found = [source.path for source in feature.of_kind("context")]
    found += [path for path in damaged if path.upper().endswith(_FILE.upper())]
    prefix = f"{feature.number}-" if feature.kit.unit == "phase" and feature.number else ""
    return min(found, default=f"{feature.path}/{prefix}{_FILE}")


def _compose(index: Index, feature: Feature, path: str, old: Context | None, records: list[Record]) -> str:
    """Render what the records say; then, if there is a file already, splice in what it lacks."""
    spec = spec_of(index, feature)
    # What an express path found in the SPEC.md is locked there already.
    entries = [row for row in _listed(records, "decisions") if not repeats(row.get("stated", ""), spec)]
    general = words_for(index.project, "decisions")["general"]
    decisions = numbered(entries, old.decisions if old else [], general)
    if not (old or spec or decisions or _listed(records, "discretion")):
        hint = "Give at least one entry under decisions or discretion."
        raise SddError("nothing_to_capture", f"There is nothing to lock in {path}", hint)
    text = _rendered(index, feature, records, decisions, spec, is_new=old is None)
    if old:
        replaced = {"spec_lock", "domain"} if _given_domain(records) or _lacks_domain(old) else {"spec_lock"}
        text = merge(old, read_context(path, parse(text)), replaced)
    _verify(read_context(path, parse(text)), decisions, old)
    return text


def _rendered(
    index: Index,
    feature: Feature,
    records: list[Record],
    decisions: list[Record],
    spec: Spec | None,
    *,
    is_new: bool,
) -> str:
    entry = entry_of(index, feature)
    texts = [decision["text"] for decision in decisions]
    cited = references(index, feature, _listed(records, "references"), texts, spec, entry if is_new else None)
    domain = _given_domain(records) or _domain(index, feature, entry, records)
    code = [record.get("code_context", {}) for record in records]
    return render(
        index.project,
        TEMPLATE,
        name=phrase(entry.name if entry else feature.name),
        number=re.sub(r"^0+(?=\d)", "", feature.number) if feature.kit.unit == "phase" else "",
        folder=posixpath.basename(feature.path),
        date=time.strftime("%Y-%m-%d"),
        domain=[paragraph(part) for part in re.split(r"\n\n+", domain)],
        spec=spec and _lock(spec),
        categories=_headed([d | {"text": statement(d["text"])} for d in decisions], "category"),
        topics=_headed([r | {"description": phrase(r["description"])} for r in cited], "topic"),
        code_context={name: _items(code, name) for name in CODE_LISTS},
        **{name: _items(records, name) for name in ("specifics", "deferred", "reviewed_todos")},
        discretion=list(dict.fromkeys(map(area, _listed(records, "discretion")))),
    )


def _listed(records: list[Record], name: str) -> list[Any]:
    return [entry for record in records for entry in record.get(name, [])]


def _items(records: list[Record], name: str) -> list[str]:
    return list(dict.fromkeys(map(verbatim, _listed(records, name))))


def _given_domain(records: list[Record]) -> str:
    return next((record["domain"] for record in records if "domain" in record), "")


def _lacks_domain(context: Context) -> bool:
    """It has the block, with nothing in it but a heading."""
    return "domain" in context.sections and all(b.kind == "heading" for b in context.sections["domain"])


def _headed(rows: list[Record], by: str) -> dict[str, list[Record]]:
    return {statement(title): group for title, group in grouped(rows, by).items()}


def _lock(spec: Spec) -> Record:
    return {
        "path": spec.path,
        "count": len(spec.requirements),
        "in_scope": list(map(paragraph, spec.in_scope)),
        "out_of_scope": list(map(paragraph, spec.out_of_scope)),
    }


def _domain(index: Index, feature: Feature, entry: Entry | None, records: list[Record]) -> str:
    """The roadmap's goal; else the goals of the express source, the PRD or the idea; else the name."""
    if entry and (stated := entry.field(*Words("context_file.roadmap_goal").phrases)[0] or entry.summary):
        return stated
    sources = feature.of_kind("prd") or feature.of_kind("idea", "spec")
    goals = [goal for record in records for goal in record.get("goals", [])]
    goals = goals or [goal.text for goal in index.statements([source.path for source in sources], ["goal"])]
    return "\n\n".join(goals[:5]) or feature.name


def _verify(written: Context, wanted: list[Record], old: Context | None) -> None:
    """Nothing is written unless the gate would read back exactly what the human decided."""
    expected = {(row["id"], row["text"], row["tag"]) for row in wanted}
    touched = {row["id"] for row in wanted}
    expected |= {(d.id, d.text, d.exempt) for d in (old.decisions if old else ()) if d.id not in touched}
    if lost := sorted(expected - {(d.id, d.text, d.exempt) for d in written.decisions}):
        raise SddError(
            "capture_mismatch",
            f"{lost[0][0]} would not be read back from {written.path} as it was given",
            f"Run `sdd check` and mend the file, and check any override of the template {TEMPLATE}.",
        )
