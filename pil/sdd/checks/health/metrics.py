"""The eight measures of whether the workflow is paying off. No data gives None, never 0."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import chain
from statistics import fmean
from typing import Any

from sdd.checks.health.decided import Decided
from sdd.checks.health.features import has_memory
from sdd.checks.health.recurrence import features_that_repeat
from sdd.core.events import EVENTS
from sdd.index.index import Index
from sdd.read.model.feature import Feature
from sdd.read.model.stages import STAGES

Event = dict[str, Any]
Metric = dict[str, Any]  # as `--json` prints it
Samples = dict[str, list[float]]  # by feature's path; "" holds those of no feature
Combine = Callable[[list[float]], float]

FEWEST_FOR_A_TREND = 4  # features; one against one is no trend
_PACK_COMMANDS = ("context build", "artifact new")
_LOOKUP_COMMANDS = ("brief", "context build", "search", "why")
_LANDMARKS = ("adr", "code_area", "user", "goal")  # promoted too, but no lessons


def metrics(index: Index) -> list[Metric]:
    events = [event for event in index.project.state.records(EVENTS) if event.get("exit") in (0, 3)]
    packs = [event for event in events if event.get("command") in _PACK_COMMANDS]
    lookups = [event for event in events if event.get("command") in _LOOKUP_COMMANDS]
    saved = {f.path: [100.0 * has] for f in index.features if (has := has_memory(index, f)) is not None}
    return [
        _metric(index, "pack_before_artifact", "percent", {f.path: _packed(f) for f in index.features}),
        _metric(index, "sources_per_pack", "count", _numbers(packs, "considered")),
        _metric(index, "conflicts_caught", "count", _conflicts(packs), sum),
        _metric(index, "stale_reprocessed", "count", _numbers(events, "reprocessed"), sum),
        _repeated_findings(index),
        _metric(index, "memory_saved", "percent", saved),
        _metric(index, "patterns_promoted", "count", {"": _promoted(index)}, sum),
        _metric(index, "time_to_context", "ms", _numbers(lookups, "ms")) | {"proxy": True},
    ]


def _metric(index: Index, id: str, unit: str, samples: Samples, combine: Combine = fmean) -> Metric:
    """The mean of the samples, or their total. A sample of a share is 100 or 0."""
    every = list(chain.from_iterable(samples.values()))
    features = [feature for feature in index.features if samples.get(feature.path)]
    values = {feature.path: round(combine(samples[feature.path]), 1) for feature in features}
    return {
        "id": id,
        "unit": unit,
        "value": round(combine(every), 1) if every else None,
        "samples": len(every),
        "hits": sum(map(bool, every)),
        "by_feature": [{"feature": path, "value": value} for path, value in values.items()],
        "trend": _trend(features, list(values.values())),
        "proxy": False,
    }


def _trend(features: list[Feature], values: list[float]) -> dict[str, float] | None:
    """The means of the earlier and the later half. Only a date or a number says which feature is earlier."""
    if len(features) < FEWEST_FOR_A_TREND or not all(each.date or each.number for each in features):
        return None
    half = len(values) // 2
    return {"earlier": round(fmean(values[:half]), 1), "later": round(fmean(values[half:]), 1)}


def _repeated_findings(index: Index) -> Metric:
    """It counts reviews. As a share of findings, it would fall whenever a review also found new faults."""
    repeating = features_that_repeat(index)
    later = [feature.path for feature in index.features if feature.of_kind("review")][1:]
    samples = {path: [100.0 * (path in repeating)] for path in later}
    metric = _metric(index, "repeated_findings_reduction", "points", samples)
    trend = metric["trend"]
    return metric | {"value": round(trend["earlier"] - trend["later"], 1) if trend else None}


def _packed(feature: Feature) -> list[float]:
    """For each saved artifact of a feature whose map records packs, whether its pack came first."""
    answers = []
    for stage in feature.recorded("artifacts"):
        pack = feature.recorded("artifacts", stage, "pack")
        if feature.recorded("artifacts", stage).get("sha256") and (feature.track or pack):
            answers.append(100.0 * (bool(pack) and str(pack.get("late")).lower() != "true"))
    return answers


def _numbers(events: Iterable[Event], field: str) -> Samples:
    samples: Samples = defaultdict(list)
    for event in events:
        if isinstance(value := event.get(field), int | float) and 0 <= value < 1e12:
            samples[str(event.get("feature", ""))].append(value)
    return samples


def _conflicts(packs: list[Event]) -> Samples:
    """For each pack before a gated stage, the confirmed conflicts that no earlier pack had shown."""
    gated = [name for name, stage in STAGES.items() if stage.stops_on_conflict]
    samples: Samples = defaultdict(list)
    seen: set[str] = set()
    for event in packs:
        if event.get("stage") in gated and isinstance(event.get("confirmed"), list):
            confirmed = set(map(str, event["confirmed"]))
            samples[str(event.get("feature", ""))].append(len(confirmed - seen))
            seen |= confirmed
    return samples


def _promoted(index: Index) -> list[float]:
    """How many lessons humans approved; nothing if they never decided on a promotion."""
    entries = Decided(index).entries
    rows = (row for entry in entries if entry["outcome"] == "approved" for row in entry["data"]["statements"])
    lessons = {tuple(row["keys"][:1]) for row in rows if row["type"] not in _LANDMARKS}
    return [len(lessons)] if entries else []
