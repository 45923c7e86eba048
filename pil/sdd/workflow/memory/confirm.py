"""A human's word that an outdated statement is still true."""

from sdd.changes.proposals import Proposal, propose
from sdd.core.errors import SddError
from sdd.core.templates import render
from sdd.index.index import Index
from sdd.index.outdated import LEDGER_KIND, outdated, vanished_references


def confirm(index: Index, id: str) -> Proposal | None:
    """None if the statement is not marked as outdated. Editing it gives it a new ID, which ends the word."""
    learning = index.statement(id.strip())
    if learning is None:
        hint = "`sdd memory status` lists the outdated ones."
        raise SddError("unknown_learning", f"No statement has the ID {id!r}", hint)
    if not (gone := outdated(index, [learning])):
        return None
    summary = render(index.project, "memory/confirm.md.j2", learning=learning, gone=gone[learning.id])
    data = {
        "learning": learning.id,
        "path": learning.path,
        "text": learning.summary,
        "references": sorted(vanished_references(index, learning)),
    }
    return propose(index.project, LEDGER_KIND, summary, [], data)
