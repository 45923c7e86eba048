"""Findings, risks, practices and goals that several features word alike."""

import posixpath
import re
from collections import Counter, defaultdict
from typing import NamedTuple

from sdd.checks.health import themes
from sdd.checks.health.likeness import Stems, groups_of
from sdd.checks.health.themes import Theme
from sdd.core.knowledge import table
from sdd.core.knowledge.words import Words
from sdd.core.text import fold
from sdd.index.index import Index
from sdd.read.model.passage import Passage
from sdd.read.model.source import Source
from sdd.read.terms import terms

FAULTS = ("finding", "risk")
PRACTICES = ("pattern", "constraint", "decision")  # one pool: one feature's decision is the next's pattern
MOST_STEMS = 24  # a statement makes its point early
# How alike two statements must be. Faults are few and freely worded; practices often meet by chance.
SAME_FAULT, SAME_PRACTICE = 0.42, 0.55
_OWN_SECTIONS = Words("health.local_sections")
_WITHOUT = Words("health.without")
_NOTHING = Words("wording.nothing")
_UNDECIDED = Words("states.draft")


class Lesson(NamedTuple):
    statement: Passage
    source: Source
    text: str  # without its IDs, labels and remedy
    remedy: str
    stems: Stems


def recurring_lessons(index: Index) -> list[Theme]:
    """The most widespread first."""
    pools = _pools(index, *FAULTS, *PRACTICES, "goal")
    standing = [_lesson(index, statement) for statement in themes.written_down(index)] if pools else []
    # A fault that recurs in spite of a line in the rules is still news.
    promoted = [lesson for lesson in standing if lesson.source.kind == "promoted"]
    found = []
    for pool, lessons in pools.items():
        for group in _groups(index, pool, lessons + (promoted if pool in FAULTS else standing)):
            said = [lesson for lesson in group if not lesson.source.traits.holds_lessons]
            if _recurs(index, pool, said):
                found.append(_theme(index, pool, said, group))
    return sorted(found, key=lambda theme: -len(theme.evidence))


def features_that_repeat(index: Index) -> set[str]:
    """The paths of the features whose review has a finding that an earlier feature's had too."""
    repeating = set()
    for group in _groups(index, "finding", _pools(index, "finding")["finding"]):
        repeating |= {lesson.source.feature for lesson in group} - {group[0].source.feature}
    return repeating


def _pools(index: Index, *types: str) -> dict[str, list[Lesson]]:
    """The lessons that are compared with each other, oldest feature first."""
    pools = defaultdict(list)
    for statement in themes.in_features(index, *types):
        pool = _pool(statement, index.sources[statement.path])
        if pool and len((lesson := _lesson(index, statement)).stems) > 1:
            pools[pool].append(lesson)
    return pools


def _pool(statement: Passage, source: Source) -> str:
    """Empty if a statement of this type, in this place, is no lesson."""
    if statement.guessed or statement.role not in ("", "locked", "prohibition"):
        return ""
    if statement.summary == statement.section or _OWN_SECTIONS.search(fold(statement.section)):
        return ""
    if statement.type == "risk":
        return "risk"
    if source.stage == "review":  # all else in a review is a verdict on one feature
        return "finding" if statement.type == "finding" else ""
    if statement.type == "goal":
        return "goal" if source.traits.opens_with == "goal" else ""
    is_designed = source.traits.describes_work and statement.type in PRACTICES
    return "practice" if is_designed or source.stage == "memory" else ""


def _lesson(index: Index, statement: Passage) -> Lesson:
    source = index.sources[statement.path]
    text, remedy = _split(statement)
    remedy = statement.remedy or remedy
    if _NOTHING.opens(fold(remedy)) or fold(remedy).strip(" .") in _UNDECIDED:
        remedy = ""
    stems = frozenset(terms(text, source.language)[:MOST_STEMS])
    if statement.type in FAULTS:  # a fault is the same wherever it is found
        where = " ".join([posixpath.basename(source.feature), *statement.paths, *_WITHOUT.phrases])
        stems = stems.difference(terms(where, source.language))
    return Lesson(statement, source, text, remedy, stems)


def _split(statement: Passage) -> tuple[str, str]:
    """Its text without IDs, labels and remedy, which the ledger hashes and so is frozen; and that remedy."""
    frozen = table("identity")["lessons"]
    text, remedy = statement.summary.removeprefix(statement.ref), ""
    if statement.type in FAULTS:
        label = re.compile(frozen["remedy"]).search(text, 8)
        if label and (label[0].rstrip().endswith(":") or statement.type == "risk"):
            denial = re.search(frozen["denial"], fold(text[: label.start()]))
            remedy = "" if denial else text[label.end() :]
            text = text[: label.start() - (len(denial[0]) if denial else 0)]
    elif not statement.ref and len(statement.section.split()) < 5:
        text = text.removeprefix(f"{statement.section}: ")
    text = re.sub(frozen["ids"], "", text)
    if labels := re.match(frozen["labels"], text[:80]):
        text = text[labels.end() :]
    return re.sub(frozen["level"], "", text.rstrip(" ,;")), remedy


def _groups(index: Index, pool: str, lessons: list[Lesson]) -> list[list[Lesson]]:
    least = SAME_FAULT if pool in FAULTS else SAME_PRACTICE
    groups = groups_of(index, [lesson.stems for lesson in lessons], least)
    return [[lessons[position] for position in group] for group in groups]


def _recurs(index: Index, pool: str, group: list[Lesson]) -> bool:
    is_deliberate = any(each.statement.type == "pattern" or each.source.stage == "memory" for each in group)
    share = themes.ON_PURPOSE if is_deliberate else themes.IN_PASSING
    needed = themes.features_needed(index, 0 if pool == "finding" else share)
    return len({lesson.source.feature for lesson in group}) >= needed


def _theme(index: Index, pool: str, said: list[Lesson], group: list[Lesson]) -> Theme:
    """`said` holds the features' lessons, and `group` also what project-wide documents say alike."""
    shortest = min(reversed(said), key=lambda lesson: len(lesson.text))
    remedies = (lesson.remedy for lesson in (shortest, *reversed(group)))
    type = Counter(lesson.statement.type for lesson in said).most_common(1)[0][0]
    if pool == "practice" and type not in PRACTICES:  # what a memory lists as a finding is advice
        type = "pattern"
    return Theme(
        type=type,
        text=shortest.text,
        evidence=themes.sightings(index, (lesson.statement for lesson in said)),
        keys=themes.keys_of(pool, (lesson.text for lesson in said)),
        detail=next(filter(None, remedies), ""),
        written=len(group) > len(said),
    )
