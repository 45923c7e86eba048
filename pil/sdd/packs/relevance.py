"""How much one statement bears on the work, and whether it repeats another."""

import math
from collections import Counter
from collections.abc import Iterable

from sdd.index.index import Index
from sdd.model.statement import Statement

QUERY_TERMS = 150
ASKED = 6  # how many of the feature's own statements a word of the name, --about or the task is worth
RELATED = 0.5  # about two of the feature's most telling words in a statement of sixteen
SAME = 0.75  # the share of words at which two statements say one thing


class Relevance:
    def __init__(self, index: Index, asked: str, earlier: list[Statement], whole: list[Statement]) -> None:
        """`earlier` is what the feature says before this stage; `whole` is all that it says."""
        self.asked = frozenset(index.stems(asked)[:QUERY_TERMS])
        said = _spread(each for each in earlier if each.type not in ("command", "rejected_option"))
        said = Counter(dict(sorted(said.items(), key=lambda pair: (-pair[1], pair[0]))[:QUERY_TERMS]))
        said.update(dict.fromkeys(self.asked, ASKED))
        # Rarity is judged outside the feature, so that its own later drafts do not move the ranking.
        own, others = _spread(whole), index.count - len(whole)
        self.elsewhere = {stem: count - own[stem] for stem, count in index.frequency(said).items()}
        self.weights = {
            stem: (1 + math.log(count)) * math.log((others + 4) / (self.elsewhere[stem] + 2))
            for stem, count in said.items()
        }
        # With only a name to go by, its unknown words are what matter, and the known ones must not stand in.
        telling = sorted(
            weight
            for stem, weight in self.weights.items()
            if self.elsewhere[stem] or not others or not earlier
        )[-10:]
        self.unit = math.fsum(telling) / len(telling) if telling else 1.0
        # In a young project every statement uses the same few words, so none of them looks rare.
        self.related = RELATED * min(1.0, 0.5 + others / 1000)

    def score(self, learning: Statement) -> float:
        stems = set(learning.terms.split())
        shared = stems & self.weights.keys()
        if len(shared) < 2 and self.asked.isdisjoint(shared):
            return 0.0
        # Squares let a few telling words outweigh many common ones.
        weight = math.fsum([(self.weights[stem] / self.unit) ** 2 for stem in shared])
        return weight / math.sqrt(max(len(stems), 8))

    def best_first(self, learnings: Iterable[Statement], bar: float = 0.0) -> list[Statement]:
        """Those that reach `bar` times the score of a related statement."""
        scored = sorted(((self.score(each), each) for each in learnings), key=lambda pair: -pair[0])
        return [each for score, each in scored if score >= bar * self.related]


def _spread(learnings: Iterable[Statement]) -> Counter[str]:
    """In how many of these statements each stem occurs."""
    return Counter([stem for each in learnings for stem in set(each.terms.split())])


class Said:
    """The statements that a pack already holds."""

    def __init__(self) -> None:
        self._held: dict[bool, list[set[str]]] = {True: [], False: []}

    def add(self, learning: Statement, same: float = SAME) -> bool:
        """False if it says what another already does. Rejecting a thing never repeats choosing it."""
        stems = set(learning.terms.split()) or {learning.text}
        held = self._held[learning.type == "rejected_option" and not learning.role]
        if any(
            len(stems & other) >= same * max(min(len(stems), len(other)), len(stems) / 2) for other in held
        ):
            return False
        held.append(stems)
        return True

    def insist(self, learning: Statement) -> bool:
        return self.add(learning, same=math.inf)
