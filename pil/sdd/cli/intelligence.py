"""`sdd intelligence learn` and `status`."""

from collections import Counter

import click

from sdd.cli.shared import Run, command, only_option, warn
from sdd.core import state
from sdd.core.templates import render
from sdd.packs.learnings import learn as learning
from sdd.read.model.kits import kit_at
from sdd.workflow.status import status_of, warnings_of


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
    warnings = warnings_of(index)
    warn(warnings)
    data = {"file": state.shown(learning.FILE), **learned._asdict(), "warnings": warnings}
    run.emit(data, render(run.project, "intelligence/learned.md.j2", **data))


@command
@click.option("--all", "everything", is_flag=True, help="List every feature, stale source and warning.")
def status(run: Run, everything: bool) -> None:
    """Show what was found, what was not read, and the one thing to do next."""
    index = run.open_index(rehash=True)
    data = status_of(index)
    living_specs = [each for each in index.sources.values() if each.kind == "spec" and not each.feature]
    more = {
        "kits": {feature.kit.name: feature.kit.title for feature in index.features},
        "specs": Counter(kit_at(each.path).title for each in living_specs),
        "stale_lines": [f"{source['path']} ({source['reason']})" for source in data["stale"]],
    }
    run.emit(data, render(run.project, "intelligence/status.md.j2", **data, **more, everything=everything))
