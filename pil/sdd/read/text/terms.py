"""Text as the stems that ranking and search compare."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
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
# For UTF-8: ASCII letters in lower case, and a space for every other ASCII character but the digits.
_CUTS = bytes(byte if byte > 127 or chr(byte).isalnum() else ord(" ") for byte in range(256)).lower()
LONGEST_KEPT = (
    40  # characters; in a script without spaces, a longer piece is a phrase that will not come again
)
SAMPLE = 4000  # characters; enough to tell a document's language


def terms(text: str, language: str) -> list[str]:
    """The stems of a text in this language, in order, without stop words and bare numbers."""
    return joined_terms(text, language).split()


def joined_terms(text: str, language: str) -> str:
    """The same, joined by spaces."""
    return _stems(language).of(text)


def query_terms(text: str, among: Iterable[str]) -> list[str]:
    """The stems under which documents in any of these languages would hold the words of a query."""
    codes = list(among)
    common = frozenset[str]().union(*map(stop_words, codes))
    found: list[str] = []
    for word in _words(text):
        if word not in common:
            found += dict.fromkeys(filter(None, (_stemmer(code).stem(word) for code in codes)))
    return found


def language_of(text: str) -> str:
    """The language whose stop words are most of the text. In doubt, English."""
    votes = Counter(_VOTES.of(text[:SAMPLE]).split())
    return max(languages(), key=votes.__getitem__)


def is_stop_word(folded: str) -> bool:
    """In any language."""
    return folded in _stop_word_of()


@cache
def stop_words(language: str) -> frozenset[str]:
    return frozenset(fold(tables("languages")[language].get("stop_words", "")).split())


@cache
def _stop_word_of() -> dict[str, str]:
    """The languages in which each word is a stop word, joined by spaces."""
    codes: dict[str, str] = {}
    for code in languages():
        codes |= {word: f"{codes.get(word, '')} {code}" for word in stop_words(code)}
    return codes


def _words(text: str) -> list[str]:
    folded = fold(text)
    if folded.isascii() or not re.search(_UNSPACED, folded):
        return _WORD.findall(folded)
    found: list[str] = []
    for run, word in re.findall(_RUN_OR_WORD, folded):
        found += _pairs(run) if run else [word]
    return found


def _pairs(run: str) -> list[str]:
    """Without a dictionary, every two neighbouring characters stand in for the words."""
    return [run[at : at + 2] for at in range(max(1, len(run) - 1))]


class _ByWord(dict[str, str]):
    """Puts something in the place of each word. It remembers every piece, since folding is slow."""

    def __init__(self, replace: Callable[[str], str]) -> None:
        self.replace = replace

    def of(self, text: str) -> str:
        pieces = text.encode(errors="replace").translate(_CUTS).decode().split()
        return " ".join(filter(None, map(self.__getitem__, pieces)))

    def __missing__(self, piece: str) -> str:
        replaced = " ".join(filter(None, map(self.replace, _words(piece))))
        if len(piece) <= LONGEST_KEPT:
            self[piece] = replaced
        return replaced


class _Stemmer:
    def __init__(self, language: str) -> None:
        known = tables("languages")[language]
        self.stemmer = Stemmer.Stemmer(known["stemmer"], 0) if "stemmer" in known else None
        self.ascii_stemmer = Stemmer.Stemmer(known["ascii_stemmer"], 0) if "ascii_stemmer" in known else None
        self.endings: dict[str, str] = known.get("endings", {})
        self.common = stop_words(language) | stop_words(ENGLISH)  # technical writing quotes English

    def stem(self, word: str) -> str:
        """Of a folded word; empty for one that is not searched."""
        if word in self.common or word.isdigit():
            return ""
        if self.ascii_stemmer and word.isascii():
            return str(self.ascii_stemmer.stemWord(word))
        return fold(self.stemmer.stemWord(self._accented(word))) if self.stemmer else word

    def _accented(self, word: str) -> str:
        for bare, accented in self.endings.items():
            if word.endswith(bare):
                return word.removesuffix(bare) + accented
        return word


_stemmer = cache(_Stemmer)
_VOTES = _ByWord(lambda word: _stop_word_of().get(word, ""))


@cache
def _stems(language: str) -> _ByWord:
    return _ByWord(_stemmer(language).stem)
