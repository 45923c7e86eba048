"""The stems by which the ledger knows a promoted kind of user. A change would undo those promotions."""

import re
from functools import cache

import Stemmer

from sdd.core.knowledge import table
from sdd.core.text import fold

_WORD = r"[\u3040-\u30ff\u4e00-\u9fff]|[^\W_\u3040-\u30ff\u4e00-\u9fff]{2,40}"


def frozen_stems(text: str) -> list[str]:
    """Stems that stay the same whatever becomes of the language files."""
    return list(filter(None, map(frozen_stem, re.findall(_WORD, fold(text)))))


@cache
def frozen_stem(word: str) -> str:
    frozen = table("identity")
    if word in frozen["stop_words"].split() or word.isdigit():
        return ""
    return str(Stemmer.Stemmer("english").stemWord(re.sub(frozen["endings"], "", word)))
