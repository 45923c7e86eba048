"""`sdd adr new` and `sdd adr accept`."""

import shlex

import click

from sdd.cli.proposals import offer
from sdd.cli.shared import Run, command
from sdd.core.templates import words_for
from sdd.workflow.adrs import new_adr, propose_acceptance


@command
@click.argument("title")
@click.option("--name", help="Keep it in this feature's adrs/ folder, not with the project's ADRs.")
def new(run: Run, title: str, name: str | None) -> None:
    """Start a proposed ADR, with the next free number."""
    path = new_adr(run.project, title, run.feature(name) if name else None)
    said = words_for(run.project, "workflow")["adr"]
    run.emit({"path": path}, said.format(path=path, command=f"sdd adr accept {shlex.quote(path)}"))


@command
@click.argument("adr")
def accept(run: Run, adr: str) -> int:
    """Propose setting an ADR's status to Accepted. ADR is its number or its path."""
    return offer(run, propose_acceptance(run.open_index(rehash=True), adr))
