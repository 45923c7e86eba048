"""Signals about what keeps coming back."""

from collections.abc import Iterator

from sdd.checks.health.commands import recurring_commands
from sdd.checks.health.decided import Decided
from sdd.checks.health.lessons import recurring_lessons
from sdd.checks.health.problem import Problem
from sdd.checks.health.themes import Theme
from sdd.index.index import Index
from sdd.read.model.finding import report

_TO_PROMOTE = {
    "finding": "repeated_finding",
    "command": "recurring_command",
    "pattern": "unpromoted_pattern",
    "constraint": "unpromoted_pattern",
}


def recurring(index: Index) -> list[Theme]:
    """The most widespread first."""
    themes = [*recurring_lessons(index), *recurring_commands(index)]
    return sorted(themes, key=lambda theme: -len(theme.evidence))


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
