"""Which ADRs and other features bear on a piece of work."""

import math
from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from sdd.core.stages import ORDER
from sdd.learnings.terms import terms
from sdd.sources.model import Feature

if TYPE_CHECKING:
    from sdd.learnings.index import Index

Vector = dict[str, float]
_DESCRIBING = ("idea", "prd", "spec", "context", "techspec")


class Ranked(NamedTuple):
    path: str
    score: float
    similarity: float
    reason: str
    cited: bool


class Ranking(NamedTuple):
    query: Vector
    adrs: list[Ranked]
    features: list[Ranked]


def rank(index: "Index", feature: Feature | None, stage: str, text: str = "") -> Ranking:
    own = [s for s in (feature.sources if feature else []) if ORDER.get(s.stage, 99) < ORDER[stage]]
    others = [f for f in index.features if f is not feature]
    adrs = index.adrs.all
    described = {f.path: [s.path for s in f.of_kind(*_DESCRIBING)] for f in others}
    described[""] = [s.path for s in own if s.kind in _DESCRIBING]
    described |= {adr.path: [adr.path] for adr in adrs}
    profiles = index.profiles([path for paths in described.values() for path in paths])
    counts = {
        key: sum((Counter(profiles.get(p, {})) for p in paths), Counter[str]())
        for key, paths in described.items()
    }
    counts[""].update(terms(text))
    held = Counter(stem for found in counts.values() for stem in found)
    vectors = {}
    for key, found in counts.items():
        vector = {t: (1 + math.log(n)) * math.log((len(counts) + 1) / held[t]) for t, n in found.items()}
        norm = math.hypot(*vector.values()) or 1
        vectors[key] = {t: w / norm for t, w in vector.items()}
    query = vectors[""]
    close = {key: sum(v[t] * query[t] for t in v.keys() & query.keys()) for key, v in vectors.items()}
    cited = {path for source in own for path in index.adrs.cited_by(source)}
    similar: Vector = {adr.path: 0.0 for adr in adrs}
    lately = dict(similar)
    for age, other in enumerate(reversed(others)):
        for path in {path for source in other.sources for path in index.adrs.cited_by(source)}:
            similar[path] += close[other.path] ** 2
            lately[path] += 0.8**age
    signals = (
        (1.0, _z([close[adr.path] for adr in adrs])),
        (0.5, _z(list(similar.values()))),
        (0.4, _z(list(lately.values()))),
        (0.25, _z([0.9 ** (len(adrs) - at) for at in range(len(adrs))])),
    )
    ranked = [
        Ranked(
            adr.path,
            sum(weight * values[at] for weight, values in signals),
            close[adr.path],
            "cited by this feature" if adr.path in cited else "ranked by text and history",
            adr.path in cited,
        )
        for at, adr in enumerate(adrs)
        if adr.state != "superseded"
    ]
    features = [Ranked(f.path, close[f.path], close[f.path], "similar feature", False) for f in others]
    return Ranking(
        query,
        sorted(ranked, key=lambda r: (not r.cited, -r.score, r.path)),
        sorted(features, key=lambda r: (-r.score, r.path)),
    )


def _z(values: list[float]) -> list[float]:
    mean = sum(values) / (len(values) or 1)
    spread = math.sqrt(sum((value - mean) ** 2 for value in values) / (len(values) or 1)) or 1
    return [(value - mean) / spread for value in values]
