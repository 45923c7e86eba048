"""`sdd why`."""

import os
import re

import click
from click.core import ParameterSource

from sdd.cli.shared import Run, command, say
from sdd.core.templates import render
from sdd.core.text import one_line
from sdd.packs.learnings.answers import reasons
from sdd.packs.why.why import Place


@command
@click.argument("paths", nargs=-1, required=True, type=click.Path(readable=False), metavar="PATH...")
@click.option(
    "--limit", type=click.IntRange(1, 10_000), default=10, show_default=True, help="The most to show."
)
def why(run: Run, paths: tuple[str, ...], limit: int) -> None:
    """Show the decisions, risks and findings that govern these files.

    PATH:LINE prefers what bears on that line.
    """
    places = [_place(run, typed) for typed in paths]
    files = list(dict.fromkeys(place.path for place in places))
    for file in files:
        # Not an error: a file that is about to be written, or was just deleted, is governed too.
        if not os.path.lexists(run.project.root / file):
            say(f"warning: {one_line(file)} does not exist")
    if click.get_current_context().get_parameter_source("limit") is ParameterSource.DEFAULT:
        limit = max(limit, len(places))
    results, more = reasons(run.index, places, limit)
    run.event["results"] = len(results)
    answered = {row["governs"] for row in results}
    untied = [file for file in files if file not in answered] if limit >= len(places) else []
    data = {"paths": files, "results": results, "more": more, "untied": untied}
    run.emit(data, render(run.project, "search/why.md.j2", **data))


def _place(run: Run, typed: str) -> Place:
    """`a.py:12`, also with a column or a last line, unless a file has that very name."""
    whole = run.project.relative(typed)
    numbered = re.search(r":(\d{1,9})(?:[-:]\d{1,9})?$", typed)
    if not numbered or os.path.lexists(run.project.root / whole):
        return Place(whole)
    return Place(run.project.relative(typed[: numbered.start()]), int(numbered[1]))
