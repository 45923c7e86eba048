"""How close texts are to a query.

Rarity weighs the query alone, and a text is weighed by the square root of each count. A text's length is then
the root of its word count, so nothing has to be computed ahead or kept up to date when another text changes.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

Counts = Mapping[str, int]
KEPT_STEMS = 150  # the rest of a long query adds time and no accuracy


class Text(NamedTuple):
    """One or more documents, seen through a query."""

    parts: list[Counts]
    shared: set[str]  # the query's stems that it holds


def seen_through(query: Counts, parts: list[Counts]) -> Text:
    shared: set[str] = set()
    for part in parts:
        shared |= part.keys() & query.keys()
    return Text(parts, shared)


def weigh(query: Counts, texts: Iterable[Text]) -> dict[str, float]:
    """The query as a unit vector. A stem that all `texts` hold, as a template's do, weighs almost nothing."""
    holders: Counter[str] = Counter()
    total = 0
    for text in texts:
        holders.update(text.shared)
        total += 1
    # A stem that no text holds counts as one that a single text does: it lowers every score, but only so far.
    rarest = min(total, 1)
    weights = {
        stem: math.sqrt(count) * math.log((total + 2) / (holders.get(stem, rarest) + 1.5)) ** 2
        for stem, count in sorted(query.items())
    }
    length = math.hypot(*weights.values())
    return {stem: weight / length for stem, weight in weights.items()}


def heaviest(weights: dict[str, float], stems: Iterable[str]) -> dict[str, float]:
    kept = sorted(stems, key=lambda stem: (-weights[stem], stem))[:KEPT_STEMS]
    return {stem: weights[stem] for stem in kept}


def cosines(weights: dict[str, float], texts: dict[str, Text]) -> dict[str, float]:
    """Each text's closeness to the query, from 0 to 1."""
    kept = heaviest(weights, set[str]().union(*(text.shared for text in texts.values())))
    stems = set(kept)
    return {key: _cosine(kept, text.shared & stems, text.parts) for key, text in texts.items()}


def _cosine(weights: dict[str, float], stems: set[str], parts: list[Counts]) -> float:
    if not stems:
        return 0.0
    counts = dict.fromkeys(stems, 0)
    for part in parts:
        for stem in stems & part.keys():
            counts[stem] += part[stem]
    # fsum gives the same answer in any order, and a set's order differs from run to run.
    product = math.fsum([weights[stem] * math.sqrt(count) for stem, count in counts.items()])
    return product / math.sqrt(sum(sum(part.values()) for part in parts))
