"""A statement on an ADR's own subject that takes an option which it rejected, or another value or choice."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from sdd.conflicts.claims import Claim, opening
from sdd.conflicts.model import Clash, Verdict
from sdd.conflicts.values import exclude_each_other
from sdd.conflicts.words import Word, contrast, has, stems_of, words_of
from sdd.index.index import Index
from sdd.model.statement import Statement

_OPTION_PARTS = re.compile(r"[:;—–,(]| - |\. ")
_SHORT_NAME = re.compile(r"\(([A-Z0-9]{2,8})\)")


class Decision(NamedTuple):
    """The first thing that an ADR decides."""

    claim: Claim
    title: list[Word]
    topic: frozenset[str]  # the stems of both


class Option(NamedTuple):
    learning: Statement
    name: str
    stems: frozenset[str]
    decision: Decision


def departures(index: Index, claims: list[Claim], rejected: list[Statement]) -> Iterator[Clash]:
    decisions = _decisions(index, claims)
    # Both are filed under one word that a statement must hold to depart from them.
    options: dict[str, list[Option]] = defaultdict(list)
    for learning in rejected:
        for option in _options(learning, decisions[learning.path]) if learning.path in decisions else ():
            options[_key(option.stems)].append(option)
    by_subject: dict[str, list[Decision]] = defaultdict(list)
    for decision in decisions.values():
        if decision.claim.subject and (decision.claim.quantities or decision.claim.choices):
            by_subject[_key(decision.claim.subject)].append(decision)
    for claim in claims:
        for stem in sorted(claim.stems):
            for option in options.get(stem, ()):
                if option.stems <= claim.stems and _adopts(claim, option):
                    yield Clash(option.learning, claim.learning, Verdict("rejected", True, option.name))
            for decision in by_subject.get(stem, ()):
                if decision.claim.subject <= claim.stems and (verdict := _differs(claim, decision)):
                    yield Clash(decision.claim.learning, claim.learning, verdict)


def _key(stems: frozenset[str]) -> str:
    """The longest is likely to be the rarest."""
    return max(sorted(stems), key=len)


def _decisions(index: Index, claims: list[Claim]) -> dict[str, Decision]:
    found: dict[str, Decision] = {}
    for claim in claims:
        source = index.source_of(claim.learning)
        if source.kind == "adr" and claim.learning.type == "decision" and source.path not in found:
            title = words_of(source.title)
            found[source.path] = Decision(claim, title, claim.stems.union(stems_of(title)))
    return found


def _options(learning: Statement, decision: Decision) -> Iterator[Option]:
    """A rejected option by its name, without its label and its reason, and by its abbreviation."""
    parts = (words_of(part) for part in _OPTION_PARTS.split(learning.text.replace("*", "")))
    named = next((words for words in parts if words and not has(words[:1], "option")), [])
    named = list(takewhile(lambda word: not word.concepts & {"reason", "unsettled", "linking"}, named))
    # Two words of its own name it well enough: "a shared folder" for "a shared folder on the network".
    head = list(takewhile(lambda word: "setting" not in word.concepts, named))
    if len(set(stems_of(head)) - decision.topic) > 1:
        named = head
    short = _SHORT_NAME.search(learning.text[:80])
    for words in (named, words_of(short[1]) if short else []):
        stems = frozenset(stems_of(words))
        if stems - decision.topic and not has(words, "negation") and not has(words, "qualifying"):
            yield Option(learning, " ".join(word.typed for word in words), stems, decision)


def _adopts(claim: Claim, option: Option) -> bool:
    decided = option.decision.claim
    chosen = [stem for value in decided.choices for stem in stems_of(decided.words[value.start : value.end])]
    return (
        claim.is_outright
        and claim.subject.isdisjoint(option.stems - option.decision.topic)  # "The Redis trial" only names it
        and claim.stems.isdisjoint(chosen)
        and _on_its_subject(claim, option.decision, option.stems)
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
    if not _on_its_subject(claim, decision, frozenset()):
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


def _on_its_subject(claim: Claim, decision: Decision, option: frozenset[str]) -> bool:
    """It opens with the ADR's subject, and is limited to no case of its own."""
    decided, topic = decision.claim, decision.topic
    head = stems_of(list(takewhile(lambda word: word.stem, opening(claim.words))))[:2]
    holds_subject = len(decided.subject) > 1 and decided.subject <= claim.stems and not topic.isdisjoint(head)
    same_opening = claim.subject <= topic and (len(claim.subject) > 1 or claim.subject == decided.subject)
    values = option | claim.value_stems | decided.value_stems
    return (
        (holds_subject or same_opening)
        and claim.settings <= topic | option
        and not contrast(decided.words + decision.title, claim.words, besides=values)
    )
