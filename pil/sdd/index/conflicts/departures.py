"""A statement on an ADR's own subject that takes an option which it rejected, or another value or choice."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import product, takewhile
from typing import NamedTuple

from sdd.index.conflicts.claims import MOST_RIVALS, comparable, standing_claims
from sdd.index.conflicts.model import Clash, Verdict
from sdd.index.index import Index
from sdd.index.precedence import standing
from sdd.read.claims.claim import Claim
from sdd.read.claims.values import exclude_each_other
from sdd.read.claims.words import Word, contrast, has, stems_of, words_of
from sdd.read.model.source import Source
from sdd.read.model.statement import Statement
from sdd.read.prose import sentences

_OPTION_PARTS = re.compile(r"[:;—–,(]| - |\. ")
_SHORT_NAME = re.compile(r"\(([A-Z0-9]{2,8})\)")


class Decision(NamedTuple):
    """The first thing that an ADR decides."""

    claim: Claim
    title: list[Word]
    topic: frozenset[str]  # the stems of both


class Option(NamedTuple):
    statement: Statement
    name: str
    stems: frozenset[str]
    decision: Decision


class Departures:
    """What the ADRs decide and reject, filed under words of which a statement must hold one to depart."""

    def __init__(self, index: Index) -> None:
        self._options: dict[str, list[Option]] = defaultdict(list)
        self._by_value: dict[tuple[str, str], list[Decision]] = defaultdict(list)
        for adr in sorted(index.adrs.all, key=lambda adr: (standing(adr), adr.path, adr.first_line)):
            if not (decision := _decision(index, adr)):
                continue
            for key in _value_keys(decision.claim):
                if len(self._by_value[key]) < MOST_RIVALS:
                    self._by_value[key].append(decision)
            for statement in index.statements_of(adr, ["rejected_option"]):
                for option in _options(statement, decision) if comparable(index, statement) else ():
                    self._options[_key(option.stems)].append(option)

    def suspects(self, index: Index) -> Iterator[str]:
        """The IDs of the statements that have the words for it."""
        valued = {stem for _, stem in self._by_value}
        for claim in index.claims() if self._options or valued else ():
            stems = frozenset(claim.stems.split())
            if (claim.has_values and not valued.isdisjoint(stems)) or self._named_in(stems):
                yield claim.statement

    def among(self, claims: list[Claim]) -> Iterator[Clash]:
        for claim in claims:
            for option in self._named_in(claim.stems):
                if _adopts(claim, option):
                    yield Clash(option.statement, claim.statement, Verdict("rejected", True, option.name))
            rivals = {id(each): each for key in _value_keys(claim) for each in self._by_value.get(key, ())}
            for decision in rivals.values():
                if verdict := _differs(claim, decision):
                    yield Clash(decision.claim.statement, claim.statement, verdict)

    def _named_in(self, stems: frozenset[str]) -> list[Option]:
        keys = sorted(self._options.keys() & stems)
        return [option for key in keys for option in self._options[key] if option.stems <= stems]


def _value_keys(claim: Claim) -> list[tuple[str, str]]:
    """What a sentence measures or chooses, with each of its other words."""
    measures = {value.measure for value in claim.quantities + claim.choices}
    return sorted(product(measures, claim.stems - claim.value_stems))


def _key(stems: frozenset[str]) -> str:
    """The longest is likely to be the rarest."""
    return max(sorted(stems), key=len)


def _decision(index: Index, adr: Source) -> Decision | None:
    for statement in index.statements_of(adr, ["decision"]):
        for claim in standing_claims(index, statement):
            title = words_of(adr.title, claim.language)
            return Decision(claim, title, claim.stems.union(stems_of(title)))
    return None


def _options(statement: Statement, decision: Decision) -> Iterator[Option]:
    """A rejected option by its name, without its label and its reason, and by its abbreviation."""
    language = decision.claim.language
    parts = (words_of(part, language) for part in _OPTION_PARTS.split(statement.text.replace("*", "")))
    named = next((words for words in parts if words and not has(words[:1], "option")), [])
    named = list(takewhile(lambda word: not word.concepts & {"reason", "linking"}, named))
    # Two words of its own name it well enough: "a shared folder" for "a shared folder on the network".
    head = list(takewhile(lambda word: "setting" not in word.concepts, named))
    if len(set(stems_of(head)) - decision.topic) > 1:
        named = head
    short = _SHORT_NAME.search(statement.text[:80])
    for words in (named, words_of(short[1], language) if short else []):
        stems = frozenset(stems_of(words))
        own = [stem for stem in stems - decision.topic if not stem.isdigit()]
        if own and not any(has(words, concept) for concept in ("negation", "qualifying", "alone")):
            yield Option(statement, " ".join(word.typed for word in words), stems, decision)


def _adopts(claim: Claim, option: Option) -> bool:
    decided = option.decision.claim
    chosen = [stem for value in decided.choices for stem in stems_of(decided.words[value.start : value.end])]
    return (
        claim.is_outright
        and claim.subject.isdisjoint(option.stems - option.decision.topic)  # "The Redis trial" only names it
        and claim.stems.isdisjoint(chosen)
        and _on_its_subject(
            claim, option.decision, option.stems, len(option.stems - option.decision.topic) > 1
        )
    )


def _differs(claim: Claim, decision: Decision) -> Verdict | None:
    decided = decision.claim
    if any(each.denies or has(each.words, "qualifying") for each in (decided, claim)):
        return None
    if _another_choice(decided, claim):
        kind, values = "choice", decided.choices + claim.choices
    elif _another_quantity(decided, claim):
        kind, values = "value", decided.quantities + claim.quantities
    else:
        return None
    if not _on_its_subject(claim, decision, frozenset(), kind == "value"):
        return None
    return Verdict(kind, True, " / ".join(value.typed for value in values))


def _another_choice(decided: Claim, claim: Claim) -> bool:
    """Each names one choice after the same two words, such as "stored in", and not the other's."""
    if not all(len(each.choices) == 1 and each.is_outright for each in (decided, claim)):
        return False
    one, other = decided.choices[0], claim.choices[0]
    leads = decided.words[: one.start][-2:], claim.words[: other.start][-2:]
    return (
        [word.stem or word.plain for word in leads[0]] == [word.stem or word.plain for word in leads[1]]
        and "means" in leads[0][-1].concepts
        and exclude_each_other(one, other)
        and claim.stems.isdisjoint(stems_of(decided.words[one.start : one.end]))
        and decided.stems.isdisjoint(stems_of(claim.words[other.start : other.end]))
    )


def _another_quantity(decided: Claim, claim: Claim) -> bool:
    if not len(decided.quantities) == len(claim.quantities) == 1:
        return False
    one, other = decided.quantities[0], claim.quantities[0]
    if one.measure != other.measure or not exclude_each_other(one, other):
        return False
    # One thing has many sizes and times. The two must share a word for this one, or both be its limit.
    if one.measure.startswith(("count", "version")) or (one.bound and one.bound == other.bound):
        return True
    return bool((decided.stems & claim.stems) - decided.subject - decided.value_stems)


def _on_its_subject(claim: Claim, decision: Decision, option: frozenset[str], specific: bool) -> bool:
    """It is about the ADR's subject, and is limited to no case of its own.

    One word is too little for a subject, unless both have just that one, or what differs is `specific`.
    """
    decided, topic = decision.claim, decision.topic
    values = option | claim.value_stems | decided.value_stems
    if contrast(decided.words + decision.title, claim.words, besides=values):
        return False
    shared = (claim.stems & topic) - values
    # An option of several words is seldom named by chance, so less need be said of its subject.
    is_one_sentence = len(sentences(claim.statement.text)) == 1
    if option and specific and is_one_sentence and (len(shared) > 1 or not shared.isdisjoint(claim.subject)):
        return True
    if not claim.settings <= topic | option:
        return False
    if claim.subject <= topic:
        return specific or len(claim.subject) > 1 or claim.subject == decided.subject
    if not claim.subject.isdisjoint(topic) and decided.subject <= claim.stems:
        return specific or len(decided.subject) > 1
    return _names_all_of(claim, decided.subject - values) or _names_all_of(
        claim, frozenset(stems_of(decision.title)) - values
    )


def _names_all_of(claim: Claim, subject: frozenset[str]) -> bool:
    """A note such as "Raised the cap on lecture uploads" has no subject of its own to be about instead."""
    has_own_subject = has(claim.words, "linking") and claim.subject.isdisjoint(subject)
    return len(subject) > 1 and subject <= claim.stems and not has_own_subject
