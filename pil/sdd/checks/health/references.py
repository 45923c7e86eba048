"""Signals about what live documents point to: a document, an ADR or a file that is gone or retired."""

import os
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from sdd.checks.health.problem import Problem, Sighting
from sdd.index.index import Index
from sdd.index.outdated import outdated_in
from sdd.read.hyperlinks import key, links
from sdd.read.kits import KITS
from sdd.read.model.artifacts import artifact_path
from sdd.read.model.finding import report
from sdd.read.model.formats import is_document
from sdd.read.model.source import Source
from sdd.read.model.stages import STAGES


def problems(index: Index) -> Iterator[Problem]:
    # Project-wide documents come first: they are the ones that every feature reads.
    sources = sorted(index.sources.values(), key=lambda source: bool(source.feature))
    live = [source for source in sources if _is_live(index, source)]
    standing = [s for s in live if s.traits.holds_lessons or s.traits.project_wide or s.kind == "memory"]
    for each, gone in outdated_in(index, standing):
        yield Problem(report("broken_reference", each.path, each.line, "vanished", target=gone, id=each.id))
    yield from _linked_documents(index, live)
    yield from _unknown_adrs(index, live)


def _is_live(index: Index, source: Source) -> bool:
    """Someone still corrects it."""
    feature = index.feature_at(source.path)
    if source.traits.unedited or source.is_retired or (feature and feature.archived):
        return False
    is_archived = any(f"/{kit.home}/{kit.archive}/" in f"/{source.path}" for kit in KITS.values())
    return is_document(source.path) and not is_archived


def _linked_documents(index: Index, live: list[Source]) -> Iterator[Problem]:
    known = {key(path): source for path, source in index.sources.items()}
    to_come = {artifact_path(feature, stage): feature.path for feature in index.features for stage in STAGES}
    missing = defaultdict(list)
    for source in live:
        for target, line in index.memo(f"links {source.path}", source.hash, partial(_linked, index, source)):
            if target in known:
                if source.kind == "promoted" and known[target].is_retired:
                    yield Problem(report("stale_source", source.path, line, "superseded", target=target))
            elif to_come.get(target) != source.feature and not os.path.lexists(index.project.root / target):
                missing[target].append(Sighting(source.path, line, target))
    for places in missing.values():
        yield _broken(places, "broken_link")


def _linked(index: Index, source: Source) -> list[tuple[str, int]]:
    """The documents that it links to, each with the line of its first link."""
    text = index.project.read(source.path)
    found: dict[str, int] = {}
    line, counted = 1, 0
    for link in links(text, source.path):
        line += text.count("\n", counted, link.start)
        counted = link.start
        if is_document(link.target):
            found.setdefault(link.target, line)
    return list(found.items())


def _unknown_adrs(index: Index, live: list[Source]) -> Iterator[Problem]:
    if not index.adrs.all:  # they may be kept elsewhere
        return
    unknown = defaultdict(list)
    for source in live:
        for link in index.links(source, "cites"):
            if link.target.isdecimal() and not index.adrs.resolve(link.target, source.path):
                unknown[link.target].append(Sighting(source.path, link.line, link.target))
    for places in unknown.values():
        yield _broken(places, "unknown_adr")


def _broken(places: list[Sighting], case: str) -> Problem:
    first, *others = places
    finding = report("broken_reference", first.path, first.line, case, target=first.text)
    return Problem(finding, tuple(others))
