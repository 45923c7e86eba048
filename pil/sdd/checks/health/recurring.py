"""Signals about what keeps coming back."""

from collections.abc import Iterator

from sdd.checks.health.problem import Problem
from sdd.checks.health.recurrence import recurring
from sdd.checks.health.recurrence.decided import Decided
from sdd.checks.health.recurrence.model import Theme
from sdd.index.index import Index
from sdd.read.model.finding import report

_TO_PROMOTE = {
    "finding": "repeated_finding",
    "command": "recurring_command",
    "pattern": "unpromoted_pattern",
    "constraint": "unpromoted_pattern",
}


def problems(index: Index) -> Iterator[Problem]:
    decided = Decided(index.project)
    for theme in recurring(index):
        if theme.type == "risk" and not theme.detail:  # listing a risk in the register does not mitigate it
            yield _problem("unmitigated_risk", theme)
        elif theme.type in _TO_PROMOTE and decided.is_open(theme):
            yield _problem(_TO_PROMOTE[theme.type], theme)


def _problem(signal: str, theme: Theme) -> Problem:
    *earlier, latest = theme.evidence
    count = len(theme.evidence)
    finding = report(signal, latest.path, latest.line, "found", id=theme.id, text=theme.text, features=count)
    return Problem(finding, tuple(earlier), theme.id)
