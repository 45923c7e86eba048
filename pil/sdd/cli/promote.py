"""`sdd promote`."""

import os
import posixpath
from itertools import groupby

import click

from sdd.cli.proposals import offer
from sdd.cli.shared import Run, command, say
from sdd.core.errors import SddError
from sdd.core.redact import redact
from sdd.core.templates import render, words_for
from sdd.core.text import one_line
from sdd.read.model.formats import is_markdown
from sdd.workflow.adrs.new import next_record
from sdd.workflow.promotion.candidates import DOCUMENTS, TARGETS, Candidate, candidates, named, reworded
from sdd.workflow.promotion.enforcement import Enforcement
from sdd.workflow.promotion.propose import promote as propose
from sdd.workflow.start import slug_of

LISTED = 8  # of each type, at a terminal
_ENFORCED = "With one finding: also propose an ADR under which `sdd check` fails"


@command
@click.argument("names", nargs=-1, metavar="[CANDIDATE... | DOCUMENT | PATH]")
@click.option("--all", "everything", is_flag=True, help="Propose every candidate.")
@click.option(
    "--drop", multiple=True, metavar="CANDIDATE", help="Leave this one out; repeat it, or use commas."
)
@click.option(
    "--as",
    "wordings",
    nargs=2,
    multiple=True,
    metavar="CANDIDATE TEXT",
    help="Propose this candidate in these words; repeat it for several.",
)
@click.option("--text", help="The wording to promote one candidate with, instead of its source's.")
@click.option(
    "--to",
    multiple=True,
    metavar="TARGET",
    help="docs, rule or skill; repeat it for several. For a PATH: an episodic folder, skill or contract.",
)
@click.option("--again", is_flag=True, help="Include candidates that a human rejected.")
@click.option(
    "--sources", is_flag=True, help="List every candidate with what its sources say; propose nothing."
)
@click.option("--forbid-import", multiple=True, metavar="PATTERN", help=f"{_ENFORCED} such an import.")
@click.option("--forbid-pattern", multiple=True, metavar="PATTERN", help=f"{_ENFORCED} such a line.")
@click.option("--require-pattern", multiple=True, metavar="PATTERN", help=f"{_ENFORCED} a file without it.")
@click.option("--in", "globs", multiple=True, metavar="GLOB", help="The files that those patterns cover.")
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
    globs: tuple[str, ...],
    **patterns: tuple[str, ...],
) -> int:
    """List what keeps recurring, or propose writing it into the project's documents, skill and rules."""
    to = _split(to)
    patterns = {kind: given for kind, given in patterns.items() if given}
    if names and everything:
        raise click.UsageError("Give candidates or --all, not both.")
    if len(names) == 1 and _is_path(run, names[0]):
        if any((text is not None, to[1:], drop, wordings, sources, patterns, globs)):
            raise click.UsageError("A PATH takes one --to, and no --text or other option.")
        return _promote_path(run, names[0], to)
    names += tuple(name for name, _ in wordings)
    chosen = reworded(_chosen(_candidates(run, to, again), () if everything else names, drop), wordings)
    if text is not None:
        chosen = _with_text(chosen, names, text)
    if sources or not any((names, everything, patterns, globs)):
        return _list(run, chosen, sources)
    proposal = propose(run.project, chosen, everything, _enforcement(run, chosen, patterns, globs))
    if names and not proposal:
        say(words_for(run.project, "promotion")["settled"])
    return offer(run, proposal)


def _split(values: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name.strip().lower() for value in values for name in value.split(","))


def _is_path(run: Run, name: str) -> bool:
    if name in DOCUMENTS:
        return False
    return any(mark in name for mark in "/\\.") or os.path.isfile(run.project.cwd / name)


def _promote_path(run: Run, path: str, to: tuple[str, ...]) -> int:
    from sdd.workflow.memory.promote import promote_path

    return offer(run, promote_path(run.open_index(rehash=True), run.project.relative(path), *to))


def _candidates(run: Run, to: tuple[str, ...], again: bool) -> list[Candidate]:
    if unknown := [name for name in to if name not in TARGETS]:
        message = f"A candidate cannot go to {unknown[0]!r}"
        raise SddError("unknown_target", message, f"Give --to one of: {', '.join(TARGETS)}.")
    found = candidates(run.open_index(rehash=True), to, again)
    for cause in run.index.unreadable.values():
        say(f"warning: {cause}")
    return found


def _chosen(found: list[Candidate], names: tuple[str, ...], drop: tuple[str, ...]) -> list[Candidate]:
    dropped = named(found, _split(drop))
    if names:
        found = named(found, names)
    return [candidate for candidate in found if candidate not in dropped]


def _with_text(chosen: list[Candidate], asked: tuple[str, ...], text: str) -> list[Candidate]:
    if len(asked) != 1 or len(chosen) != 1 or not one_line(text):
        raise click.UsageError(
            "--text takes some words, and goes with exactly one candidate. For several, use --as."
        )
    return reworded(chosen, [(chosen[0].theme.id, text)])


def _list(run: Run, chosen: list[Candidate], sources: bool) -> int:
    rows = [candidate.as_json() for candidate in chosen if candidate.targets]
    groups = [(type, list(group)) for type, group in groupby(rows, lambda row: row["type"])]
    template = "promotion/sources.md.j2" if sources else "promotion/candidates.md.j2"
    run.emit({"candidates": rows}, render(run.project, template, groups=groups, limit=LISTED))
    return 0


def _enforcement(
    run: Run, chosen: list[Candidate], patterns: dict[str, tuple[str, ...]], globs: tuple[str, ...]
) -> Enforcement | None:
    if not patterns and not globs:
        return None
    if not patterns:
        raise click.UsageError("--in goes with --forbid-import, --forbid-pattern or --require-pattern.")
    if "require_pattern" in patterns and not globs:
        raise click.UsageError("--require-pattern needs --in, or every file would have to hold it.")
    if len(chosen) != 1 or chosen[0].theme.type != "finding" or not chosen[0].is_reworded:
        raise click.UsageError("A pattern goes with exactly one finding, worded as what to do with --text.")
    path, number = next_record(run.index, None, slug_of(redact(chosen[0].theme.text)))
    if not is_markdown(path):  # its rules stand in a Markdown fence
        path = posixpath.splitext(path)[0] + ".md"
    return Enforcement(patterns, globs, path, number)
