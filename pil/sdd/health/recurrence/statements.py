"""Findings, risks, practices and goals that several features state."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sdd.core.text import words
from sdd.health.recurrence import lessons
from sdd.health.recurrence.evidence import distrusted, in_features, sightings, written_down
from sdd.health.recurrence.model import Theme, keys_of
from sdd.health.recurrence.wording import NEGATION, SAME, Finder, Gist, gist, groups, weights
from sdd.index.index import Index
from sdd.model.statement import Statement

# The share of all features that must say it, so that a long history does not make everything recur.
SHARE, INCIDENTAL_SHARE = 0.03, 0.06
_FAULTS = ("finding", "risk")
# Faults are few and freely worded; practices are many, so chance likenesses are too.
_SAME = {"finding": 0.42, "risk": 0.45}
SAME_THEME = 0.45  # two groups whose plainest wordings are this near are one


class Said(NamedTuple):
    learning: Statement
    kind: str  # of its source
    feature: str
    text: str
    remedy: str
    point: Gist
    age: int = 0  # its place among the statements, oldest first

    @property
    def deliberate(self) -> bool:
        """Written down as a lesson, not just decided or required once more."""
        if self.learning.type == "pattern":
            return self.kind != "research"
        return self.learning.type in _FAULTS or self.kind in ("memory", "review")


def themes(index: Index) -> list[Theme]:
    pools, known = _pools(index, *lessons.POOLS), _known(index)
    weight = _weights(index, [*known, *(said for pool in pools.values() for said in pool)])
    alike = {
        name: [group for group in _groups(name, pool, weight) if _recurs(index, group)]
        for name, pool in pools.items()
    }
    doubted = distrusted(index, [s.learning for found in alike.values() for group in found for s in group])
    found = []
    for name, candidates in alike.items():
        written = _Written(name, known, weight)
        trusted = ([said for said in group if said.learning.id not in doubted] for group in candidates)
        for text, group in _worded(index, name, [group for group in trusted if _recurs(index, group)]):
            found.append(_theme(index, name, text, group, written.of(group)))
    return found


def repeats(index: Index) -> dict[str, list[bool]]:
    """For each finding of each reviewed feature but the first, whether an earlier feature's review had it."""
    pool = _pools(index, "finding")["finding"]
    reviewed = [feature.path for feature in index.features if feature.of_kind("review")]
    found: dict[str, list[bool]] = {feature: [] for feature in reviewed[1:]}
    for group in _groups("finding", pool, _weights(index, pool)):
        for position, feature in enumerate(dict.fromkeys(said.feature for said in group)):
            found.get(feature, []).append(position > 0)
    # A review with no finding repeated none.
    return {feature: answers or [False] for feature, answers in found.items()} if pool else {}


def _pools(index: Index, *types: str) -> dict[str, list[Said]]:
    template = lessons.template_lines(index.project)
    names = {feature.path: gist(feature.slug) for feature in index.features}
    pools = defaultdict(list)
    for age, learning in enumerate(in_features(index, *types)):
        source = index.source_of(learning)
        name = lessons.pool_of(learning, source)
        if name and not (template and " ".join(words(learning.text)) in template):
            text, remedy = lessons.wording(learning)
            place = names[source.feature] if name in _FAULTS else None
            if point := lessons.point(text, place):
                pools[name].append(Said(learning, source.kind, source.feature, text, remedy, point, age))
    return pools


def _known(index: Index) -> list[Said]:
    known = []
    for learning in written_down(index):
        text, remedy = lessons.wording(learning)
        if point := lessons.point(text, frozenset() if learning.type in _FAULTS else None):
            known.append(Said(learning, index.source_of(learning).kind, "", text, remedy, point))
    return known


def _weights(index: Index, statements: list[Said]) -> dict[str, float]:
    stems = {stem for said in statements for stem in said.point}
    return weights(index.frequency(stems), index.count, stems)


def _groups(name: str, pool: list[Said], weight: dict[str, float]) -> Iterator[list[Said]]:
    first = groups((said.point for said in pool), weight, _SAME.get(name, SAME))
    found = defaultdict(list)
    for said in pool:
        found[first[said.point]].append(said)
    yield from found.values()


def _recurs(index: Index, group: list[Said]) -> bool:
    needed = index.project.config["promotion"]["min_features"]
    share = 0 if group and group[0].learning.type == "finding" else SHARE * len(index.features)
    if len({said.feature for said in group if said.deliberate}) >= max(needed, share):
        return True
    # Features repeat each other's decisions and constraints all the time, so those need more to go on.
    return len({said.feature for said in group}) >= max(needed + 1, INCIDENTAL_SHARE * len(index.features))


class _Written:
    """What the project-wide documents already say."""

    def __init__(self, pool: str, known: list[Said], weight: dict[str, float]) -> None:
        self.weight = weight
        self.finder = Finder(weight)
        self.said: dict[Gist, Said] = {}
        for said in known:
            # A fault that recurs in spite of a line in AGENTS.md is still news.
            if said.kind == "promoted" or pool not in _FAULTS:
                self.finder.add(said.point)
                self.said[said.point] = said

    def of(self, group: list[Said]) -> Said | None:
        matches = (self.finder.nearest(point) for point in dict.fromkeys(said.point for said in group))
        score, point = max(matches, key=lambda match: match.score)
        return self.said[point] if score >= SAME else None


def _worded(index: Index, pool: str, alike: list[list[Said]]) -> Iterator[tuple[str, list[Said]]]:
    """Each group with its plainest wording. Groups that come down to the same words become one."""
    named = [(_plainest(group, pool not in _FAULTS), group) for group in sorted(alike, key=len, reverse=True)]
    gists = {text: gist(text) for text, _ in named if text}
    stems = {stem for found in gists.values() for stem in found}
    first = groups(gists.values(), weights(index.frequency(stems), index.count, stems), SAME_THEME)
    joined: dict[Gist, tuple[str, list[Said]]] = {}
    for text, group in named:
        if text:
            joined.setdefault(first[gists[text]], (text, []))[1].extend(group)
    for text, group in joined.values():
        yield text, sorted(group, key=lambda said: said.age)


def _theme(index: Index, pool: str, text: str, group: list[Said], home: Said | None) -> Theme:
    type = pool
    if pool == "practice":
        types = Counter(
            "pattern" if said.learning.type == "finding" else said.learning.type for said in group
        )
        type = "pattern" if 3 * types["pattern"] >= len(group) else types.most_common(1)[0][0]
    remedies = [said.remedy for said in (*group, *filter(None, [home])) if said.remedy]
    own = [said.remedy for said in group if said.remedy and said.text.startswith(text)]
    evidence = sightings(index, (said.learning for said in group))
    keys = keys_of(pool, (said.text for said in group))
    return Theme(type, text, evidence, keys, (own or remedies or [""])[-1], written=home is not None)


def _plainest(group: list[Said], general: bool) -> str:
    """The wording that says most of what the group shares, and least besides."""
    votes = Counter(stem for point in {said.feature: said.point for said in group}.values() for stem in point)
    most = max(votes.values())
    shared = {stem for stem, count in votes.items() if 2 * count > most} - {NEGATION}

    def fit(text: str) -> float:
        stems = gist(text)
        return len(stems & shared) / (len(stems) + 2 * len(shared) + len(text) / 200)

    texts = [text for said in reversed(group) for text in lessons.shortenings(said.text)]
    usable = list(filter(lessons.is_general, texts))
    return max(usable or ([] if general else texts), key=fit, default="")
