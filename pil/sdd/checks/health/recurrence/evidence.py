"""Which statements count as evidence that something recurs."""

from collections.abc import Iterable

from sdd.checks.health.recurrence.model import Sighting
from sdd.index.index import Index
from sdd.packs.learnings.learn import statuses
from sdd.read.model.source import Source
from sdd.read.model.statement import Statement

# The share of all features that must say a thing, so that a long history does not make everything recur.
ON_PURPOSE = 0.03  # what is written down as a lesson
IN_PASSING = 0.07  # what features list as a matter of course: risks, decisions, commands, users and folders


def features_needed(index: Index, share: float) -> float:
    return max(float(index.project.config["promotion"]["min_features"]), share * len(index.features))


def in_features(index: Index, *types: str) -> list[Statement]:
    """What the features say, oldest feature first."""
    age = {feature.path: position for position, feature in enumerate(index.features)}
    paths = [path for path, source in index.sources.items() if source.feature in age and _is_evidence(source)]
    return sorted(index.statements(paths, types), key=lambda each: age[index.source_of(each).feature])


def _is_evidence(source: Source) -> bool:
    traits = source.traits
    is_document = bool(source.stage) and not traits.history and not traits.unedited
    return is_document and not traits.holds_lessons and not source.is_retired


def written_down(index: Index) -> list[Statement]:
    """What stands in the rules and the promoted documents."""
    return index.statements(path for path, source in index.sources.items() if source.traits.holds_lessons)


def distrusted(index: Index, statements: list[Statement]) -> set[str]:
    """The IDs of those that are stale, superseded, in conflict, or about a file that has gone."""
    return {id for id, status in statuses(index, statements).items() if status != "active"}


def trusted(index: Index, statements: list[Statement]) -> list[Statement]:
    doubted = distrusted(index, statements)
    return [statement for statement in statements if statement.id not in doubted]


def widespread(index: Index, groups: dict[str, list[Statement]]) -> dict[str, tuple[Sighting, ...]]:
    """The groups that enough features share, the most shared first."""
    needed = features_needed(index, IN_PASSING)
    seen = {name: sightings(index, group) for name, group in groups.items()}
    names = sorted(seen, key=lambda name: -len(seen[name]))
    return {name: seen[name] for name in names if len(seen[name]) >= needed}


def sightings(index: Index, statements: Iterable[Statement]) -> tuple[Sighting, ...]:
    """The first of these statements in each feature."""
    first: dict[str, Sighting] = {}
    for statement in statements:
        feature = index.feature_at(statement.path)
        if feature and feature.path not in first:
            first[feature.path] = Sighting(feature.slug, statement.path, statement.line, statement.text)
    return tuple(first.values())
