"""The conflicts that documents declare, and those that wording proves.

A declaration says "supersedes", "amends" or "deviates from". Wording proves only twins: the same sentence
with another number, name or negation.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

from sdd.core.knowledge.words import Words
from sdd.core.text import fold
from sdd.index.authority.scope import scopes_of
from sdd.index.conflicts.model import Clash, statement_hash
from sdd.index.index import Index
from sdd.read.artifacts.claims import TYPES, Claim, claims_of, may_claim
from sdd.read.model.ids import adr_refs, cited_ids, id_key
from sdd.read.model.passage import Passage
from sdd.read.model.record_names import ADR
from sdd.read.model.source import NO_AUTHORITY, Source, standing

_DEPARTS = Words("conflicts.departs")
# "No deviation from ADR 3" declares nothing, and "ADR 4 supersedes ADR 3" reports another's declaration.
_NOT_DECLARING = Words("conflicts.not_declaring")
_REACH = 40  # characters on either side of the verb
MOST_COMPARED = 20  # the strongest versions of one sentence, so that pairs do not grow without limit


def detected(index: Index) -> Iterable[Clash]:
    """A statement that declares a deviation and also words it as a twin is one conflict."""
    clashes: dict[tuple[str, str], Clash] = {}
    for clash in [*(_with_declaration(index, twin) for twin in _twins(index)), *_announced(index)]:
        clashes.setdefault((index.source_of(clash.one).key, clash.other.id), clash)
    return clashes.values()


def _announced(index: Index) -> Iterator[Clash]:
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


def _with_declaration(index: Index, clash: Clash) -> Clash:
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


def _twins(index: Index) -> Iterator[Clash]:
    for versions in _versions(index):
        for (one, first), (other, second) in combinations(versions[:MOST_COMPARED], 2):
            kind, detail = _difference(first, second)
            if kind and _have_one_subject(index, one, other, kind):
                yield Clash(one, other, kind, detail)


def _versions(index: Index) -> Iterator[list[tuple[Passage, Claim]]]:
    """The ways in which each sentence is said, strongest first. Copies with the same scope count as one."""
    by_skeleton = defaultdict(list)
    for statement in sorted(index.said_two_ways(), key=lambda each: standing(index.source_of(each))):
        for claim in claims_of(statement) if standing(index.source_of(statement)) < NO_AUTHORITY else ():
            by_skeleton[claim.skeleton].append((statement, claim))
    for said in by_skeleton.values():
        ways = {(index.source_of(statement), claim) for statement, claim in said}
        # Where one document says a sentence in two ways, its meaning lies in what stands around it.
        if len(ways) == len(dict(ways)):
            distinct: dict[object, tuple[Passage, Claim]] = {}
            for statement, claim in said:
                scope = scopes_of(index).of(statement.path)
                distinct.setdefault((statement_hash(statement), scope), (statement, claim))
            yield list(distinct.values())


def _difference(one: Claim, other: Claim) -> tuple[str, str]:
    """The kind of conflict, and the words that differ. Both are empty unless exactly one thing differs."""
    same_number = one.number == other.number
    same_name = one.name.lower() in other.name.lower() or other.name.lower() in one.name.lower()
    if bool(one.negation) != bool(other.negation):
        return ("polarity", one.negation or other.negation) if same_number and same_name else ("", "")
    if one.negation or same_number == same_name:
        return "", ""
    if same_name:
        return "value", f"{one.number} / {other.number}"
    return "choice", f"{one.name} / {other.name}"


def _have_one_subject(index: Index, one: Passage, other: Passage, kind: str) -> bool:
    """Two features, two packages or two ADRs may each say the same words of their own subject."""
    first, second = index.source_of(one), index.source_of(other)
    if first.feature and second.feature and first.feature != second.feature:
        return False
    if kind == "value" and first.traits.is_record and second.traits.is_record:
        titles = set(index.stems(first.title)), set(index.stems(second.title))
        if titles[0] - one.stems and titles[1] - other.stems and titles[0] != titles[1]:
            return False
    return first is not second and scopes_of(index).overlap(one.path, other.path)
