"""Text as the stems that ranking and search compare."""

import re
from functools import cache

import Stemmer

from sdd.core.text import fold

_ENGLISH = """a about after all also an and any are as at be because been before being both but by can could
did do does each for from had has have here how if in into is it its just may more most must no not of on
one only or other our out over same shall should so some such than that the their them then there these they
this those through to under up us use used uses using via was we were what when where which while who why
will with within without would you your"""
_PORTUGUESE = """ao aos apenas apos as ate cada com como da das de dela dele deve devem do dos ela ele eles em
entre essa esse esta estao este foi ha isso ja mais mas mesmo na nao nas nem no nos num numa o onde os ou
para pela pelas pelo pelos pode por porque qual quando que sao se seja sem ser sera seu seus sobre sua suas
tambem tem ter todo todos toda todas um uma usa usar"""
STOP_WORDS = frozenset((_ENGLISH + " " + _PORTUGUESE).split())
# Scripts written without spaces have no words to split, so each character is a term.
_WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]|[^\W_\u3040-\u30ff\u4e00-\u9fff]{2,40}")
_ASCII_WORD = re.compile(r"[a-z0-9]{2,40}")
# Portuguese endings, without accents. They are cut in every text, so that a word has one stem whatever
# the language around it and a short query needs no language guess.
_ENDINGS = re.compile(
    r"(?<=...)(?:[ai]c(?:ao|oes)|[ai]mentos?|[ai]d[ao]s?|[aei]ndo|idades?|ar|[ao]s?|ao|oes|am)$"
)
_english = Stemmer.Stemmer("english", 0)


@cache
def stem(word: str) -> str:
    """The stem of a folded word; empty for a stop word or a bare number."""
    if word in STOP_WORDS or word.isdigit():
        return ""
    return str(_english.stemWord(_ENDINGS.sub("", word)))


def terms(text: str) -> list[str]:
    folded = fold(text)
    return list(filter(None, map(stem, (_ASCII_WORD if folded.isascii() else _WORD).findall(folded))))
