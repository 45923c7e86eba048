"""Choosing what a brief or a pack quotes from the project, and in which order."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, zip_longest
from typing import NamedTuple

from sdd.core.globs import matches
from sdd.index.citations import cited_parts, passages_of
from sdd.index.index import Index
from sdd.index.ranking import RULES, Hit, lead_of
from sdd.index.scope import Scopes
from sdd.read.model.passage import Passage
from sdd.read.model.source import Source

ROOM = 1200  # tokens; what the list has unless more is asked for
# A passage must reach this part of the best one's score. With more room, the floor sinks towards the second.
FLOOR, LOWEST_FLOOR = 0.7, 0.45
# The project speaks of the work if one passage holds this many of its words, or this share of their weight.
MANY_WORDS, MOST_OF_IT = 3, 0.45
MOST_ALWAYS = 6  # lines of one source that come before the ranked ones in every list
MOST_OF_A_PART = 3


class Pick(NamedTuple):
    source: Source
    passage: Passage
    reason: str  # a key of `reasons` in the packs' words


def choose(index: Index, hits: list[Hit], cited: list[Pick], tied: list[Pick], room: int) -> list[Pick]:
    """The list, best first. The work itself names what is `cited`; its files or history give the `tied`."""
    always, also_always = _always(index)
    best = [Pick(hit.source, hit.passage, "text") for hit in bearing(hits, room)]
    in_turns = filter(None, chain.from_iterable(zip_longest(tied, best)))
    return [*always, *cited, *in_turns, *also_always]


def bearing(hits: list[Hit], room: int = ROOM) -> list[Hit]:
    """The hits that clear the floor; none if the project does not speak of the work."""
    hits = [hit for hit in hits if hit.passage.role != "superseded" and hit.passage.type != "command"]
    if not hits:
        return []
    floor = hits[0].score * (LOWEST_FLOOR + (FLOOR - LOWEST_FLOOR) * ROOM / max(room, ROOM))
    hits = [hit for hit in hits if hit.score >= floor]
    if any(map(_is_on_topic, hits)):
        return [hit for hit in hits if _is_recorded(hit) or _is_on_topic(hit)]
    return [hit for hit in hits if _is_recorded(hit) and hit.shared > 1]


def _is_on_topic(hit: Hit) -> bool:
    return hit.shared >= MANY_WORDS or hit.share >= MOST_OF_IT


def _is_recorded(hit: Hit) -> bool:
    return not hit.source.traits.ordinary


def _always(index: Index) -> tuple[list[Pick], list[Pick]]:
    """The rules of the sources that ask for a place in every list: the first few of each, and the rest."""
    globs = index.project.config["always"]
    first, rest = [], []
    for source in index.parts.values():
        is_marked = source.always or any(matches(glob, source.path) for glob in globs)
        if is_marked and not source.is_retired:
            passages = [each for each in passages_of(index, source) if each.role != "superseded"]
            rules = [each for each in passages if each.type in RULES] or passages
            picks = [Pick(source, each, "always") for each in rules]
            first += picks[:MOST_ALWAYS]
            rest += picks[MOST_ALWAYS:]
    return first, rest


def parts_cited(index: Index, text: str, near: str = "") -> Iterator[Pick]:
    """The parts of records that the text cites, such as "ADR-4 D7"."""
    for record, passages in cited_parts(index, text, near):
        yield from (Pick(record, each, "cited") for each in passages[:MOST_OF_A_PART])


def decided(index: Index, record: Source, reason: str) -> list[Pick]:
    """The first thing that a record decides, if it decides anything."""
    passages = passages_of(index, record)
    lead = lead_of(passages)
    return [Pick(record, each, reason) for each in ([lead] if lead else passages[:1])]


def may_be_quoted(index: Index, files: Iterable[str]) -> Callable[[Source], bool]:
    """A test for sources that stand and may govern these files. While no file is known, any may."""
    scopes, known = Scopes(index), list(files)

    def test(source: Source) -> bool:
        # A rejected ADR says what not to do.
        stands = not source.is_retired or (source.state == "rejected" and source.kind == "adr")
        return stands and (not known or scopes.governs(source.path, known))

    return test
