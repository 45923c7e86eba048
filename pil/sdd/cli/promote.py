"""`sdd promote`."""

import os
from itertools import groupby

import click

from sdd.cli.proposals import offer
from sdd.cli.shared import Run, command, say
from sdd.core.errors import SddError
from sdd.core.templates import render, words_for
from sdd.core.text import one_line
from sdd.health.promotion.candidates import DOCUMENTS, TARGETS, candidates, named
from sdd.health.promotion.propose import promote as propose

LISTED = 8  # of each type, at a terminal


@command
@click.argument("names", nargs=-1, metavar="[CANDIDATE... | DOCUMENT | PATH]")
@click.option("--all", "everything", is_flag=True, help="Propose every candidate.")
@click.option(
    "--to",
    multiple=True,
    metavar="TARGET",
    help="docs, rule or skill; repeat it for several. For a PATH: an episodic folder, skill or contract.",
)
@click.option("--text", help="The wording to promote one candidate with, instead of its source's.")
@click.option("--again", is_flag=True, help="Include candidates that a human rejected.")
def promote(
    run: Run, names: tuple[str, ...], everything: bool, to: tuple[str, ...], text: str | None, again: bool
) -> int:
    """List what keeps recurring, or propose writing it into the project's documents, skill and rules."""
    to = tuple(name.strip().lower() for value in to for name in value.split(","))
    if names and everything:
        raise click.UsageError("Give candidates or --all, not both.")
    if len(names) == 1 and _is_path(run, names[0]):
        from sdd.memory.promote import promote_path

        if text is not None or len(to) > 1:
            raise click.UsageError("A PATH takes one --to, and no --text.")
        return offer(run, promote_path(run.open_index(rehash=True), run.project.relative(names[0]), *to))
    if unknown := [name for name in to if name not in TARGETS]:
        message = f"A candidate cannot go to {unknown[0]!r}"
        raise SddError("unknown_target", message, f"Give --to one of: {', '.join(TARGETS)}.")
    found = candidates(run.open_index(rehash=True), to, again)
    for cause in run.index.unreadable.values():
        say(f"warning: {cause}")
    chosen = named(found, names) if names else found
    if text is not None:
        if len(names) != 1 or len(chosen) != 1 or not one_line(text):
            raise click.UsageError("--text takes some words, and goes with exactly one candidate.")
        chosen = [chosen[0].reworded(one_line(text))]
    rows = [candidate.as_json() for candidate in chosen if candidate.targets]
    if names and not rows:
        say(words_for(run.project, "promotion")["settled"])
    if names or everything:
        return offer(run, propose(run.project, chosen, everything))
    groups = [(type, list(group)) for type, group in groupby(rows, lambda row: row["type"])]
    run.emit(
        {"candidates": rows}, render(run.project, "promotion/candidates.md.j2", groups=groups, limit=LISTED)
    )
    return 0


def _is_path(run: Run, name: str) -> bool:
    if name in DOCUMENTS:
        return False
    return any(mark in name for mark in "/\\.") or os.path.isfile(run.project.cwd / name)
