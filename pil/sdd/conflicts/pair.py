"""Two statements side by side: how much they share, and whether they speak of the same thing."""

from collections.abc import Iterable
from typing import NamedTuple

from sdd.conflicts.reading import Reading, read
from sdd.conflicts.statements import Claimed, Corpus
from sdd.conflicts.vocabulary import CONTRASTS, FAMILIES, GENERIC, concept

_TEST = concept("test")
_STAGING = frozenset(map(concept, ("staging", "sandbox")))
_SIDE_ENVIRONMENTS = CONTRASTS[0] - {concept("production")} | {_TEST}


class Side(NamedTuple):
    statement: Claimed
    says: Reading


def side(statement: Claimed) -> Side:
    learning = statement.learning
    if learning.type == "rejected_option":  # it claims nothing, but it is about its decision's subject
        decided = read(statement.decision)
        return Side(statement, Reading(subject=decided.subject, cues=decided.cues & {"all"}))
    says = read(learning.text)
    if learning.role == "prohibition" and not says.denials:  # the "never" stands above the list
        says = read(f"never {learning.text}")
    return Side(statement, says)


class Pair(NamedTuple):
    corpus: Corpus
    one: Side
    other: Side
    similarity: float
    close: bool  # they share enough for a rule to be sure

    @property
    def ways(self) -> tuple[tuple[Side, Side], ...]:
        return (self.one, self.other), (self.other, self.one)

    def flipped(self) -> "Pair":
        return self._replace(one=self.other, other=self.one)

    def elsewhere(self) -> bool:
        """Whether they speak of different environments, platforms or components."""
        one, other = self.one.statement.concepts, self.other.statement.concepts
        if _STAGING & (one ^ other):
            return True
        if any(line & one and line & other and not line & one & other for line in CONTRASTS):
            return True
        first, second = self.one.says, self.other.says
        if _TEST in second.subject and _TEST not in (first.affirmed or self.one.statement.chosen):
            return True
        # A writer who repeats the rest of a sentence and changes its subject means another thing.
        rest = (first.affirmed | first.denied or self.one.statement.chosen) - first.scope - FAMILIES.keys()
        changed = "all" not in first.cues and (self.other_subject() or self.narrowed())
        return changed and self.corpus.share(rest, second.affirmed) >= (0.4 if self.other_subject() else 0.7)

    def other_subject(self) -> bool:
        """Whether each has a subject that the other never mentions."""
        return all(
            (subject := a.says.subject - GENERIC or a.says.subject)
            and subject.isdisjoint(b.statement.concepts)
            and subject.isdisjoint(FAMILIES)
            for a, b in self.ways
        )

    def same_subject(self) -> bool:
        """Whether each mentions the other's subject, and they do not both narrow it in their own way."""
        named = all(not a.says.subject or a.says.subject & b.statement.concepts for a, b in self.ways)
        return named and not self.narrowed()

    def narrowed(self) -> bool:
        """Whether each limits its subject with words that the other lacks."""
        scopes = [(a.says.scope - FAMILIES.keys(), b.statement.concepts) for a, b in self.ways]
        return all(scope and self.corpus.share(scope, theirs) < 0.6 for scope, theirs in scopes)

    def shares_more_than(self, concepts: Iterable[str]) -> bool:
        """Whether they have a subject in common, apart from these concepts."""
        shared = (self.one.statement.concepts & self.other.statement.concepts) - GENERIC
        return any(each[0] not in "+~" for each in shared.difference(concepts))

    def in_doubt(self) -> bool:
        """Whether something that the rules cannot weigh may let both hold."""
        aside = (self.one.statement.concepts ^ self.other.statement.concepts) & _SIDE_ENVIRONMENTS
        set_apart = any(
            a.says.setting and a.says.setting.isdisjoint(b.statement.concepts) for a, b in self.ways
        )
        return bool(aside) or set_apart or "old" in self.one.says.cues | self.other.says.cues
