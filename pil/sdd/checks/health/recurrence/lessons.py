"""The statements that could be a lesson for other features, judged by where and how they stand."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from sdd.checks.health.recurrence import wording
from sdd.checks.health.recurrence.evidence import in_features
from sdd.checks.health.recurrence.likeness import Stems
from sdd.core.errors import SddError
from sdd.core.knowledge.words import Words
from sdd.core.project import Project
from sdd.core.templates import OVERRIDES
from sdd.core.text import fold, words
from sdd.index.index import Index
from sdd.read.kits import KITS
from sdd.read.model.source import Source
from sdd.read.model.statement import Statement
from sdd.read.prose import plain, sentences
from sdd.read.terms import terms

# Patterns, constraints and decisions share a pool: one feature's decision is the next one's pattern.
PRACTICES = ("pattern", "constraint", "decision")
FAULTS = ("finding", "risk")
TYPES = (*FAULTS, *PRACTICES, "goal")
MIN_STEMS, MAX_STEMS = 6, 24  # a statement makes its point early; the rest is detail

_BINDING_ROLES = ("", "locked", "prohibition")
_LOCAL_SECTIONS = Words("health.local_sections")
_PATH = re.compile(r"(?<!\S)`?[\w.-]++/[\w./:-]++`?|`[\w-]++\.\w{1,4}`")


class Lesson(NamedTuple):
    statement: Statement
    source: Source
    pool: str  # what it is compared with: finding, risk, practice or goal
    text: str
    remedy: str
    stems: Stems  # of its point

    @property
    def deliberate(self) -> bool:
        """Written down as a lesson, not just decided or required once more."""
        return self.statement.type in ("pattern", *FAULTS) or self.source.stage == "memory"

    @property
    def forbids(self) -> bool:
        return self.statement.role == "prohibition" or wording.is_negated(self.text)


def lessons_in(index: Index, *types: str) -> Iterator[Lesson]:
    """Oldest feature first."""
    blanks = _template_lines(index.project)
    for statement in in_features(index, *types):
        pool = _pool(statement, index.source_of(statement))
        if pool and " ".join(words(statement.text)) not in blanks:
            lesson = as_lesson(index, statement, pool)
            if len(lesson.stems) > 1 and _teaches(lesson) and not _points_inward(index, lesson):
                yield lesson


def as_lesson(index: Index, statement: Statement, pool: str) -> Lesson:
    source = index.source_of(statement)
    text, remedy = wording.split_remedy(statement)
    if pool in FAULTS:  # a fault is the same wherever it is found
        stems = _point(_PATH.sub(" ", text), source.language) - _stems_of_absence(source.language)
        feature = index.feature_at(source.path)
        elsewhere = stems.difference(terms(feature.slug, source.language)) if feature else stems
        if len(elsewhere) > 2:
            stems = elsewhere
    else:
        stems = _point(text, source.language)
    return Lesson(statement, source, pool, text, remedy, stems)


def _pool(statement: Statement, source: Source) -> str:
    """Empty if a statement of this type, in this place, is no lesson."""
    if statement.role not in _BINDING_ROLES or _LOCAL_SECTIONS.search(fold(statement.section)):
        return ""
    if statement.type == "risk":
        # A formulaic report lists what its feature left out as its risks.
        return "" if source.kit.formulaic and source.stage != "techspec" else "risk"
    if source.stage == "review":  # all else in a review is a verdict on one feature
        is_formula = source.kit.formulaic and statement.guessed
        return "finding" if statement.type == "finding" and not is_formula else ""
    if source.stage == "memory":  # what it lists as findings is advice
        return "" if statement.type == "goal" else "practice"
    if not source.traits.describes_work or statement.text == statement.section:
        return ""
    if statement.type == "goal":
        return "goal" if source.traits.opens_with == "goal" else ""
    return "practice" if statement.type in PRACTICES else ""


def _teaches(lesson: Lesson) -> bool:
    if lesson.pool in FAULTS and lesson.remedy:
        return True
    if wording.is_report(lesson.text):
        return False
    if lesson.pool == "finding":
        return bool(lesson.statement.ref) or not wording.is_praise(lesson.text)
    if lesson.pool == "risk":
        return True
    return not wording.UNCHANGED.opens(fold(lesson.text)) and not wording.is_praise(lesson.text)


def _points_inward(index: Index, lesson: Lesson) -> bool:
    """It sends the reader to another document of its own feature."""
    feature = index.feature_at(lesson.source.path)
    if lesson.pool == "finding" or not feature:
        return False
    named = set(re.findall(r"(?<![\w.-])[\w.-]{1,80}\.md\b", lesson.text))
    return any(posixpath.basename(source.path) in named for source in feature.sources)


@cache
def _stems_of_absence(language: str) -> Stems:
    """Most faults are a lack of something, so these tell none from another."""
    return frozenset(terms(" ".join(wording.WITHOUT.phrases), language))


def _point(text: str, language: str) -> Stems:
    """The stems of the opening sentences: enough of them to say something."""
    stems: dict[str, None] = {}
    for sentence in sentences(text):
        stems |= dict.fromkeys(terms(sentence, language))
        if len(stems) >= MIN_STEMS:
            break
    return frozenset(list(stems)[:MAX_STEMS])


def _template_lines(project: Project) -> set[str]:
    """The lines of the project's own blank documents, as bare words."""
    lines: set[str] = set()
    for folder in (OVERRIDES, *(kit.templates for kit in KITS.values() if kit.templates)):
        for path in (project.root / folder).rglob("*.md*"):
            with suppress(SddError):
                text = project.read(path.relative_to(project.root).as_posix())
                lines.update(" ".join(words(plain(line))) for line in text.split("\n"))
    return lines
