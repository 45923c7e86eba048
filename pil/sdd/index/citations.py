"""What a project's citations say about its ADRs: features and other ADRs vote for the ones they cite."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from sdd.index.index import Index
from sdd.read.model.feature import Feature
from sdd.read.model.ids import adr_refs
from sdd.read.model.source import Source

DECAY = 0.8  # what is left of a feature's vote after each nearer feature that cites an ADR
UNDATED = 0.5  # the same, for a feature whose place in time is unknown
UNALIKE = 0.01  # the vote of a feature that shares no term with the work, so that standing ADRs still show
DOUBT = 0.25  # a blank vote, so that a thin history does not pass for a unanimous one
FAINT = 0.03  # an ADR this close weighs as much as a blank vote, so a stray word recruits no neighbours
BACKLINK = 0.5  # being cited by a close ADR says more than citing one


class Ballot(NamedTuple):
    voter: str
    weight: float
    choices: dict[str, float]  # the part of the weight that each ADR gets


class Vote(NamedTuple):
    share: float
    voter: str  # the one that gave the most


Votes = dict[str, Vote]


class Citations:
    def __init__(self, index: Index) -> None:
        self._adrs = index.adrs
        # The ADR that stands for each today: itself, or the last of its successors.
        self.heirs = {adr.key: (index.adrs.successor(adr.key) or adr).key for adr in index.adrs.all}
        self._retired = {adr.key for adr in index.adrs.all if adr.state == "superseded"}

    def outright(self, sources: list[Source], text: str, near: str) -> list[str]:
        """The ADRs that `sources` or `text` cite, as they cite them."""
        cited = {path for source in sources for path in self._adrs.cited_by(source)}
        for ref in adr_refs(text):
            if len(found := self._adrs.resolve(ref, near)) == 1:
                cited.add(found[0].key)
        return sorted(cited)

    def inherited(self, closeness: dict[str, float]) -> dict[str, float]:
        """The closeness of each ADR that still stands: the highest of its own and of those it replaced."""
        standing: dict[str, float] = {}
        for path, value in closeness.items():
            if (heir := self.heirs[path]) not in self._retired:
                standing[heir] = max(value, standing.get(heir, 0))
        return standing

    def by_features(
        self, features: list[tuple[Feature, float]], alike: dict[str, float]
    ) -> tuple[Votes, Votes]:
        """The votes of the nearest features in time, and of the closest in wording whatever their age."""
        best = max(alike.values(), default=0) or 1
        lately, precedent = [], []
        freshness = 1.0
        for feature, weight in features:
            cited = dict.fromkeys(self._cited(feature.sources), 1.0)
            likeness = alike[feature.path] / best
            precedent.append(Ballot(feature.path, weight * likeness**4, cited))
            if cited:
                placed = feature.date or feature.number
                weight *= freshness if placed else UNDATED
                lately.append(Ballot(feature.path, weight * (likeness**2 + UNALIKE), cited))
                freshness *= DECAY if placed else 1
        return _tally(lately, DOUBT if any(alike.values()) else DOUBT * UNALIKE), _tally(precedent)

    def by_adrs(self, closeness: dict[str, float]) -> Votes:
        """The votes of the ADRs closest in wording, for those that they cite or are cited by."""
        links: dict[str, dict[str, float]] = {path: {} for path in closeness}
        for adr in self._adrs.all:
            for path in self._cited([adr]) if adr.key in links else ():
                if path != adr.key and path in links:
                    links[adr.key][path] = 1.0
                    links[path].setdefault(adr.key, BACKLINK)
        ballots = [Ballot(path, closeness[path] ** 4, linked) for path, linked in links.items()]
        return _tally(ballots, FAINT**4)

    def _cited(self, sources: Iterable[Source]) -> set[str]:
        return {self.heirs[path] for s in sources for path in self._adrs.cited_by(s)}


def _tally(ballots: list[Ballot], blank: float = 0) -> Votes:
    total = math.fsum(ballot.weight for ballot in ballots) + blank
    shares: dict[str, float] = {}
    voters: dict[str, str] = {}
    for voter, weight, choices in sorted(ballots, key=lambda ballot: -ballot.weight):
        for path, part in choices.items() if weight else ():
            shares[path] = shares.get(path, 0) + part * weight / total
            voters.setdefault(path, voter)
    return {path: Vote(share, voters[path]) for path, share in shares.items()}
