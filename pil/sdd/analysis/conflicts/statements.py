"""The learnings that can contradict one another, weighed so that they can be compared."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from sdd.analysis.conflicts.vocabulary import CONCEPTS, FAMILIES, NEED_CAPITAL, STEMS
from sdd.analysis.precedence import NO_AUTHORITY, standing
from sdd.learnings.model import Learning
from sdd.learnings.terms import terms
from sdd.sources.model import Source

if TYPE_CHECKING:
    from sdd.learnings.index import Index

# Statements of how things must be. The others tell what was done, and are compared only with these.
NORMS = ("decision", "constraint", "requirement", "rejected_option", "pattern", "contract")
TYPES = (*NORMS, "criterion", "metric", "task", "evidence", "finding")
_NO_CLAIM = ("question", "deferred", "discretion", "reference", "out_of_scope", "consequence")
_PROJECT_WIDE = ("adr", "rules", "semantic")
SMALL = 300  # learnings; a smaller project is weighed as if it had this many


@dataclass(slots=True, eq=False)
class Statement:
    learning: Learning
    source: Source
    standing: int
    binding: bool  # it speaks for the whole project, not for one feature
    concepts: set[str]  # its own, its families and its topic
    topic: frozenset[str] = frozenset()  # from its ADR's title
    # For an ADR's rejected option, what was decided instead: its text and its concepts.
    decision: str = ""
    chosen: frozenset[str] = frozenset()
    weight: float = 0
    copies: list[Learning] = field(default_factory=list)


def comparable(index: "Index", learning: Learning) -> bool:
    return (
        learning.type in TYPES
        and learning.role not in _NO_CLAIM
        and standing(index.sources[learning.path]) < NO_AUTHORITY
    )


def concepts_of(stems: Iterable[str]) -> set[str]:
    return {CONCEPTS.get(stem, stem) for stem in stems} - {""}


class Corpus:
    """Statements, strongest source first. Copies of one text are one statement."""

    def __init__(self, index: "Index", learnings: Iterable[Learning]) -> None:
        self.index = index
        self._topics: dict[str, frozenset[str]] = {}
        self._chosen: dict[str, tuple[str, frozenset[str]]] = {}
        usable = [learning for learning in learnings if comparable(index, learning)]
        standings = {path: standing(index.sources[path]) for path in {each.path for each in usable}}
        by_text: dict[tuple[str, str], Statement] = {}
        for learning in sorted(
            usable, key=lambda each: (standings[each.path], each.path, each.line, each.id)
        ):
            # "Redis" as a rejected option means something else in each document.
            key = (
                learning.text.removeprefix(learning.ref),
                learning.path * (learning.type == "rejected_option"),
            )
            if first := by_text.get(key):
                first.copies.append(learning)
            else:
                by_text[key] = self._statement(learning, standings[learning.path])
        self.statements = list(by_text.values())
        self.weights = self._weights({each for statement in self.statements for each in statement.concepts})
        for statement in self.statements:
            statement.weight = self.weigh(statement.concepts)
        # The more statements, the more pairs share words by chance, so the bars rise with the project.
        self.crowding = min(1.0, math.log10(max(1, index.count / SMALL)) / 2)

    def weigh(self, concepts: Iterable[str]) -> float:
        return math.fsum([self.weights.get(each, 3.0) for each in concepts])

    def share(self, concepts: set[str] | frozenset[str], found: set[str] | frozenset[str]) -> float:
        """How much of `concepts`, by weight, is in `found`."""
        return self.weigh(concepts & found) / self.weigh(concepts) if concepts else 0

    def similarity(self, one: Statement, other: Statement) -> float:
        return self.weigh(one.concepts & other.concepts) / math.sqrt(one.weight * other.weight or 1)

    def _statement(self, learning: Learning, place: int) -> Statement:
        source = self.index.sources[learning.path]
        concepts = concepts_of(learning.terms.split())
        concepts |= {FAMILIES[each] for each in concepts & FAMILIES.keys() if each not in NEED_CAPITAL}
        statement = Statement(learning, source, place, source.kind in _PROJECT_WIDE, concepts)
        if source.kind == "adr":
            if source.path not in self._topics:
                self._topics[source.path] = frozenset(concepts_of(terms(source.title)))
            statement.topic = self._topics[source.path]
            concepts |= statement.topic
            if learning.type == "rejected_option":
                statement.decision, statement.chosen = self._decided(source.path)
                concepts |= statement.chosen
        return statement

    def _decided(self, path: str) -> tuple[str, frozenset[str]]:
        if path not in self._chosen:
            decisions = self.index.learnings(paths=[path], types=["decision"])[:1]
            text, stems = (decisions[0].text, decisions[0].terms) if decisions else ("", "")
            self._chosen[path] = text, frozenset(concepts_of(stems.split()))
        return self._chosen[path]

    def _weights(self, concepts: set[str]) -> dict[str, float]:
        stems = {each: STEMS.get(each, [each]) for each in concepts if each[0] not in "+~"}
        counts = self.index.frequency([stem for group in stems.values() for stem in group])
        total = self.index.count + SMALL
        return {
            each: math.log(1 + total / (2 + sum(counts.get(stem, 0) for stem in group)))
            for each, group in stems.items()
        }
