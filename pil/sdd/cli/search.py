"""`sdd search` and `sdd why`."""

import os

import click

from sdd.cli.shared import Run, command, only_option, say, terms_option
from sdd.core.templates import render
from sdd.core.text import one_line
from sdd.learnings import search as searching
from sdd.learnings.answers import reasons, statement
from sdd.learnings.learn import STATUSES
from sdd.model.statement import TYPES

_limit_option = click.option(
    "--limit", type=click.IntRange(1, 10_000), default=10, show_default=True, help="The most to show."
)


@command
@click.argument("query", nargs=-1, required=True)
@click.option(
    "--type", "types", multiple=True, type=click.Choice(TYPES, False), help="Only this type. Repeatable."
)
@click.option(
    "--status",
    "wanted",
    multiple=True,
    type=click.Choice(STATUSES, False),
    help="Only this status. Repeatable.",
)
@terms_option
@only_option
@_limit_option
def search(
    run: Run,
    query: tuple[str, ...],
    types: tuple[str, ...],
    wanted: tuple[str, ...],
    terms: str,
    name: str | None,
    limit: int,
) -> None:
    """Find what the project says about some words, or under an ID.

    Searches every feature unless --name picks one.
    """
    text = one_line(" ".join(query))
    feature = run.feature(name) if name else None
    hits = searching.search(
        run.index, text, terms=terms, types=types, feature=feature, wanted=wanted, limit=limit
    )
    results = [statement(run.index, *hit) for hit in hits]
    run.event["results"] = len(results)
    data = {"query": text, "results": results}
    run.emit(data, render(run.project, "search/search.md.j2", **data))


@command
@click.argument("paths", nargs=-1, required=True, type=click.Path(readable=False), metavar="PATH...")
@_limit_option
def why(run: Run, paths: tuple[str, ...], limit: int) -> None:
    """Show the decisions, risks and findings that govern these files."""
    files = list(dict.fromkeys(map(run.project.relative, paths)))
    for file in files:
        # Not an error: a file that is about to be written, or was just deleted, is governed too.
        if not os.path.lexists(run.project.root / file):
            say(f"warning: {one_line(file)} does not exist")
    results, more = reasons(run.index, files, limit)
    run.event["results"] = len(results)
    data = {"paths": files, "results": results, "more": more}
    run.emit(data, render(run.project, "search/why.md.j2", **data))
