"""Proposing that a decision record be accepted, or that it replace another, whole or in part."""

from typing import Any, NamedTuple
from urllib.parse import quote

from sdd.changes.proposals import Proposal
from sdd.checks.adrs import unfilled
from sdd.checks.code.effects import propose_with_effect
from sdd.checks.inputs import unmerged
from sdd.core.errors import FAILED, SddError
from sdd.core.escaping import markdown_cell
from sdd.core.templates import render, words_for, words_of
from sdd.index.code.citations import citing
from sdd.index.index import Index
from sdd.packs.closest import closest_to
from sdd.read.hyperlinks import relative
from sdd.read.model.formats import is_markdown
from sdd.read.model.passage import Link, Relation
from sdd.read.model.source import Source, State
from sdd.read.reader import read
from sdd.read.records.editing import with_line, with_status
from sdd.workflow.memory.tree import Tree


class Citers(NamedTuple):
    """What still cites a record."""

    features: list[str]  # their folders
    documents: list[str]
    code: list[str]  # as PATH:LINE


def propose_acceptance(index: Index, adr: Source) -> Proposal | None:
    """None if the ADR is accepted already."""
    if adr.state == "approved":
        return None
    refuse_shared(adr)
    if adr.is_retired:
        hint = 'To decide it anew, run `sdd adr new "TITLE"`.'
        raise SddError("adr_retired", f"{adr.key} is {adr.state}", hint)
    editor = _Editor(index)
    editor.accept(adr)
    decisions = [each.text for each in index.statements_of(adr, ["decision"])]
    closest = closest_to(index, adr)
    summary = render(
        index.project, "workflow/accept.md.j2", path=adr.key, decisions=decisions, closest=closest
    )
    return editor.propose("accept", summary, {"path": adr.path})


def propose_supersession(
    index: Index, old: Source, new: Source, part: str, citers: Citers
) -> Proposal | None:
    """None if the records say so already. A new record that is only proposed is accepted with it."""
    _require_possible(index, old, new)
    editor = _Editor(index)
    if not new.is_in_force:
        editor.accept(new)
    editor.relate(new, "amends" if part else "supersedes", old, part)
    if not old.origin:
        editor.relate(old, "amended_by" if part else "superseded_by", new, part)
    variables = {"old": old, "new": new, "part": part, "accepts": not new.is_in_force, **citers._asdict()}
    summary = render(index.project, "workflow/supersede.md.j2", **variables)
    return editor.propose("supersede", summary, {"old": old.key, "new": new.key, "part": part})


def citers_of(index: Index, old: Source, new: Source) -> Citers:
    features, documents = set[str](), set[str]()
    for source in index.parts.values():
        if source is not new and not source.is_retired and old.key in index.adrs.cited_by(source):
            (features if source.feature else documents).add(source.feature or source.key)
    code = [f"{path}:{line}" for path, line in citing(index, old).items()]
    return Citers(sorted(features), sorted(documents), code)


def refuse_shared(adr: Source) -> None:
    if adr.origin:
        hint = f"Change it there, or depart from it with `sdd adr supersede {adr.name} --by NEW`."
        raise SddError("adr_shared", f"{adr.path} is a copy from {adr.origin}", hint)


def _require_possible(index: Index, old: Source, new: Source) -> None:
    refuse_shared(new)
    if old is new:
        raise SddError("adr_same", f"{old.key} cannot supersede itself", "Give another ADR after --by.")
    if new.is_retired:
        hint = 'Give one that stands, or start one with `sdd adr new "TITLE"`.'
        raise SddError("adr_retired", f"{new.key} is {new.state}, so it can replace nothing", hint)
    standing = index.adrs.successor(old.key)
    if standing and new not in index.adrs.replaced_by(old.key):
        hint = f"Supersede {standing.name}, which stands in its place."
        raise SddError("adr_retired", f"{old.key} is already superseded by {standing.key}", hint)
    if old.state == "rejected":
        hint = "It never bound anything. Accept the new ADR with `sdd adr accept`."
        raise SddError("adr_retired", f"{old.key} is rejected", hint)


class _Editor:
    """Edits records' texts. It reads each edit back, and refuses one that does not say what was meant."""

    def __init__(self, index: Index) -> None:
        self.index, self.tree = index, Tree(index)

    def accept(self, adr: Source) -> None:
        for finding in unmerged(self.index, [adr]):
            message = f"{adr.path}:{finding.line}: {finding.message}"
            raise SddError("adr_unmerged", message, finding.fix, FAILED)
        text = self.tree.text(adr.path)
        if not adr.is_entry and (empty := unfilled(text, adr.path)):
            names = ", ".join(f'"{heading.text}"' for heading in empty)
            message = f"{adr.path} has nothing under {names}"
            raise SddError("adr_unfilled", message, "Fill it in, then ask again.", FAILED)
        word = words_for(self.index.project, "artifacts")["adr"]["accepted"]
        self.tree.write(adr.path, with_status(text, self._read(adr)[0], word, word))
        if self._read(adr)[0].declared != "approved":
            raise _unknown_style(adr, f"Status: {word}")

    def relate(self, own: Source, relation: Relation, other: Source, part: str) -> None:
        """Make one record name the other: in its status if that retires it, else in a line of its own."""
        text, record = self.tree.text(own.path), self._read(own)[0]
        retires = relation == "superseded_by"
        status = "superseded" if retires else record.declared
        if self._says(own, status, relation, other):
            return
        label = words_of("workflow", "pt-BR" if own.language == "pt" else "en")["relations"][relation]
        name, link = self._reference(own, other)
        if retires:
            self.tree.write(own.path, with_status(text, record, f"{label} {link}", f"{label} {name}"))
        else:
            note = f" ({markdown_cell(part)})" if part else ""
            self.tree.write(own.path, with_line(text, record, f"{label}: {link}{note}"))
        if not self._says(own, status, relation, other):
            raise _unknown_style(own, f"Status: {label} {name}" if retires else f"{label}: {name}")

    def propose(self, kind: str, summary: str, data: dict[str, Any]) -> Proposal | None:
        edits = self.tree.edits
        return propose_with_effect(self.index, kind, summary, edits, data) if edits else None

    def _read(self, record: Source) -> tuple[Source, list[Link]]:
        """The record as its text now stands, and its links."""
        reading = read(record.path, "adr", self.tree.text(record.path))
        edited = reading.source
        if record.is_entry:
            entries = self.index.sources[record.path].entries
            if len(edited.entries) != len(entries):
                raise _unknown_style(record, "Status: ...")
            edited = edited.entries[entries.index(record)]
        return edited, [link for link in reading.links if edited.holds(link.line)]

    def _says(self, record: Source, status: State | None, relation: Relation, other: Source) -> bool:
        edited, links = self._read(record)
        targets = [link.target for link in links if link.relation == relation]
        names_other = any(self.index.adrs.resolve(target, record.path) == [other] for target in targets)
        return names_other and edited.declared == status

    def _reference(self, own: Source, other: Source) -> tuple[str, str]:
        """The other's name, or its path where that is not enough; and a link to it, where one can be made."""
        if other.is_entry and not other.number:
            hint = "Open its heading with an ID, such as D-12, and ask again."
            raise SddError("adr_unnamed", f"{other.key} has no number, so no other record can name it", hint)
        path = quote(relative(other.path, own.path))
        is_enough = other.number and self.index.adrs.resolve(other.name, own.path) == [other]
        name = other.name if is_enough else path
        can_link = is_markdown(own.path) and not other.is_entry and not other.origin
        return name, f"[{other.name}]({path})" if can_link else name


def _unknown_style(record: Source, line: str) -> SddError:
    message = f"{record.key} gives its status in a form that sdd cannot change"
    hint = f"sdd edits a frontmatter key, a `Status:` line or a Status section. Have a human add `{line}`."
    return SddError("adr_status", message, hint)
