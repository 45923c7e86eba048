"""What code cites: ADRs, specifications, features and their numbered parts, each resolved to its document."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from sdd.index.code.citations import resolve
from sdd.index.index import Index
from sdd.index.search.citations import part_of
from sdd.packs.why.ties import Target, Tie
from sdd.read.code.source_code import citations, mentions
from sdd.read.model.code import Citation, Mention
from sdd.read.model.ids import ID, id_key
from sdd.read.model.source import WEAKEST

CITES = 9.0
SUCCEEDS = 7.0  # it replaces an ADR that the code cites
RETIRED = 5.5  # the cited ADR that was replaced
CITES_SPEC = 4.0
PART = 1.0  # added for a numbered part


def cited(target: Target, code: str) -> list[Tie]:
    """A tie for each citation in this code, with its line."""
    index, lines = target.index, code.split("\n")
    records = citations(code, target.files.prefixes)
    ties = [tie for citation in records for tie in to_records(index, citation, target.path)]
    found = list(mentions(code))
    ties += [tie for mention in found for tie in _to_documents(index, mention, lines[mention.line - 1])]
    taken = {tie.line for tie in ties}
    ties += _to_bare_ids(index, [each for each in found if each.line not in taken], {t.owner for t in ties})
    return [tie for tie in ties if not f"{target.path}/".startswith(f"{tie.owner}/")]


def to_records(index: Index, citation: Citation, path: str) -> Iterator[Tie]:
    for adr in resolve(index, citation.ref, path):
        if adr.is_retired:
            yield Tie(adr.key, "cites", RETIRED, citation.line)
            if (successor := index.adrs.successor(adr.key)) and not successor.is_retired:
                yield Tie(successor.key, "successor", SUCCEEDS, citation.line)
            continue
        yield from _to_parts(index, Tie(adr.key, "cites", CITES, citation.line), citation.parts)


def _to_documents(index: Index, mention: Mention, line: str) -> Iterator[Tie]:
    """What follows a document's ID names its parts, as in `SPEC-17 REQ-3` or `SPEC-17 "Paging"`."""
    known = names_in_code(index)
    parts: dict[str, list[str]] = {}  # by the document or feature that is cited
    for name in (*mention.names, *mention.ids):
        feature = index.feature_at(name) if "/" in name else None
        if owner := known.get(name) or known.get(id_key(name)) or (feature and feature.path):
            parts.setdefault(owner, [])
        elif parts and name in mention.ids:
            parts[next(reversed(parts))].append(name)
    for owner, names in parts.items():
        headings = re.findall(r'"([^"]{4,80})"', line)
        yield from _to_parts(index, Tie(owner, "cites", CITES_SPEC, mention.line), names or headings)


def _to_bare_ids(index: Index, found: list[Mention], owners: set[str]) -> Iterator[Tie]:
    """Many features have an FR-001, so it means that of a document which the file cites, or the only one."""
    holders = defaultdict(set)
    for passage in index.with_refs({name for mention in found for name in mention.ids}):
        source = index.source_of(passage)
        if not source.traits.is_record and not source.is_retired:
            holders[passage.part].add(source.feature or source.key)
    cited_documents = {
        index.parts[owner].feature or owner if owner in index.parts else owner for owner in owners
    }
    for mention in found:
        for name in mention.ids:
            meant = holders[name] & cited_documents or holders[name]
            if len(meant) == 1:
                yield from _to_parts(index, Tie(min(meant), "cites", CITES_SPEC, mention.line), [name])


def _to_parts(index: Index, whole: Tie, names: Iterable[str]) -> list[Tie]:
    """A tie to each of these parts of a document or a feature; to the whole if it has none of them."""
    feature = index.feature_at(whole.owner)
    sources = [index.parts[whole.owner]] if whole.owner in index.parts else feature.sources if feature else []
    ties = []
    for name in names:
        strongest_first = sorted(sources, key=lambda source: source.traits.authority or WEAKEST)
        if passages := next(filter(None, (part_of(index, source, name) for source in strongest_first)), None):
            ties.append(whole._replace(passages=passages, strength=whole.strength + PART))
    return ties or [whole]


@lru_cache(maxsize=1)
def names_in_code(index: Index) -> dict[str, str]:
    """What code may call a feature or a specification: its folder, its path, or the ID in its title."""
    names = {posixpath.basename(feature.path): feature.path for feature in index.features}
    specifications = [
        each for each in index.sources.values() if not each.traits.is_record and not each.is_retired
    ]
    # Of the documents with one ID, that which holds the requirements is meant, so it is written last.
    for source in sorted(specifications, key=lambda each: each.kind in ("spec", "prd")):
        names[source.path] = source.key
        if own_id := re.match(ID, source.title) or re.match(ID, posixpath.basename(source.path)):
            names[id_key(own_id[0])] = source.key
    return names
