"""The learnings that can contradict one another, weighed so that they can be compared."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from sdd.conflicts.cues import CUES
from sdd.conflicts.model import wording
from sdd.conflicts.vocabulary import CONCEPTS, FAMILIES, GENERIC, NEED_CAPITAL, STEMS
from sdd.core.text import words
from sdd.graph.precedence import NO_AUTHORITY, PROJECT_WIDE, standing
from sdd.index.index import Index
from sdd.model.source import Source
from sdd.model.statement import Statement
from sdd.read.terms import terms

# Statements of how things must be. The others tell what was done, and are compared only with these.
NORMS = ("decision", "constraint", "requirement", "rejected_option", "pattern", "contract")
TYPES = (*NORMS, "criterion", "metric", "task", "evidence", "finding")
_NO_CLAIM = ("question", "deferred", "discretion", "reference", "out_of_scope", "consequence")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.) (?=[^a-z])")
_REFUSALS = {"no", *(phrase[0] for phrase, cue in CUES.items() if cue in ("not", "ban") and len(phrase) == 1)}
_SENTENCES = 5
_OPTION_LABEL = re.compile(
    r"\W*(?:(?:rejected|rejeitad[ao]|option|op[cç][aã]o|alternativ[ea])(?: \w{1,2}\b)?|[a-z]\b(?=[.)]))?\W*",
    re.I,
)
_OPTION_ENDS = re.compile(r"[:;—–]| \(| - |\. |, | because | porque | pois | due | was | is | foi ")
# By how many of a pair bind the whole project: the similarity at which it is worth a look, that at which a
# rule may be sure, and what a crowded project adds to both. Two features seldom mean the very same thing.
_BARS = ((0.36, 0.45, 0.5), (0.06, 0.2, 0.36), (0.3, 0.4, 0.35))
_FAMILY_WEIGHT = 3.0
LARGE = 15_000
SMALL = 300  # learnings; a smaller project is weighed as if it had this many


@dataclass(slots=True, eq=False)
class Claimed:
    """A learning, or one sentence of it."""

    learning: Statement
    source: Source
    standing: int
    binding: bool  # it speaks for the whole project, not for one feature
    plain: bool  # short and simple enough for the rules to be sure of what it says
    copies: list[Statement]
    concepts: set[str] = field(default_factory=set)  # its own, its families and its topic
    topic: frozenset[str] = frozenset()  # from its ADR's title
    # For an ADR's rejected option, what was decided instead: its text and its concepts.
    decision: str = ""
    chosen: frozenset[str] = frozenset()
    weight: float = 0
    position: int = 0
    bans: bool = False  # it may rule out a product, and says little else


def types_of(index: Index) -> tuple[str, ...]:
    """A large project's records of work outnumber its decisions, and are too costly to compare."""
    return TYPES if index.count < LARGE else (*NORMS, "task")


def comparable(index: Index, learning: Statement) -> bool:
    return (
        learning.type in types_of(index)
        and learning.role not in _NO_CLAIM
        and standing(index.source_of(learning)) < NO_AUTHORITY
    )


def _is_plain(text: str) -> bool:
    marks = text.count("`") // 2 + text.count("(") + text.count(":") + text.count('"')
    # A dash after a colon is a table's row, whose meaning is in the headers.
    return text.count(" ") < 40 and marks <= 4 and " — " not in text.partition(": ")[2]


def _parts(learning: Statement, binding: bool) -> list[tuple[str, bool]]:
    """The pieces of a learning to compare, each with whether a rule may be sure of it."""
    text = learning.text
    if learning.type == "rejected_option":
        return [(option_name(text), binding)]
    if binding:  # a rule often holds several decisions, one to a sentence
        return [(sentence, _is_plain(sentence)) for sentence in _SENTENCE_END.split(text)[:_SENTENCES]]
    if _is_plain(text):  # but a prohibition's "never" may stand in a heading, or be a guess
        return [(text, learning.role != "prohibition")]
    opening = _SENTENCE_END.split(text, maxsplit=1)[0]
    return [(opening, False)] if learning.type in NORMS and _is_plain(opening) else []


def option_name(text: str) -> str:
    """A rejected option without its label and its reason."""
    text = _OPTION_LABEL.sub("", text.replace("*", ""), count=1)
    return _OPTION_ENDS.split(text, maxsplit=1)[0].strip(" ._")


def crowding_of(index: Index) -> float:
    """From 0 to 1. The more statements, the more pairs share words by chance, so the bars rise with it."""
    return min(1.0, math.log10(max(1, index.count / SMALL)) / 2)


def bars_of(index: Index) -> list[tuple[float, float]]:
    return [(low + rise * crowding_of(index), high + rise * crowding_of(index)) for low, high, rise in _BARS]


def concepts_of(stems: Iterable[str]) -> set[str]:
    return {CONCEPTS.get(stem, stem) for stem in stems} - {""}


class Corpus:
    """Statements, strongest source first. Copies of one text are one statement."""

    def __init__(self, index: Index, learnings: Iterable[Statement], plain_only: bool = False) -> None:
        self.index = index
        self._topics: dict[str, frozenset[str]] = {}
        self._chosen: dict[str, tuple[str, frozenset[str]]] = {}
        usable = [learning for learning in learnings if comparable(index, learning)]
        standings = {path: standing(index.sources[path]) for path in {each.path for each in usable}}
        self.statements: list[Claimed] = []
        copies: dict[tuple[str, str], list[Statement]] = {}
        for learning in sorted(
            usable, key=lambda each: (standings[each.path], each.path, each.line, each.id)
        ):
            # "Redis" as a rejected option means something else in each document.
            key = (wording(learning), learning.path * (learning.type == "rejected_option"))
            if key in copies:
                copies[key].append(learning)
                continue
            copies[key] = []
            source = index.source_of(learning)
            binding = source.kind in PROJECT_WIDE
            for text, plain in _parts(learning, binding):
                if plain or not plain_only:
                    statement = Claimed(learning, source, standings[source.path], binding, plain, copies[key])
                    self._describe(statement, text)
        self.weights = self._weights({each for statement in self.statements for each in statement.concepts})
        for statement in self.statements:
            statement.weight = self.weigh(statement.concepts)
        self.crowding, self.bars = crowding_of(index), bars_of(index)

    def weigh(self, concepts: Iterable[str]) -> float:
        return math.fsum([self.weights.get(each, _FAMILY_WEIGHT) for each in concepts])

    def share(self, concepts: set[str] | frozenset[str], found: set[str] | frozenset[str]) -> float:
        """How much of `concepts`, by weight, is in `found`."""
        return self.weigh(concepts & found) / self.weigh(concepts) if concepts else 0

    def any_rare(self, concepts: set[str]) -> bool:
        """Whether one of them is in so few learnings that two which hold it are about the same thing."""
        few = min(12, max(3, self.index.count // 24))
        return any(self._counts.get(each, few + 1) <= few for each in concepts)

    def similarity(self, one: Claimed, other: Claimed) -> float:
        return self.weigh(one.concepts & other.concepts) / math.sqrt(one.weight * other.weight or 1)

    def _describe(self, statement: Claimed, text: str) -> None:
        learning, source = statement.learning, statement.source
        concepts = concepts_of(learning.terms.split() if text == learning.text else terms(text))
        concepts.update(
            [FAMILIES[each] for each in concepts if each in FAMILIES and each not in NEED_CAPITAL]
        )
        if not concepts:
            return
        if source.kind == "adr":
            if source.path not in self._topics:
                self._topics[source.path] = frozenset(concepts_of(terms(source.title)))
            statement.topic = self._topics[source.path]
            if learning.type == "rejected_option":
                statement.decision, statement.chosen = self._decided(source.path)
        statement.concepts = concepts | statement.topic | statement.chosen
        statement.position = len(self.statements)
        if statement.binding and len(concepts - GENERIC) <= 5:
            refuses = learning.type == "rejected_option" or learning.role == "prohibition"
            statement.bans = refuses or not _REFUSALS.isdisjoint(words(text))
        self.statements.append(statement)

    def _decided(self, path: str) -> tuple[str, frozenset[str]]:
        if path not in self._chosen:
            decisions = self.index.statements(paths=[path], types=["decision"])[:1]
            text = decisions[0].text if decisions else ""
            self._chosen[path] = text, frozenset(concepts_of(terms(_SENTENCE_END.split(text)[0])[:16]))
        return self._chosen[path]

    def _weights(self, concepts: set[str]) -> dict[str, float]:
        stems = {each: STEMS.get(each, [each]) for each in concepts if each[0] not in "+~"}
        counts = self.index.frequency([stem for group in stems.values() for stem in group])
        self._counts = {each: sum(counts[stem] for stem in group) for each, group in stems.items()}
        total = self.index.count + SMALL
        weights = {each: math.log(1 + total / (2 + count)) for each, count in self._counts.items()}
        return dict.fromkeys(concepts, _FAMILY_WEIGHT) | weights
