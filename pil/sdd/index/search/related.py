"""Which ADRs and other features bear on a feature, by their words and by who cites them."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from sdd.index.index import Index
from sdd.index.search.ranking import Closeness
from sdd.read.model.feature import Feature
from sdd.read.model.source import Source

# An ADR's words score as a z-score. Votes are shares, from 0 to 1, so they weigh much in a project whose
# features cite the same ADRs again and again, and little in one where each cites its own.
LATELY, ALIKE, LINKED = 8.0, 1.0, 2.5
LATER = 0.5  # what a feature counts for if it began after this one
DECAY = 0.8  # what is left of a feature's vote after each nearer feature that cites an ADR
UNDATED = 0.5  # the same, for a feature whose place in time is unknown
UNALIKE = 0.01  # the vote of a feature that shares no word with the work, so that standing ADRs still show
DOUBT = 0.25  # a blank vote, so that a thin history does not pass for a unanimous one
FAINT = 0.03  # an ADR this close weighs as much as a blank vote, so a stray word recruits no neighbours
BACKLINK = 0.5  # being cited by a close ADR says more than citing one
# A source is related if its words reach both a floor and a part of the best one's, or if votes back it.
FLOOR, OF_BEST, BACKED = 0.02, 0.3, 0.5
MIN_SPREAD = 0.005  # keeps a z-score from making much of texts that hardly differ

Ballot = tuple[float, dict[str, float]]  # its weight, and the part of that which each ADR gets


class Other(NamedTuple):
    """Another feature."""

    feature: Feature
    weight: float  # less if it began later
    closeness: float


def other_features(index: Index, close: Closeness, own: Feature | None) -> list[Other]:
    """Earlier ones from the nearest back, then later ones."""
    features = index.features
    at = features.index(own) if own in features else len(features)

    def other(feature: Feature, is_later: bool) -> Other:
        describing = [source for source in feature.sources if source.traits.describes_work]
        closeness = max((close.get(source.path, 0) for source in describing or feature.sources), default=0)
        return Other(feature, LATER if is_later else 1.0, closeness)

    earlier = [other(feature, False) for feature in reversed(features[:at])]
    return earlier + [other(each, _is_placed(own) and _is_placed(each)) for each in features[at + 1 :]]


def closest_features(others: list[Other]) -> list[Feature]:
    bar = _bar(other.closeness for other in others)
    ranked = sorted(others, key=lambda other: -other.weight * other.closeness)
    return [other.feature for other in ranked if other.closeness >= bar]


def related_adrs(index: Index, close: Closeness, others: list[Other]) -> dict[Source, str]:
    """Best first, each with its reason: `text`, `votes`, or nothing if only a stray word ties it.

    A superseded ADR is left out, and its successor takes over its words and its citations.
    """
    heirs = {adr.key: index.adrs.successor(adr.key) or adr for adr in index.adrs.all}
    own: Closeness = {}
    for key, heir in reversed(heirs.items()):  # the sort is stable, so the newer one wins a tie
        if heir.state != "superseded":
            own[heir.key] = max(close.get(key, 0), own.get(heir.key, 0))
    if not own:
        return {}

    def cited(sources: list[Source]) -> dict[str, float]:
        return {heirs[key].key: 1.0 for source in sources for key in index.adrs.cited_by(source)}

    votes = _by_features([(other, cited(other.feature.sources)) for other in others])
    votes.update(_by_adrs(own, {key: cited([index.parts[key]]) for key in own}))
    mean = math.fsum(own.values()) / len(own)
    spread = max(math.dist(own.values(), [mean] * len(own)) / math.sqrt(len(own)), MIN_SPREAD)
    bar = _bar(own.values())
    ranked = []
    for key, closeness in own.items():
        adr = index.parts[key]
        # A rejected ADR is worth reading when the work comes close to it, however often it is mentioned.
        backing = 0 if adr.state == "rejected" else votes[key]
        reason = "text" if closeness >= bar else "votes" if backing >= BACKED else ""
        if closeness or reason:
            ranked.append((bool(reason), (closeness - mean) / spread + backing, adr, reason))
    ranked.sort(key=lambda row: row[:2], reverse=True)
    return {adr: reason for _, _, adr, reason in ranked}


def _by_features(voters: list[tuple[Other, dict[str, float]]]) -> Counter[str]:
    """The votes of the nearest features in time, and of the closest in wording whatever their age."""
    best = max((other.closeness for other, _ in voters), default=0)
    lately, alike = [], []
    freshness = 1.0
    for other, cited in voters:
        likeness = other.closeness / (best or 1)
        alike.append((other.weight * likeness**4, cited))
        vote = other.weight * (likeness**2 + UNALIKE)
        if cited and _is_placed(other.feature):
            lately.append((vote * freshness, cited))
            freshness *= DECAY
        elif cited:
            lately.append((vote * UNDATED, cited))
    return _tally(lately, LATELY, DOUBT if best else DOUBT * UNALIKE) + _tally(alike, ALIKE, 0)


def _by_adrs(close: Closeness, cites: dict[str, dict[str, float]]) -> Counter[str]:
    """The votes of the ADRs closest in wording, for those that they cite or are cited by."""
    links: dict[str, dict[str, float]] = {key: {} for key in close}
    for citing, cited in cites.items():
        for key in (cited.keys() & links.keys()) - {citing}:
            links[citing][key] = 1.0
            links[key].setdefault(citing, BACKLINK)
    return _tally([(close[key] ** 4, linked) for key, linked in links.items()], LINKED, FAINT**4)


def _tally(ballots: list[Ballot], worth: float, blank: float) -> Counter[str]:
    """Each ADR's share of the votes, where all of them together are `worth` so much."""
    total = math.fsum(weight for weight, _ in ballots) + blank
    shares = Counter[str]()
    for weight, parts in ballots if total else ():
        shares.update({key: worth * part * weight / total for key, part in parts.items()})
    return shares


def _is_placed(feature: Feature | None) -> bool:
    """Without a date or a number, its place in the list says nothing about when it began."""
    return bool(feature and (feature.date or feature.number))


def _bar(closeness: Iterable[float]) -> float:
    return max(FLOOR, OF_BEST * max(closeness, default=0))
