"""Which ADRs and other features bear on a piece of work. docs/ranking.md explains the signals."""

import math
from collections import Counter
from typing import NamedTuple

from sdd.graph.citations import Citations, Votes
from sdd.index.index import Index
from sdd.index.similarity import Corpus, Text, heaviest, stem_counts, weigh
from sdd.model.feature import Feature
from sdd.model.source import Source
from sdd.model.stages import ORDER

Scores = dict[str, float]  # by path

# Text is a z-score. The others are shares of a vote, from 0 to 1, so they weigh much in a project whose
# features cite the same ADRs again and again, and little in one where each cites its own.
WEIGHTS = {"text": 1.0, "lately": 8.0, "precedent": 1.0, "linked": 2.5}
LATER = 0.5  # what a feature counts for if it began after this one
ASKED = 5  # how many times a word of the name, --about or the task counts
# A source is related if its text reaches both a floor and a part of the best one's, or if votes back it.
FLOOR, OF_BEST, RELATED_VOTES = 0.02, 0.3, 0.5
MIN_SPREAD = 0.005  # keeps a z-score from making much of texts that hardly differ
REASONS = {
    "cited": "cited by this feature",
    "own": "written for this feature",
    "successor": "replaces {}, which this feature cites",
    "text": "shares terms with this feature",
    "lately": "cited by other features, such as {}",
    "precedent": "cited by {}, which shares terms with this feature",
    "linked": "linked with {}, which shares terms with this feature",
    "none": "nothing ties it to this feature",
}


class Ranked(NamedTuple):
    path: str
    score: float
    similarity: float  # of the text alone, from 0 to 1
    reason: str
    cited: bool = False
    related: bool = True  # False when only the lack of anything better gives it a place


class Ranking(NamedTuple):
    query: Scores  # by stem
    adrs: list[Ranked]
    features: list[Ranked]


def rank(index: Index, feature: Feature | None, stage: str, text: str = "") -> Ranking:
    """Rank for one stage of `feature`, or for `text` alone. Drafts from this stage on are not read."""
    written = [
        s for s in (feature.sources if feature else ()) if ORDER.get(s.stage, len(ORDER)) < ORDER[stage]
    ]
    query = Counter(index.stems(text) * ASKED) + stem_counts(index, [Text("", "", written)])[0]
    texts = [Text(other.path, other.name, other.sources) for other in index.features]
    features = Corpus(index, "features", texts, without=feature.path if feature else "")
    adrs = Corpus(index, "adrs", [Text(adr.path, "", [adr]) for adr in index.adrs.all])
    in_features, in_adrs = features.holders(query), adrs.holders(query)
    weights = weigh(query, in_features + in_adrs, features.size + adrs.size)
    # Among features, rarity is judged on features alone: their template's words are rare in ADRs.
    alike = features.cosines(weigh(query, in_features, features.size), in_features)
    standing = _standing(index.features, feature)

    citations = Citations(index)
    closeness = citations.inherited(adrs.cosines(weights, in_adrs))
    lately, precedent = citations.by_features(standing, alike)
    votes = {"lately": lately, "precedent": precedent, "linked": citations.by_adrs(closeness)}
    return Ranking(
        heaviest(weights),
        _rank_adrs(index, closeness, votes, _named(citations, feature, written, text)),
        _rank_features(standing, alike),
    )


def _standing(features: list[Feature], own: Feature | None) -> list[tuple[Feature, float]]:
    """The other features with what each counts for: earlier ones from the nearest back, then later ones."""
    at = next((at for at, other in enumerate(features) if own and other.path == own.path), len(features))
    # Without a date or a number on both, their order says nothing about which came first.
    placed = bool(own and (own.date or own.number))
    earlier = [(other, 1.0) for other in reversed(features[:at])]
    return earlier + [(f, LATER if placed and (f.date or f.number) else 1.0) for f in features[at + 1 :]]


def _named(citations: Citations, feature: Feature | None, written: list[Source], text: str) -> dict[str, str]:
    """The ADRs that the feature points to itself, with the reason for each."""
    cited = citations.outright(written, text, f"{feature.path}/" if feature else "")
    named = {citations.heirs[path]: REASONS["successor"].format(path) for path in cited}
    named |= {source.path: REASONS["own"] for source in written if source.kind == "adr"}
    return named | dict.fromkeys(cited, REASONS["cited"])


def _rank_adrs(
    index: Index, closeness: Scores, votes: dict[str, Votes], named: dict[str, str]
) -> list[Ranked]:
    mean = math.fsum(closeness.values()) / (len(closeness) or 1)
    spread = math.sqrt(math.fsum((value - mean) ** 2 for value in closeness.values()) / (len(closeness) or 1))
    bar = _bar(closeness)
    ranked = []
    for adr in reversed(index.adrs.all):  # the sort is stable, so the newer one wins a tie
        if (similarity := closeness.get(adr.path)) is None:
            continue
        text = WEIGHTS["text"] * (similarity - mean) / max(spread, MIN_SPREAD)
        # A rejected ADR is worth reading when the work comes close to it, however often it is mentioned.
        backing = [
            (WEIGHTS[signal] * vote.share, REASONS[signal].format(vote.voter))
            for signal, tally in votes.items()
            if adr.state != "rejected" and (vote := tally.get(adr.path))
        ]
        history = sum(points for points, _ in backing)
        close, backed = similarity >= bar, history >= RELATED_VOTES
        if close and (not backed or text >= max(backing)[0]):
            reason = REASONS["text"]
        else:
            reason = max(backing)[1] if backed else REASONS["none"]
        cited = adr.path in named
        ranked.append(
            Ranked(
                adr.path,
                text + history,
                similarity,
                named.get(adr.path, reason),
                cited,
                cited or close or backed,
            )
        )
    return sorted(ranked, key=lambda row: (not row.cited, not row.related, -row.score))


def _bar(closeness: Scores) -> float:
    return max(FLOOR, OF_BEST * max(closeness.values(), default=0))


def _rank_features(standing: list[tuple[Feature, float]], alike: Scores) -> list[Ranked]:
    bar = _bar(alike)
    ranked = []
    for other, weight in standing:
        similarity = alike[other.path]
        close = similarity >= bar
        reason = REASONS["text" if close else "none"]
        ranked.append(Ranked(other.path, weight * similarity, similarity, reason, related=close))
    return sorted(ranked, key=lambda row: (not row.related, -row.score))
