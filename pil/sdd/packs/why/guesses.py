"""The ADRs that probably govern a file, by its words, its neighbours and its commits."""

import math
import re
from collections import Counter, defaultdict
from functools import cached_property
from typing import NamedTuple

from sdd.core.text import spaced
from sdd.index.code.citations import Refs, all_refs, resolve
from sdd.index.code.files import Files
from sdd.index.scope import Scopes
from sdd.packs.why.target import Target

# Each signal is scaled to its best ADR, then weighed.
WEIGHTS = {"text": 0.4, "neighbours": 0.4, "history": 0.2}
NEIGHBOURS = 10  # the citing files whose paths are most like this one's

Scores = dict[str, float]  # by ADR


class Guess(NamedTuple):
    score: float  # from 0 to 1
    via: str  # its strongest signal


class Guesser:
    def __init__(self, files: Files) -> None:
        self.files, self.index = files, files.index
        self._scopes = Scopes(self.index)

    def guesses(self, target: Target) -> dict[str, Guess]:
        """By ADR. Shared words alone do not bring one from another package."""
        standing = [adr for adr in self.index.adrs.all if not adr.is_retired and adr.path != target.path]
        if not standing:
            return {}
        possible = {adr.key for adr in standing}
        in_scope = {adr.key for adr in standing if self._scopes.governs(adr.path, [target.path])}
        signals = {
            "text": {adr: score for adr, score in target.ranker.sources.items() if adr in in_scope},
            "neighbours": self._by_neighbours(target),
            "history": self._by_history(target),
        }
        shares: dict[str, Scores] = defaultdict(dict)
        for signal, scores in signals.items():
            kept = {adr: score for adr, score in scores.items() if adr in possible and score}
            best = max(kept.values(), default=1)
            for adr, score in kept.items():
                shares[adr][signal] = WEIGHTS[signal] * score / best
        return {
            adr: Guess(sum(each.values()), max(each, key=each.__getitem__)) for adr, each in shares.items()
        }

    @cached_property
    def refs(self) -> Refs:
        return all_refs(self.files)

    @cached_property
    def _path_words(self) -> dict[str, set[str]]:
        return {path: _words_of(path) for path in self.refs}

    @cached_property
    def _spread(self) -> Counter[str]:
        return Counter(word for words in self._path_words.values() for word in words)

    def _by_neighbours(self, target: Target) -> Scores:
        """Paths are compared by the cosine of their words, a rare word weighing more."""
        own = _words_of(target.path)
        weight = {
            word: math.log(1 + len(self.refs) / (1 + count)) ** 2 for word, count in self._spread.items()
        }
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
        for refs, paths in target.commits:
            named = self._resolved(refs, target.path) | records.intersection(paths)
            for adr in named:
                scores[adr] += 1 / math.sqrt(len(paths) * len(named))
        return scores

    def _resolved(self, refs: list[str], near_path: str) -> set[str]:
        """What stands today in the place of each."""
        adrs = self.index.adrs
        cited = (adr for ref in refs for adr in resolve(self.index, ref, near_path))
        return {(adrs.successor(adr.key) or adr).key for adr in cited}


def _words_of(path: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", spaced(path.rpartition(".")[0] or path).lower()))
