"""The one conflict that wording proves: the same sentence with another number, name or negation."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from sdd.index.authority.scope import Scopes
from sdd.index.conflicts.model import Clash, statement_hash
from sdd.index.index import Index
from sdd.read.artifacts.claims import Claim, claims_of
from sdd.read.model.passage import Passage
from sdd.read.model.source import NO_AUTHORITY, standing

MOST_COMPARED = 20  # the strongest versions of one sentence, so that pairs do not grow without limit


def twins(index: Index) -> Iterator[Clash]:
    scopes = Scopes(index)
    for versions in _versions(index, scopes):
        for (one, first), (other, second) in combinations(versions[:MOST_COMPARED], 2):
            kind, detail = _difference(first, second)
            if kind and _have_one_subject(index, scopes, one, other, kind):
                yield Clash(one, other, kind, detail)


def _versions(index: Index, scopes: Scopes) -> Iterator[list[tuple[Passage, Claim]]]:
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
                distinct.setdefault(
                    (statement_hash(statement), scopes.of(statement.path)), (statement, claim)
                )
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


def _have_one_subject(index: Index, scopes: Scopes, one: Passage, other: Passage, kind: str) -> bool:
    """Two features, two packages or two ADRs may each say the same words of their own subject."""
    first, second = index.source_of(one), index.source_of(other)
    if first.feature and second.feature and first.feature != second.feature:
        return False
    if kind == "value" and first.traits.is_record and second.traits.is_record:
        titles = set(index.stems(first.title)), set(index.stems(second.title))
        if titles[0] - one.stems and titles[1] - other.stems and titles[0] != titles[1]:
            return False
    return first is not second and scopes.overlap(one.path, other.path)
