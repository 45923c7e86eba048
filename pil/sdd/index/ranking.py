"""The one ranker: how much each passage bears on a piece of work. docs/ranking.md explains the signals."""

import math
from collections import Counter
from collections.abc import Callable, Container, Iterable
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from sdd.core.text import words
from sdd.index.index import Index
from sdd.index.passages import Text, rarity
from sdd.index.precedence import is_draft
from sdd.read.model.passage import ASIDE, BACKGROUND, CONSIDERED, UNTYPED, Passage
from sdd.read.model.source import Source
from sdd.read.model.statement import Statement

# A word of the task weighs 1.
TERM = 2.0  # a word that the caller expects the rule to use
UNWRITTEN = 10  # sources to come; without them, the one subject of a young project would tell nothing
MOST_STEMS = 200  # the rest of a long query adds time and no accuracy
PASSAGE_STEMS = 100  # the same, for passages
FULL_MATCH = 12  # no passage holds all of a long query, so a share is of its heaviest words

# A passage's own words score up to 1. These are added.
SOURCE = 0.7  # for the best match among whole sources
BY_AUTHORITY = {1: 0.4, 2: 0.3, 3: 0.3}  # by its step in the order of precedence
DRAFT = -0.1
RETIRED = -0.4
DECIDES = 0.3
LEADS = 0.3  # the first thing that an ADR decides
BY_ROLE = {BACKGROUND: -0.2, ASIDE: -0.2, CONSIDERED: -0.3, "reference": -0.2, "superseded": RETIRED}
BY_TYPE = {
    **dict.fromkeys(("decision", "constraint", "requirement"), DECIDES),
    "rejected_option": 0.1,
    **dict.fromkeys(("task", "command", "evidence", "code_area"), -0.2),
}
REPEAT = -0.03  # for each better passage of the same source, so that other sources are heard

# BM25's two constants, for passages, and the usual number of stems in one.
SATURATION, LENGTH, USUAL = 1.2, 0.5, 20
AROUND = 0.5  # what a word counts for in a passage's headings, lead-in or title
SOURCES_READ = 40  # the best sources, whose passages are scored


class Hit(NamedTuple):
    source: Source
    passage: Passage
    score: float  # comparable within one query only
    shared: int  # how many of the query's stems it holds, with its headings and title
    share: float  # the part of the query's weight that those stems have; 1 is a full match
    leads: bool  # it is the first thing that an ADR decides
    matches: bool  # it or its headings hold a word of the query; a lead may not

    @property
    def path(self) -> str:
        return self.source.path

    @property
    def line(self) -> int:
        return self.passage.line

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"


class Ranker:
    """One query: the task's `text`, and the `terms` that a rule on it would use.

    The sources in `like`, and the stems in `counts`, describe the work at length and weigh less.
    `hidden` sources count for nothing. With `within`, only those are scored as wholes, which is quicker.
    """

    def __init__(
        self,
        index: Index,
        text: str,
        terms: str = "",
        *,
        like: Iterable[str] = (),
        counts: Counter[str] | None = None,
        hidden: Iterable[str] = (),
        within: list[str] | None = None,
    ) -> None:
        self.index, self.corpus, self._within = index, index.corpus(hidden), within
        described = Counter(counts)
        for held in self.corpus.counts(like):
            described.update(held)
        asked = dict.fromkeys(index.stems(text), 1.0)
        for stem in dict.fromkeys(index.stems(terms)):
            asked[stem] = asked.get(stem, 0) + TERM
        typed = {stem: asked[stem] * value for stem, value in self.corpus.rarities(asked, UNWRITTEN).items()}
        stems_of = (index.stems(word) for word in set(words(f"{text} {terms}")))
        unknown_words = sum(bool(stems) and typed.keys().isdisjoint(stems) for stems in stems_of)

        # A document's most telling word weighs as one that was typed.
        rarities = self.corpus.rarities(described)
        telling = {stem: math.sqrt(described[stem]) * value for stem, value in rarities.items()}
        most = max(telling.values(), default=1)
        weights = dict(typed)
        for stem, value in telling.items():
            weights[stem] = weights.get(stem, 0) + value / most * rarities[stem]
        self.weights = dict(sorted(weights.items(), key=lambda pair: (-pair[1], pair[0]))[:MOST_STEMS])
        unknown = [rarity(1, self.corpus.size)] * unknown_words
        self._whole = math.fsum([*self.weights.values(), *unknown]) or 1
        # Any long passage shares many words with a long document, so the caller's terms judge better.
        judged = typed if terms.strip() else self.weights
        full_match = math.fsum(sorted([*judged.values(), *unknown])[-FULL_MATCH:])
        self._shares = {stem: weight / full_match for stem, weight in judged.items()}

    @cached_property
    def sources(self) -> dict[str, float]:
        """By key, how close each source is as a whole, from 0 to 1. One that shares no word is absent."""
        scores = self.corpus.scores(self.weights, self._within)
        return {path: score / self._whole for path, score in scores.items() if path in self.index.parts}

    def passages(
        self,
        among: Callable[[Source], bool] = lambda source: not source.is_retired,
        *,
        also: Iterable[str] = (),
        most_sources: int = SOURCES_READ,
    ) -> list[Hit]:
        """Best first, from the best sources that pass `among`, and those in `also`.

        A passage is there if it shares a word with the query, or leads an ADR.
        """
        sources = self.index.parts
        closeness = {path: score for path, score in self.sources.items() if among(sources[path])}
        closest = max(closeness.values(), default=1)

        def prior(path: str) -> float:
            return SOURCE * self.sources.get(path, 0) / closest + _authority(sources[path])

        best = sorted(closeness, key=prior, reverse=True)[:most_sources]
        texts = self.corpus.texts(dict.fromkeys([*best, *also]))
        matches = {path: self._matches(sources[path], text) for path, text in texts.items()}
        top = max((hit.score for hits in matches.values() for hit in hits), default=0) or 1
        ranked = []
        for path, hits in matches.items():
            base = prior(path)
            scored = [(hit.score / top + base + _standing(hit), hit) for hit in hits]
            scored.sort(key=lambda pair: -pair[0])
            for better, (score, hit) in enumerate(scored):
                score = round(score + REPEAT * better, 6)
                ranked.append(hit._replace(score=score))
        return sorted(ranked, key=lambda hit: (-hit.score, hit.path))

    def closest(self, statements: Iterable[Statement], least_share: float = 0) -> list[Statement]:
        """The same measure of words, for statements that were chosen by their type. Best first."""
        scored = []
        for statement in statements:
            stems = statement.terms.split()
            score, share = self._measure(stems, self.weights.keys() & stems)
            if share >= least_share:
                scored.append((score, statement))
        return [statement for _, statement in sorted(scored, key=lambda pair: -pair[0])]

    def worth(self, text: str) -> float:
        """The weight of the query's words in any text."""
        return math.fsum([self.weights.get(stem, 0) for stem in set(self.index.stems(text))])

    def _matches(self, source: Source, text: Text) -> list[Hit]:
        """Scored by their words alone."""
        wanted = set(islice(self.weights, PASSAGE_STEMS))
        lead = lead_of(text.passages) if source.kind == "adr" else None
        in_title = wanted & text.title
        hits = []
        for passage in text.passages:
            stems = passage.terms.split()
            own, around = wanted.intersection(stems), wanted.intersection(passage.around.split())
            if not own and not around and passage is not lead:
                continue
            shared, leads = own | around | in_title, passage is lead
            score, share = self._measure(stems, shared, around, in_title)
            matches = bool(own or around or (leads and in_title))
            hits.append(Hit(source, passage, score, len(shared), share, leads, matches))
        return hits

    def _measure(
        self, stems: list[str], shared: set[str], around: Container[str] = (), title: Container[str] = ()
    ) -> tuple[float, float]:
        """A text's BM25, and its share of the query."""
        damping = SATURATION * (1 - LENGTH + LENGTH * len(stems) / USUAL)
        score = share = 0.0
        for stem in sorted(shared):
            count = stems.count(stem) + AROUND * ((stem in around) + (stem in title))
            score += self.weights[stem] * count / (count + damping)
            share += self._shares.get(stem, 0)
        return score, share


def lead_of(passages: list[Passage]) -> Passage | None:
    """The first thing that a record decides."""
    return next((each for each in passages if each.type == "decision" and not each.role), None)


def _authority(source: Source) -> float:
    if source.state == "superseded":
        return RETIRED
    return BY_AUTHORITY.get(source.traits.authority, 0) + (DRAFT if is_draft(source) else 0)


def _standing(hit: Hit) -> float:
    passage = hit.passage
    if passage.role in BY_ROLE:
        return BY_ROLE[passage.role]
    if passage.type == UNTYPED and hit.source.kind == "rules":
        return DECIDES
    return BY_TYPE.get(passage.type, 0) + (LEADS if hit.leads else 0)


class Distinct:
    """What has been said, so that nothing is said twice. Rejecting a thing never repeats choosing it."""

    SAME = 0.75  # the share of words at which two texts say one thing

    def __init__(self) -> None:
        self._said: dict[bool, list[set[str]]] = {True: [], False: []}

    def add(self, text: Passage | Statement, same: float = SAME) -> bool:
        """False, and nothing is added, if it says what another already does."""
        stems = set(text.terms.split())
        said = self._said[text.type == "rejected_option" and text.role in ("", "out_of_scope")]
        for other in said if stems else ():
            # A short text inside a long one is repeated by it, but not the other way round.
            if len(stems & other) >= same * max(min(len(stems), len(other)), len(stems) / 2):
                return False
        said.append(stems)
        return True
