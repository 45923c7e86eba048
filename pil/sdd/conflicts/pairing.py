"""Choosing the few pairs worth judging, at a fixed cost for each statement."""

import math
from collections import defaultdict
from collections.abc import Iterator

from sdd.conflicts.statements import NORMS, Claimed, Corpus, bars_of, concepts_of, types_of
from sdd.conflicts.vocabulary import FAMILIES, GENERIC, STEMS
from sdd.index.index import Index
from sdd.model.statement import Statement
from sdd.read.terms import terms

_VISITS = 48  # entries that one statement may read on a shelf
_CLOSEST = 4
_ROWS = 300  # that one search of the index may read
_NEIGHBOURS = 12
Shelf = dict[str, list[Claimed]]  # statements by concept


def neighbourhoods(corpus: Corpus, sure_only: bool) -> Iterator[tuple[Claimed, list[Claimed]]]:
    """Each statement with the closest of those that stand before it."""
    # Plain statements have shelves of their own, so that leaving the others out changes nothing for them.
    shelves: dict[tuple[bool, bool], Shelf] = {}
    for statement in corpus.statements:
        rarest = sorted([(-corpus.weights[each], each) for each in statement.concepts])
        near = []
        for (binding, _), shelf in shelves.items():
            bar = corpus.bars[binding + statement.binding][sure_only]
            near += _closest(shelf, statement, rarest, bar)
            if binding:  # a ban on a product is found by that word alone
                named = (
                    other for each in statement.concepts & FAMILIES.keys() for other in shelf[each][:_VISITS]
                )
                near += [other for other in named if other.bans and other.source is not statement.source]
        if near:
            yield statement, sorted(set(near), key=lambda other: other.position)
        if statement.learning.type in NORMS or statement.learning.type == "task":
            shelf = shelves.setdefault((statement.binding, statement.plain), defaultdict(list))
            for each in statement.concepts:
                shelf[each].append(statement)


def _closest(shelf: Shelf, statement: Claimed, rarest: list[tuple[float, str]], bar: float) -> list[Claimed]:
    """A statement as similar as `bar` must share one of the rarest concepts, so the rest need no look."""
    shared: dict[Claimed, float] = {}
    visits, unseen = _VISITS, statement.weight * (1 - bar * bar)
    for weight, each in rarest:
        if entries := shelf.get(each):
            for other in entries[-visits:]:
                shared[other] = shared.get(other, 0) - weight
            visits -= len(entries)
        unseen += weight
        if visits <= 0 or unseen < 0:
            break
    # Nor can it be, unless it has enough concepts in common. Counting them is cheaper than weighing them.
    least = (0.8 * bar) ** 2 * len(rarest)
    others = [
        other
        for other in shared
        if len(other.concepts & statement.concepts) ** 2 >= least * len(other.concepts)
        and other.source is not statement.source
    ]
    return sorted(others, key=lambda other: -(shared[other] ** 2) / other.weight)[:_CLOSEST]


def neighbours(index: Index, seeds: list[Statement]) -> list[Statement]:
    """The seeds that have learnings like them in the index, and those learnings."""

    def meaning(learning: Statement) -> set[str]:
        source = index.source_of(learning)
        return concepts_of(learning.terms.split() + terms(source.title if source.kind == "adr" else ""))

    meanings = [meaning(seed) for seed in seeds]
    stems = {each: STEMS.get(each, [each]) for concepts in meanings for each in concepts}
    bar = 0.6 * bars_of(index)[1][0]
    for concepts in meanings:  # a rival product shares no word with its rival
        for family in {FAMILIES[each] for each in concepts & FAMILIES.keys()}:
            stems[family] = [
                stem for each in FAMILIES if FAMILIES[each] == family for stem in STEMS.get(each, [each])
            ]
            concepts.add(family)
    # Counting a common word costs as much as reading its rows, and a large project has no use for it.
    skipped = GENERIC if index.count > 10 * _ROWS else frozenset()
    counts = index.frequency([stem for each in stems.keys() - skipped for stem in stems[each]])
    found: dict[str, Statement] = {}
    for seed, concepts in zip(seeds, meanings, strict=True):
        query: list[str] = []
        rows = 0
        for count, each in sorted(
            (sum(counts[stem] for stem in stems[each]), each) for each in concepts - skipped
        ):
            if (rows := rows + count) > _ROWS * (1 if query else 4):
                break
            query += [stem for stem in stems[each] if counts[stem]] * (count > 1 or each in FAMILIES)
        for other, _ in index.matching(query, _NEIGHBOURS, types=types_of(index)):
            shared = concepts & (theirs := meaning(other))
            alike = len(shared) >= bar * math.sqrt(len(concepts) * len(theirs)) or shared & FAMILIES.keys()
            if alike and other.path != seed.path:
                found |= {seed.id: seed, other.id: other}
    return list(found.values())
