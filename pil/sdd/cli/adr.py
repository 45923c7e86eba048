"""`sdd adr ...`, and `sdd shared sync`, which brings in another project's ADRs."""

import shlex
from typing import Any

import click

from sdd.cli.shared import Run, command, warn
from sdd.core.templates import render, words_for
from sdd.index.authority.adr_list import graph_of, mermaid_text
from sdd.index.features.lookup import find_adr, unread_hints
from sdd.index.index import Index
from sdd.read.model.source import Source

STATUSES = {
    "approved": "accepted",
    "draft": "proposed",
    "superseded": "superseded",
    "rejected": "rejected",
    "unstated": "no status",
    "unknown": "unknown",
}
_STATUS = click.Choice(list(STATUSES.values()), case_sensitive=False)


@command
@click.argument("title")
@click.option("--name", help="Keep it in this feature's adrs/ folder, not with the project's ADRs.")
def new(run: Run, title: str, name: str | None) -> None:
    """Start a proposed ADR, named like the nearest ones and with a number never used."""
    from sdd.workflow.adrs.new import new_adr

    path = new_adr(run.project, title, run.feature(name) if name else None)
    said = words_for(run.project, "workflow")["adr"]
    run.emit({"path": path}, said.format(path=path, command=f"sdd adr accept {shlex.quote(path)}"))


@command
@click.argument("adr")
def accept(run: Run, adr: str) -> int:
    """Propose setting an ADR's status to Accepted. ADR is its number or its path."""
    from sdd.cli.proposals import offer
    from sdd.workflow.adrs.decide import propose_acceptance

    index = run.open_index(rehash=True)
    return offer(run, propose_acceptance(index, find_adr(run.project, index.adrs, adr)))


@command
@click.argument("path")
@click.option("--base", metavar="REF", help="The branch that the ADR's own left. By default, the main one.")
def renumber(run: Run, path: str, base: str | None) -> int:
    """Propose giving an ADR the next free number, with the links and its own branch's citations."""
    from sdd.cli.proposals import offer
    from sdd.workflow.adrs.renumber import propose_renumbering

    index = run.open_index(rehash=True)
    return offer(run, propose_renumbering(index, find_adr(run.project, index.adrs, path), base))


@command
@click.argument("old")
@click.option("--by", "new", required=True, metavar="NEW", help="The ADR that replaces it.")
@click.option("--part", default="", metavar="TEXT", help="Replace only this part; the rest stays in force.")
def supersede(run: Run, old: str, new: str, part: str) -> int:
    """Propose that one ADR replace another, and list what still cites the old one."""
    from sdd.cli.proposals import offer
    from sdd.workflow.adrs.decide import citers_of, propose_supersession

    index = run.open_index(rehash=True)
    earlier, later = (find_adr(run.project, index.adrs, typed) for typed in (old, new))
    citers = citers_of(index, earlier, later)
    proposal = propose_supersession(index, earlier, later, part.strip(), citers)
    return offer(run, proposal, cited_by=citers._asdict())


@command
@click.option("--status", "statuses", multiple=True, type=_STATUS, help="Only those with this status.")
@click.option("--folder", "within", metavar="PATH", help="Only those in this folder or log.")
@click.option(
    "--format", "form", type=click.Choice(["text", "mermaid"]), default="text", help="A list or a graph."
)
@click.option("--around", metavar="ADR", help="Only this ADR, and those tied to it.")
def list_(run: Run, statuses: tuple[str, ...], within: str | None, form: str, around: str | None) -> None:
    """List the decision records, or draw what supersedes, amends and cites what."""
    index = run.index
    chosen = [adr for adr in index.adrs.all if not statuses or STATUSES[adr.state] in statuses]
    if within and (folder := run.project.relative(within)) != ".":
        if not run.project.path(folder).exists():
            raise click.BadParameter(f"{folder} does not exist.", param_hint="--folder")
        chosen = [adr for adr in chosen if f"{adr.path}/".startswith(f"{folder}/")]
    graph = graph_of(index, chosen, find_adr(run.project, index.adrs, around) if around else None)
    if around:
        chosen = [adr for adr in graph.records if adr in chosen]
    in_order = sorted(chosen, key=lambda adr: (adr.origin, bool(adr.feature), adr.series))
    rows = [_row(index, adr) for adr in in_order]
    warn(list(index.unreadable.values()), "--json")
    if form == "text":
        lacks_records = not index.adrs.all or any(unread.records for unread in index.unread)
        hints = unread_hints(index) if lacks_records else []
        run.emit({"adrs": rows}, render(run.project, "workflow/adrs.md.j2", adrs=rows, hints=hints))
        return
    nodes = {
        adr.key: {"id": mermaid_text(adr.name), "title": mermaid_text(adr.short_title), "state": adr.state}
        for adr in graph.records
    }
    text = render(run.project, "workflow/adr-graph.mmd.j2", nodes=nodes, **graph._asdict())
    run.emit({"adrs": rows, "mermaid": text}, text)


def _row(index: Index, adr: Source) -> dict[str, Any]:
    return {
        "id": adr.name,
        "path": adr.path,
        "line": adr.first_line or 1,
        "series": adr.series,
        "title": adr.short_title,
        "status": STATUSES[adr.state],
        "date": adr.date or None,
        "origin": adr.origin or None,
        "supersedes": [old.name for old in index.adrs.replaces(adr.key)],
        "superseded_by": [successor.name for successor in index.adrs.replaced_by(adr.key)],
        "amended_by": [amender.name for amender in index.adrs.amenders(adr.key)],
    }


@command
@click.argument("names", nargs=-1, metavar="[NAME]...")
def sync(run: Run, names: tuple[str, ...]) -> int:
    """Propose copying in the decisions and rules of the config's shared sources. It may use the network."""
    from sdd.cli.proposals import offer
    from sdd.workflow.sharing.sync import propose_sync

    return offer(run, propose_sync(run.index, names))
