"""Statements that contradict each other, and which one holds."""

from collections.abc import Iterable

from sdd.index.conflicts.model import Clash, Conflict
from sdd.index.conflicts.raised import OPTIONS, raised
from sdd.index.conflicts.settle import settle
from sdd.index.index import Index
from sdd.read.model.passage import Passage

__all__ = ["Conflict", "all_conflicts", "around"]
MOST_POSSIBLE = 5


def around(index: Index, statements: Iterable[Passage]) -> list[Conflict]:
    """The project's conflicts that touch these statements: every confirmed one, and a few possible ones."""
    ids = {each.id for each in statements}
    found = [each for each in all_conflicts(index) if any(s.id in ids for s in each.sides + each.copies)]
    confirmed = sum(each.certainty == "confirmed" for each in found)
    return found[: confirmed + MOST_POSSIBLE]


def all_conflicts(index: Index, confirmed_only: bool = False) -> list[Conflict]:
    """With reports and rulings applied: what blocks first, then the confirmed, then the possible."""
    reported, rulings = raised(index)
    ruled = [clash for clash in reported if clash.pair in rulings]
    found = [clash for clash in _detected(index) if not any(_restates(clash, each) for each in ruled)]
    conflicts: dict[frozenset[str], Conflict] = {}
    for clash in found + reported:
        ruling = rulings.get(clash.pair)
        is_dismissed = ruling is not None and ruling.winner is None
        if len(clash.pair) == 2 and clash.pair not in conflicts and not is_dismissed:
            conflicts[clash.pair] = settle(index, clash, ruling)
    standing = _standing(list(conflicts.values()))
    wanted = [each for each in standing if each.certainty == "confirmed" or not confirmed_only]
    return sorted(wanted, key=lambda each: (not each.blocking, each.certainty))


def _standing(conflicts: list[Conflict]) -> list[Conflict]:
    """A statement that has lost binds nobody, so it wins nothing else and a tie with it needs no human."""
    lost = {loser.id for each in conflicts for loser in each.losers}

    def rests_on_a_loser(conflict: Conflict) -> bool:
        not_beaten = conflict.sides[:1] if conflict.winner else conflict.sides
        return any(side.id in lost for side in not_beaten)

    return [each for each in conflicts if each.settled_by == "ruling" or not rests_on_a_loser(each)]


def _detected(index: Index) -> list[Clash]:
    """What the documents declare or prove. The cache keeps it, with each statement as its ID."""

    def detect() -> list[tuple[str, str, str, str]]:
        from sdd.index.conflicts.detect import detected

        return [(each.one.id, each.other.id, each.kind, each.detail) for each in detected(index)]

    saved = index.memo("conflicts", index.fingerprint, detect)
    by_id = {each.id: each for each in index.with_ids(name for row in saved for name in row[:2])}
    return [Clash(by_id[one], by_id[other], kind, detail) for one, other, kind, detail in saved]


def _restates(clash: Clash, ruled: Clash) -> bool:
    """An ADR's decision and the options that it rejected are one choice: a ruling on either covers both."""
    unshared = {clash.one, clash.other} ^ {ruled.one, ruled.other}
    in_one_file = len(unshared) == 2 and len({side.path for side in unshared}) == 1
    return in_one_file and any(side.type in OPTIONS for side in unshared)
