"""Text as the stems that ranking and search compare."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache

import Stemmer

from sdd.core.knowledge import tables
from sdd.core.knowledge.words import ENGLISH, languages
from sdd.core.text import fold

_HAN, _HIRAGANA, _KATAKANA = "\u3005\u3400-\u9fff", "\u3041-\u3096", "\u30a1-\u30fa\u30fc"
# A run of one script that is written without spaces, or else a word. These two are compiled on need.
_RUN_OR_WORD = rf"([{_HAN}]+|[{_HIRAGANA}]+|[{_KATAKANA}]+)|([^\W_\u3005\u3040-\u9fff]{{2,40}})"
_UNSPACED = "[^\0-\u303f]"
_WORD = re.compile(r"[^\W_]{2,40}")
_ONLY_WORDS = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256))
_IS_LETTER = bytes(bytes([byte]).isalnum() for byte in range(256))
_TOO_LONG = bytes([True] * 41)  # for one word
SAMPLE = 4000  # characters; enough to tell a document's language


def terms(text: str, language: str) -> list[str]:
    """The stems of a text in this language, in order, without stop words and bare numbers."""
    return list(filter(None, map(_stems(language).__getitem__, _words(text))))


def query_terms(text: str, among: Iterable[str]) -> list[str]:
    """The stems under which documents in any of these languages would hold the words of a query."""
    codes = list(among)
    common = frozenset[str]().union(*map(stop_words, codes))
    found: list[str] = []
    for word in _words(text):
        if word not in common:
            found += dict.fromkeys(filter(None, (_stems(code)[word] for code in codes)))
    return found


def language_of(text: str) -> str:
    """The language whose stop words are most of the text. In doubt, English."""
    votes = dict.fromkeys(languages(), 0)
    for codes, count in Counter(filter(None, map(_stop_word_of().get, _words(text[:SAMPLE])))).items():
        for code in codes.split():
            votes[code] += count
    return max(votes, key=votes.__getitem__)


def is_stop_word(folded: str) -> bool:
    """In any language."""
    return any(folded in stop_words(code) for code in languages())


@cache
def stop_words(language: str) -> frozenset[str]:
    return frozenset(fold(tables("languages")[language].get("stop_words", "")).split())


@cache
def _stop_word_of() -> dict[str, str]:
    """The languages in which each word is a stop word, joined by spaces."""
    codes: dict[str, str] = {}
    for code in languages():
        codes |= {word: f"{codes.get(word, '')} {code}" for word in stop_words(code) if not _is_initial(word)}
    return codes


def _is_initial(word: str) -> bool:
    return len(word) == 1 and word.isascii()


def _words(text: str) -> list[str]:
    """Initials may be among them. They have no stem."""
    folded = fold(text)
    if folded.isascii():  # a shortcut for the cold-learn benchmark: it takes a third of the pattern's time
        letters = folded.encode()
        if _TOO_LONG not in letters.translate(_IS_LETTER):
            return letters.translate(_ONLY_WORDS).decode().split()
    if not re.search(_UNSPACED, folded):
        return _WORD.findall(folded)
    found: list[str] = []
    for run, word in re.findall(_RUN_OR_WORD, folded):
        found += _pairs(run) if run else [word]
    return found


def _pairs(run: str) -> list[str]:
    """Without a dictionary, every two neighbouring characters stand in for the words."""
    return [run[at : at + 2] for at in range(max(1, len(run) - 1))]


class _Stems(dict[str, str]):
    """Each folded word's stem, worked out when first asked for; empty for a word that is not searched."""

    def __init__(self, language: str) -> None:
        known = tables("languages")[language]
        self.stemmer = Stemmer.Stemmer(known["stemmer"], 0) if "stemmer" in known else None
        self.ascii_stemmer = Stemmer.Stemmer(known["ascii_stemmer"], 0) if "ascii_stemmer" in known else None
        self.endings: dict[str, str] = known.get("endings", {})
        # Technical writing in any language quotes English.
        super().__init__(dict.fromkeys(stop_words(language) | stop_words(ENGLISH), ""))

    def __missing__(self, word: str) -> str:
        if word.isdigit() or _is_initial(word):
            stem = ""
        elif self.ascii_stemmer and word.isascii():
            stem = self.ascii_stemmer.stemWord(word)
        elif self.stemmer:
            stem = fold(self.stemmer.stemWord(self._accented(word)))
        else:
            stem = word
        self[word] = stem
        return stem

    def _accented(self, word: str) -> str:
        for bare, accented in self.endings.items():
            if word.endswith(bare):
                return word.removesuffix(bare) + accented
        return word


@cache
def _stems(language: str) -> _Stems:
    return _Stems(language)
