"""How much one statement bears on the work, and whether it repeats another."""

import math
from collections import Counter
from collections.abc import Iterable

from sdd.learnings.index import Index
from sdd.learnings.model import Learning
from sdd.learnings.terms import terms

QUERY_TERMS = 80
KEY_TERMS = 20
# A statement from outside the feature must reach this share of the score of one made of the key terms alone.
RELATED = 0.13
SAME = 0.75


class Relevance:
    def __init__(self, index: Index, query: dict[str, float], asked: str) -> None:
        """`query` describes the whole feature; `asked` is its name, --about and the task in hand."""
        top = max(query.values(), default=1.0)
        weights = {stem: (weight / top) ** 0.5 for stem, weight in Counter(query).most_common(QUERY_TERMS)}
        for stem in terms(asked)[:QUERY_TERMS]:
            weights[stem] = 1.0
        self.frequency = index.frequency(weights)
        self.weights = {
            stem: weight * math.log(1 + index.count / (1 + self.frequency[stem]))
            for stem, weight in weights.items()
        }
        heaviest = sorted(self.weights, key=lambda stem: (-self.weights[stem], stem))
        self.key = frozenset(heaviest[:KEY_TERMS])
        self.unit = sum(self.weights[stem] for stem in heaviest[:4]) or 1.0

    def score(self, learning: Learning) -> float:
        stems = set(learning.terms.split())
        shared = math.fsum([self.weights[stem] for stem in stems & self.weights.keys()])
        return shared / self.unit / (1 + len(stems) / 20)

    def best_first(self, learnings: Iterable[Learning], *, related: bool = False) -> list[Learning]:
        scored = [(self.score(each), each) for each in learnings]
        if related:
            scored = [
                pair
                for pair in scored
                if pair[0] >= RELATED and not self.key.isdisjoint(pair[1].terms.split())
            ]
        return [each for _, each in sorted(scored, key=lambda pair: -pair[0])]


class Said:
    """The statements that a pack already holds."""

    def __init__(self) -> None:
        self._held: list[tuple[bool, set[str]]] = []

    def add(self, learning: Learning, *, always: bool = False) -> bool:
        """False if it says what another already does."""
        stems = set(learning.terms.split()) or {learning.text}
        against = learning.type == "rejected_option"
        for other_against, other in () if always else self._held:
            if other_against == against and len(stems & other) >= SAME * max(
                min(len(stems), len(other)), len(stems) / 2
            ):
                return False
        self._held.append((against, stems))
        return True
