"""How close texts are to a query.

Rarity weighs the query alone, and a text is weighed by the square root of each count. A text's length is then
the root of its word count, so what is remembered about one text holds when another changes.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import partial
from typing import Any, NamedTuple

from sdd.core.text import digest
from sdd.index.index import Index
from sdd.model.source import Source

Weights = dict[str, float]
KEPT_STEMS = 300  # the rest of a long query adds time and no accuracy
SHELF = 64  # texts remembered together; an edit costs the reading of one shelf
_ZERO, _MOST = 35, 90  # positions and counts are stored as printable ASCII, from `#` on
_ROOTS = [math.sqrt(count) for count in range(_MOST + 1)]


class Text(NamedTuple):
    """An ADR, or a feature's name and documents."""

    path: str
    name: str
    sources: list[Source]

    def telling(self) -> list[Source]:
        """The documents that say what it is about; failing those, its plans."""
        profiled = [source for source in self.sources if source.traits.describes_work]
        return profiled or [source for source in self.sources if source.kind == "tasks"]


def stem_counts(index: Index, texts: list[Text]) -> list[Counter[str]]:
    told = [text.telling() for text in texts]
    found = index.profiles(source.path for sources in told for source in sources)
    if plans := [source.path for sources in told for source in sources if source.kind == "tasks"]:
        stems: dict[str, list[str]] = defaultdict(list)
        for learning in index.statements(plans, ["goal", "task"]):
            stems[learning.path] += learning.terms.split()
        found |= {path: Counter(words) for path, words in stems.items()}
    counts = []
    for text, sources in zip(texts, told, strict=True):
        count = Counter[str]()
        for part in [*(found.get(source.path, {}) for source in sources), index.stems(text.name)]:
            count.update(part)
        counts.append(count)
    return counts


class Corpus:
    """Texts as an inverted index, so that a query reads only the entries of its own stems."""

    def __init__(self, index: Index, name: str, texts: list[Text], without: str = "") -> None:
        self._shelves: list[dict[str, Any]] = []
        for start in range(0, len(texts), SHELF):
            shelf = [text for text in texts[start : start + SHELF] if text.path != without]
            key = repr([(text.path, text.name, [(s.kind, s.hash) for s in text.telling()]) for text in shelf])
            self._shelves.append(index.memo(f"{name} {start}", digest(key), partial(_invert, index, shelf)))
        self.size = sum(len(shelf["paths"]) for shelf in self._shelves)

    def holders(self, stems: Iterable[str]) -> Counter[str]:
        """How many texts hold each of the stems."""
        wanted, held = set(stems), Counter[str]()
        for shelf in self._shelves:
            entries = shelf["entries"]
            for stem in wanted & entries.keys():
                held[stem] += len(entries[stem]) // 2
        return held

    def cosines(self, query: Weights, held: Counter[str]) -> dict[str, float]:
        """Each text's closeness to the query, from 0 to 1. `held` is what `holders` gave."""
        kept = heaviest({stem: query[stem] for stem in held})
        closeness = {}
        for shelf in self._shelves:
            products = [0.0] * len(shelf["paths"])
            for stem, weight in kept.items():
                entry = iter(shelf["entries"].get(stem, "").encode())
                for position, count in zip(entry, entry, strict=True):
                    products[position - _ZERO] += weight * _ROOTS[count - _ZERO]
            for path, product, length in zip(shelf["paths"], products, shelf["lengths"], strict=True):
                closeness[path] = product / math.sqrt(length or 1)
        return closeness


def weigh(query: Counter[str], held: Counter[str], texts: int) -> Weights:
    """The query as a unit vector. A stem that all texts hold, as a template's do, weighs almost nothing."""
    # A stem that no text holds counts as one that a single text does: it lowers every score, but only so far.
    rarest = min(texts, 1)
    weights = {
        stem: math.sqrt(count) * math.log((texts + 2) / (held.get(stem, rarest) + 1.5)) ** 2
        for stem, count in sorted(query.items())
    }
    length = math.hypot(*weights.values())
    return {stem: weight / length for stem, weight in weights.items()}


def heaviest(weights: Weights) -> Weights:
    return dict(sorted(weights.items(), key=lambda pair: (-pair[1], pair[0]))[:KEPT_STEMS])


def _invert(index: Index, texts: list[Text]) -> dict[str, Any]:
    """A stem's entry has two characters for each text that holds it: its position, and the count.

    Strings load from JSON many times faster than lists of numbers.
    """
    counts = stem_counts(index, texts)
    entries: dict[str, str] = defaultdict(str)
    for position, stems in enumerate(counts):
        pairs = [chr(_ZERO + position) + chr(_ZERO + count) for count in range(_MOST + 1)]
        for stem, count in stems.items():
            entries[stem] += pairs[count if count < _MOST else _MOST]
    return {
        "paths": [text.path for text in texts],
        "lengths": [c.total() for c in counts],
        "entries": entries,
    }
