"""Checks that the project's files can be read at all."""

from collections.abc import Iterable, Iterator

from sdd.core.markers import merge_marker_line
from sdd.index.index import Index
from sdd.read.model.feature import MAP_FILE, Feature
from sdd.read.model.finding import Finding, report
from sdd.read.model.source import Source


def check(index: Index, features: list[Feature]) -> Iterator[Finding]:
    chosen = {"", *(feature.path for feature in features)}
    yield from unread(index, features)
    yield from unmerged(index, (source for source in index.sources.values() if source.feature in chosen))


def unmerged(index: Index, sources: Iterable[Source]) -> Iterator[Finding]:
    for source in sources:
        if not source.traits.left_as_is and (line := merge_marker_line(index.project.read(source.path))):
            yield report("merge-unresolved", source.path, line)


def unread(index: Index, features: list[Feature]) -> Iterator[Finding]:
    chosen = {"", *(feature.path for feature in features)}
    for path in index.unreadable:
        owner = index.feature_at(path)
        is_map = owner and owner.is_own and path.endswith(MAP_FILE)  # it has a rule of its own
        if not is_map and (owner is None or owner.path in chosen):
            yield report("source-unreadable", path, 1, cause=index.skipped[path])
    for source in index.sources.values():
        if source.feature in chosen and source.kind != "map":
            if not source.is_unicode:
                yield report("source-not-unicode", source.path, 1)
            for line, message in source.problems:
                yield report("source-malformed", source.path, line, cause=message)
