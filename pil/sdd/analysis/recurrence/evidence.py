"""Which learnings count as evidence that something recurs."""

from collections.abc import Iterable

from sdd.analysis.learn import statuses
from sdd.analysis.recurrence.model import Sighting
from sdd.learnings.index import Index
from sdd.learnings.model import Learning

# Where a lesson stands once it is written down for the whole project. These are never evidence.
STANDING = ("rules", "promoted", "procedural", "semantic")
_NO_AUTHORITY = ("raw", "compacted", "archived", "events", "map", "manifest")


def in_features(index: Index, *types: str) -> list[Learning]:
    """What the features say, oldest feature first."""
    age = {feature.path: position for position, feature in enumerate(index.features)}
    ages = {
        path: age[source.feature]
        for path, source in index.sources.items()
        if source.feature in age and source.kind not in (*STANDING, *_NO_AUTHORITY)
        if not source.is_retired
    }
    found = [learning for learning in index.learnings(types=types) if learning.path in ages]
    return sorted(found, key=lambda learning: (ages[learning.path], learning.path, learning.line))


def written_down(index: Index) -> list[Learning]:
    paths = [path for path, source in index.sources.items() if source.kind in STANDING]
    return index.learnings(paths=paths) if paths else []


def distrusted(index: Index, learnings: list[Learning]) -> set[str]:
    """The IDs of those that are stale, superseded, in conflict, or about a file that has gone."""
    return {id for id, status in statuses(index, learnings).items() if status != "active"}


def trusted(index: Index, learnings: list[Learning]) -> list[Learning]:
    doubted = distrusted(index, learnings)
    return [learning for learning in learnings if learning.id not in doubted]


def widespread(index: Index, groups: dict[str, list[Learning]]) -> dict[str, tuple[Sighting, ...]]:
    """The groups that enough features share, the most shared first."""
    needed = index.project.config["promotion"]["min_features"]
    seen = ((name, sightings(index, group)) for name, group in groups.items())
    return dict(sorted((pair for pair in seen if len(pair[1]) >= needed), key=lambda pair: -len(pair[1])))


def sightings(index: Index, learnings: Iterable[Learning]) -> tuple[Sighting, ...]:
    """The first of these learnings in each feature."""
    first: dict[str, Sighting] = {}
    for learning in learnings:
        folder = index.sources[learning.path].feature
        if folder not in first and (feature := index.feature_at(learning.path)):
            first[folder] = Sighting(feature.slug, learning.path, learning.line, learning.text)
    return tuple(first.values())
