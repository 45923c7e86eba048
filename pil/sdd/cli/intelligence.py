"""`sdd intelligence learn`, `status`, `health` and `metrics`."""

from collections import Counter

import click

from sdd.cli.shared import Run, command, only_option, warn
from sdd.core import state
from sdd.core.errors import FAILED
from sdd.core.templates import render
from sdd.packs.learnings import learn as learning
from sdd.read.model.finding import all_rules
from sdd.read.model.kits import kit_at
from sdd.workflow.status import status_of, warnings_of

_GATES = ("error", "warning", *(rule.id for rule in all_rules().values() if rule.health))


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


def _gates(_context: click.Context, _option: click.Parameter, typed: tuple[str, ...]) -> set[str]:
    names = {name.strip().lower().replace("-", "_") for value in typed for name in value.split(",")}
    if unknown := sorted(names - set(_GATES)):
        raise click.BadParameter(f"{unknown[0]!r} is not one of {', '.join(_GATES)}.")
    return names


@command
@click.option("--markdown", is_flag=True, help="Print the whole report as Markdown.")
@click.option(
    "--fail-on",
    multiple=True,
    metavar="WHAT",
    callback=_gates,
    shell_complete=lambda _context, _option, typed: [name for name in _GATES if name.startswith(typed)],
    help="Exit 1 on any error, on any warning or worse, or on a signal's ID. Repeat it, or use commas.",
)
def health(run: Run, markdown: bool, fail_on: set[str]) -> int:
    """Show what needs a lead's attention, worst first."""
    from sdd.checks.health.signals import failing, signals

    found = signals(run.open_index(rehash=True))
    failed = failing(found, fail_on)
    data = {"features": len(run.index.features), "signals": found, "failed": failed}
    text = render(run.project, "health/report.md.j2" if markdown else "health/screen.md.j2", **data)
    run.emit(data | {"signals": [signal.as_json() for signal in found]}, text)
    return FAILED if failed else 0


@command
def metrics(run: Run) -> None:
    """Measure whether the workflow is paying off."""
    from sdd.checks.health.metrics import metrics as measure

    rows = measure(run.index)
    run.emit({"metrics": rows}, render(run.project, "health/metrics.md.j2", metrics=rows))
