"""Conflicts that the documents announce themselves: supersedes, amends, replaces, deviates from."""

import re
from collections.abc import Iterator

from sdd.core.knowledge.words import Words
from sdd.core.text import fold
from sdd.index.conflicts.model import Clash
from sdd.index.index import Index
from sdd.read.artifacts.claims import TYPES, may_claim
from sdd.read.model.ids import adr_refs, cited_ids, id_key
from sdd.read.model.passage import Passage
from sdd.read.model.record_names import ADR
from sdd.read.model.source import NO_AUTHORITY, Source, standing

_DEPARTS = Words("conflicts.departs")
# "No deviation from ADR 3" declares nothing, and "ADR 4 supersedes ADR 3" reports another's declaration.
_NOT_DECLARING = Words("conflicts.not_declaring")
_REACH = 40  # characters on either side of the verb


def announced(index: Index) -> Iterator[Clash]:
    """Each superseded ADR with its successor, and each statement with the ADR that it departs from."""
    for adr in index.adrs.all:
        if adr.state == "superseded" and (successor := index.adrs.successor(adr.key)):
            old = next(iter(index.statements_of(adr, ["decision"])), None)
            if old and (new := _closest_decision(index, successor, old)):
                yield Clash(old, new, "superseded")
    citing = {source.path for source in index.parts.values() if index.adrs.cited_by(source)}
    for statement in index.statements(citing, TYPES):
        source = index.source_of(statement)
        if source.traits.is_record or standing(source) == NO_AUTHORITY or not may_claim(statement):
            continue
        for adr in _departed_from(index, statement):
            if not adr.is_retired and (rule := _closest_decision(index, adr, statement)):
                yield Clash(rule, statement, "declared")


def with_declaration(index: Index, clash: Clash) -> Clash:
    """The clash, marked as declared if either document says that the difference is meant."""
    for way in (clash, clash.flipped()):
        if kind := _declaration(index, way.one, way.other):
            return way._replace(kind=kind)
    return clash


def _declaration(index: Index, old: Passage, new: Passage) -> str:
    earlier, later = index.source_of(old), index.source_of(new)
    if later.declares_change(new.section, earlier):
        return "declared"
    if earlier.traits.is_record:
        if later in index.adrs.amenders(earlier.key):
            return "amended"
        if any(earlier in _departed_from(index, each) for each in index.statements_of(later)):
            return "amended" if later.traits.is_record else "declared"
    named = {id_key(each) for target in _targets(new) for each in cited_ids(target)}
    return "declared" if old.ref and id_key(old.ref) in named else ""


def _departed_from(index: Index, statement: Passage) -> list[Source]:
    """The ADRs that a statement says it departs from."""
    refs = [ref for target in _targets(statement) if ADR in target[:16] for ref in adr_refs(target)]
    found = (index.adrs.resolve(ref, statement.path) for ref in refs)
    return [adrs[0] for adrs in found if len(adrs) == 1]


def _targets(statement: Passage) -> Iterator[str]:
    """The words after the verb, in each clause by which a statement departs from something."""
    for clause in re.split(r"[.;]", fold(statement.text)):
        verb = _DEPARTS.search(clause)
        if verb and not _NOT_DECLARING.search(clause[: verb.start()][-_REACH:]):
            yield clause[verb.end() :][:_REACH].partition(":")[0].upper()


def _closest_decision(index: Index, adr: Source, to: Passage) -> Passage | None:
    decisions = index.statements_of(adr, ["decision"])
    return max(decisions, key=lambda each: len(to.stems & each.stems), default=None)
