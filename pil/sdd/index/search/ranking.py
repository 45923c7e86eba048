"""The one ranker: `weigh` turns a piece of work into a query, and `rank` orders the passages by it."""

import math
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from operator import attrgetter
from typing import NamedTuple

from sdd.core.text import words
from sdd.index.cache.corpus import Corpus, Text, rarity
from sdd.index.index import Index
from sdd.read.model.passage import ASIDE, BACKGROUND, CONSIDERED, UNTYPED, Passage
from sdd.read.model.source import Source, is_draft
from sdd.read.text.terms import terms as stems_in

# A word of the task weighs 1.
TERM = 3.0  # a word that the caller expects the rule to use
UNWRITTEN = 10  # sources to come; without them, the one subject of a young project would tell nothing
MOST_STEMS = 200  # the rest of a long query adds time and no accuracy
PASSAGE_STEMS = 100  # the same, for passages
FULL_MATCH = 12  # no passage holds all of a long query, so a share is of its heaviest words

# A passage's own words score up to 1. These are added.
SOURCE = 0.85  # for the best match among whole sources
BY_AUTHORITY = {1: 0.4, 2: 0.3, 3: 0.3}  # by its step in the order of precedence
DRAFT = -0.1
RETIRED = -0.4
DECIDES = 0.3
LEADS = 0.3  # the first thing that an ADR decides
BY_ROLE = dict.fromkeys((BACKGROUND, ASIDE, CONSIDERED, "reference", "superseded"), -0.4)
RULES = ("decision", "constraint", "requirement")
BY_TYPE = {
    **dict.fromkeys(RULES, DECIDES),
    **dict.fromkeys(("rejected_option", "option"), 0.25),  # a task may be asking for just that
    **dict.fromkeys(("task", "command", "evidence", "code_area"), -0.2),
}
REPEAT = -0.03  # for each better passage of the same source, so that other sources are heard

# BM25's two constants, for passages, and the usual number of stems in one.
SATURATION, LENGTH, USUAL = 0.8, 0.4, 20
AROUND, IN_TITLE = 0.5, 0.25  # what a word counts for in a passage's headings or lead-in, and in its title
PAIR = 0.5  # what two words that follow each other, as they do in the query, count for once more
SOURCES_READ = 40  # the best sources, whose passages are scored

_SCORE = attrgetter("score")
Closeness = dict[str, float]  # of each source as a whole, by key, from 0 to 1


class Query(NamedTuple):
    corpus: Corpus
    weights: dict[str, float]  # by stem, heaviest first
    shares: dict[str, float]  # each stem's part of a full match
    expected: set[str]  # the stems of the caller's terms
    pairs: set[tuple[str, str]]  # the stems that follow each other in it
    whole: float  # the weight of all its words, also those that no source holds
    stems: Callable[[str], list[str]]

    def worth(self, text: str) -> float:
        """The weight of the query's words in any text."""
        return math.fsum([self.weights.get(stem, 0) for stem in set(self.stems(text))])


@dataclass(slots=True, eq=False, repr=False)
class Hit:
    source: Source
    passage: Passage
    score: float  # comparable within one query only
    shared: int  # how many of the query's stems it holds, with its headings and title
    share: float  # the part of the query's weight that those stems have; 1 is a full match
    leads: bool  # it is the first thing that an ADR decides
    expected: bool  # one of those stems is among the terms that the caller expects a rule to use

    @property
    def place(self) -> str:
        return self.passage.place


def weigh(
    index: Index,
    text: str,
    terms: str = "",
    *,
    like: Iterable[str] = (),
    counts: Counter[str] | None = None,
    hidden: Iterable[str] = (),
) -> Query:
    """The query for a task's `text`, and the `terms` that a rule on it would use.

    The sources in `like`, and the stems in `counts`, describe the work at length and weigh less.
    `hidden` sources count for nothing.
    """
    corpus = index.corpus(hidden)
    expected = set(index.stems(terms))
    asked = _added(dict.fromkeys(index.stems(text), 1.0), dict.fromkeys(expected, TERM))
    typed = {stem: asked[stem] * value for stem, value in corpus.rarities(asked, UNWRITTEN).items()}
    described = sum(map(Counter, corpus.counts(like)), Counter(counts))
    every = _added(typed, _telling(corpus, described))
    weights = dict(sorted(every.items(), key=lambda pair: (-pair[1], pair[0]))[:MOST_STEMS])

    # A word that no source holds shows that the project does not speak of this work.
    by_word = map(index.stems, set(words(f"{text} {terms}")))
    unknown = [rarity(1, corpus.size) for stems in by_word if stems and typed.keys().isdisjoint(stems)]
    # Any long passage shares many words with a long document, so the caller's terms judge better.
    judged = typed if terms.strip() else weights
    full_match = math.fsum(sorted([*judged.values(), *unknown])[-FULL_MATCH:])
    shares = {stem: weight / full_match for stem, weight in judged.items()}
    phrases = [stems_in(part, code) for part in (text, *terms.split(",")) for code in index.languages]
    pairs = {pair for stems in phrases for pair in pairwise(stems) if weights.keys() >= set(pair)}
    whole = math.fsum([*weights.values(), *unknown])
    return Query(corpus, weights, shares, expected, pairs, whole, index.stems)


def _added(one: dict[str, float], other: dict[str, float]) -> dict[str, float]:
    return {stem: one.get(stem, 0) + other.get(stem, 0) for stem in one | other}


def _telling(corpus: Corpus, counts: Counter[str]) -> dict[str, float]:
    """The weights of a long text's stems. The most telling one weighs as a word that was typed."""
    rarities = corpus.rarities(counts)
    telling = {stem: math.sqrt(counts[stem]) * value for stem, value in rarities.items()}
    most = max(telling.values(), default=1)
    return {stem: value / most * rarities[stem] for stem, value in telling.items()}


def closeness(index: Index, query: Query, within: list[str] | None = None) -> Closeness:
    """Of the sources that share a word with the query. Naming them in `within` is quicker."""
    scores = query.corpus.scores(query.weights, within)
    return {key: score / query.whole for key, score in scores.items() if key in index.parts}


def rank(
    index: Index,
    query: Query,
    among: Callable[[Source], bool] = lambda source: not source.is_retired,
    *,
    also: Iterable[str] = (),
    most_sources: int = SOURCES_READ,
    close: Closeness | None = None,
) -> list[Hit]:
    """The passages of the best sources that pass `among`, and of those in `also`, best first.

    A passage is there if it shares a word with the query, or leads an ADR.
    """
    sources = index.parts
    close = closeness(index, query) if close is None else close
    admitted = [key for key in close if among(sources[key])]
    closest = max(map(close.__getitem__, admitted), default=1)

    def prior(key: str) -> float:
        return SOURCE * close.get(key, 0) / closest + _authority(sources[key])

    best = sorted(admitted, key=prior, reverse=True)[:most_sources]
    texts = query.corpus.texts(dict.fromkeys([*best, *also]))
    matches = {key: list(_matches(query, sources[key], text)) for key, text in texts.items()}
    top = max(map(_SCORE, chain(*matches.values())), default=0) or 1
    for key, hits in matches.items():
        base = prior(key)
        for hit in hits:
            hit.score = base + hit.score / top + _standing(hit)
        hits.sort(key=_SCORE, reverse=True)
        for better, hit in enumerate(hits):
            hit.score += REPEAT * better
    by_path = chain.from_iterable(matches[key] for key in sorted(matches))
    return sorted(by_path, key=_SCORE, reverse=True)


def closest_first(query: Query, statements: Iterable[Passage], least_share: float = 0) -> list[Passage]:
    """Statements that were chosen by their type, in the order of their words alone."""
    scored = []
    for statement in statements:
        stems = statement.terms.split()
        score, share = _measure(query, stems, query.weights.keys() & stems)
        if share >= least_share:
            scored.append((score, statement))
    return [statement for _, statement in sorted(scored, key=lambda pair: -pair[0])]


def lead_of(passages: list[Passage]) -> Passage | None:
    """The first thing that a record decides."""
    return next((each for each in passages if each.type == "decision" and not each.role), None)


def _matches(query: Query, source: Source, text: Text) -> Iterator[Hit]:
    """One source's hits, scored by their words alone."""
    wanted = set(islice(query.weights, PASSAGE_STEMS))
    lead = lead_of(text.passages) if source.traits.is_record else None
    in_title = wanted & text.title
    arounds = {
        around: wanted.intersection(around.split()) for around in {each.around for each in text.passages}
    }
    for passage in text.passages:
        stems, leads = passage.terms.split(), passage is lead
        own, around = wanted.intersection(stems), arounds[passage.around]
        if own or around or leads:
            shared = own | around | in_title
            score, share = _measure(query, stems, shared, around, in_title)
            yield Hit(source, passage, score, len(shared), share, leads, bool(shared & query.expected))


def _measure(
    query: Query, stems: list[str], shared: set[str], around: Container[str] = (), title: Container[str] = ()
) -> tuple[float, float]:
    """A text's BM25, and its share of the query."""
    damping = SATURATION * (1 - LENGTH + LENGTH * len(stems) / USUAL)
    score = share = 0.0
    for stem in sorted(shared):
        count = stems.count(stem) + AROUND * (stem in around) + IN_TITLE * (stem in title)
        score += query.weights[stem] * count / (count + damping)
        share += query.shares.get(stem, 0)
    for pair in sorted(query.pairs.intersection(pairwise(stems))) if query.pairs else ():
        score += PAIR * min(map(query.weights.__getitem__, pair)) / (1 + damping)
    return score, share


def _authority(source: Source) -> float:
    if source.state == "superseded":
        return RETIRED
    return BY_AUTHORITY.get(source.traits.authority, 0) + DRAFT * is_draft(source)


def _standing(hit: Hit) -> float:
    passage = hit.passage
    if passage.role in BY_ROLE:
        return BY_ROLE[passage.role]
    if passage.type == UNTYPED and hit.source.kind == "rules":
        return DECIDES
    return BY_TYPE.get(passage.type, 0) + LEADS * hit.leads
