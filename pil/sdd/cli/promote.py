"""`sdd promote`."""

from itertools import groupby

import click

from sdd.cli.proposals import offer
from sdd.cli.rules import rule_options
from sdd.cli.shared import Run, command, say, warn
from sdd.core.templates import render, words_for
from sdd.workflow.memory.promote import promote_path
from sdd.workflow.promotion.candidates import candidates, named, reworded
from sdd.workflow.promotion.propose import promote as propose

LISTED = 8  # of each type, at a terminal
_AS = "Propose this candidate in these words; repeat it for several."
_TO = (
    "docs, rule, skill or clients; repeat it for several. For a PATH: an episodic folder, skill or contract."
)


@command
@click.argument("names", nargs=-1, metavar="[CANDIDATE... | DOCUMENT | PATH]")
@click.option("--all", "everything", is_flag=True, help="Propose every candidate.")
@click.option("--drop", multiple=True, metavar="CANDIDATE", help="Leave it out; repeat it, or use commas.")
@click.option("--as", "wordings", nargs=2, multiple=True, metavar="CANDIDATE TEXT", help=_AS)
@click.option("--text", help="The wording to promote one candidate with, instead of its source's.")
@click.option("--to", multiple=True, metavar="TARGET", help=_TO)
@click.option("--again", is_flag=True, help="Include candidates that a human rejected.")
@click.option("--sources", is_flag=True, help="List the candidates with their quotes; propose nothing.")
@rule_options
def promote(
    run: Run,
    names: tuple[str, ...],
    everything: bool,
    drop: tuple[str, ...],
    wordings: tuple[tuple[str, str], ...],
    text: str | None,
    to: tuple[str, ...],
    again: bool,
    sources: bool,
    **for_rule: tuple[str, ...],
) -> int:
    """List what keeps recurring, or propose making it a rule or a line of the project's documents."""
    index, to = run.open_index(rehash=True), _split(to)
    if names and everything:
        raise click.UsageError("Give candidates or --all, not both.")
    if len(names) == 1 and any(mark in names[0] for mark in "/\\."):
        if any((text, to[1:], drop, wordings, sources, *for_rule.values())):
            raise click.UsageError("A PATH takes one --to, and no --text or other option.")
        return offer(run, promote_path(index, run.project.relative(names[0]), *to))
    if text is not None:
        if len(names) != 1:
            raise click.UsageError("--text goes with exactly one candidate. For several, use --as.")
        wordings += ((names[0], text),)
    names += tuple(dict(wordings))
    found = candidates(index, to, again)
    warn(index.unreadable.values())
    dropped = named(found, _split(drop))
    chosen = named(found, names) if names and not everything else found
    chosen = reworded([candidate for candidate in chosen if candidate not in dropped], wordings)
    if any(for_rule.values()):
        if len(chosen) != 1 or not names:
            raise click.UsageError("--in and the patterns go with exactly one candidate.")
        chosen[0].targets.add("rule")  # even if it was promoted before
    chosen = [candidate for candidate in chosen if candidate.targets]
    if sources or not (names or everything):
        rows = [candidate.as_json() for candidate in chosen]
        groups = [(type, list(group)) for type, group in groupby(rows, lambda row: row["type"])]
        template = "promotion/sources.md.j2" if sources else "promotion/candidates.md.j2"
        run.emit({"candidates": rows}, render(run.project, template, groups=groups, limit=LISTED))
        return 0
    if names and not chosen:
        say(words_for(run.project, "promotion")["settled"])
    return offer(run, propose(index, chosen, for_rule) if chosen else None)


def _split(values: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name.strip().lower() for value in values for name in value.split(","))
