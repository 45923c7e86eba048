"""`learnings.jsonl`, the public index, and what has gone stale since it was written."""

import json
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from sdd.core.events import now
from sdd.core.files import change_stamp
from sdd.index.code.outdated import outdated
from sdd.index.conflicts import all_conflicts
from sdd.index.index import Index
from sdd.read.model.feature import Feature
from sdd.read.model.passage import Passage
from sdd.read.model.source import NO_AUTHORITY, Source, is_draft, standing

FILE = "memory/learnings.jsonl"
STATUSES = ("active", "stale", "superseded", "conflict")
Record = dict[str, Any]
Summary = dict[str, tuple[str, dict[str, int]]]  # each learned source's hash, and its counts by status


class Learned(NamedTuple):
    sources: int
    learnings: dict[str, int]  # by status, over the whole file
    reprocessed: int  # learnings whose source had changed, and was read again


def learn(index: Index, feature: Feature | None = None) -> Learned:
    """Write one feature's learnings and the project-wide ones, or all. Other features' records stay."""
    in_scope = {s.path for s in index.sources.values() if feature is None or s.feature in ("", feature.path)}
    with index.project.lock():
        kept: dict[str, list[str]] = defaultdict(list)
        summary: Summary = {}
        first_learned, reprocessed = {}, 0
        for record in _records(index):
            path = record["source_artifact"]
            changed = _is_stale(index, path, record["source_hash"])
            if feature and path not in in_scope and index.feature_at(path) not in (None, feature):
                kept[path].append(_line(record | {"status": "stale"} if changed else record, summary))
            elif changed:
                reprocessed += 1
            else:
                first_learned[record["id"]] = record.get("learned_at")

        def lines() -> Iterator[str]:  # a source at a time, so that memory does not grow with the project
            for path in sorted(in_scope | kept.keys()):
                fresh = _fresh(index, index.sources[path], first_learned) if path in in_scope else ()
                yield "".join(kept.get(path) or [_line(record, summary) for record in fresh])

        index.project.state.write(FILE, lines())
        _summary(index, summary)
    return Learned(len(in_scope), status_counts(index), reprocessed)


def statuses(index: Index, learnings: list[Passage]) -> dict[str, str]:
    """By ID."""
    vanished = outdated(index, learnings)
    found = {}
    for each in learnings:
        source = index.source_of(each)
        if source.is_retired or each.role == "superseded":
            found[each.id] = "superseded"
        elif each.id in _contested(index):
            found[each.id] = "conflict"
        else:
            found[each.id] = "stale" if source.state == "edited" or each.id in vanished else "active"
    return found


@lru_cache(maxsize=1)
def _contested(index: Index) -> set[str]:
    """The learnings that must not be stated as true: losers, and both sides of what nothing settles."""
    return {each.id for conflict in all_conflicts(index, confirmed_only=True) for each in conflict.contested}


def stale_sources(index: Index) -> list[dict[str, str]]:
    """Sources that changed or went since they were learned."""
    return [
        {"path": path, "reason": _why_stale(index, path), "learned_hash": learned_hash}
        for path, (learned_hash, _) in sorted(_summary(index).items())
        if _is_stale(index, path, learned_hash)
    ]


def status_counts(index: Index) -> dict[str, int]:
    counts = dict.fromkeys(STATUSES, 0)
    for path, (learned_hash, held) in _summary(index).items():
        for status, count in held.items():
            counts["stale" if _is_stale(index, path, learned_hash) else status] += count
    return counts


def _is_stale(index: Index, path: str, learned_hash: str) -> bool:
    return path not in index.sources or index.sources[path].hash != learned_hash


def _why_stale(index: Index, path: str) -> str:
    if path in index.sources:
        return "changed"
    return "no longer read" if (index.project.root / path).exists() else "deleted"


def _records(index: Index) -> Iterator[Record]:
    for record in index.project.state.records(FILE):
        whole = all(isinstance(record.get(key), str) for key in ("id", "source_artifact", "source_hash"))
        if whole and record.get("status") in STATUSES:
            yield record


def _line(record: Record, summary: Summary) -> str:
    _tally(record, summary)
    return json.dumps(record) + "\n"


def _tally(record: Record, summary: Summary) -> None:
    _, counts = summary.setdefault(record["source_artifact"], (record["source_hash"], {}))
    counts[record["status"]] = counts.get(record["status"], 0) + 1


def _summary(index: Index, known: Summary | None = None) -> Summary:
    """Remembered, so that a pack need not read the file."""

    def summarise() -> Summary:
        summary: Summary = {}
        for record in _records(index):
            _tally(record, summary)
        return summary

    if not (info := index.project.state.info(FILE)):
        return {}
    return index.memo("learned", f"{change_stamp(info)} {info.st_ino}", lambda: known or summarise())


def _grade(source: Source) -> float:
    """How far its statements can be leaned on. It is a grade, not a probability."""
    if standing(source) == NO_AUTHORITY:
        return 0.0
    return 0.6 if is_draft(source) else 0.9


def _fresh(index: Index, source: Source, first_learned: Record) -> Iterator[Record]:
    learnings, feature, today = index.statements([source.path]), index.feature_at(source.feature), now()
    status = statuses(index, learnings)
    for learning in learnings:
        grade = _grade(index.source_of(learning))
        yield {
            "version": 1,
            "id": learning.id,
            "type": learning.type,
            "summary": learning.summary,
            "orchestration": feature.slug if feature else None,
            "stage": source.stage or None,
            "source_artifact": source.path,
            "source_line": learning.line,
            "source_hash": source.hash,
            "tags": [tag for tag in (source.kind, learning.role, learning.ref) if tag],
            "confidence": max(0.2, round(grade - 0.2, 1) if learning.guessed else grade),
            "status": status[learning.id],
            "learned_at": first_learned.get(learning.id) or today,
            "derived": True,
        }
