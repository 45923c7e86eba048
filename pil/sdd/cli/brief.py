"""`sdd brief` and `sdd show`."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from sdd.cli.shared import Run, command, terms_option, warn
from sdd.core import state
from sdd.core.errors import SddError
from sdd.core.templates import render
from sdd.index.search.quoting import label_of
from sdd.packs.brief import Task, build_brief
from sdd.packs.repeats import LAST_BRIEF, note_said, said_by
from sdd.read.model.feature import Feature

if TYPE_CHECKING:
    from sdd.packs.show import Excerpt


@command
@click.argument("task", nargs=-1)
@terms_option
@click.option(
    "--path", "paths", multiple=True, metavar="PATH", help="A file or folder to change. Repeatable."
)
@click.option("--base", default="", metavar="REF", help="Also go by what has changed since this commit.")
@click.option("--budget", type=int, metavar="TOKENS", help="The size limit, at least 500. Default: 1200.")
def brief(
    run: Run, task: tuple[str, ...], terms: str, paths: tuple[str, ...], base: str, budget: int | None
) -> None:
    """Print the rules and validation commands that apply to any task, each with its source."""
    files = list(dict.fromkeys(map(run.project.relative, paths)))
    page, data = build_brief(run.index, Task(" ".join(task), terms, files, base, budget))
    note_said(run.project, LAST_BRIEF, said_by(page.lines))
    run.event["tokens"] = data["budget"]["used"]
    warn(run.index.warnings)
    run.emit(data, page.text)


@command
@click.argument("refs", nargs=-1, required=True, metavar="REF...")
@click.option("--name", help="The feature whose ID, such as D-03, is meant.")
def show(run: Run, refs: tuple[str, ...], name: str | None) -> None:
    """Print a decision, a rule or a place in the documents as written, and the code that cites it.

    REF is "ADR-41", "ADR-41 D2", "D-03" with --name, a rule's or a conflict's ID, PATH or PATH:LINE.
    """
    from sdd.changes.proposals import waiting_ids

    feature, waiting = run.feature(name) if name else None, waiting_ids(run.project)
    results: list[dict[str, Any]] = []
    for ref in refs:
        results += [_proposal(run, ref)] if ref in waiting else _found(run, ref, feature)
    run.emit({"results": results}, render(run.project, "search/show.md.j2", results=results))


def _found(run: Run, ref: str, feature: Feature | None) -> Iterator[dict[str, Any]]:
    from sdd.index.code.citations import citing

    index = run.index
    for excerpt in _excerpts(run, ref, feature):
        source = index.source_of(excerpt)
        successor = index.adrs.successor(source.key)
        cited_in = [{"path": path, "line": line} for path, line in citing(index, source).items()]
        about = {"authority": label_of(index, source), "superseded_by": successor.key if successor else None}
        yield {"ref": ref, **excerpt._asdict(), **about, "cited_in": cited_in}


def _excerpts(run: Run, ref: str, feature: Feature | None) -> list["Excerpt"]:
    """What the documents have under this name, or else the evidence of a candidate for promotion."""
    from sdd.packs.show import excerpts

    try:
        return excerpts(run.index, ref, feature)
    except SddError:
        if not re.fullmatch(r"[a-z-]+-[0-9a-f]{6}", ref):  # finding the candidates takes long
            raise
        from sdd.workflow.promotion.candidates import candidates

        themes = [each.theme for each in candidates(run.index, (), again=True) if each.theme.id == ref]
        if not themes:
            raise
    places = [f"{sighting.path}:{sighting.line}" for sighting in themes[0].evidence]
    return [each for place in places for each in excerpts(run.index, place, None)]


def _proposal(run: Run, id: str) -> dict[str, Any]:
    from sdd.changes.proposals import file_of, load
    from sdd.cli.proposals import describe

    _, text = describe(run, load(run.project, id), full=True)
    place = {"path": state.shown(file_of(id)), "line": 1, "end": 1}
    return {"ref": id, **place, "text": text, "authority": "proposal", "superseded_by": None, "cited_in": []}
