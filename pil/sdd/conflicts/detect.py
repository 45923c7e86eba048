"""Running the rules over a set of learnings."""

from collections import Counter

from sdd.conflicts.declared import announced, with_declaration
from sdd.conflicts.judge import judge
from sdd.conflicts.model import Clash, Verdict, wording
from sdd.conflicts.pairing import neighbourhoods, neighbours
from sdd.conflicts.statements import Claimed, Corpus, comparable, types_of
from sdd.index.index import Index
from sdd.model.statement import Statement

_GUESSES = 2  # possible conflicts for one statement
_COPIES = 200


def everywhere(index: Index, sure_only: bool) -> list[Clash]:
    learnings = index.statements(types=types_of(index))
    return _clashes(Corpus(index, learnings, plain_only=sure_only), None, sure_only) + list(
        announced(index, learnings)
    )


def near(index: Index, learnings: list[Statement]) -> list[Clash]:
    seeds = [each for each in learnings if comparable(index, each)]
    pool = {each.id: each for each in neighbours(index, seeds)}
    ids = {seed.id for seed in seeds}
    found = _clashes(Corpus(index, pool.values()), ids, False)
    # Who wins may depend on a stronger copy of a side, or on a third statement that overrules one.
    if sides := [side for clash in found if clash.verdict.sure for side in (clash.one, clash.other)]:
        for side in sides:
            alike = (each for each, _ in index.matching(side.terms.split(), _COPIES, types=types_of(index)))
            pool |= {each.id: each for each in alike if wording(each) == wording(side)}
        pool |= {each.id: each for each in neighbours(index, sides)}
        found = _clashes(Corpus(index, pool.values()), ids | {side.id for side in sides}, False)
    return found + list(announced(index, learnings))


def _clashes(corpus: Corpus, seeds: set[str] | None, sure_only: bool) -> list[Clash]:
    """A learning gets its best clash, and one with each rule that it surely breaks, so they grow linearly."""

    def wanted(statement: Claimed) -> bool:
        return seeds is None or any(each.id in seeds for each in (statement.learning, *statement.copies))

    judged: list[tuple[Claimed, Claimed, Verdict]] = []
    for statement, others in neighbourhoods(corpus, sure_only):
        if not wanted(statement) and not any(map(wanted, others)):
            continue
        similarities = [corpus.similarity(other, statement) for other in others]
        # A statement answers to the rules that are closest to it; the rest only share some of its words.
        closest: dict[str, float] = {}
        for other, similarity in zip(others, similarities, strict=True):
            if other.binding and other.plain:
                closest[other.learning.path] = max(similarity, closest.get(other.learning.path, 0))
        bar = 0.75 * max(closest.values(), default=0)
        for other, similarity in zip(others, similarities, strict=True):
            similarity *= not other.binding or max(similarity, closest.get(other.learning.path, 0)) >= bar
            if verdict := judge(corpus, other, statement, similarity, sure_only):
                judged.append((other, statement, verdict))
    judged.sort(key=lambda found: (not found[2].sure, found[0].standing * found[2].sure, -found[2].score))
    guesses: Counter[str] = Counter()
    clashes: dict[tuple[str, str], Clash] = {}
    settled = set()
    for one, other, verdict in judged:
        key = (other.learning.id, one.learning.path if one.binding else "")
        if key in clashes or (other.learning.id in settled and not (one.binding and verdict.sure)):
            continue
        if not (wanted(one) or wanted(other)):
            continue
        guesses[one.learning.id] += not verdict.sure
        if verdict.sure or guesses[one.learning.id] <= _GUESSES:
            clash = Clash(one.learning, other.learning, verdict, tuple(one.copies), tuple(other.copies))
            clashes[key] = with_declaration(corpus.index, clash)
            settled.add(other.learning.id)
    return list(clashes.values())
