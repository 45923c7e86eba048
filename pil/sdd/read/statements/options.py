"""Telling the rejected options in a list of considered ones from the one that was chosen."""

import re

from sdd.core.knowledge.words import Words
from sdd.core.text import fold
from sdd.read.document import Document
from sdd.read.draft import Draft
from sdd.read.terms import terms

_OPTION = Words("units.option").pattern
_CHOSEN = re.compile(rf"[(\[—–-] ?{Words('options.chosen').pattern}\b|✅")
_REJECTED = Words("options.rejected")
_DEFERRED = re.compile(rf"[(\[—–-] ?{Words('options.deferred').pattern}\b")
_SEVERAL = re.compile(
    rf"\b{Words('options.several').pattern}\b"
    rf"|\b[\da-f] ?(?:&|\+|{Words('wording.and').pattern}) ?(?:{_OPTION} )?[\db-f]\b"
)
_LETTER = re.compile(rf"(?:{_OPTION} )?([a-z]|\d)\b[ .):—–-]")
_BEFORE_LETTER = rf"(?:{_OPTION}|{Words('fields.chosen').pattern})[:\s\"“]*"
_REASON = Words("options.reason")
_NEGATION = Words("wording.negation")
OPENING = 4  # words of a decision, among which it names its choice


def settle_options(statements: list[Draft], document: Document, language: str) -> list[Draft]:
    """Drop the chosen option. Where it cannot be told, drop all unmarked ones: a guess could invert it."""
    options = [
        found for found in statements if found.type == "rejected_option" and found.role in ("", "considered")
    ]
    if not options:
        return statements
    dropped = [option for option in options if _CHOSEN.search(fold(option.text[:200]))]
    choice = _choice(statements)
    if not dropped:
        decision = next((found.text for found in statements if found.type == "decision"), document.title)
        dropped = _perhaps_chosen(options, decision, language) or _adopted(options, choice, language)
    dropped += _repeated(options, choice)
    for option in options:
        option.role = "deferred" if _DEFERRED.search(fold(option.text[:200])) else ""
        option.text = re.sub(r"^[A-H](?:[.):]| [—–-]) ", "", option.text)
    gone = set(map(id, dropped))
    return [found for found in statements if id(found) not in gone]


def _perhaps_chosen(options: list[Draft], decision: str, language: str) -> list[Draft]:
    """Of the considered options, the chosen one; failing that, all that are not marked as rejected."""
    considered = [option for option in options if option.role == "considered"]
    if not considered:
        return []
    if not _SEVERAL.search(fold(decision[:200])) and (chosen := _closest(considered, decision, language)):
        return [chosen]
    return [option for option in considered if not _REJECTED.search(fold(option.text))]


def _repeated(options: list[Draft], choice: str) -> list[Draft]:
    """Those that the decision says word for word, whatever else their descriptions mention."""
    names = ((option, fold(option.text.partition(": ")[0]).rstrip(".")) for option in options)
    return [option for option, name in names if len(name.split()) > OPENING and name in choice]


def _adopted(options: list[Draft], choice: str, language: str) -> list[Draft]:
    """A list of alternatives may hold the winner too: the decision opens with its name."""
    said = set(terms(choice, language)[:OPENING])
    named = []
    for option in options:
        name, separator, _ = option.text.partition(": ")
        stems = set(terms(name, language))
        if separator and stems and stems <= said and not _REJECTED.search(fold(option.text)):
            named.append(option)
    return named if len(named) == 1 and len(options) > 1 else []


def _choice(statements: list[Draft]) -> str:
    """The first decision, folded, up to where it gives its reason or says what it is not."""
    choice = fold(next((found.text for found in statements if found.type == "decision"), ""))
    for words in (_REASON, _NEGATION):
        if match := words.search(choice):
            choice = choice[: match.start()]
    return choice


def _closest(options: list[Draft], decision: str, language: str) -> Draft | None:
    repeated = [option for option in options if len(option.text) > 30 and option.text.rstrip(".") in decision]
    if len(repeated) == 1:
        return repeated[0]
    folded = fold(decision[:200])
    for option in options:
        letter = _LETTER.match(fold(option.text))
        if letter and re.search(rf"{_BEFORE_LETTER}{letter[1]}\b", folded):
            return option
    choice = fold(decision)
    if reason := _REASON.search(choice):
        choice = choice[: reason.start()]
    said = set(terms(choice, language))
    shares = []
    for option in options:
        own = set(terms(option.text[:120], language))
        shares.append(len(own & said) / max(len(own), 1))
    best, *others = sorted(shares, reverse=True)
    return options[shares.index(best)] if best >= 0.6 and best - max(others, default=0) >= 0.15 else None
