"""`sdd search` and `sdd why`: looking things up by their words, or by the files that they govern."""

import os
from typing import Any

import click
from click.core import ParameterSource

from sdd.cli.shared import Run, command, only_option, say, terms_option
from sdd.core.errors import SddError
from sdd.core.templates import render
from sdd.core.text import one_line, split_place
from sdd.packs.learnings import search as searching
from sdd.packs.learnings.learn import STATUSES, statuses
from sdd.packs.learnings.search import as_result
from sdd.read.model.passage import TYPES

limit_option = click.option(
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
@limit_option
def search(run: Run, query: tuple[str, ...], name: str | None, **filters: Any) -> None:
    """Find what the project says about some words, or under an ID.

    Searches every feature unless --name picks one.
    """
    text = one_line(" ".join(query))
    feature = run.feature(name) if name else None
    results = searching.search(run.index, text, feature=feature, **filters)
    data = {"query": text, "results": results}
    run.emit(data, render(run.project, "search/search.md.j2", **data))


@command
@click.argument("paths", nargs=-1, required=True, type=click.Path(readable=False), metavar="PATH...")
@limit_option
def why(run: Run, paths: tuple[str, ...], limit: int) -> None:
    """Show the decisions, rules and risks that govern these files.

    PATH:LINE asks about that line.
    """
    from sdd.packs.why.files import governing_places
    from sdd.packs.why.hunks import Hunk
    from sdd.packs.why.ties import GUESSES

    places = list(dict.fromkeys(Hunk(*_place(run, typed)) for typed in paths))
    files = list(dict.fromkeys(place.path for place in places))
    for file in files:
        # Not an error: a file that is about to be written, or was just deleted, is governed too.
        if not os.path.lexists(run.project.root / file):
            say(f"warning: {one_line(file)} does not exist")
    if click.get_current_context().get_parameter_source("limit") is ParameterSource.DEFAULT:
        limit = max(limit, len(places))
    rows = governing_places(run.index, places)
    status = statuses(run.index, [row.statement for row in rows[:limit]])
    results = []
    for row in rows[:limit]:
        tie = {"via": row.tie.via, "guess": row.tie.via in GUESSES, "wide": row.tie.wide}
        result = as_result(run.index, row.quoted(run.index), status[row.statement.id])
        results.append(result | tie | {"governs": row.path, "cited_at": row.line or None})
    answered = {row.path for row in rows}
    untied = [file for file in files if file not in answered]
    data = {"paths": files, "results": results, "more": len(rows[limit:]), "untied": untied}
    run.emit(data, render(run.project, "search/why.md.j2", **data))


def _place(run: Run, typed: str) -> tuple[str, int, int]:
    """`a.py:12`, also with a column or a last line, unless a file has that very name."""
    whole = run.project.relative(typed)
    path, line, end = split_place(typed)
    if os.path.lexists(run.project.root / whole):
        return whole, 0, 0
    path = run.project.relative(path)
    if (text := run.project.text(path)) and line > (last := text.count("\n") + (not text.endswith("\n"))):
        raise SddError("unknown_line", f"{path} has no line {line}", f"Give a line from 1 to {last}.")
    return path, line, end
