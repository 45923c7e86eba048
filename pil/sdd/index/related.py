"""Which ADRs and other features bear on a piece of work, by their text and by who cites them."""

import math
from typing import NamedTuple

from sdd.index.citations import Citations, Votes
from sdd.index.index import Index
from sdd.index.ranking import Ranker
from sdd.read.model.feature import Feature
from sdd.read.model.source import Source

Scores = dict[str, float]  # by path

# Text is a z-score. The others are shares of a vote, from 0 to 1, so they weigh much in a project whose
# features cite the same ADRs again and again, and little in one where each cites its own.
WEIGHTS = {"text": 1.0, "lately": 8.0, "precedent": 1.0, "linked": 2.5}
LATER = 0.5  # what a feature counts for if it began after this one
# A source is related if its text reaches both a floor and a part of the best one's, or if votes back it.
FLOOR, OF_BEST, RELATED_VOTES = 0.02, 0.3, 0.5
MIN_SPREAD = 0.005  # keeps a z-score from making much of texts that hardly differ


class Reason(NamedTuple):
    """Why a source is in a pack: a key of the pack's words, and what fills its gap."""

    key: str
    subject: str = ""


class Related(NamedTuple):
    path: str
    score: float
    closeness: float  # of the text alone, from 0 to 1
    reason: Reason
    cited: bool = False
    related: bool = True  # False when only the lack of anything better gives it a place


def relate(
    ranker: Ranker, feature: Feature | None, written: list[Source], text: str
) -> tuple[list[Related], list[Related]]:
    """The ADRs and the other features, best first. `written` and `text` describe the work, and may cite."""
    index = ranker.index
    standing = _standing(index.features, feature)
    alike = {other.path: _closeness(ranker, other) for other, _ in standing}
    if not index.adrs.all:
        return [], _rank_features(standing, alike)
    citations = Citations(index)
    closeness = citations.inherited({adr.key: ranker.sources.get(adr.key, 0) for adr in index.adrs.all})
    lately, precedent = citations.by_features(standing, alike)
    votes = {"lately": lately, "precedent": precedent, "linked": citations.by_adrs(closeness)}
    named = _named(citations, feature, written, text)
    return _rank_adrs(index, closeness, votes, named), _rank_features(standing, alike)


def _closeness(ranker: Ranker, feature: Feature) -> float:
    """By the documents that say what it is about; failing those, by any."""
    describing = [source for source in feature.sources if source.traits.describes_work] or feature.sources
    return max((ranker.sources.get(source.path, 0) for source in describing), default=0)


def _standing(features: list[Feature], own: Feature | None) -> list[tuple[Feature, float]]:
    """The other features with what each counts for: earlier ones from the nearest back, then later ones."""
    at = next((at for at, other in enumerate(features) if own and other.path == own.path), len(features))
    # Without a date or a number on both, their order says nothing about which came first.
    placed = bool(own and (own.date or own.number))
    earlier = [(other, 1.0) for other in reversed(features[:at])]
    return earlier + [(f, LATER if placed and (f.date or f.number) else 1.0) for f in features[at + 1 :]]


def _named(
    citations: Citations, feature: Feature | None, written: list[Source], text: str
) -> dict[str, Reason]:
    """The ADRs that the work points to itself."""
    cited = citations.outright(written, text, f"{feature.path}/" if feature else "")
    named = {citations.heirs[path]: Reason("successor", path) for path in cited}
    named |= {source.path: Reason("written_for") for source in written if source.kind == "adr"}
    return named | dict.fromkeys(cited, Reason("cited"))


def _rank_adrs(
    index: Index, closeness: Scores, votes: dict[str, Votes], named: dict[str, Reason]
) -> list[Related]:
    mean = math.fsum(closeness.values()) / (len(closeness) or 1)
    spread = math.sqrt(math.fsum((value - mean) ** 2 for value in closeness.values()) / (len(closeness) or 1))
    bar = _bar(closeness)
    ranked = []
    for adr in reversed(index.adrs.all):  # the sort is stable, so the newer one wins a tie
        if (own := closeness.get(adr.key)) is None:
            continue
        text = WEIGHTS["text"] * (own - mean) / max(spread, MIN_SPREAD)
        # A rejected ADR is worth reading when the work comes close to it, however often it is mentioned.
        backing = [
            (WEIGHTS[signal] * vote.share, Reason(signal, vote.voter))
            for signal, tally in votes.items()
            if adr.state != "rejected" and (vote := tally.get(adr.key))
        ]
        history = sum(points for points, _ in backing)
        close, backed, cited = own >= bar, history >= RELATED_VOTES, adr.key in named
        reason = Reason("text")
        if cited:
            reason = named[adr.key]
        elif backed and (not close or text < max(backing)[0]):
            reason = max(backing)[1]
        ranked.append(Related(adr.key, text + history, own, reason, cited, cited or close or backed))
    return sorted(ranked, key=lambda row: (not row.cited, not row.related, -row.score))


def _bar(closeness: Scores) -> float:
    return max(FLOOR, OF_BEST * max(closeness.values(), default=0))


def _rank_features(standing: list[tuple[Feature, float]], alike: Scores) -> list[Related]:
    bar = _bar(alike)
    ranked = [
        Related(
            other.path,
            weight * alike[other.path],
            alike[other.path],
            Reason("text"),
            related=alike[other.path] >= bar,
        )
        for other, weight in standing
    ]
    return sorted(ranked, key=lambda row: (not row.related, -row.score))
