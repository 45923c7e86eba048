"""The ADRs that probably govern a file, by its words, its neighbours and its commits."""

import math
import re
from collections import Counter, defaultdict
from functools import cached_property

from sdd.core.text import spaced
from sdd.index.authority.scope import Scopes
from sdd.index.code.citations import Refs, all_refs, resolve
from sdd.index.code.history import history
from sdd.index.index import Index
from sdd.index.search.ranking import Query, closeness
from sdd.packs.why.target import Target
from sdd.packs.why.ties import Tie

# Each signal is scaled to its best ADR, then weighed.
WEIGHTS = {"text": 0.4, "neighbours": 0.4, "history": 0.2}
NEIGHBOURS = 10  # the citing files whose paths are most like this one's

Scores = dict[str, float]  # by ADR


class Guesser:
    def __init__(self, index: Index) -> None:
        self.index = index
        self._scopes = Scopes(self.index)

    def guesses(self, target: Target, query: Query) -> list[Tie]:
        """Best first, each by its strongest signal. Shared words alone bring no ADR from another package."""
        standing = {
            adr.key: adr for adr in self.index.adrs.all if not adr.is_retired and adr.path != target.path
        }
        if not standing:
            return []
        in_scope = [key for key, adr in standing.items() if self._scopes.governs(adr.path, [target.path])]
        signals = {
            "text": closeness(self.index, query, in_scope),
            "neighbours": self._by_neighbours(target),
            "history": self._by_history(target),
        }
        shares: dict[str, Scores] = defaultdict(dict)
        for signal, scores in signals.items():
            kept = scores.keys() & standing.keys()
            best = max(map(scores.__getitem__, kept), default=1)
            for adr in kept:
                shares[adr][signal] = WEIGHTS[signal] * scores[adr] / best
        ties = [Tie(adr, max(each, key=each.__getitem__), sum(each.values())) for adr, each in shares.items()]
        return sorted(ties, key=lambda tie: (-tie.strength, tie.owner))

    @cached_property
    def refs(self) -> Refs:
        return all_refs(self.index)

    @cached_property
    def _path_words(self) -> dict[str, set[str]]:
        return {path: _words_of(path) for path in self.refs}

    def _by_neighbours(self, target: Target) -> Scores:
        """Paths are compared by the cosine of their words, a rare word weighing more."""
        own = _words_of(target.path)
        spread = Counter(word for words in self._path_words.values() for word in words)
        weight = {word: math.log(1 + len(self.refs) / (1 + count)) ** 2 for word, count in spread.items()}
        likeness = {}
        for path, words in self._path_words.items():
            if path != target.path and (shared := math.fsum(map(weight.__getitem__, own & words))):
                likeness[path] = shared**2 / math.fsum(map(weight.__getitem__, words))
        scores: Scores = defaultdict(float)
        for path in sorted(likeness, key=lambda path: (-likeness[path], path))[:NEIGHBOURS]:
            cited = self._resolved(list(self.refs[path]), path)
            for adr in cited:
                scores[adr] += likeness[path] / math.sqrt(len(cited))
        return scores

    def _by_history(self, target: Target) -> Scores:
        """Commits that changed the file, and name or change the ADR. A wide one says less."""
        records = {adr.key for adr in self.index.adrs.all}
        scores: Scores = defaultdict(float)
        for refs, paths in history(self.index).touching(target.path):
            named = self._resolved(refs, target.path) | records.intersection(paths)
            for adr in named:
                scores[adr] += 1 / math.sqrt(len(paths) * len(named))
        return scores

    def _resolved(self, refs: list[str], near_path: str) -> set[str]:
        """What stands today in the place of each."""
        cited = (adr for ref in refs for adr in resolve(self.index, ref, near_path))
        return {(self.index.adrs.successor(adr.key) or adr).key for adr in cited}


def _words_of(path: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", spaced(path.rpartition(".")[0] or path).lower()))
