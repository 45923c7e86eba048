"""`sdd intelligence health` and `sdd intelligence metrics`."""

import click

from sdd.cli.shared import Run, command
from sdd.core.errors import FAILED
from sdd.core.templates import render
from sdd.read.model.finding import all_rules

_GATES = ("error", "warning", *(rule.id for rule in all_rules().values() if rule.health))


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
