"""A theme is something that several features say. This is its record, and what counts as evidence."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import Stemmer

from sdd.core.knowledge import table
from sdd.core.text import digest, fold, words
from sdd.index.index import Index
from sdd.packs.learnings.learn import statuses
from sdd.read.model.passage import Passage

# The share of all features that must say a thing, so that a long history does not make everything recur.
ON_PURPOSE = 0.03  # what is written down as a lesson
IN_PASSING = 0.07  # what features list as a matter of course: risks, decisions, commands, users and folders


class Sighting(NamedTuple):
    """One place where something is said."""

    path: str
    line: int
    text: str
    feature: str = ""  # the feature's slug, which survives a move to an archive


class Theme(NamedTuple):
    type: str  # a statement's type, or `adr`
    text: str  # as one of the features words it
    evidence: tuple[Sighting, ...]  # one for each feature, oldest first
    keys: tuple[str, ...]  # from `keys_of`
    detail: str = ""  # a mitigation, a fix, an ADR's number or a folder's main files
    written: bool = False  # a project-wide document says it already
    folder: str | None = None  # where a command runs, if the features say so
    unstated: bool = False  # an ADR that is in force, and gives no status

    @property
    def id(self) -> str:
        return f"{self.type.replace('_', '-')}-{self.keys[0][:6]}"

    @property
    def features(self) -> list[str]:
        return [sighting.feature for sighting in self.evidence if sighting.feature]


def keys_of(type: str, wordings: Iterable[str]) -> tuple[str, ...]:
    """The hashes by which the ledger knows a theme again. A change here would undo earlier promotions."""
    return tuple(dict.fromkeys(digest(" ".join([type, *words(text)]))[:12] for text in wordings))


def features_needed(index: Index, share: float) -> float:
    return max(float(index.project.config["promotion"]["min_features"]), share * len(index.features))


def in_features(index: Index, *types: str) -> list[Passage]:
    """What the features say, oldest feature first, but for what is stale, superseded or in conflict."""
    age = {
        source.path: position
        for position, feature in enumerate(index.features)
        for source in feature.sources
        if source.stage and not source.traits.history and not source.traits.holds_lessons
    }
    statements = index.statements(age, types)
    status = statuses(index, statements)
    active = [statement for statement in statements if status[statement.id] == "active"]
    return sorted(active, key=lambda statement: age[statement.path])


def written_down(index: Index) -> list[Passage]:
    """What stands in the rules and the promoted documents."""
    return index.statements(path for path, source in index.sources.items() if source.traits.holds_lessons)


def sightings(index: Index, statements: Iterable[Passage]) -> tuple[Sighting, ...]:
    """The first of these statements in each feature."""
    first: dict[str, Sighting] = {}
    for statement in statements:
        feature = index.feature_at(statement.path)
        if feature and feature.path not in first:
            first[feature.path] = Sighting(statement.path, statement.line, statement.summary, feature.slug)
    return tuple(first.values())


def widespread(index: Index, groups: dict[str, list[Passage]]) -> dict[str, tuple[Sighting, ...]]:
    """The groups that enough features share, the most shared first."""
    needed = features_needed(index, IN_PASSING)
    shared = [(name, seen) for name in groups if len(seen := sightings(index, groups[name])) >= needed]
    return dict(sorted(shared, key=lambda pair: -len(pair[1])))


_WORD = r"[\u3040-\u30ff\u4e00-\u9fff]|[^\W_\u3040-\u30ff\u4e00-\u9fff]{2,40}"


def frozen_stems(text: str) -> list[str]:
    """Stems that stay the same whatever becomes of the language files."""
    frozen, stemmer = table("identity"), Stemmer.Stemmer("english")
    stop_words = frozen["stop_words"].split()
    kept = [word for word in re.findall(_WORD, fold(text)) if word not in stop_words and not word.isdigit()]
    return [stemmer.stemWord(re.sub(frozen["endings"], "", word)) for word in kept]
