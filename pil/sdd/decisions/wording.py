"""What a sentence says about the decision that it cites: delivers, declines or reduces it."""

import re
from functools import lru_cache
from typing import Literal

from sdd.decisions import phrases
from sdd.decisions.citations import Citation
from sdd.decisions.phrases import plain
from sdd.decisions.plans import Sentence

Verdict = Literal["delivers", "declines", "reduces"]
REACH = 160  # characters on each side of a citation that can be about it


def judge(sentence: Sentence, cited: Citation, following: str, decision: str) -> Verdict:
    """`following` is what the task says next, if that cites nothing.

    A phrase that the decision itself uses is no shortfall: a task may repeat that it "is deferred".
    """
    before = sentence.text[max(0, cited.start - REACH) : cited.start].replace("§", "")
    after = sentence.text[cited.end : cited.end + REACH].replace("§", "")
    return _verdict(f"{before}§{after}", sentence.lead, following[:REACH], decision)


@lru_cache(maxsize=100)
def _verdict(*texts: str) -> Verdict:
    near, lead, following, own = map(plain, texts)
    if _declines(near, lead, own):
        return "declines"
    return "reduces" if _reduces(near, following, own) else "delivers"


def _declines(near: str, lead: str, own: str) -> bool:
    rules_out = phrases.RULES_OUT.search(own)
    for match in phrases.DECLINES.finditer(near):
        outright = match[0].endswith("§") and ":" not in match[0]
        if (outright or not rules_out) and not _denied(match, reach=20):
            return True
    return near.startswith("§") and not rules_out and bool(phrases.LIST_OF_DROPPED.search(lead))


def _reduces(near: str, following: str, own: str) -> bool:
    def said(pattern: re.Pattern[str], text: str, reach: int = 80) -> list[str]:
        found = (match for match in pattern.finditer(text) if not _denied(match, reach))
        return [match[0] for match in found if match[0].replace("§", "").strip() not in own]

    if said(phrases.REDUCES, near) or said(phrases.FOR_NOW, near, reach=5):
        return True
    # Alone, a word such as "static" or "stub" is everyday speech; it takes a second sign.
    wider = f"{near} {following}"
    makeshift = [word for word in said(phrases.MAKESHIFT, wider) if word[:5] not in own]
    if makeshift and said(phrases.PUT_OFF, wider):
        return True
    stand_ins = {word[:4] for word in makeshift if phrases.STAND_IN.fullmatch(word)}
    offered = len(stand_ins) > 1 or (stand_ins and said(phrases.A_STAND_IN, near))
    return bool(offered) and not phrases.TESTING.search(wider)


def _denied(match: re.Match[str], reach: int = 80) -> bool:
    """Whether the words before a phrase turn it round, as in "no stub" and "do not skip D-01"."""
    before = match.string[max(0, match.start() - reach) : match.start()]
    clause = re.split("," if reach < 80 else r" (?:but|just|and use|mas) ", before)[-1]
    return not match[0].startswith("§") and bool(phrases.DENIED.search(clause))
