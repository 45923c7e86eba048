"""The claims of the statements that stand."""

from collections.abc import Iterator

from sdd.index.index import Index
from sdd.index.precedence import NO_AUTHORITY, standing
from sdd.read.claims.claim import Claim, claims_of, may_claim
from sdd.read.model.statement import Statement

MOST_RIVALS = 20  # a claim meets this many of the strongest that are like it, so that pairs grow linearly


def comparable(index: Index, statement: Statement) -> bool:
    return may_claim(statement) and standing(index.source_of(statement)) < NO_AUTHORITY


def standing_claims(index: Index, statement: Statement) -> Iterator[Claim]:
    if comparable(index, statement):
        yield from claims_of(statement, index.source_of(statement).language)
