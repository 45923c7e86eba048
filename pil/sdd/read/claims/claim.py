"""What one sentence claims, in the form that the rules look up and compare."""

from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from sdd.read.claims.values import Value, choices, quantities
from sdd.read.claims.words import Word, has, language_of_statement, stems_of, words_of
from sdd.read.model.claim import ClaimKey
from sdd.read.model.statement import Statement
from sdd.read.prose import sentences

# The types of statement that say how things must be, and the roles in which one claims nothing.
TYPES = ("decision", "constraint", "requirement", "rejected_option", "pattern", "contract", "task")
_NO_CLAIM = "question deferred discretion reference out_of_scope consequence removed superseded".split()
_NOT_IN_SKELETON = frozenset(("article", "speaker", "linking", "negation", "at_most", "at_least"))
_VERBS = frozenset(("linking", "choosing", "keeping"))
_LONGEST_SUBJECT = 5
_SAMPLE = 120  # characters that tell a statement's language
_MOST_WORDS = 25  # a longer sentence says too much for any rule to be sure of it


class Claim(NamedTuple):
    statement: Statement
    language: str
    words: list[Word]
    stems: frozenset[str]
    subject: frozenset[str]
    denies: bool
    quantities: list[Value]
    choices: list[Value]

    def skeletons(self) -> list[tuple[str, Value | None]]:
        """The sentence but for its negation, and but for each value. Two that share one are said twice."""
        # "Use Redis" and "The timeout is 5 s" do not say what they are about. "Use Redis for holds" does.
        fewest_stems = 1 if has(self.words, "choosing") else 2
        found = []
        for value in (None, *self._open_values()):
            besides = self.words[: value.start] + self.words[value.end :] if value else self.words
            if len(stems_of(besides)) >= fewest_stems:
                found.append((self._skeleton(value), value))
        return found

    def way(self, value: Value | None) -> str:
        """What is left out of a skeleton."""
        return f"{'-' if self.denies else '+'}{value.typed if value else ''}"

    def _open_values(self) -> list[Value]:
        """Two things can both be denied, and both be allowed."""
        if self.denies or not (self.quantities or self.choices):
            return []
        if has(self.words, "adding"):
            return [value for value in self.quantities if value.bound]
        return self.quantities + self.choices

    def _skeleton(self, without: Value | None) -> str:
        parts = []
        for at, word in enumerate(self.words):
            if without and without.start <= at < without.end:
                if at == without.start:
                    parts.append(f"<{without.measure}>")
            elif "choosing" in word.concepts:
                parts.append("<choosing>")
            elif not word.concepts & _NOT_IN_SKELETON:
                parts.append(word.stem or word.plain)
        return " ".join(parts)

    @property
    def is_outright(self) -> bool:
        """It affirms, with no condition, exception or alternative."""
        return not (self.denies or has(self.words, "qualifying") or has(self.words, "adding"))

    @property
    def value_stems(self) -> frozenset[str]:
        """Those of its numbers, their units and its choices."""
        values = self.quantities + self.choices
        return frozenset(stem for value in values for stem in stems_of(self.words[value.start : value.end]))

    @property
    def settings(self) -> set[str]:
        """The cases that it is limited to: "staging" in "... in staging"."""
        words = [word for word in self.words if "article" not in word.concepts]
        opened = [word for before, word in pairwise(words) if "setting" in before.concepts]
        return set(stems_of(opened)) - self.value_stems


def may_claim(statement: Statement) -> bool:
    return statement.type in TYPES and statement.role not in _NO_CLAIM


def claim_keys(statement: Statement, usual_language: str) -> Iterator[ClaimKey]:
    for claim in claims_of(statement, usual_language) if may_claim(statement) else ():
        stems, has_values = " ".join(sorted(claim.stems)), bool(claim.quantities or claim.choices)
        for skeleton, value in claim.skeletons() or [("", None)]:
            yield ClaimKey(statement.path, statement.id, skeleton, claim.way(value), stems, has_values)


def claims_of(statement: Statement, usual_language: str) -> Iterator[Claim]:
    text = statement.text.replace("*", "").removeprefix(statement.ref).lstrip(" .:")
    language = language_of_statement(text[:_SAMPLE], usual_language)
    for words in _assertions(text, language):
        negations = sum("negation" in word.concepts for word in words)
        # A prohibition's "never" may stand in a heading, and two negations may or may not cancel.
        if negations > 1 or (statement.role == "prohibition" and not negations):
            continue
        if stems := frozenset(stems_of(words)):
            values = list(quantities(words)), list(choices(words))
            yield Claim(statement, language, words, stems, _subject(words), negations == 1, *values)


def _assertions(text: str, language: str) -> Iterator[list[Word]]:
    """Each short sentence or clause that states how things are, without the reason that it gives."""
    for clause in (part for sentence in sentences(text) for part in sentence.split("; ")):
        if clause.count(" ") > 2 * _MOST_WORDS or "?" in clause:
            continue
        words = list(takewhile(lambda word: "reason" not in word.concepts, words_of(clause, language)))
        if len(words) <= _MOST_WORDS and not has(words, "unsettled") and not has(words[:1], "pronoun"):
            yield words


def _subject(words: list[Word]) -> frozenset[str]:
    """The words before the verb. Where no verb is known, the first two that are not one."""
    before = list(takewhile(lambda word: not word.concepts & _VERBS, words))
    if len(before) < len(words) and 0 < len(stems_of(before)) <= _LONGEST_SUBJECT:
        return frozenset(stems_of(before))
    return frozenset(stems_of(opening(words))[:2])


def opening(words: list[Word]) -> list[Word]:
    """The sentence from the first thing that it names: "Built the basket ..." is about the basket."""
    words = [word for word in words if not word.concepts & {"speaker", "linking"}]
    if len(words) > 1 and "article" in words[1].concepts:
        words = words[1:]
    return words[next((at for at, word in enumerate(words) if word.stem), 0) :]
