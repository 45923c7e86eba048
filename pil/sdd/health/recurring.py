"""Signals about what keeps coming back."""

from collections.abc import Iterator

from sdd.health.problem import Problem
from sdd.health.recurrence import recurring
from sdd.health.recurrence.decided import Decided
from sdd.index.index import Index

_TO_PROMOTE = {
    "finding": "repeated_finding",
    "command": "recurring_command",
    "pattern": "unpromoted_pattern",
    "constraint": "unpromoted_pattern",
}


def problems(index: Index) -> Iterator[Problem]:
    decided = Decided(index.project)
    for theme in recurring(index):
        if theme.type == "risk":  # listing a risk in the register does not mitigate it
            signal = None if theme.detail else "unmitigated_risk"
        else:
            signal = _TO_PROMOTE.get(theme.type) if decided.is_open(theme) else None
        if signal:
            *earlier, latest = theme.evidence
            values = {"id": theme.id, "text": theme.text, "features": len(theme.evidence)}
            yield Problem(signal, signal, latest.path, latest.line, values, tuple(earlier), theme.id)
