"""What recurs: the same finding, risk, practice or command, in any words, in several features."""

from sdd.analysis.recurrence import commands, statements
from sdd.analysis.recurrence.model import Theme
from sdd.learnings.index import Index


def recurring(index: Index) -> list[Theme]:
    """The most widespread first."""
    return sorted(
        [*statements.themes(index), *commands.themes(index)], key=lambda theme: -len(theme.evidence)
    )
