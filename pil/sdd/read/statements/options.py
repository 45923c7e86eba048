"""Telling the rejected options in a list of considered ones from the one that was chosen."""

import re

from sdd.core.text import fold
from sdd.read.document import Document
from sdd.read.draft import Draft
from sdd.read.terms import terms

_CHOSEN = re.compile(
    r"[(\[—–-] ?(?:chosen|selected|accepted|adopted|recommended|escolhid[ao]|adotad[ao]|aceit[ao])\b|✅"
)
_REJECTED = re.compile(r"\b(?:rejected|rejeitad[ao]|descartad[ao]|not chosen)\b")
_DEFERRED = re.compile(r"[(\[—–-] ?(?:deferred|adiad[ao])\b")
_SEVERAL = re.compile(
    r"\b(?:options|opcoes|combin\w+)\b|\b[\da-f] ?(?:&|\+|and|e) ?(?:option |opcao )?[\db-f]\b"
)
_LETTER = re.compile(r"(?:(?:option|opcao|alternative|alternativa) )?([a-z]|\d)\b[ .):—–-]")
_NAMES_LETTER = r"(?:option|opcao|alternative|alternativa|escolhida)[:\s\"“]*{}\b"


def settle_options(statements: list[Draft], document: Document) -> list[Draft]:
    """Drop the chosen option. Where it cannot be told, drop all unmarked ones: a guess could invert it."""
    options = [
        found for found in statements if found.type == "rejected_option" and found.role in ("", "considered")
    ]
    if not options:
        return statements
    dropped = [option for option in options if _CHOSEN.search(fold(option.text[:200]))]
    considered = [option for option in options if option.role == "considered"]
    if considered and not dropped:
        decision = next((found.text for found in statements if found.type == "decision"), document.title)
        chosen = None if _SEVERAL.search(fold(decision[:200])) else _closest(considered, decision)
        dropped = [chosen] if chosen else [o for o in considered if not _REJECTED.search(fold(o.text))]
    for option in options:
        option.role = "deferred" if _DEFERRED.search(fold(option.text[:200])) else ""
        option.text = re.sub(r"^[A-H](?:[.):]| [—–-]) ", "", option.text)
    gone = set(map(id, dropped))
    return [found for found in statements if id(found) not in gone]


def _closest(options: list[Draft], decision: str) -> Draft | None:
    folded = fold(decision[:200])
    for option in options:
        letter = _LETTER.match(fold(option.text))
        if letter and re.search(_NAMES_LETTER.format(letter[1]), folded):
            return option
    said = set(terms(re.split(r"\b(?:because|porque|instead of|rather than|em vez de)\b", decision)[0]))
    shares = []
    for option in options:
        own = set(terms(option.text[:120]))
        shares.append(len(own & said) / max(len(own), 1))
    best, *others = sorted(shares, reverse=True)
    return options[shares.index(best)] if best >= 0.6 and best - max(others, default=0) >= 0.15 else None
