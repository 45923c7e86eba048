"""A short sentence without its number, name and negation, so that one said two ways can be found."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from sdd.core.knowledge.words import Words
from sdd.core.text import fold
from sdd.read.model.passage import Passage
from sdd.read.text.prose import sentences

# The types of statement that say how things must be.
TYPES = ("decision", "constraint", "requirement", "pattern", "contract", "task")
_ROLES = ("", "locked", "amendment", "deviation", "specific", "spec_lock")
FEWEST_WORDS = 3  # "The timeout is 5 s" does not say what it is about
MOST_WORDS = 25
_NUMBER = re.compile(r"\d[\d.,]*%?")
_NAME = re.compile(r"[A-Z][\w+#.]+")
_LISTS = ("filler", "linking", "negation", "choosing", "means", "before_case", "numbered", "optional")


class Claim(NamedTuple):
    skeleton: str  # the sentence without the three parts below
    negation: str
    number: str
    name: str  # of the product or place that it chooses


def may_claim(statement: Passage) -> bool:
    return statement.type in TYPES and statement.role in _ROLES


def claims_of(statement: Passage) -> Iterator[Claim]:
    """One for each short sentence of a statement."""
    if not may_claim(statement):
        return
    text = statement.summary.replace("*", "").replace("`", "").removeprefix(statement.ref).lstrip(" .:")
    for sentence in sentences(text):
        if sentence.count(" ") < MOST_WORDS and "?" not in sentence and (claim := _claim(sentence)):
            yield claim


def _claim(sentence: str) -> Claim | None:
    typed = sentence.rstrip(".").replace(",", "").replace("cannot", "can not").split()
    words = [fold(word) for word in typed]
    lists = _lists()
    negations = [word for word in words if word in lists["negation"]]
    # Two things can both be allowed, so "may" and "also" leave a value as it is.
    has_one_value = lists["optional"].isdisjoint(words)
    number = _number_at(typed, words) if has_one_value else None
    name = _name_at(typed, words) if has_one_value else None
    kept = []
    for at, word in enumerate(words):
        if at in (number, name):
            kept.append("<number>" if at == number else "<name>")
        elif word not in lists["left_out"]:
            kept.append(word.removesuffix("s"))
    if len(negations) > 1 or sum(word[:1] != "<" for word in kept) < FEWEST_WORDS:
        return None
    return Claim(
        " ".join(kept), "".join(negations), typed[number] if number else "", typed[name] if name else ""
    )


def _number_at(typed: list[str], words: list[str]) -> int | None:
    """The place of the sentence's only number. In "step 2" or "Node 20", a number is part of a name."""
    places = [at for at, word in enumerate(words) if word[:1].isdigit()]
    if len(places) != 1 or places[0] == 0 or not _NUMBER.fullmatch(words[places[0]]):
        return None
    before = places[0] - 1
    is_label = typed[before][:1].isupper() or words[before] in _lists()["numbered"]
    return None if is_label else places[0]


def _name_at(typed: list[str], words: list[str]) -> int | None:
    """The place of the name in "are stored in Redis" or "use Redis for holds", not "in Redis clusters"."""
    lists = _lists()
    leads = lists["choosing"] if lists["linking"].isdisjoint(words) else lists["choosing"] | lists["means"]
    for at in range(1, len(words)):
        stands_alone = at + 1 == len(words) or words[at + 1] in lists["before_case"]
        if words[at - 1] in leads and stands_alone and _NAME.fullmatch(typed[at]):
            return at
    return None


@cache
def _lists() -> dict[str, frozenset[str]]:
    lists = {name: frozenset(Words(f"conflicts.{name}").phrases) for name in _LISTS}
    return lists | {"left_out": lists["filler"] | lists["linking"] | lists["negation"]}
