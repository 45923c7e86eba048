"""Two statements side by side: how much they share, and whether they speak of the same thing."""

from typing import NamedTuple

from sdd.analysis.conflicts.reading import Reading, read
from sdd.analysis.conflicts.statements import Corpus, Statement
from sdd.analysis.conflicts.vocabulary import CONTRASTS, FAMILIES, GENERIC, concept

_STAGING = frozenset(map(concept, ("staging", "sandbox")))
_SIDE_ENVIRONMENTS = CONTRASTS[0] - {concept("production")} | {concept("test")}


class Side(NamedTuple):
    statement: Statement
    says: Reading


def side(statement: Statement) -> Side:
    learning = statement.learning
    if learning.type == "rejected_option":  # it claims nothing, but it is about its decision's subject
        return Side(statement, Reading(subject=read(statement.decision).subject))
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

    def flipped(self) -> "Pair":
        return self._replace(one=self.other, other=self.one)

    def elsewhere(self) -> bool:
        """Whether they speak of different environments, platforms or components."""
        one, other = self.one.statement.concepts, self.other.statement.concepts
        if _STAGING & (one ^ other):
            return True
        if any(line & one and line & other and not line & one & other for line in CONTRASTS):
            return True
        # A writer who repeats the rest of a sentence and changes its subject means another thing.
        rest = (self.one.says.affirmed or self.one.statement.chosen) - self.one.says.subject - FAMILIES.keys()
        return self.other_subject() and self.corpus.share(rest, self.other.says.affirmed) >= 0.4

    def other_subject(self) -> bool:
        """Whether each has a subject that the other never mentions."""
        return all(
            (subject := a.says.subject - GENERIC or a.says.subject)
            and subject.isdisjoint(b.statement.concepts)
            and subject.isdisjoint(FAMILIES)
            for a, b in ((self.one, self.other), (self.other, self.one))
        )

    def same_subject(self) -> bool:
        return not self.other_subject() and any(
            not a.says.subject or self.corpus.share(a.says.subject, b.statement.concepts) >= 0.45
            for a, b in ((self.one, self.other), (self.other, self.one))
        )

    def in_doubt(self) -> bool:
        """Whether something that the rules cannot weigh may let both hold."""
        aside = (self.one.statement.concepts ^ self.other.statement.concepts) & _SIDE_ENVIRONMENTS
        return bool(aside) or "old" in self.one.says.cues | self.other.says.cues
