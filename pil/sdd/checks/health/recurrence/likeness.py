"""Which short statements say the same thing. The index finds each one's neighbours."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from sdd.index.index import Index
from sdd.index.passages import rarity

Stems = frozenset[str]

# Cosines of two sets of stems, each stem weighed by its rarity.
SAME = 0.55
RELATED = 0.35  # how near each member must be to its group's first, so that groups do not drift
PROBES, NEIGHBOURS = 4, 20  # these bound the work done for each statement
_PRIOR_HOLDERS, _PRIOR_STATEMENTS = 10, 1000


class Likeness:
    def __init__(self, index: Index, among: Iterable[Stems]) -> None:
        self._index = index
        stems = {stem for each in among for stem in each}
        # The prior keeps a young project from taking the words that recur for common ones.
        total = index.count + _PRIOR_STATEMENTS
        holders = index.frequency(stems)
        self._weight = {stem: rarity(holders[stem] + _PRIOR_HOLDERS, total) ** 2 for stem in stems}

    def of(self, one: Stems, other: Stems) -> float:
        shared = one & other
        if len(shared) < 2:
            return 0.0
        cosine = self.weight(shared) / math.sqrt(self.weight(one) * self.weight(other))
        # Two shared words are often a subject alone, of which each says something else.
        return 0.0 if len(shared) == 2 and cosine < SAME else cosine

    def weight(self, stems: Iterable[str]) -> float:
        return math.fsum(self._weight[stem] for stem in stems)

    def rarest(self, stems: Iterable[str], count: int) -> list[str]:
        return sorted(stems, key=lambda stem: (-self._weight[stem], stem))[:count]


def groups_of(
    index: Index, stems_by_id: Mapping[str, Stems], types: Collection[str], same: float
) -> list[list[str]]:
    """The IDs of statements of these types, in groups that say the same. Each keeps the order given."""
    copies = Counter(stems_by_id.values())
    holders = Counter(stem for stems in copies for stem in stems)
    likeness = Likeness(index, copies)

    def alike(stems: Stems) -> Iterator[Stems]:
        shared = [stem for stem in stems if holders[stem] > 1]
        if likeness.weight(shared) < same**2 * likeness.weight(stems):
            return  # too much of it is said nowhere else
        for found, _ in index.matching(likeness.rarest(shared, PROBES), NEIGHBOURS + copies[stems], types):
            if found.id in stems_by_id and likeness.of(stems, stems_by_id[found.id]) >= same:
                yield stems_by_id[found.id]

    first_of: dict[Stems, Stems] = {}
    for first, _ in copies.most_common():
        if first in first_of:
            continue
        first_of[first] = first
        members = [first]
        for member in members:  # grows as others join
            for other in alike(member):
                if other not in first_of and likeness.of(first, other) >= RELATED:
                    first_of[other] = first
                    members.append(other)
    groups = defaultdict(list)
    for id, stems in stems_by_id.items():
        groups[first_of[stems]].append(id)
    return list(groups.values())
