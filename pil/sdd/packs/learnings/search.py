"""Finding passages by their words or their IDs."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from sdd.core.errors import SddError
from sdd.core.text import fold
from sdd.index.index import Index
from sdd.index.search.quoting import Quote, quote
from sdd.index.search.ranking import SOURCES_READ, Query, closest_first, rank, weigh
from sdd.packs.learnings.learn import statuses
from sdd.read.model.feature import Feature
from sdd.read.model.ids import adr_refs, cited_ids, id_key
from sdd.read.model.passage import Passage
from sdd.read.model.source import Source

_NAMED = re.compile(r"\b[A-Z]{1,8}-\d{1,5}\b")  # as a record of another series is: DEC-3, RFC-7
_OF_AN_ADR = ("decision", "constraint", "rejected_option")
_WITH_IDS = ("requirement", "criterion", "decision", "constraint", "risk", "task", "finding", "pending")


def search(
    index: Index,
    text: str,
    *,
    terms: str = "",
    types: Sequence[str] = (),
    feature: Feature | None = None,
    wanted: Sequence[str] = (),
    limit: int = 10,
) -> list[dict[str, Any]]:
    """Best first, without exact copies. `wanted` lists the statuses to keep; empty keeps all."""
    query = weigh(index, text, terms)
    named = list(_by_id(index, query, text))
    if not index.stems(f"{text} {terms}") and not named and not cited_ids(text):
        hint = "Give a word that is not a bare number or as common as 'the', or an ID such as RF-01."
        raise SddError("empty_query", f"{text[:80]!r} has no word to search for", hint)

    def in_feature(source: Source) -> bool:
        return not feature or source.feature == feature.path

    # A filter may pass over any number of good matches, so it sees them all.
    most_sources = len(index.parts) if types or wanted else max(SOURCES_READ, limit)
    hits = rank(index, query, in_feature, most_sources=most_sources)
    passages = [each for each in named if in_feature(index.source_of(each))]
    passages += [hit.passage for hit in hits if hit.shared]
    waiting = (each for each in passages if not types or each.type in types)
    found: dict[tuple[str, str], Passage] = {}
    while len(found) < limit and (batch := list(islice(waiting, limit))):
        status = statuses(index, batch)
        for passage in batch:
            if not wanted or status[passage.id] in wanted:
                found.setdefault((passage.quote, status[passage.id]), passage)
    best = [(_without_idle_lead(index, each), status) for (_, status), each in islice(found.items(), limit)]
    return [as_result(index, quote(index, passage, query), status) for passage, status in best]


def _without_idle_lead(index: Index, passage: Passage) -> Passage:
    """The heading "Decision" adds nothing to a result that is labelled as a decision record's."""
    is_idle = index.source_of(passage).traits.is_record and fold(passage.lead) == passage.type == "decision"
    return passage._replace(lead="") if is_idle else passage


def as_result(index: Index, said: Quote, status: str) -> dict[str, Any]:
    """A quote as `search` and `why` give it."""
    passage, source = said.passage, index.source_of(said.passage)
    successor = index.adrs.successor(source.key)
    return {
        "id": passage.id,
        "type": passage.type,
        "role": passage.role,
        "ref": passage.ref,
        "text": said.text,
        "path": passage.path,
        "line": passage.line,
        "feature": source.feature or None,
        "authority": said.label,
        "status": status,
        "superseded_by": successor.path if successor else None,
        "amended_by": [amender.path for amender in index.adrs.amenders(source.key)],
    }


def _by_id(index: Index, query: Query, text: str) -> Iterator[Passage]:
    """What a query such as `ADR-7` or `RF-04` names outright."""
    for ref in dict.fromkeys([*adr_refs(text), *_NAMED.findall(text)]):
        for adr in index.adrs.resolve(ref, ""):
            yield from index.statements_of(adr, _OF_AN_ADR)
    if keys := set(map(id_key, cited_ids(text))):
        found = (each for each in index.statements(types=_WITH_IDS) if id_key(each.ref) in keys)
        # Every feature has its own D-01: the query's other words choose among them.
        yield from closest_first(query, found)
