"""Which learnings count as evidence that something recurs."""

from collections.abc import Iterable

from sdd.health.recurrence.model import Sighting
from sdd.index.index import Index
from sdd.learnings.learn import statuses
from sdd.model.statement import Statement

# Where a lesson stands once it is written down for the whole project. These are never evidence.
STANDING = ("rules", "promoted", "procedural", "semantic")
_NO_AUTHORITY = ("raw", "compacted", "archived", "events", "map", "manifest")


def in_features(index: Index, *types: str) -> list[Statement]:
    """What the features say, oldest feature first."""
    age = {feature.path: position for position, feature in enumerate(index.features)}
    ages = {
        path: age[source.feature]
        for path, source in index.sources.items()
        if source.feature in age and source.kind not in (*STANDING, *_NO_AUTHORITY)
        if not source.is_retired
    }
    found = [learning for learning in index.statements(types=types) if learning.path in ages]
    return sorted(found, key=lambda learning: (ages[learning.path], learning.path, learning.line))


def written_down(index: Index) -> list[Statement]:
    paths = [path for path, source in index.sources.items() if source.kind in STANDING]
    return index.statements(paths=paths) if paths else []


def distrusted(index: Index, learnings: list[Statement]) -> set[str]:
    """The IDs of those that are stale, superseded, in conflict, or about a file that has gone."""
    return {id for id, status in statuses(index, learnings).items() if status != "active"}


def trusted(index: Index, learnings: list[Statement]) -> list[Statement]:
    doubted = distrusted(index, learnings)
    return [learning for learning in learnings if learning.id not in doubted]


def widespread(index: Index, groups: dict[str, list[Statement]]) -> dict[str, tuple[Sighting, ...]]:
    """The groups that enough features share, the most shared first."""
    needed = index.project.config["promotion"]["min_features"]
    seen = ((name, sightings(index, group)) for name, group in groups.items())
    return dict(sorted((pair for pair in seen if len(pair[1]) >= needed), key=lambda pair: -len(pair[1])))


def sightings(index: Index, learnings: Iterable[Statement]) -> tuple[Sighting, ...]:
    """The first of these learnings in each feature."""
    first: dict[str, Sighting] = {}
    for learning in learnings:
        folder = index.source_of(learning).feature
        if folder not in first and (feature := index.feature_at(learning.path)):
            first[folder] = Sighting(feature.slug, learning.path, learning.line, learning.text)
    return tuple(first.values())
