"""A text as words that know their part in a sentence, by the lists of its language's file."""

import re
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from sdd.core.knowledge import table, tables
from sdd.core.knowledge.words import ENGLISH, Words, languages
from sdd.core.text import fold
from sdd.read.terms import terms

# The lists that make up a concept, besides its own under [conflicts].
_SHARED = {
    "negation": ("wording.negation",),
    "joining": ("wording.and",),
    "reason": ("options.reason",),
    "qualifying": ("wording.removal", "options.rejected"),
    "numbered": ("units.phase", "units.feature", "units.task", "units.option", "units.record"),
    "option": ("units.option", "options.rejected"),
}
# Concepts whose words carry no meaning of their own.
_GRAMMAR = frozenset(
    "article speaker pronoun linking choosing means setting joining negation reason at_most at_least".split()
)
_WORD = re.compile(r"`[^`]{1,80}`|\d++(?:[.,]\d++)*+|[^\W_]++(?:[./_][^\W_]++|-\d++|[+#])*+|%")
_LONGEST_PHRASE = 3


class Unit(NamedTuple):
    measure: str
    size: float


class Word(NamedTuple):
    typed: str
    plain: str  # lower case, without accents or marks
    stem: str  # empty for a word of grammar
    concepts: frozenset[str] = frozenset()
    number: int | None = None  # if it spells one out
    unit: Unit | None = None


class Lexicon:
    """The words of one language that the conflict rules know."""

    def __init__(self, language: str) -> None:
        self._language = language
        keys = tables("languages")[ENGLISH]
        self._concepts = _concepts(language)
        self._numbers = {int(number): Words(f"numbers.{number}", language) for number in keys["numbers"]}
        # Symbols such as "ms" are listed once, for all languages.
        self._units = {
            Unit(measure, size): Words(f"measures.{name}")
            for measure, sizes in table("measures").items()
            for name, size in sizes.items()
        }
        known = [*(words for _, words in self._concepts), *self._numbers.values(), *self._units.values()]
        self._known = re.compile("|".join(words.pattern for words in known))
        self._opens_phrase = {each.split()[0] for words in known for each in words.phrases if " " in each}
        self._spelled_out: dict[str, str] = tables("languages")[language].get("spelled_out", {})
        self._word, self._length = cache(self._look_up), cache(self._phrase_length)

    def read(self, text: str) -> list[Word]:
        text = text.replace("’", "'")
        for short, full in self._spelled_out.items():
            text = text.replace(short, full)
        typed = _WORD.findall(text)
        words, done = [], 0
        for at, word in enumerate(map(self._word, typed)):
            if at < done:
                continue
            if word.plain in self._opens_phrase:
                length = self._length(tuple(typed[at : at + _LONGEST_PHRASE]))
                word, done = self._word(" ".join(typed[at : at + length])), at + length
            words.append(word)
        return words

    def _phrase_length(self, typed: tuple[str, ...]) -> int:
        """How many of these words go together, as "at most" does."""
        for length in range(len(typed), 1, -1):
            if self._known.fullmatch(fold(" ".join(typed[:length]))):
                return length
        return 1

    def _look_up(self, typed: str) -> Word:
        plain = fold(typed.strip("`"))
        own_stem = "".join(terms(plain, self._language)) if plain.isalpha() else plain
        if not self._known.fullmatch(plain):
            return Word(typed, plain, own_stem)
        concepts = frozenset(concept for concept, words in self._concepts if plain in words)
        number = next((number for number, words in self._numbers.items() if plain in words), None)
        unit = next((unit for unit, words in self._units.items() if plain in words), None)
        return Word(typed, plain, "" if concepts & _GRAMMAR else own_stem, concepts, number, unit)


@cache
def _lexicon(language: str) -> Lexicon:
    return Lexicon(language)


def words_of(text: str, language: str) -> list[Word]:
    return _lexicon(language).read(text)


def language_of_statement(text: str, usual: str) -> str:
    """The language that knows most of its words, since a document may be too short to tell, or mixed."""
    said = fold(text).split()
    codes = dict.fromkeys([usual, *_languages_with_rules()])
    return max(codes, key=lambda code: sum(map(_vocabulary(code).__contains__, said)))


@cache
def _languages_with_rules() -> list[str]:
    return [code for code in languages() if "conflicts" in tables("languages")[code]]


@cache
def _vocabulary(language: str) -> frozenset[str]:
    return frozenset(phrase for _, words in _concepts(language) for phrase in words.phrases)


@cache
def _concepts(language: str) -> list[tuple[str, Words]]:
    lists = [(concept, f"conflicts.{concept}") for concept in tables("languages")[ENGLISH]["conflicts"]]
    lists += [(concept, key) for concept, shared in _SHARED.items() for key in shared]
    return [(concept, Words(key, language)) for concept, key in lists]


def has(words: list[Word], concept: str) -> bool:
    return any(concept in word.concepts for word in words)


def stems_of(words: list[Word]) -> list[str]:
    return [word.stem for word in words if word.stem]


def contrast(one: list[Word], other: list[Word], besides: frozenset[str]) -> bool:
    """Whether each puts its own word before the same one, as "access token" and "refresh token" do."""

    def narrowed(own: list[Word], theirs: list[Word]) -> set[str]:
        known = besides.union(stems_of(theirs), [""])
        return {head.stem for word, head in pairwise(own) if head.stem and word.stem not in known}

    return not narrowed(one, other).isdisjoint(narrowed(other, one))
