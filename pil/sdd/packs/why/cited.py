"""What code cites: ADRs, specifications, features and their numbered parts, each resolved to its document."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from sdd.index.citations import is_part, passages_of
from sdd.index.code.citations import resolve
from sdd.index.index import Index
from sdd.packs.why.target import Target
from sdd.packs.why.ties import Tie
from sdd.read.model.code import Citation, Mention
from sdd.read.model.ids import ID, id_key
from sdd.read.model.kinds import WEAKEST
from sdd.read.model.passage import Passage
from sdd.read.model.source import Source
from sdd.read.source_code import citations, mentions

CITES = 9.0
SUCCEEDS = 7.0  # it replaces an ADR that the code cites
RETIRED = 5.5  # the cited ADR that was replaced
CITES_PART = 5.0  # of a specification
CITES_SPEC = 4.0


def cited(target: Target, code: str) -> list[Tie]:
    """A tie for each citation in this code, with its line."""
    of_records = list(citations(code, target.files.prefixes))
    ties = [tie for citation in of_records for tie in to_records(target.index, citation, target.path)]
    found = list(mentions(code))
    for mention in found:
        ties += _to_documents(target, mention)
    taken = {tie.line for tie in ties if tie.passages} | {citation.line for citation in of_records}
    ties += _to_bare_ids(
        target, [each for each in found if each.line not in taken], {tie.owner for tie in ties}
    )
    return [tie for tie in ties if tie.owner != target.path]


def to_records(index: Index, citation: Citation, path: str) -> Iterator[Tie]:
    for adr in resolve(index, citation.ref, path):
        if adr.is_retired:
            yield Tie(adr.key, "cites", RETIRED, citation.line)
            if (successor := index.adrs.successor(adr.key)) and not successor.is_retired:
                yield Tie(successor.key, "successor", SUCCEEDS, citation.line)
            continue
        parts = filter(None, (_part(index, adr, name) for name in citation.parts))
        for passages in [*parts] or [[]]:
            yield Tie(adr.key, "cites", CITES, citation.line, passages)


def _to_documents(target: Target, mention: Mention) -> Iterator[Tie]:
    """An ID after a document's, as in `SPEC-17 REQ-3`, is a part of that document."""
    index, known = target.index, _names(target.index)
    parts: dict[str, list[str]] = {}  # by the document or feature that is cited
    for name in (*mention.names, *mention.ids):
        feature = index.feature_at(name) if "/" in name else None
        if owner := known.get(name) or known.get(id_key(name)) or (feature and feature.path):
            parts.setdefault(owner, [])
        elif parts and name in mention.ids:
            parts[next(reversed(parts))].append(name)
    for owner, names in parts.items():
        source = index.parts.get(owner)
        found = list(filter(None, (_part(index, source, name) for name in names))) if source else []
        yield from (Tie(owner, "cites", CITES_PART, mention.line, passages) for passages in found)
        if not found and not target.path.startswith(f"{owner}/"):
            yield Tie(owner, "cites", CITES_SPEC, mention.line)


def _to_bare_ids(target: Target, found: list[Mention], owners: set[str]) -> Iterator[Tie]:
    """Many features have an FR-001, so it means that of a document which the file cites, or the only one."""
    index = target.index
    holders: dict[str, list[Source]] = defaultdict(list)
    ids = {name for mention in found for name in mention.ids}
    for passage in index.with_refs(ids) if ids else ():
        source = index.source_of(passage)
        if source.kind != "adr" and not source.is_retired:
            holders[passage.part].append(source)
    meant = {}
    for name, sources in holders.items():
        sources = [each for each in sources if owners & {each.key, each.feature}] or sources
        if len({each.feature or each.key for each in sources}) == 1:
            source = min(sources, key=lambda each: each.traits.authority or WEAKEST)
            meant[name] = Tie(source.key, "cites", CITES_PART, passages=_part(index, source, name))
    for mention in found:
        yield from (meant[name]._replace(line=mention.line) for name in mention.ids if name in meant)


def _part(index: Index, source: Source, name: str) -> list[Passage]:
    """The passages of a numbered part. Its own ID may start with its document's, as `SPEC-17-REQ-3` does."""
    ending = f"-{id_key(name)}"
    passages = passages_of(index, source)
    return [each for each in passages if is_part(each.part, name) or id_key(each.part).endswith(ending)]


@lru_cache(maxsize=1)
def _names(index: Index) -> dict[str, str]:
    """What code may call a feature or a specification: its folder, its path, or the ID in its title."""
    names = {posixpath.basename(feature.path): feature.path for feature in index.features}
    specifications = [each for each in index.sources.values() if each.kind != "adr" and not each.is_retired]
    # Of the documents with one ID, that which holds the requirements is meant, so it is written last.
    for source in sorted(specifications, key=lambda each: each.kind in ("spec", "prd")):
        names[source.path] = source.key
        if own_id := re.match(ID, source.title) or re.match(ID, posixpath.basename(source.path)):
            names[id_key(own_id[0])] = source.key
    return names
