"""Finding learnings by their words or their IDs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sdd.core.errors import SddError
from sdd.graph.precedence import NO_AUTHORITY, standing
from sdd.index.index import Index
from sdd.learnings.learn import statuses
from sdd.model.feature import Feature
from sdd.model.ids import adr_refs, cited_ids, id_key
from sdd.model.statement import Statement

POOL = 200  # the best matches by words, which are then weighed by authority
_OF_AN_ADR = ("decision", "constraint", "rejected_option")
_WITH_IDS = ("requirement", "criterion", "decision", "constraint", "risk", "task", "finding", "pending")


class Hit(NamedTuple):
    learning: Statement
    status: str


def search(
    index: Index,
    query: str,
    *,
    types: Sequence[str] = (),
    feature: Feature | None = None,
    wanted: Sequence[str] = (),
    limit: int = 10,
) -> list[Hit]:
    """Best first, without copies. `wanted` lists the statuses to keep; empty keeps all."""
    stems = list(dict.fromkeys(index.stems(query)))
    named = list(_by_id(index, query))
    if not stems and not named and not cited_ids(query):
        raise SddError(
            "empty_query",
            f"{query[:80]!r} has no word to search for",
            "Give a word that is not a bare number or as common as 'the', or an ID such as RF-01.",
        )
    # A filter may pass over any number of good matches, so it sees them all.
    pool = max(index.count if feature or wanted else POOL, limit * 5)
    matches = index.matching(stems, pool, list(types) or None) if stems else []
    matches.sort(key=lambda match: -match[1] * _weight(index, match[0], stems))
    ranked = [
        learning
        for learning in (*named, *(learning for learning, _ in matches))
        if (not types or learning.type in types)
        and (not feature or index.source_of(learning).feature == feature.path)
    ]
    hits: dict[tuple[str, str, str], Hit] = {}
    step = POOL if wanted else limit
    for start in range(0, len(ranked), step):
        batch = ranked[start : start + step]
        known = statuses(index, batch)
        for learning in batch:
            status = known[learning.id]
            if not wanted or status in wanted:
                hits.setdefault((learning.text, learning.type, status), Hit(learning, status))
        if len(hits) >= limit:
            break
    return list(hits.values())[:limit]


def _weight(index: Index, learning: Statement, stems: list[str]) -> float:
    """More of the query's words count most; then the source's authority."""
    share = len(set(learning.terms.split()).intersection(stems)) / len(stems)
    return (0.3 + share) * (1.5 - 0.7 * standing(index.source_of(learning)) / NO_AUTHORITY)


def _by_id(index: Index, query: str) -> Iterator[Statement]:
    """What a query such as `ADR-7` or `RF-04` names outright."""
    if adrs := [adr.path for ref in adr_refs(query) for adr in index.adrs.resolve(ref, "")]:
        yield from index.statements(paths=adrs, types=list(_OF_AN_ADR))
    if keys := {id_key(cited) for cited in cited_ids(query)}:
        stems = set(index.stems(query))
        found = [
            each for each in index.statements(types=list(_WITH_IDS)) if each.ref and id_key(each.ref) in keys
        ]
        # Every feature has its own D-01: the query's other words choose among them.
        yield from sorted(found, key=lambda each: -len(stems.intersection(each.terms.split())))
