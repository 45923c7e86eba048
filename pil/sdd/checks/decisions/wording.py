"""What a sentence says about the decision that it cites: delivers, declines or reduces it."""

import re
from typing import Literal

from sdd.checks.decisions import phrases
from sdd.checks.decisions.citations import Citation
from sdd.checks.decisions.phrases import plain
from sdd.checks.decisions.plans import Sentence

Verdict = Literal["delivers", "declines", "reduces"]
REACH = 160  # characters on each side of a citation that can be about it


def judge(sentence: Sentence, cited: Citation, following: str, decision: str) -> Verdict:
    """`following` is what the task says next, if that cites nothing.

    A phrase that the decision itself uses is no shortfall: a task may repeat that it "is deferred".
    """
    before, after = (
        sentence.text[max(0, cited.start - REACH) : cited.start],
        sentence.text[cited.end :][:REACH],
    )
    near, own = plain(f"{before.replace('§', '')}§{after.replace('§', '')}"), plain(decision)
    if _declines(near, plain(sentence.lead), own):
        return "declines"
    return "reduces" if _reduces(near, plain(following[:REACH]), own) else "delivers"


def _declines(near: str, lead: str, own: str) -> bool:
    rules_out = phrases.RULES_OUT.search(own)
    for match in phrases.DECLINES.finditer(near):
        outright = match[0].endswith("§") and ":" not in match[0]
        if (outright or not rules_out) and not _denied(match, reach=20):
            return True
    return near.startswith("§") and not rules_out and bool(phrases.LIST_OF_DROPPED.search(lead))


def _reduces(near: str, following: str, own: str) -> bool:
    def said(pattern: re.Pattern[str], text: str) -> list[str]:
        found = (match for match in pattern.finditer(text) if not _denied(match))
        return [match[0] for match in found if match[0].replace("§", "").strip() not in own]

    if said(phrases.REDUCES, near) or said(phrases.FOR_NOW, near):
        return True
    # Alone, a word such as "static" or "stub" is everyday speech; it takes a second sign.
    wider = f"{near} {following}"
    makeshift = [word for word in said(phrases.MAKESHIFT, wider) if word[:5] not in own]
    stand_ins = {word[:4] for word in makeshift if phrases.STAND_IN.fullmatch(word)}
    return bool(makeshift and said(phrases.PUT_OFF, wider)) or (len(stand_ins) > 1 and "test" not in wider)


def _denied(match: re.Match[str], reach: int = 80) -> bool:
    """Whether the words before a phrase turn it round, as in "no stub" and "do not skip D-01"."""
    before = match.string[max(0, match.start() - reach) : match.start()]
    clause = re.split("," if reach < 80 else r" (?:but|just|and use|mas) ", before)[-1]
    return not match[0].startswith("§") and bool(phrases.DENIED.search(clause))
