"""The eight measures of whether the workflow is paying off. No data gives None, never 0."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from statistics import fmean
from typing import Any, NamedTuple

from sdd.checks.health.recurrence.decided import Decided
from sdd.checks.health.recurrence.themes import repeats
from sdd.core.events import read_events
from sdd.index.conflicts import all_conflicts
from sdd.index.index import Index
from sdd.read.model.feature import Feature
from sdd.read.model.stages import STAGES

Event = dict[str, Any]
Samples = dict[str, list[float]]  # by feature's path; "" holds those of no feature

_PACK_COMMANDS = ("context build", "artifact new")
_LOOKUP_COMMANDS = ("context build", "search", "why")
_LISTS = ("adr", "code_area")  # promoted, but rows of an index or a map, not lessons
_GATED = tuple(name for name, stage in STAGES.items() if stage.stops_on_conflict)


class Metric(NamedTuple):
    id: str
    unit: str  # percent, count, ms or points
    value: float | None
    samples: int
    by_feature: list[tuple[str, float]]  # oldest first
    trend: tuple[float, float] | None  # the earlier half of those features, and the later half
    proxy: bool = False

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {
            "by_feature": [{"feature": path, "value": value} for path, value in self.by_feature],
            "trend": self.trend and {"earlier": self.trend[0], "later": self.trend[1]},
        }


def metrics(index: Index, memories: dict[str, bool]) -> list[Metric]:
    """`memories` says, for each finished feature that owes a memory, whether it has one."""
    events = [event for event in read_events(index.project) if event.get("exit") in (0, 3)]
    packs = [event for event in events if event.get("command") in _PACK_COMMANDS]
    lookups = [event for event in events if event.get("command") in _LOOKUP_COMMANDS]
    repeated = _metric(index, "repeated_findings_reduction", "points", _shares(repeats(index)))
    fall = round(repeated.trend[0] - repeated.trend[1], 1) if repeated.trend else None
    return [
        _metric(index, "pack_before_artifact", "percent", {f.path: _packed(f) for f in index.features}),
        _metric(index, "sources_per_pack", "count", _numbers(packs, "considered")),
        _metric(index, "conflicts_caught", "count", _conflicts(index, packs), sum),
        _metric(index, "stale_reprocessed", "count", _numbers(events, "reprocessed"), sum),
        repeated._replace(value=fall),
        _metric(index, "memory_saved", "percent", _shares({p: [has] for p, has in memories.items()})),
        _metric(index, "patterns_promoted", "count", {"": _promoted(index)}, sum),
        _metric(index, "time_to_context", "ms", _numbers(lookups, "ms"))._replace(proxy=True),
    ]


def _metric(
    index: Index, id: str, unit: str, samples: Samples, total: Callable[[list[float]], float] = fmean
) -> Metric:
    every = [sample for group in samples.values() for sample in group]
    series = [(f.path, samples[f.path]) for f in index.features if samples.get(f.path)]
    trend = None
    if len(series) > 1:
        half = len(series) // 2
        earlier, later = (
            round(fmean(total(group) for _, group in part), 1) for part in (series[:half], series[half:])
        )
        trend = (earlier, later)
    value = round(total(every), 1) if every else None
    return Metric(id, unit, value, len(every), [(p, round(total(group), 1)) for p, group in series], trend)


def _shares(answers: dict[str, list[bool]]) -> Samples:
    return {feature: [100.0 if yes else 0.0 for yes in group] for feature, group in answers.items()}


def _packed(feature: Feature) -> list[float]:
    """For each saved artifact of a feature whose map records packs, whether its pack came first."""
    answers = []
    for stage in feature.recorded("artifacts"):
        entry = feature.recorded("artifacts", stage)
        pack = entry.get("pack")
        if entry.get("sha256") and (feature.track or pack):
            came_first = isinstance(pack, dict) and str(pack.get("late")).lower() != "true"
            answers.append(100.0 if came_first else 0.0)
    return answers


def _numbers(events: Iterable[Event], field: str) -> Samples:
    samples: Samples = {}
    for event in events:
        if isinstance(value := event.get(field), int | float) and 0 <= value < 1e12:
            samples.setdefault(str(event.get("feature", "")), []).append(value)
    return samples


def _conflicts(index: Index, packs: list[Event]) -> Samples:
    """For each pack before a gated stage, the confirmed conflicts that its feature had not yet been shown."""
    confirmed_today = {conflict.id for conflict in all_conflicts(index, confirmed_only=True)}
    samples: Samples = defaultdict(list)
    seen: dict[str, set[str]] = defaultdict(set)
    for event in packs:
        if event.get("stage") not in _GATED or not isinstance(event.get("conflicts"), list):
            continue
        if isinstance(event.get("confirmed"), list):
            confirmed = set(map(str, event["confirmed"]))
        else:  # the first release logged possible conflicts too, and did not say which they were
            confirmed = confirmed_today.intersection(map(str, event["conflicts"]))
        feature = str(event.get("feature", ""))
        samples[feature].append(len(confirmed - seen[feature]))
        seen[feature] |= confirmed
    return samples


def _promoted(index: Index) -> list[float]:
    """1 for each lesson approved; a lone 0 if promotions were decided and no lesson was approved."""
    decided = Decided(index.project)
    lessons = {tuple(row["keys"][:1]) for row in decided.approved if row["type"] not in _LISTS}
    if decided.any and not lessons:
        return [0]
    return [1] * len(lessons)
