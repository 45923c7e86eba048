"""`sdd intelligence learn` and `status`."""

from collections import Counter

import click

from sdd.cli.shared import Run, command, only_option, warn
from sdd.core import state
from sdd.core.templates import render
from sdd.index.index import Index
from sdd.index.lookup import NOTHING_FOUND, unread_hints
from sdd.packs.learnings import learn as learning


@command
@only_option
@click.option("--all", "everything", is_flag=True, help="Learn every feature. This is the default.")
def learn(run: Run, name: str | None, everything: bool) -> None:
    """Write the project's learnings to .sdd/memory/learnings.jsonl."""
    if name is not None and everything:
        raise click.UsageError("Give --name or --all, not both.")
    index = run.open_index(rehash=True)
    learned = learning.learn(index, None if name is None else run.feature(name))
    run.event["reprocessed"] = learned.reprocessed
    data = {"file": state.shown(learning.FILE), **learned._asdict(), "warnings": _warn(index)}
    run.emit(data, render(run.project, "intelligence/learned.md.j2", **data))


@command
def status(run: Run) -> None:
    """Show the features and sources found, and what has gone stale since the last learn."""
    index = run.open_index(rehash=True)
    data = {
        "features": [
            {"name": f.name, "slug": f.slug, "path": f.path, "layout": f.kit.name} for f in index.features
        ],
        "sources": dict(Counter(source.kind for source in index.parts.values()).most_common()),
        "learnings": learning.status_counts(index),
        "stale": learning.stale_sources(index),
        "unread": unread_hints(index),
        "warnings": _warn(index),
    }
    run.emit(data, render(run.project, "intelligence/status.md.j2", **data))


def _warn(index: Index) -> list[str]:
    warnings = index.warnings
    for source in index.sources.values():
        warnings += [f"{source.path}:{line}: {problem}" for line, problem in source.problems]
    if all(source.kind in ("config", "manifest") for source in index.sources.values()):
        warnings.append(f"No documents were found. {NOTHING_FOUND}")
    warn(warnings, "--json")
    return warnings
