"""What recurs: the same finding, risk, practice or command, in any words, in several features."""

from sdd.health.recurrence import commands, statements
from sdd.health.recurrence.model import Theme
from sdd.index.index import Index


def recurring(index: Index) -> list[Theme]:
    """The most widespread first."""
    return sorted(
        [*statements.themes(index), *commands.themes(index)], key=lambda theme: -len(theme.evidence)
    )
