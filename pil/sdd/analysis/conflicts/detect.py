"""Running the rules over a set of learnings."""

from collections import Counter
from typing import TYPE_CHECKING

from sdd.analysis.conflicts.declared import announced, with_declaration
from sdd.analysis.conflicts.model import Clash, Verdict
from sdd.analysis.conflicts.pairing import neighbourhoods, neighbours
from sdd.analysis.conflicts.rules import judge
from sdd.analysis.conflicts.statements import TYPES, Corpus, Statement, comparable
from sdd.learnings.model import Learning

if TYPE_CHECKING:
    from sdd.learnings.index import Index

_GUESSES = 2  # possible conflicts for one statement
_COPIES = 200


def everywhere(index: "Index", sure_only: bool) -> list[Clash]:
    learnings = index.learnings(types=TYPES)
    return _clashes(Corpus(index, learnings), None, sure_only) + list(announced(index, learnings))


def near(index: "Index", learnings: list[Learning]) -> list[Clash]:
    seeds = [each for each in learnings if comparable(index, each)]
    pool = {each.id: each for each in neighbours(index, seeds) + seeds}
    ids = {seed.id for seed in seeds}
    found = _clashes(Corpus(index, pool.values()), ids, False)
    # Who wins depends on the strongest copy of each side, which a search for neighbours may have missed.
    sides = [side for clash in found if clash.verdict.sure for side in (clash.one, clash.other)]
    copies = {
        each.id: each
        for side in sides
        for each, _ in index.matching(sorted(set(side.terms.split())), _COPIES, types=TYPES)
        if each.id not in pool and each.text.removeprefix(each.ref) == side.text.removeprefix(side.ref)
    }
    if copies:
        found = _clashes(Corpus(index, (pool | copies).values()), ids, False)
    return found + list(announced(index, learnings))


def _clashes(corpus: Corpus, seeds: set[str] | None, sure_only: bool) -> list[Clash]:
    """At most one clash for each statement and document, so that their number grows with the project's."""

    def wanted(statement: Statement) -> bool:
        return seeds is None or any(each.id in seeds for each in (statement.learning, *statement.copies))

    judged: list[tuple[Statement, Statement, Verdict]] = []
    for statement, others in neighbourhoods(corpus):
        others = others if wanted(statement) else [other for other in others if wanted(other)]
        verdicts = [(o, statement, v) for o in others if (v := judge(corpus, o, statement, sure_only))]
        verdicts.sort(
            key=lambda found: (not found[2].sure, found[0].standing * found[2].sure, -found[2].score)
        )
        judged += verdicts[:1]
    judged.sort(key=lambda found: (not found[2].sure, -found[2].score))
    guesses: Counter[Statement] = Counter()
    seen = set()
    clashes = []
    for one, other, verdict in judged:
        guesses[one] += not verdict.sure
        if (key := (one, other.learning.path)) in seen and not verdict.sure:
            continue
        seen.add(key)
        if verdict.sure or guesses[one] <= _GUESSES:
            clash = Clash(one.learning, other.learning, verdict, tuple(one.copies), tuple(other.copies))
            clashes.append(with_declaration(corpus.index, clash))
    return clashes
