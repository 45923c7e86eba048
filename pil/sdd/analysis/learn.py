"""`learnings.jsonl`, the public index, and what has gone stale since it was written."""

import json
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from sdd.analysis.conflicts import Conflict, all_conflicts
from sdd.analysis.outdated import outdated
from sdd.analysis.precedence import NO_AUTHORITY, is_draft, standing
from sdd.core.events import now, read_jsonl
from sdd.core.files import write_atomic
from sdd.core.project import STATE
from sdd.learnings.index import Index
from sdd.learnings.model import Learning
from sdd.sources.model import Feature, Source

FILE = "memory/learnings.jsonl"
STATUSES = ("active", "stale", "superseded", "conflict")
Record = dict[str, Any]


class Learned(NamedTuple):
    sources: int
    learnings: dict[str, int]  # by status, over the whole file
    reprocessed: int  # learnings whose source had changed, and was read again


def learn(index: Index, feature: Feature | None = None) -> Learned:
    """Write one feature's learnings and the project-wide ones, or all. Other features' records stay."""
    paths = [s.path for s in index.sources.values() if feature is None or s.feature in ("", feature.path)]
    learnings = index.learnings(None if feature is None else paths)
    status = statuses(index, learnings)
    in_scope = set(paths)
    with index.project.lock():
        kept, first_learned, reprocessed = [], {}, 0
        for record in _records(index):
            path = record["source_artifact"]
            changed = _is_stale(index, path, record["source_hash"])
            owner = index.feature_at(path)
            if feature and path not in in_scope and owner and owner.path != feature.path:
                kept.append(record | {"status": "stale"} if changed else record)
            elif changed:
                reprocessed += 1
            else:
                first_learned[record["id"]] = record.get("learned_at")
        today = now()
        fresh = [
            _record(index, each, status[each.id], first_learned.get(each.id) or today) for each in learnings
        ]
        records = sorted(kept + fresh, key=lambda record: record["source_artifact"])
        write_atomic(index.project.state(FILE), "".join([json.dumps(record) + "\n" for record in records]))
        _summary(index, lambda: records)
    return Learned(len(paths), status_counts(index), reprocessed)


def statuses(index: Index, learnings: Iterable[Learning]) -> dict[str, str]:
    learnings = list(learnings)
    vanished = outdated(index, learnings)
    contested = contested_by(all_conflicts(index, confirmed_only=True))
    found = {}
    for each in learnings:
        source = index.sources[each.path]
        if source.is_retired or each.role == "superseded":
            found[each.id] = "superseded"
        elif each.id in contested:
            found[each.id] = "conflict"
        else:
            found[each.id] = "stale" if source.state == "edited" or each.id in vanished else "active"
    return found


def contested_by(conflicts: Iterable[Conflict]) -> set[str]:
    """The learnings that must not be stated as true: losers, and both sides of what nothing settles."""
    return {
        each.id
        for conflict in conflicts
        for each in (conflict.sides + conflict.copies if conflict.blocking else conflict.losers)
    }


def stale_sources(index: Index) -> list[dict[str, str]]:
    """Sources that changed or went since they were learned."""
    return [
        {"path": path, "reason": _why_stale(index, path), "learned_hash": learned_hash}
        for path, (learned_hash, _) in _summary(index).items()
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


def _records(index: Index) -> list[Record]:
    return [
        record
        for record in read_jsonl(index.project, f"{STATE}/{FILE}")
        if record.get("status") in STATUSES
        and all(isinstance(record.get(key), str) for key in ("id", "source_artifact", "source_hash"))
    ]


def _summary(
    index: Index, records: Callable[[], list[Record]] | None = None
) -> dict[str, tuple[str, Counter[str]]]:
    """Each learned source's hash and counts by status. Remembered, so that a pack need not read the file."""

    def summarise() -> dict[str, tuple[str, Counter[str]]]:
        summary: dict[str, tuple[str, Counter[str]]] = {}
        for record in records() if records else _records(index):
            if record["source_artifact"] not in summary:
                summary[record["source_artifact"]] = (record["source_hash"], Counter())
            summary[record["source_artifact"]][1][record["status"]] += 1
        return summary

    try:
        info = (index.project.root / STATE / FILE).stat()
    except OSError:
        return {}
    return index.memo(
        "learned", f"{info.st_size} {info.st_mtime_ns} {info.st_ctime_ns} {info.st_ino}", summarise
    )


def _record(index: Index, learning: Learning, status: str, learned_at: str) -> Record:
    source = index.sources[learning.path]
    feature = index.feature_at(source.feature)
    return {
        "version": 1,
        "id": learning.id,
        "type": learning.type,
        "summary": learning.text,
        "orchestration": feature.slug if feature else None,
        "stage": source.stage or None,
        "source_artifact": source.path,
        "source_line": learning.line,
        "source_hash": source.hash,
        "tags": [tag for tag in (source.kind, learning.role, learning.ref) if tag],
        "confidence": _confidence(source, learning),
        "status": status,
        "learned_at": learned_at,
        "derived": True,
    }


def _confidence(source: Source, learning: Learning) -> float:
    """How far the record can be leaned on. It is a grade, not a probability."""
    if standing(source) == NO_AUTHORITY:
        return 0.2
    return round(0.9 - 0.3 * is_draft(source) - 0.2 * ("guessed" in learning.extra), 1)
