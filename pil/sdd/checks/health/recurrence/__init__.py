"""What recurs: the same finding, risk, practice or command, in several features."""

from sdd.checks.health.recurrence.commands import recurring_commands
from sdd.checks.health.recurrence.model import Theme
from sdd.checks.health.recurrence.themes import recurring_lessons
from sdd.index.index import Index


def recurring(index: Index) -> list[Theme]:
    """The most widespread first."""
    themes = [*recurring_lessons(index), *recurring_commands(index)]
    return sorted(themes, key=lambda theme: -len(theme.evidence))
