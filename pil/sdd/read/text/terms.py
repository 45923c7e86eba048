"""Text as the stems that ranking and search compare."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import filterfalse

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
LONGEST_KEPT = 40  # characters; a longer piece is a hash, or a phrase in a script without spaces
SAMPLE = 4000  # characters; enough to tell a document's language


def terms(text: str, language: str) -> list[str]:
    """The stems of a text in this language, in order, without stop words and bare numbers."""
    return joined_terms(text, language).split()


def joined_terms(text: str, language: str) -> str:
    """The same, joined by spaces."""
    return " ".join(filter(None, map(_stems(language).__getitem__, _pieces(text))))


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
    pieces = _pieces(text[:SAMPLE])
    said = [*filter(str.isascii, pieces), *_words(" ".join(filterfalse(str.isascii, pieces)))]
    counts = Counter(filter(_all_stop_words().__contains__, said))
    telling = {word for word in counts if len(word) > 1 or not word.isascii()}  # "a" may be an initial
    return max(languages(), key=lambda code: sum(counts[word] for word in telling & stop_words(code)))


def is_stop_word(folded: str) -> bool:
    """In any language."""
    return folded in _all_stop_words()


@cache
def stop_words(language: str) -> frozenset[str]:
    return frozenset(fold(tables("languages")[language].get("stop_words", "")).split())


@cache
def _all_stop_words() -> frozenset[str]:
    return frozenset[str]().union(*map(stop_words, languages()))


def _pieces(text: str) -> list[str]:
    """The text cut at every ASCII space and mark. Most pieces are words, and this is far quicker."""
    return text.encode(errors="replace").translate(_CUTS).decode().split()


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


class _Stems(dict[str, str]):
    """The stems of each piece of text, joined by spaces, and worked out when first asked for."""

    def __init__(self, language: str) -> None:
        known = tables("languages")[language]
        self.stemmer = Stemmer.Stemmer(known["stemmer"], 0) if "stemmer" in known else None
        self.ascii_stemmer = Stemmer.Stemmer(known["ascii_stemmer"], 0) if "ascii_stemmer" in known else None
        self.endings: dict[str, str] = known.get("endings", {})
        self.common = stop_words(language) | stop_words(ENGLISH)  # technical writing quotes English

    def __missing__(self, piece: str) -> str:
        stems = " ".join(filter(None, map(self._stem, _words(piece))))
        if len(piece) <= LONGEST_KEPT:
            self[piece] = stems
        return stems

    def _stem(self, word: str) -> str:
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


@cache
def _stems(language: str) -> _Stems:
    return _Stems(language)
