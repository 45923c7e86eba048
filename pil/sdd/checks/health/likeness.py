"""Grouping short statements by the stems that they share, each weighed by its rarity in the index."""

import math
from collections import Counter, defaultdict

from sdd.index.index import Index

Stems = frozenset[str]

PROBES, NEIGHBOURS = 6, 20  # a statement is compared with so many groups under each of so many stems
TWO_WORDS = 0.55  # two shared stems are often a subject alone, so they must make up this much
# A stem that one source in 200 holds is as rare as any. Sources yet to be written are counted in, or a young
# project would take the words that recur for common ones.
_RAREST, _UNWRITTEN = math.log(200), 1000


def groups_of(index: Index, statements: list[Stems], least: float) -> list[list[int]]:
    """The statements' positions, in groups. Each member is at least so like the first of its group."""
    holders = Counter(stem for stems in set(statements) for stem in stems)
    rarities = index.corpus().rarities(holders, _UNWRITTEN)
    weights = {stem: min(rarities.get(stem, _RAREST), _RAREST) ** 2 for stem in holders}
    firsts_with: dict[str, list[Stems]] = defaultdict(list)
    first_of: dict[Stems, Stems] = {}

    def commonness(stems: Stems) -> float:
        return sum(holders[stem] for stem in stems) / max(len(stems), 1)

    # A wording whose stems many others share is the best centre for a group, so those come first.
    for stems in sorted(dict.fromkeys(statements), key=commonness, reverse=True):
        shared = [stem for stem in stems if holders[stem] > 1]
        probes = sorted(shared, key=lambda stem: (-weights[stem], stem))[:PROBES]
        near = dict.fromkeys(first for stem in probes for first in firsts_with[stem][-NEIGHBOURS:])
        alike = (first for first in near if likeness(stems, first, weights) >= least)
        first_of[stems] = next(alike, stems)
        if first_of[stems] is stems:
            for stem in shared:
                firsts_with[stem].append(stems)
    groups = defaultdict(list)
    for position, stems in enumerate(statements):
        groups[first_of[stems]].append(position)
    return list(groups.values())


def likeness(one: Stems, other: Stems, weights: dict[str, float]) -> float:
    """The cosine of two sets of stems. One shared stem counts for nothing."""
    shared = one & other
    if len(shared) < 2:
        return 0.0
    both, first, second = (math.fsum(map(weights.__getitem__, stems)) for stems in (shared, one, other))
    cosine = both / math.sqrt(first * second)
    return cosine if len(shared) > 2 or cosine >= TWO_WORDS else 0.0
