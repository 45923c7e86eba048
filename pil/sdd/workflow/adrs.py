"""Starting an ADR, and proposing that it be accepted."""

import time
from functools import partial

from sdd.changes.edits import ABSENT, Write, rewrite
from sdd.changes.proposals import Proposal, commit, propose
from sdd.checks.adrs import unfilled
from sdd.checks.inputs import unmerged
from sdd.checks.outline import as_text
from sdd.core.errors import FAILED, SddError
from sdd.core.project import Project
from sdd.core.templates import render, words_for
from sdd.index.index import Index
from sdd.index.lookup import find_adr
from sdd.read.model.feature import Feature
from sdd.read.model.source import Source
from sdd.read.writing import in_format_of
from sdd.workflow.adr_series import next_record
from sdd.workflow.adr_status import Record, Wording
from sdd.workflow.start import slug_of

LEDGER_KIND = "accept"


def new_adr(project: Project, title: str, feature: Feature | None) -> str:
    """Write an ADR beside the project's others, numbered and named as they are. Returns its path."""
    slug = slug_of(title)
    with project.lock():
        path, number = next_record(Index(project), feature, slug)
        if project.path(path).exists():
            raise SddError("adr_exists", f"{path} exists already", "Give the new ADR another title.")
        date = time.strftime("%Y-%m-%d")
        text = render(project, "artifacts/adr.md.j2", title=as_text(title), number=number, date=date)
        commit(project, [Write(path, in_format_of(path, text), ABSENT)])
        return path


def propose_acceptance(index: Index, typed: str) -> Proposal | None:
    """None if the ADR is accepted already."""
    project, adr = index.project, find_adr(index.project, index.adrs, typed)
    if adr.state == "approved":
        return None
    refuse_shared(adr)
    if adr.is_retired:
        hint = 'To decide it anew, run `sdd adr new "TITLE"`.'
        raise SddError("adr_retired", f"{adr.key} is {adr.state}", hint)
    require_ready(index, adr)
    edit = rewrite(project, adr.path, partial(accepted, index, adr))
    decisions = [each.text for each in index.statements_of(adr, ["decision"])]
    summary = render(project, "workflow/accept.md.j2", path=adr.key, decisions=decisions)
    return propose(project, LEDGER_KIND, summary, [edit], {"path": adr.path})


def refuse_shared(adr: Source) -> None:
    if adr.origin:
        hint = f"Change it there, or depart from it with `sdd adr supersede {adr.name} --by NEW`."
        raise SddError("adr_shared", f"{adr.path} is a copy from {adr.origin}", hint)


def require_ready(index: Index, adr: Source) -> None:
    """An ADR with merge markers or an empty section cannot be accepted."""
    for finding in unmerged(index, [adr]):
        raise SddError("adr_unmerged", f"{adr.path}:{finding.line}: {finding.message}", finding.fix, FAILED)
    if not adr.is_entry and (empty := unfilled(index.project.read(adr.path), adr.path)):
        names = ", ".join(f'"{heading.text}"' for heading in empty)
        message = f"{adr.path} has nothing under {names}"
        raise SddError("adr_unfilled", message, "Fill it in, then ask again.", FAILED)


def accepted(index: Index, adr: Source, text: str) -> str:
    """Its file's text, with its status set."""
    word = words_for(index.project, "artifacts")["adr"]["accepted"]
    record = Record(index.sources[adr.path], adr)
    attempts = record.with_status(text, Wording(word, word))
    if edited := record.first_understood(attempts, lambda source, _: source.declared == "approved"):
        return edited
    hint = f"Write it as a line `Status: Proposed` and ask again, or have a human set it to {word}."
    raise SddError("adr_status", f"{adr.key} gives its status in a form that sdd cannot change", hint)
