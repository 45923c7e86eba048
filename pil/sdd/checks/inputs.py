"""Checks that the project's files can be read at all."""

from collections.abc import Iterator

from sdd.checks.findings import Finding, Rule
from sdd.learnings.index import Index
from sdd.sources.model import MAP_FILE, Feature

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
UNKNOWN_RULE = Rule(
    "rule-unknown",
    "warning",
    "The config sets a severity for a rule that does not exist.",
    "Use an ID that `sdd check` prints, or remove the line.",
)
RULES = (UNREADABLE, MALFORMED, UNKNOWN_RULE)


def check(index: Index, features: list[Feature]) -> Iterator[Finding]:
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
