"""Finding statements that contradict each other, and saying which one holds.

The rules are imported only when the cache has no answer, which keeps a warm pack quick.
"""

from collections.abc import Callable, Iterable
from typing import Any

from sdd.conflicts.model import Clash, Conflict, Verdict, statement_hash
from sdd.conflicts.raised import raised
from sdd.conflicts.settle import settle
from sdd.core.text import digest
from sdd.index.index import Index
from sdd.model.statement import Statement

__all__ = ["Conflict", "all_conflicts", "around"]
MOST_POSSIBLE = 5


def around(index: Index, learnings: Iterable[Statement]) -> list[Conflict]:
    """The conflicts that touch these learnings: every confirmed one, and the likeliest possible ones."""
    seeds = {each.id: each for each in learnings if each.path in index.sources}

    def detect() -> list[Clash]:
        from sdd.conflicts.detect import near

        return near(index, [seeds[key] for key in sorted(seeds)])

    key = digest(" ".join(sorted(seeds)))
    found = _settled(index, _remembered(index, f"conflicts-near-{key[:2]}", key, detect))
    found = [each for each in found if any(side.id in seeds for side in each.sides + each.copies)]
    return found[: sum(each.certainty == "confirmed" for each in found) + MOST_POSSIBLE]


def all_conflicts(index: Index, confirmed_only: bool = False) -> list[Conflict]:
    def detect() -> list[Clash]:
        from sdd.conflicts.detect import everywhere

        return everywhere(index, confirmed_only)

    found = _settled(index, _remembered(index, f"conflicts-{confirmed_only}", "", detect))
    return [each for each in found if each.certainty == "confirmed" or not confirmed_only]


def _remembered(index: Index, name: str, key: str, detect: Callable[[], list[Clash]]) -> list[Clash]:
    def learnings(rows: Iterable[Any]) -> tuple[Statement, ...]:
        return tuple(Statement(*row) for row in rows)

    return [
        Clash(Statement(*one), Statement(*other), Verdict(*verdict), learnings(these), learnings(those))
        for one, other, verdict, these, those in index.memo(name, index.fingerprint + key, detect)
    ]


def _settled(index: Index, clashes: list[Clash]) -> list[Conflict]:
    """With reports and rulings applied: what blocks first, then the confirmed, then the possible."""
    reported, rulings = raised(index)
    conflicts: dict[frozenset[str], Conflict] = {}
    for clash in sorted(clashes + reported, key=lambda each: (not each.verdict.sure, -each.verdict.score)):
        pair = frozenset(map(statement_hash, (clash.one, clash.other)))
        ruling = rulings.get(pair)
        if len(pair) == 2 and pair not in conflicts and not (ruling and ruling.winner is None):
            conflicts[pair] = settle(index, clash, ruling)
    # A statement that has lost binds nobody, and a tie with it needs no human.
    lost = {loser.id for each in conflicts.values() for loser in each.losers}
    standing = [
        each
        for each in conflicts.values()
        if each.settled_by == "ruling" or lost.isdisjoint(s.id for s in each.sides[: 1 if each.winner else 2])
    ]
    return sorted(standing, key=lambda each: (not each.blocking, each.certainty))
