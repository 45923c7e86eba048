"""Choosing what a brief or a pack quotes from the project, and in which order."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, takewhile, zip_longest
from typing import NamedTuple, TypeVar

from sdd.core.globs import matches
from sdd.core.knowledge.words import Words
from sdd.core.text import fold
from sdd.index.authority.scope import scopes_of
from sdd.index.index import Index
from sdd.index.search.citations import latest_amendment, passages_of
from sdd.index.search.ranking import RULES, Hit, Query, lead_of
from sdd.read.model.passage import ASIDE, BACKGROUND, CONSIDERED, Passage
from sdd.read.model.source import Source
from sdd.read.text.terms import terms

ROOM = 1200  # tokens; what the list has unless more is asked for
# A passage must reach this part of the best one's score. Without the caller's terms the order is less sure,
# so the floor is lower. With more room, it sinks towards the lowest.
FLOOR, UNSURE_FLOOR, LOWEST_FLOOR = 0.66, 0.6, 0.45
# A passage is on the work's topic if it holds this many of its words, or this share of their weight.
MANY_WORDS, MOST_OF_IT = 3, 0.45
SPOKEN_OF = 0.12  # if no passage has this share, the project does not speak of the work
# If none has this share although the caller gave terms, the matches are probably chance, and few are quoted.
FAINT, TOKENS_A_FAINT_LINE = 0.2, 400
OF_FULLEST = 0.4  # the part of the fullest match's share that a source needs to be named by its title
MOST_ASIDES = 2  # options and background of one source
MOST_ALWAYS = 6  # lines of one source that come before the ranked ones in every list
# To be told unasked, a rule must be among the first hits, near the best score, with this share of the prompt.
MOST_LOOKED_AT, PLAIN_FLOOR, PLAIN_SHARE = 60, 0.8, 0.25
T = TypeVar("T")
_ASIDES = (BACKGROUND, ASIDE, CONSIDERED)
_NEGATION = Words("conflicts.negation")


class Pick(NamedTuple):
    passage: Passage
    reason: str  # a key of `reasons` in the packs' words


def in_turns(lists: Iterable[Iterable[T]]) -> Iterator[T]:
    """The first of each list, then the second of each, and so on."""
    return filter(None, chain.from_iterable(zip_longest(*lists)))


def choose(index: Index, hits: list[Hit], cited: list[Pick], tied: list[Pick], room: int) -> list[Pick]:
    """The list, best first. The work itself names what is `cited`; its files or history give the `tied`."""
    always, also_always = _always(index)
    has_terms = any(hit.expected for hit in hits)
    usual = FLOOR if has_terms else UNSURE_FLOOR
    floor = LOWEST_FLOOR + (usual - LOWEST_FLOOR) * ROOM / max(room, ROOM)
    hits = [hit for hit in hits if not is_manual(hit.source, hit.passage)]
    best = _bearing(hits, floor)
    if has_terms and all(hit.share < FAINT for hit in best):
        best = best[: room // TOKENS_A_FAINT_LINE]
    return [*always, *cited, *in_turns([tied, _with_decisions(index, best)]), *also_always]


def is_manual(source: Source, passage: Passage) -> bool:
    """Whether it only describes the product. An ordinary page is quoted where it is worded as a rule."""
    return source.traits.ordinary and passage.type not in RULES


def close_sources(hits: list[Hit]) -> list[Source]:
    """Those that are worth naming, best first."""
    near = _bearing(hits, LOWEST_FLOOR)
    least = OF_FULLEST * max((hit.share for hit in near), default=0)
    return [hit.source for hit in near if hit.share >= least]


def _bearing(hits: list[Hit], floor: float) -> list[Hit]:
    """The hits that reach this part of the best score; none if the project does not speak of the work."""
    if not any(hit.share >= SPOKEN_OF for hit in filter(_may_bear, hits)):
        return []
    least = floor * next(filter(_may_bear, hits)).score
    hits = list(filter(_may_bear, takewhile(lambda hit: hit.score >= least, hits)))
    if any(map(_is_on_topic, hits)):
        return hits
    return [hit for hit in hits if hit.shared > 1 or (hit.expected and hit.source.traits.project_wide)]


def _may_bear(hit: Hit) -> bool:
    if hit.passage.role == "superseded" or hit.passage.type == "command":
        return False
    return not hit.source.traits.ordinary or _is_on_topic(hit)


def _is_on_topic(hit: Hit) -> bool:
    return hit.shared >= MANY_WORDS or hit.share >= MOST_OF_IT


def _with_decisions(index: Index, hits: list[Hit]) -> Iterator[Pick]:
    """An option or a piece of background would mislead alone, so what its record decided goes first."""
    asides = Counter[Source]()
    for hit in hits:
        if hit.passage.type == "option" or hit.passage.role in _ASIDES:
            asides[hit.source] += 1
            if asides[hit.source] > MOST_ASIDES:
                continue
            if hit.source.traits.is_record:
                yield from decided(index, hit.source, "text")
        yield from decided(index, hit.source, "text") if hit.leads else [Pick(hit.passage, "text")]


def _always(index: Index) -> tuple[list[Pick], list[Pick]]:
    """The rules of the sources that ask for a place in every list: the first few of each, and the rest."""
    globs = index.project.config["always"]
    first, rest = [], []
    for source in index.parts.values():
        is_marked = source.always or any(matches(glob, source.path) for glob in globs)
        if is_marked and not source.is_retired:
            passages = [each for each in passages_of(index, source) if each.role != "superseded"]
            rules = [each for each in passages if each.type in RULES] or passages
            picks = [Pick(each, "always") for each in rules]
            first += picks[:MOST_ALWAYS]
            rest += picks[MOST_ALWAYS:]
    return first, rest


def decided(index: Index, record: Source, reason: str) -> list[Pick]:
    """The first thing that a record decides, or else says; then its latest amendment."""
    passages = passages_of(index, record)
    first = lead_of(passages) or next(iter(passages), None)
    return [Pick(each, reason) for each in (first, latest_amendment(passages)) if each]


def plainly_bearing(index: Index, hits: list[Hit], query: Query) -> list[Pick]:
    """The rules that share many of a prompt's words, or that rule out the very thing that it names."""
    rules = [hit for hit in hits[:MOST_LOOKED_AT] if is_rule(hit)]
    close = [hit for hit in rules if hit.shared >= MANY_WORDS and hit.share >= PLAIN_SHARE]
    close = [hit for hit in close if hit.score >= PLAIN_FLOOR * hits[0].score]
    against = [hit for hit in rules if hit.source.traits.project_wide and _rules_out(hit, query)]
    return list(_with_decisions(index, [*against, *close]))


def is_rule(hit: Hit) -> bool:
    """Whether it says what is to be done or not, in a source that records such things."""
    if hit.source.traits.ordinary or hit.passage.role in (*_ASIDES, "superseded", "reference"):
        return False
    return hit.passage.type in (*RULES, "rejected_option", "option") or hit.source.kind == "rules"


def _rules_out(hit: Hit, query: Query) -> bool:
    """Whether the query holds all that follows a negation, as "requests" in "httpx, never requests"."""
    for clause in re.findall(rf"\b{_NEGATION.pattern} ([^.,;:()—]{{1,60}})", fold(hit.passage.text)):
        stems = terms(clause, hit.source.language)
        if stems and all(stem in query.weights for stem in stems):
            return True
    return False


def may_be_quoted(index: Index, files: Iterable[str]) -> Callable[[Source], bool]:
    """A test for sources that stand and may govern these files. While no file is known, any may."""
    scopes, known = scopes_of(index), list(files)

    def test(source: Source) -> bool:
        # A rejected ADR says what not to do.
        stands = not source.is_retired or (source.state == "rejected" and source.traits.is_record)
        return stands and (not known or scopes.governs(source.path, known))

    return test
