"""Findings, risks, practices and goals that several features state."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sdd.analysis.recurrence import lessons
from sdd.analysis.recurrence.evidence import distrusted, in_features, sightings, standing
from sdd.analysis.recurrence.model import Theme, keys_of
from sdd.analysis.recurrence.wording import NEGATION, SAME, Finder, Gist, gist, groups, weights
from sdd.core.text import words
from sdd.learnings.index import Index
from sdd.learnings.model import Learning

INCIDENTAL_SHARE = 0.05


class Said(NamedTuple):
    learning: Learning
    kind: str  # of its source
    feature: str
    text: str
    remedy: str
    point: Gist

    @property
    def deliberate(self) -> bool:
        """Written down as a lesson, not just decided or required once more."""
        return self.learning.type in ("finding", "risk", "pattern") or self.kind in ("memory", "review")


def themes(index: Index) -> list[Theme]:
    pools, known = _pools(index, *lessons.POOLS), _known(index)
    weight = _weights(index, [*known, *(said for pool in pools.values() for said in pool)])
    alike = [
        (name, group)
        for name, pool in pools.items()
        for group in _groups(pool, weight)
        if _recurs(index, group)
    ]
    doubted = distrusted(index, [said.learning for _, group in alike for said in group])
    written = {name: _Written(name, known, weight) for name in pools}
    trusted = ((name, [said for said in group if said.learning.id not in doubted]) for name, group in alike)
    found = (_theme(index, name, group, written[name]) for name, group in trusted if _recurs(index, group))
    return [theme for theme in found if theme]


def repeats(index: Index) -> dict[str, list[bool]]:
    """For each finding of each reviewed feature but the first, whether an earlier feature's review had it."""
    pool = _pools(index, "finding")["finding"]
    reviewed = [feature.path for feature in index.features if feature.of_kind("review")]
    found: dict[str, list[bool]] = {feature: [] for feature in reviewed[1:]}
    for group in _groups(pool, _weights(index, pool)):
        for position, feature in enumerate(dict.fromkeys(said.feature for said in group)):
            found.get(feature, []).append(position > 0)
    # A review with no finding repeated none.
    return {feature: answers or [False] for feature, answers in found.items()} if pool else {}


def _pools(index: Index, *types: str) -> dict[str, list[Said]]:
    template = lessons.template_lines(index.project)
    names = {feature.path: gist(feature.slug) for feature in index.features}
    pools = defaultdict(list)
    for learning in in_features(index, *types):
        source = index.sources[learning.path]
        name = lessons.pool_of(learning, source.kind)
        if name and not (template and " ".join(words(learning.text)) in template):
            text, remedy = lessons.wording(learning)
            # A fault is the same whichever feature it is found in; a practice may well name its subject.
            ignored = names[source.feature] if name in ("finding", "risk") else frozenset()
            if point := lessons.point(text, ignored):
                pools[name].append(Said(learning, source.kind, source.feature, text, remedy, point))
    return pools


def _known(index: Index) -> list[Said]:
    known = []
    for learning in standing(index):
        text, remedy = lessons.wording(learning)
        if point := lessons.point(text, frozenset()):
            known.append(Said(learning, index.sources[learning.path].kind, "", text, remedy, point))
    return known


def _weights(index: Index, statements: list[Said]) -> dict[str, float]:
    stems = {stem for said in statements for stem in said.point}
    return weights(index.frequency(stems), index.count, stems)


def _groups(pool: list[Said], weight: dict[str, float]) -> Iterator[list[Said]]:
    first = groups((said.point for said in pool), weight)
    found = defaultdict(list)
    for said in pool:
        found[first[said.point]].append(said)
    yield from found.values()


def _recurs(index: Index, group: list[Said]) -> bool:
    needed = index.project.config["promotion"]["min_features"]
    if len({said.feature for said in group if said.deliberate}) >= needed:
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
            if said.kind == "promoted" or pool not in ("finding", "risk"):
                self.finder.add(said.point)
                self.said[said.point] = said

    def of(self, group: list[Said]) -> Said | None:
        matches = (self.finder.nearest(point) for point in dict.fromkeys(said.point for said in group))
        score, point = max(matches, key=lambda match: match.score)
        return self.said[point] if score >= SAME else None


def _theme(index: Index, pool: str, group: list[Said], written: _Written) -> Theme | None:
    text = _plainest(group, general=pool in ("practice", "goal"))
    if not text:
        return None
    type = pool
    if pool == "practice":
        types = Counter(
            "pattern" if said.learning.type == "finding" else said.learning.type for said in group
        )
        type = "pattern" if 3 * types["pattern"] >= len(group) else types.most_common(1)[0][0]
    home = written.of(group)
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

    texts = [opening for said in reversed(group) for opening in lessons.openings(said.text)]
    return max(filter(lessons.is_general, texts) if general else texts, key=fit, default="")
