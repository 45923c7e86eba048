"""Findings, risks, practices and goals that several features state."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sdd.checks.health.recurrence import evidence, wording
from sdd.checks.health.recurrence.identity import frozen_wording, keys_of
from sdd.checks.health.recurrence.lessons import FAULTS, PRACTICES, TYPES, Lesson, as_lesson, lessons_in
from sdd.checks.health.recurrence.likeness import SAME, Likeness, Stems, groups_of
from sdd.checks.health.recurrence.model import Theme
from sdd.core.text import digest
from sdd.index.index import Index
from sdd.read.terms import terms

# Faults are few and freely worded; practices are many, so chance likenesses are too.
SAME_FAULT = 0.42
SAME_THEME = 0.45  # two groups whose plainest wordings are this near are one
MOSTLY = 0.6  # of a wording's stems must recur; with fewer it is still about the feature that wrote it
_SHARES = {"finding": 0.0, "risk": evidence.IN_PASSING}


class Wording(NamedTuple):
    text: str
    stems: Stems


def recurring_lessons(index: Index) -> list[Theme]:
    pools = defaultdict(list)
    for lesson in lessons_in(index, *TYPES):
        pools[lesson.pool].append(lesson)
    return [theme for pool, lessons in pools.items() for theme in _themes(index, pool, lessons)]


def repeats(index: Index) -> dict[str, list[bool]]:
    """For each finding of each reviewed feature but the first, whether an earlier feature's review had it."""
    findings = [lesson for lesson in lessons_in(index, "finding") if lesson.pool == "finding"]
    if not findings:
        return {}
    reviewed = [feature.path for feature in index.features if feature.of_kind("review")]
    answers: dict[str, list[bool]] = defaultdict(list)
    for group in _groups(index, "finding", findings):
        for position, feature in enumerate(dict.fromkeys(lesson.source.feature for lesson in group)):
            answers[feature].append(position > 0)
    # A review with no finding repeated none.
    return {feature: answers[feature] or [False] for feature in reviewed[1:]}


def _themes(index: Index, pool: str, lessons: list[Lesson]) -> Iterator[Theme]:
    groups = [group for group in _groups(index, pool, lessons) if _recurs(index, group)]
    doubted = evidence.distrusted(index, [lesson.statement for group in groups for lesson in group])
    groups = [[lesson for lesson in group if lesson.statement.id not in doubted] for group in groups]
    groups = [group for group in groups if group and _recurs(index, group)]
    if not groups:
        return
    standing = [as_lesson(index, statement, pool) for statement in evidence.written_down(index)]
    if pool in FAULTS:  # one that recurs in spite of a line in the rules is still news
        standing = [lesson for lesson in standing if lesson.source.kind == "promoted"]
    age = {lesson.statement.id: position for position, lesson in enumerate(lessons)}
    for plainest, group in _joined(index, groups).items():
        group.sort(key=lambda lesson: age[lesson.statement.id])
        yield _theme(index, plainest.text, group, _already_written(index, group, standing))


def _groups(index: Index, pool: str, lessons: list[Lesson]) -> Iterator[list[Lesson]]:
    by_id = {lesson.statement.id: lesson for lesson in lessons}
    types = {lesson.statement.type for lesson in lessons}
    stems = {id: lesson.stems for id, lesson in by_id.items()}
    same = SAME_FAULT if pool in FAULTS else SAME
    key = digest(" ".join([index.statements_fingerprint, *(f"{id} {sorted(stems[id])}" for id in stems)]))
    for ids in index.memo(f"alike {pool}", key, lambda: groups_of(index, stems, types, same)):
        group = [by_id[id] for id in ids]
        if pool in FAULTS:
            yield group
        else:  # to ask for a thing and to forbid it takes the same stems
            yield from filter(
                None, ([each for each in group if each.forbids == side] for side in (False, True))
            )


def _recurs(index: Index, group: list[Lesson]) -> bool:
    share = _SHARES.get(group[0].pool, evidence.ON_PURPOSE)
    on_purpose = {lesson.source.feature for lesson in group if lesson.deliberate}
    if len(on_purpose) >= evidence.features_needed(index, share):
        return True
    # Features repeat each other's decisions and constraints all the time, so those need one more.
    features = len({lesson.source.feature for lesson in group})
    needed = evidence.features_needed(index, evidence.IN_PASSING)
    return features > evidence.features_needed(index, 0) and features >= needed


def _joined(index: Index, groups: list[list[Lesson]]) -> dict[Wording, list[Lesson]]:
    """Each group by its plainest wording. Groups that come down to the same words become one."""
    worded = [(_plainest(group), group) for group in sorted(groups, key=len, reverse=True)]
    likeness = Likeness(index, (plainest.stems for plainest, _ in worded if plainest))
    joined: dict[Wording, list[Lesson]] = {}
    for plainest, group in worded:
        if plainest:
            alike = (known for known in joined if likeness.of(known.stems, plainest.stems) >= SAME_THEME)
            joined.setdefault(next(alike, plainest), []).extend(group)
    return joined


def _plainest(group: list[Lesson]) -> Wording | None:
    """The general wording that says most of what the group shares, and least besides."""
    said = {(lesson.source.feature, stem) for lesson in group for stem in lesson.stems}
    votes = Counter(stem for _, stem in said)
    shared = {stem for stem, count in votes.items() if 2 * count > max(votes.values())}

    def fit(candidate: Wording) -> float:
        size = len(candidate.stems) + 2 * len(shared) + len(candidate.text) / 200
        return len(candidate.stems & shared) / size

    wordings = [
        Wording(text, frozenset(terms(text, lesson.source.language)))
        for lesson in reversed(group)
        for text in wording.shortenings(lesson.text, titled=lesson.pool in FAULTS)
        if wording.is_general(text)
    ]
    if group[0].pool != "finding":  # each review describes a fault where it found it
        recurring = _said_by_several(group)
        wordings = [each for each in wordings if len(each.stems & recurring) >= MOSTLY * len(each.stems)]
    return max(wordings, key=fit, default=None)


def _said_by_several(group: list[Lesson]) -> set[str]:
    features = defaultdict(set)
    for lesson in group:
        for stem in terms(lesson.text, lesson.source.language):
            features[stem].add(lesson.source.feature)
    return {stem for stem, saying in features.items() if len(saying) > 1}


def _already_written(index: Index, group: list[Lesson], standing: list[Lesson]) -> Lesson | None:
    points = dict.fromkeys(lesson.stems for lesson in group)
    likeness = Likeness(index, [*points, *(lesson.stems for lesson in standing)])
    for lesson in standing:
        if any(likeness.of(stems, lesson.stems) >= SAME for stems in points):
            return lesson
    return None


def _theme(index: Index, text: str, group: list[Lesson], written: Lesson | None) -> Theme:
    pool = group[0].pool
    remedies = [lesson.remedy for lesson in reversed(group) if lesson.text.startswith(text)]
    remedies += [written.remedy] if written else []
    remedies += [lesson.remedy for lesson in reversed(group)]
    return Theme(
        type=_practice_type(group) if pool == "practice" else pool,
        text=text,
        evidence=evidence.sightings(index, (lesson.statement for lesson in group)),
        keys=keys_of(pool, (frozen_wording(lesson.statement) for lesson in group)),
        detail=next(filter(None, remedies), ""),
        written=written is not None,
    )


def _practice_type(group: list[Lesson]) -> str:
    types = Counter(each.statement.type if each.statement.type in PRACTICES else "pattern" for each in group)
    if 3 * types["pattern"] >= len(group):
        return "pattern"
    return types.most_common(1)[0][0]
