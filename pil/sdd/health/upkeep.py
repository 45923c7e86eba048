"""Signals about the state of the documents themselves: unread, at odds, oversized, dangling or stale."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from sdd.conflicts import all_conflicts
from sdd.graph.outdated import outdated
from sdd.health.problem import Problem
from sdd.health.recurrence.evidence import STANDING
from sdd.health.recurrence.model import Sighting
from sdd.index.index import Index
from sdd.learnings.learn import stale_sources
from sdd.memory import checks as memory
from sdd.model.artifacts import artifact_path
from sdd.model.feature import MAP_FILE
from sdd.model.ids import adr_refs
from sdd.model.source import Source
from sdd.model.stages import STAGES
from sdd.read.hyperlinks import key, links

_CAPS = ("memory-ceiling", "memory-alert", "memory-window")
_DOCUMENT_LINK = re.compile(r"\](?:\(|: )(?!https?:)([^()\[\]\n]{1,500}?\.md)\b")
_HISTORY = ("raw", "archived", "events")


def problems(index: Index) -> Iterator[Problem]:
    for path, cause in index.unreadable.items():
        if not path.endswith(MAP_FILE):
            yield Problem("unread_source", "unread", path, 1, {"cause": cause})
    for finding in memory.check(index, []):
        if finding.rule in _CAPS:
            worded = finding.in_language(index.project.config["language"])
            values = {"text": worded.message, "fix": worded.fix}
            yield Problem("memory_over_cap", "over_cap", finding.path, finding.line, values)
        elif finding.rule == "ledger-damaged":
            yield Problem("unread_source", "unread_ledger", finding.path, finding.line)
    for row in stale_sources(index):
        yield Problem("stale_source", "changed", row["path"], 1)
    yield from _conflicts(index)
    yield from _references(index)


def _conflicts(index: Index) -> Iterator[Problem]:
    """Confirmed ones that no human has settled, those that stop work first."""
    found = (c for c in all_conflicts(index, confirmed_only=True) if c.settled_by in ("", "precedence"))
    for conflict in sorted(found, key=lambda conflict: not conflict.blocking):
        one, other = conflict.sides
        values = {"id": conflict.id, "text": other.text, "other": one.place}
        also = (Sighting("", one.path, one.line, one.text),)
        kind = "conflict" if conflict.blocking else "outranked"
        yield Problem("open_conflict", kind, other.path, other.line, values, also, mild=not conflict.blocking)


def _references(index: Index) -> Iterator[Problem]:
    """Project-wide documents come first: they are the ones that every feature reads."""
    archived = {feature.path for feature in index.features if feature.archived}
    live = [
        source
        for source in sorted(index.sources.values(), key=lambda source: bool(source.feature))
        if source.path.endswith((".md", ".mdc")) and source.kind not in _HISTORY
        if ".planning/milestones/" not in source.path  # GSD's archive of old roadmaps
        if source.feature not in archived and not source.is_retired
    ]
    current = index.statements(source.path for source in live if source.kind in (*STANDING, "adr", "memory"))
    gone = outdated(index, current)
    for learning in (learning for learning in current if learning.id in gone):
        values = {"target": gone[learning.id], "id": learning.id}
        yield Problem("broken_reference", "vanished", learning.path, learning.line, values)
    yield from _dangling(index, live)


def _linked(index: Index, source: Source) -> list[tuple[str, int]]:
    """The documents that a source links to, and the ADR numbers that it cites in vain, each with its line."""
    text = index.project.read(source.path)
    found: dict[str, int] = {}
    line, counted = 1, 0
    # Parsing is slow, so it is kept for the documents in which a quick look finds something to doubt.
    folder = posixpath.dirname(source.path)
    seen = (posixpath.normpath(posixpath.join(folder, name)) for name in _DOCUMENT_LINK.findall(text))
    in_doubt = source.kind == "promoted" or not all(os.path.lexists(index.project.root / p) for p in seen)
    for link in links(text, source.path) if in_doubt else ():
        line, counted = line + text.count("\n", counted, link.start), link.start
        if link.target.lower().endswith(".md"):
            found.setdefault(link.target, line)
    cited = [link.target for link in index.links(source, "cites")] if index.adrs.all else []
    if unknown := {ref for ref in cited if ref.isdecimal() and not index.adrs.resolve(ref, source.path)}:
        for line, written in enumerate(text.split("\n"), 1):
            for ref in sorted(unknown.intersection(adr_refs(written))):
                found.setdefault(ref, line)
    return list(found.items())


def _dangling(index: Index, live: list[Source]) -> Iterator[Problem]:
    known = {key(path): source for path, source in index.sources.items()}
    to_come = {artifact_path(feature, stage) for feature in index.features for stage in STAGES}
    missing: dict[str, list[Sighting]] = defaultdict(list)
    for source in live:
        for target, line in _linked(index, source):
            if cited := known.get(target):
                if source.kind == "promoted" and cited.is_retired:
                    yield Problem("stale_source", "superseded", source.path, line, {"target": target})
            elif target not in to_come or not target.startswith(f"{source.feature}/"):
                missing[target].append(Sighting("", source.path, line, target))
    named = defaultdict(list)
    for path in known:
        named[posixpath.basename(path)].append(path)
    for target, (first, *others) in missing.items():
        if target.isdecimal():
            kind = "unknown_adr"
        elif os.path.lexists(index.project.root / target):
            continue
        else:
            kind = "moved_link" if len(named[posixpath.basename(target)]) == 1 else "broken_link"
        values = {"target": target, "to": "".join(named[posixpath.basename(target)][:1])}
        yield Problem("broken_reference", kind, first.path, first.line, values, tuple(others))
