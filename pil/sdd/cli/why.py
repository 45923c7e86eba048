"""`sdd why`."""

import os

import click
from click.core import ParameterSource

from sdd.cli.shared import Run, command, limit_option, say
from sdd.core.templates import render
from sdd.core.text import one_line, split_place
from sdd.packs.learnings.learn import statuses
from sdd.packs.learnings.search import as_result
from sdd.packs.why.files import governing_places
from sdd.packs.why.hunks import Hunk
from sdd.packs.why.ties import GUESSES


@command
@click.argument("paths", nargs=-1, required=True, type=click.Path(readable=False), metavar="PATH...")
@limit_option
def why(run: Run, paths: tuple[str, ...], limit: int) -> None:
    """Show the decisions, rules and risks that govern these files.

    PATH:LINE asks about that line.
    """
    places = list(dict.fromkeys(_place(run, typed) for typed in paths))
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
    run.event["results"] = len(results)
    answered = {row.path for row in rows}
    untied = [file for file in files if file not in answered]
    data = {"paths": files, "results": results, "more": len(rows[limit:]), "untied": untied}
    run.emit(data, render(run.project, "search/why.md.j2", **data))


def _place(run: Run, typed: str) -> Hunk:
    """`a.py:12`, also with a column or a last line, unless a file has that very name."""
    whole = run.project.relative(typed)
    path, line, end = split_place(typed)
    if os.path.lexists(run.project.root / whole):
        return Hunk(whole)
    return Hunk(run.project.relative(path), line, end)
