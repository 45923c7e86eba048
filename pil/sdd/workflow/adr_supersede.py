"""Proposing that one decision record replace another, whole or in part."""

import posixpath
from collections.abc import Callable
from functools import partial
from typing import NamedTuple
from urllib.parse import quote

from sdd.changes.edits import rewrite
from sdd.changes.proposals import Proposal, propose
from sdd.core.errors import SddError
from sdd.core.escaping import markdown_cell
from sdd.core.templates import render, words_of
from sdd.index.code.citations import all_refs
from sdd.index.code.files import Files
from sdd.index.index import Index
from sdd.read.model.formats import is_markdown
from sdd.read.model.link import Relation
from sdd.read.model.source import Source
from sdd.read.reader import Reading
from sdd.workflow.adr_status import Record, Wording
from sdd.workflow.adrs import accepted, refuse_shared, require_ready

LEDGER_KIND = "supersede"


class Citers(NamedTuple):
    """What still cites a record."""

    features: list[str]  # their folders
    documents: list[str]
    code: list[str]  # as PATH:LINE


def propose_supersession(
    index: Index, old: Source, new: Source, part: str, citers: Citers
) -> Proposal | None:
    """None if the records say so already. A new record that is only proposed is accepted with it."""
    _require_possible(index, old, new)
    changes: dict[str, list[Callable[[str], str]]] = {old.path: [], new.path: []}
    if not new.is_in_force:
        require_ready(index, new)
        changes[new.path].append(partial(accepted, index, new))
    active: Relation = "amends" if part else "supersedes"
    if not _declares(index, new, active, old):
        changes[new.path].append(partial(_with_relation, index, new, active, old, part))
    if part and not old.origin and not _declares(index, old, "amended_by", new):
        changes[old.path].append(partial(_with_relation, index, old, "amended_by", new, part))
    if not part and not old.origin and not _is_marked(index, old, new):
        changes[old.path].append(partial(_retired, index, old, new))
    if not any(changes.values()):
        return None
    project = index.project
    edits = [rewrite(project, path, partial(_in_turn, steps)) for path, steps in changes.items() if steps]
    summary = render(
        project,
        "workflow/supersede.md.j2",
        old=old,
        new=new,
        part=part,
        accepts=not new.is_in_force,
        **citers._asdict(),
    )
    return propose(project, LEDGER_KIND, summary, edits, {"old": old.key, "new": new.key, "part": part})


def citers_of(index: Index, old: Source, new: Source) -> Citers:
    features, documents = set[str](), set[str]()
    for source in index.parts.values():
        if source is not new and not source.is_retired and old.key in index.adrs.cited_by(source):
            (features if source.feature else documents).add(source.feature or source.key)
    code = [
        f"{path}:{line}"
        for path, refs in sorted(all_refs(Files(index)).items())
        for ref, line in refs.items()
        if old in index.adrs.resolve(ref, path)
    ]
    return Citers(sorted(features), sorted(documents), code)


def _require_possible(index: Index, old: Source, new: Source) -> None:
    refuse_shared(new)
    if old is new:
        raise SddError("adr_same", f"{old.key} cannot supersede itself", "Give another ADR after --by.")
    if new.is_retired:
        hint = 'Give one that stands, or start one with `sdd adr new "TITLE"`.'
        raise SddError("adr_retired", f"{new.key} is {new.state}, so it can replace nothing", hint)
    successors = index.adrs.replaced_by(old.key)
    if successors and not any(successor is new for successor in successors):
        successor = successors[-1]
        standing = index.adrs.successor(old.key) or successor
        hint = f"Supersede {standing.name}, which stands in its place."
        raise SddError("adr_retired", f"{old.key} is already superseded by {successor.key}", hint)
    if old.state == "rejected":
        hint = "It never bound anything. Accept the new ADR with `sdd adr accept`."
        raise SddError("adr_retired", f"{old.key} is rejected", hint)


def _in_turn(steps: list[Callable[[str], str]], text: str) -> str:
    for step in steps:
        text = step(text)
    return text


def _declares(index: Index, record: Source, relation: Relation, other: Source) -> bool:
    links = index.links(record, relation)
    return any(index.adrs.resolve(link.target, record.path) == [other] for link in links)


def _is_marked(index: Index, old: Source, new: Source) -> bool:
    return old.declared == "superseded" and _declares(index, old, "superseded_by", new)


def _retired(index: Index, old: Source, new: Source, text: str) -> str:
    label = _labels(old)["superseded_by"]
    named = _reference(index, old, new)
    record = Record(index.sources[old.path], old)
    attempts = record.with_status(text, Wording(f"{label} {named.body}", f"{label} {named.front}"))

    def is_meant(edited: Source, reading: Reading) -> bool:
        return edited.declared == "superseded" and _points_to(index, edited, reading, "superseded_by", new)

    return record.first_understood(attempts, is_meant) or _refuse(old, f"Status: {label} {new.name}")


def _with_relation(index: Index, own: Source, relation: Relation, other: Source, part: str, text: str) -> str:
    label, named = _labels(own)[relation], _reference(index, own, other)
    if part:
        named = Wording(f"{named.body} ({markdown_cell(part)})", f"{named.front} ({' '.join(part.split())})")
    record = Record(index.sources[own.path], own)

    def is_meant(edited: Source, reading: Reading) -> bool:
        keeps_status = edited.declared in (own.declared, "approved")
        return keeps_status and _points_to(index, edited, reading, relation, other)

    edited = record.first_understood(record.with_field(text, label, relation, named), is_meant)
    return edited or _refuse(own, f"{label}: {other.name}")


def _points_to(index: Index, record: Source, reading: Reading, relation: Relation, other: Source) -> bool:
    links = (link for link in reading.links if link.relation == relation and record.holds(link.line))
    return any(index.adrs.resolve(link.target, record.path) == [other] for link in links)


def _labels(record: Source) -> dict[str, str]:
    """In the record's language, if sdd writes it."""
    labels: dict[str, str] = words_of("workflow", "pt-BR" if record.language == "pt" else "en")["relations"]
    return labels


def _reference(index: Index, own: Source, other: Source) -> Wording:
    """By name where that is enough; and in a Markdown body, as a link too."""
    if other.is_entry and not other.number:
        message = f"{other.key} has no number, so no other record can name it"
        raise SddError("adr_unnamed", message, "Open its heading with an ID, such as D-12, and ask again.")
    path = quote(posixpath.relpath(other.path, posixpath.dirname(own.path) or "."))
    is_enough = bool(other.number) and index.adrs.resolve(other.name, own.path) == [other]
    plain = other.name if is_enough else path
    if other.is_entry or other.origin or not is_markdown(own.path):
        return Wording(plain, plain)
    return Wording(f"[{other.name}]({path})", plain)


def _refuse(record: Source, line: str) -> str:
    message = f"{record.key} gives its status in a form that sdd cannot change"
    raise SddError("adr_status", message, f"Have a human add `{line}` to it.")
