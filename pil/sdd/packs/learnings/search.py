"""Finding passages by their words or their IDs."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from sdd.core.errors import SddError
from sdd.index.index import Index
from sdd.index.quoting import Quoter
from sdd.index.ranking import SOURCES_READ, Ranker
from sdd.packs.learnings.learn import statuses
from sdd.read.model.feature import Feature
from sdd.read.model.ids import adr_refs, cited_ids, id_key
from sdd.read.model.source import Source
from sdd.read.model.statement import Statement

_NAMED = re.compile(r"\b[A-Z]{1,8}-\d{1,5}\b")  # as a record of another series is: DEC-3, RFC-7
_OF_AN_ADR = ("decision", "constraint", "rejected_option")
_WITH_IDS = ("requirement", "criterion", "decision", "constraint", "risk", "task", "finding", "pending")


class Found(NamedTuple):
    statement: Statement
    status: str


def search(
    index: Index,
    query: str,
    *,
    terms: str = "",
    types: Sequence[str] = (),
    feature: Feature | None = None,
    wanted: Sequence[str] = (),
    limit: int = 10,
) -> list[Found]:
    """Best first, without copies. `wanted` lists the statuses to keep; empty keeps all."""
    ranker = Ranker(index, query, terms)
    named = list(_by_id(ranker, query))
    if not index.stems(f"{query} {terms}") and not named and not cited_ids(query):
        raise SddError(
            "empty_query",
            f"{query[:80]!r} has no word to search for",
            "Give a word that is not a bare number or as common as 'the', or an ID such as RF-01.",
        )

    def in_feature(source: Source) -> bool:
        return not feature or source.feature == feature.path

    # A filter may pass over any number of good matches, so it sees them all.
    hits = ranker.passages(
        in_feature, most_sources=len(index.sources) if types or wanted else max(SOURCES_READ, limit)
    )
    quoter = Quoter(index, ranker.worth)
    ranked = chain(
        (each for each in named if in_feature(index.source_of(each)) and (not types or each.type in types)),
        (
            quoter.quote(hit.path, hit.passage)
            for hit in hits
            if hit.matches and (not types or hit.passage.type in types)
        ),
    )
    found: dict[tuple[str, str, str], Found] = {}
    seen = set()
    while len(found) < limit and (batch := list(islice(ranked, limit))):
        known = statuses(index, batch)
        for statement in batch:
            status = known[statement.id]
            if statement.id not in seen and (not wanted or status in wanted):
                found.setdefault((statement.text, statement.type, status), Found(statement, status))
            seen.add(statement.id)
    return list(found.values())[:limit]


def _by_id(ranker: Ranker, query: str) -> Iterator[Statement]:
    """What a query such as `ADR-7` or `RF-04` names outright."""
    index = ranker.index
    for ref in dict.fromkeys([*adr_refs(query), *_NAMED.findall(query)]):
        for adr in index.adrs.resolve(ref, ""):
            yield from index.statements_of(adr, _OF_AN_ADR)
    if keys := {id_key(cited) for cited in cited_ids(query)}:
        found = [
            each for each in index.statements(types=list(_WITH_IDS)) if each.ref and id_key(each.ref) in keys
        ]
        # Every feature has its own D-01: the query's other words choose among them.
        yield from sorted(found, key=lambda each: -ranker.worth(each.text))
