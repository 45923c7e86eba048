"""Writing a feature's CONTEXT.md from the record of a discussion."""

import os
import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from sdd.changes.edits import rewrite
from sdd.changes.proposals import Proposal, commit, propose
from sdd.checks.decisions.planning import contexts_of
from sdd.core.errors import SddError
from sdd.core.templates import words_for
from sdd.core.text import one_line, words
from sdd.index.index import Index
from sdd.read.context.blocks import is_deferred, is_discretion
from sdd.read.context.decisions import Context, ContextDecision, read_context
from sdd.read.context.labels import ANY_LABEL, decision_label
from sdd.read.context.references import spec_of
from sdd.read.model.feature import Feature, refuse_without_folder
from sdd.read.model.ids import citation_key, leading_id
from sdd.read.project.file_names import is_named_context
from sdd.workflow.capture.given import LISTS, Record
from sdd.workflow.capture.merge import merge
from sdd.workflow.capture.render import TEMPLATE, grouped, rendered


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
    decisions = _numbered(entries, existing, words_for(index.project, "decisions")["general"])
    if not (old or spec or decisions or record["discretion"]):
        hint = "Give at least one entry under decisions or discretion."
        raise SddError("nothing_to_capture", f"There is nothing to lock in {path}", hint)
    text = rendered(index, feature, record | {"decisions": decisions}, spec, is_new=not old)
    context = read_context(path, text)
    if old:
        lacks_domain = [block.kind for block in old.sections["domain"]] == ["heading"]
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


def _numbered(entries: list[Record], existing: list[ContextDecision], general: str) -> list[Record]:
    """The changed decisions, then the new ones, each with `id`, `text`, `tag` and `category`."""
    live_last = sorted(existing, key=lambda decision: decision.exempt != "superseded")
    by_id = {decision.key: decision for decision in live_last}
    by_text = {_identity(decision.text): decision for decision in live_last}
    changed: dict[str, Record] = {}
    new: dict[str, Record] = {}
    for entry in entries:
        text, tag = one_line(entry.get("text", "")), entry.get("tag", "")
        row = {**entry, "text": text, "tag": tag, "category": _category(entry.get("category", general))}
        known = by_id.get(citation_key(entry["id"])) if "id" in entry else by_text.get(_identity(text))
        if known is None and not text:
            message = f"{entry.get('id', 'A decision')} has no text, and the file holds no such decision"
            raise SddError("unknown_decision", message, "Give its text, or the ID of a decision that exists.")
        if known is None:
            new.setdefault(text, row)
            continue
        # Only an entry that names the ID can take a tag away, so that sending a record again undoes nothing.
        keeps_tag = known.exempt == "discretion" or not (tag or "id" in entry)
        row |= {"id": known.id, "text": text or known.text, "tag": known.exempt if keeps_tag else tag}
        differs = (row["text"], row["tag"]) != (known.text, known.exempt)
        if differs and changed.setdefault(known.id, row) != row:
            raise SddError("bad_decisions_input", f"{known.id} is given twice", "Keep one of the two.")
    return [*changed.values(), *_with_ids(list(new.values()), existing)]


def _with_ids(rows: list[Record], existing: list[ContextDecision]) -> Iterator[Record]:
    """New decisions follow the highest number, so that none ever moves or is used twice."""
    numbers = (re.match(r"D-?(\d{1,6})", decision.id) for decision in existing)
    last = max((int(number[1]) for number in numbers if number), default=0)
    if not any("id" in row for row in rows):  # else the record has chosen its own order
        rows = [row for group in grouped(rows, "category").values() for row in group]
    for number, row in enumerate(rows, last + 1):
        if "id" in row and citation_key(row["id"]) != f"D-{number}":
            message = f"There is no decision {row['id']} to change, and the next number is D-{number:02}"
            raise SddError("unknown_decision", message, "Leave out the ID of a new decision: sdd numbers it.")
        yield row | {"id": f"D-{number:02}"}


def _identity(text: str) -> str:
    """A decision taken from a numbered requirement stays the same decision when that is reworded."""
    source = re.search(r" \(`[^`]{1,400}`\)$", text)
    return f"{leading_id(text)}{source[0]}" if source and leading_id(text) else text.rstrip(".")


def _category(name: str) -> str:
    is_label = decision_label(name) or ANY_LABEL.match(name)
    if is_label or is_discretion(name) or is_deferred(name) or not words(name):
        message = f"{one_line(name)!r} cannot be a category of locked decisions"
        hint = "Name the subject, such as Layout. What is not locked goes under discretion or deferred."
        raise SddError("bad_decisions_input", message, hint)
    return name
