"""`sdd search`."""

from typing import Any

import click

from sdd.cli.shared import Run, command, limit_option, only_option, terms_option
from sdd.core.templates import render
from sdd.core.text import one_line
from sdd.packs.learnings import search as searching
from sdd.packs.learnings.learn import STATUSES
from sdd.read.model.passage import TYPES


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
@limit_option
def search(run: Run, query: tuple[str, ...], name: str | None, **filters: Any) -> None:
    """Find what the project says about some words, or under an ID.

    Searches every feature unless --name picks one.
    """
    text = one_line(" ".join(query))
    feature = run.feature(name) if name else None
    results = searching.search(run.index, text, feature=feature, **filters)
    run.event["results"] = len(results)
    data = {"query": text, "results": results}
    run.emit(data, render(run.project, "search/search.md.j2", **data))
