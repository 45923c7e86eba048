"""Two statements that cannot both hold."""

from typing import Any, Literal, NamedTuple

from sdd.core.text import digest
from sdd.read.model.statement import Statement

Certainty = Literal["confirmed", "possible"]
HALF = 4  # characters of a conflict's ID that each side gives


class Verdict(NamedTuple):
    """What a rule says of a pair, before precedence and rulings."""

    kind: str  # superseded, amended, declared, rejected, polarity, value, choice or reported
    sure: bool
    detail: str = ""  # what differs, in the statements' own words


class Clash(NamedTuple):
    """A pair with its verdict. If one side declares the conflict, it is `other`."""

    one: Statement
    other: Statement
    verdict: Verdict
    one_copies: tuple[Statement, ...] = ()
    other_copies: tuple[Statement, ...] = ()

    @property
    def id(self) -> str:
        return conflict_id(statement_hash(self.one), statement_hash(self.other))

    @property
    def pair(self) -> frozenset[str]:
        """What a ruling is tied to."""
        return frozenset((statement_hash(self.one), statement_hash(self.other)))


class Conflict(NamedTuple):
    id: str
    certainty: Certainty
    sides: tuple[Statement, Statement]  # the winner first
    winner: Statement | None
    why: str
    blocking: bool  # confirmed, and neither precedence nor a human has settled it
    kind: str
    settled_by: str  # precedence, declaration or ruling; or empty
    # What must no longer be stated as true: the confirmed loser and its copies. A declared deviation has
    # none, since the rule that it departs from still holds everywhere else.
    losers: tuple[Statement, ...]
    copies: tuple[Statement, ...]  # either statement, repeated elsewhere

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "certainty": self.certainty,
            "kind": self.kind,
            "sides": [{"path": s.path, "line": s.line, "type": s.type, "text": s.text} for s in self.sides],
            "winner": self.winner.path if self.winner else None,
            "why": self.why,
            "settled_by": self.settled_by or None,
            "blocking": self.blocking,
            "copies": len(self.copies),
        }


def wording(statement: Statement) -> str:
    """The same for a statement wherever it stands, and however it is numbered or emphasised."""
    return (
        statement.text.replace("*", "").replace("`", "").removeprefix(statement.ref).strip(" .:").casefold()
    )


def statement_hash(statement: Statement) -> str:
    return digest(wording(statement))


def conflict_id(one: str, other: str) -> str:
    """Half from each statement's hash, so that the ID alone leads back to both."""
    return "C-" + "".join(sorted((one[:HALF], other[:HALF])))
