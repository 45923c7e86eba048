"""Running the rules over a project."""

from sdd.index.conflicts.claims import comparable, standing_claims
from sdd.index.conflicts.declared import announced, with_declaration
from sdd.index.conflicts.departures import Departures
from sdd.index.conflicts.model import Clash, wording
from sdd.index.conflicts.twins import twins
from sdd.index.index import Index
from sdd.index.precedence import standing
from sdd.index.scope import Scopes
from sdd.read.model.statement import Statement


def detect(index: Index) -> list[Clash]:
    scopes, departures = Scopes(index), Departures(index)
    suspects = index.with_ids({*index.said_two_ways(), *departures.suspects(index)})
    usable = [each for each in suspects if comparable(index, each)]
    usable.sort(key=lambda each: standing(index.source_of(each)))
    # Statements with the same words and the same scope count once, as the strongest of them.
    alike: dict[tuple[str, tuple[str, ...]], list[Statement]] = {}
    for each in usable:
        if each.type != "rejected_option":
            alike.setdefault((wording(each), scopes.of(each.path)), []).append(each)
    copies = {first.id: tuple(rest) for first, *rest in alike.values()}
    claims = [claim for first, *_ in alike.values() for claim in standing_claims(index, first)]

    # A statement that departs from an ADR's decision and takes its rejected option is one conflict.
    clashes: dict[tuple[str, str], Clash] = {}
    for clash in (*twins(index, claims), *departures.among(claims)):
        one, other = clash.one, clash.other
        first, second = index.source_of(one).key, index.source_of(other).key
        known = (first, other.id) in clashes or (second, one.id) in clashes
        if first != second and not known and scopes.overlap(one.path, other.path):
            whole = clash._replace(one_copies=copies.get(one.id, ()), other_copies=copies[other.id])
            clashes[first, other.id] = with_declaration(index, whole)
    return [*clashes.values(), *announced(index)]
