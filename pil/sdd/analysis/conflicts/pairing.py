"""Choosing the few pairs worth judging, at a fixed cost for each statement."""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sdd.analysis.conflicts.statements import NORMS, TYPES, Corpus, Statement, concepts_of
from sdd.analysis.conflicts.vocabulary import FAMILIES, STEMS
from sdd.learnings.model import Learning
from sdd.learnings.terms import terms

if TYPE_CHECKING:
    from sdd.learnings.index import Index

_VISITS = 48  # entries of the word lists that one statement may read
_CLOSEST = 4
_NEIGHBOURS = 8
_QUERY = 6  # concepts


class Shelf:
    """Statements by concept."""

    def __init__(self) -> None:
        self.lists: dict[str, list[Statement]] = defaultdict(list)

    def add(self, statement: Statement) -> None:
        for concept in statement.concepts:
            self.lists[concept].append(statement)

    def closest(self, corpus: Corpus, statement: Statement, concepts: list[str]) -> list[Statement]:
        """Those that share most with it, looking under its rarest concepts first."""
        shared: dict[Statement, float] = {}
        visits = _VISITS
        for concept in concepts:
            if entries := self.lists.get(concept):
                weight = corpus.weights.get(concept, 3.0)
                for other in entries[-visits:]:
                    shared[other] = shared.get(other, 0) + weight
                if (visits := visits - len(entries)) <= 0:
                    break
        path = statement.learning.path
        others = [other for other in shared if other.learning.path != path]
        return heapq.nlargest(_CLOSEST, others, key=lambda other: shared[other] ** 2 / other.weight)


def neighbourhoods(corpus: Corpus) -> Iterator[tuple[Statement, list[Statement]]]:
    """Each statement with the closest that stand before it: some that bind the project, and some others."""
    # Plain statements have shelves of their own, so that leaving the others out changes nothing for them.
    shelves: dict[tuple[bool, bool], Shelf] = defaultdict(Shelf)
    weights = corpus.weights
    for statement in corpus.statements:
        rarest = sorted(sorted(statement.concepts), key=lambda each: weights.get(each, 3.0), reverse=True)
        near = []
        for (binding, _), shelf in sorted(shelves.items()):
            near += shelf.closest(corpus, statement, rarest if binding else rarest[:_QUERY])
        yield statement, near
        if statement.learning.type in NORMS or statement.learning.type == "task":
            shelves[statement.binding, statement.plain].add(statement)


def neighbours(index: "Index", seeds: list[Learning]) -> list[Learning]:
    """Learnings from the index that share a seed's rarest words, or name a rival of its products."""
    wanted = {seed.id: concepts_of(seed.terms.split()) for seed in seeds}
    for seed in seeds:
        if (source := index.sources[seed.path]).kind == "adr":
            wanted[seed.id] |= concepts_of(terms(source.title))
    stems = {each: STEMS.get(each, [each]) for concepts in wanted.values() for each in concepts}
    counts = index.frequency([stem for group in stems.values() for stem in group])
    rarity = {each: sum(counts.get(stem, 0) for stem in group) for each, group in stems.items()}
    found: dict[str, Learning] = {}
    for concepts in wanted.values():
        # A word that only the seed holds leads nowhere.
        rarest = sorted((each not in FAMILIES, rarity[each], each) for each in concepts if rarity[each] > 1)
        query = [stem for *_, each in rarest[:_QUERY] for stem in stems[each] if counts.get(stem)]
        if query:
            found |= {each.id: each for each, _ in index.matching(query, _NEIGHBOURS, types=TYPES)}
    return list(found.values())
