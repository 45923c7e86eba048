"""Checks that the project's files can be read at all."""

from collections.abc import Iterable, Iterator

from sdd.core.merge_markers import merge_marker_line
from sdd.index.index import Index
from sdd.model.finding import Finding, Rule
from sdd.model.source import MAP_FILE, Feature, Source

UNREADABLE = Rule(
    "source-unreadable",
    "error",
    "A source cannot be read, so nothing in it was checked.",
    "Save it as text within limits.file_kb, or list it under sources.exclude.",
)
MALFORMED = Rule(
    "source-malformed",
    "warning",
    "Part of a source cannot be read, such as invalid frontmatter or a fence that never closes.",
    "Correct that line; the rest of the file is still read.",
)
UNMERGED = Rule(
    "merge-unresolved",
    "error",
    "A source holds git's merge markers, so it says two things at once.",
    "Keep the right side, and delete the markers. Put an example of them in a code fence.",
)
UNKNOWN_RULE = Rule(
    "rule-unknown",
    "warning",
    "The config sets a severity for a rule that does not exist.",
    "Use an ID that `sdd check` prints, or remove the line.",
)
RULES = (UNREADABLE, MALFORMED, UNMERGED, UNKNOWN_RULE)
_NOT_DOCUMENTS = ("manifest", "events", "archived")  # other tools' files, and originals that are never edited


def check(index: Index, features: list[Feature]) -> Iterator[Finding]:
    chosen = {"", *(feature.path for feature in features)}
    yield from unread(index, features)
    yield from unmerged(index, (source for source in index.sources.values() if source.feature in chosen))


def unmerged(index: Index, sources: Iterable[Source]) -> Iterator[Finding]:
    for source in sources:
        if source.kind not in _NOT_DOCUMENTS and (line := merge_marker_line(index.project.read(source.path))):
            yield UNMERGED.at(source.path, line, "a merge is not resolved here")


def unread(index: Index, features: list[Feature]) -> Iterator[Finding]:
    chosen = {"", *(feature.path for feature in features)}
    for path in index.unreadable:
        owner = index.feature_at(path)
        is_map = owner and owner.is_own and path.endswith(MAP_FILE)  # it has a rule of its own
        if not is_map and (owner is None or owner.path in chosen):
            yield UNREADABLE.at(path, 1, index.skipped[path])
    for source in index.sources.values():
        if source.feature in chosen and source.kind != "map":
            for line, message in source.facts.get("problems", ()):
                yield MALFORMED.at(source.path, line, message)
