"""Two statements that cannot both hold, and what tells one such pair from another."""

from typing import Any, Literal, NamedTuple

from sdd.core.text import digest
from sdd.read.model.passage import Passage


class Clash(NamedTuple):
    """A pair, before precedence and rulings. If one side declares the conflict, it is `other`."""

    one: Passage
    other: Passage
    kind: str  # superseded, amended, declared, polarity, value, choice or reported
    detail: str = ""  # the words that differ, or the reason that a report gives
    is_sure: bool = True  # False for a report without --sure

    @property
    def pair(self) -> frozenset[str]:
        """What a ruling is tied to."""
        return frozenset((statement_hash(self.one), statement_hash(self.other)))

    @property
    def id(self) -> str:
        return "C-" + "".join(sorted(side[:4] for side in self.pair))

    def flipped(self) -> "Clash":
        return self._replace(one=self.other, other=self.one)


class Ruling(NamedTuple):
    winner: str | None  # a statement's hash; None for "no conflict"
    by: str
    why: str


class Conflict(NamedTuple):
    """A pair, with the side that holds and the reason."""

    id: str
    certainty: Literal["confirmed", "possible"]
    sides: tuple[Passage, Passage]  # the winner first
    winner: Passage | None
    why: str
    blocking: bool  # it is confirmed, and only a human can settle it
    kind: str
    settled_by: str  # precedence, declaration or ruling; or empty
    # The side that lost, and its copies. A declared deviation has none, since the rule that it departs from
    # holds everywhere else. Nor has a report until a human rules on it.
    losers: tuple[Passage, ...]
    copies: tuple[Passage, ...]  # either statement, repeated elsewhere

    @property
    def contested(self) -> tuple[Passage, ...]:
        """What must not be stated as true. A report alone takes nothing out of force."""
        if self.blocking and self.kind != "reported":
            return self.sides + self.copies
        return self.losers

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "certainty": self.certainty,
            "kind": self.kind,
            "sides": list(map(_located, self.sides)),
            "winner": self.winner.path if self.winner else None,
            "why": self.why,
            "settled_by": self.settled_by or None,
            "blocking": self.blocking,
            "copies": len(self.copies),
        }


def _located(side: Passage) -> dict[str, Any]:
    return {"path": side.path, "line": side.line, "type": side.type, "text": side.summary or side.text}


def statement_hash(statement: Passage) -> str:
    """The same for a statement wherever it stands, and however it is numbered or emphasised."""
    text = (statement.summary or statement.text).replace("*", "").replace("`", "")
    return digest(text.removeprefix(statement.ref).strip(" .:").casefold())
