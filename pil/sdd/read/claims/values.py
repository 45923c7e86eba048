"""The numbers and the named choices in a sentence, and when two of them exclude each other."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from sdd.core.text import natural_key
from sdd.read.claims.words import Word, has

_NUMBER = re.compile(r"[0-9]{1,15}(?:[.,][0-9]{1,15}){0,4}")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[.,]\d{3})+")
_NAME = re.compile(r"`[a-z][a-z0-9]+`|[a-z]?[A-Z][A-Za-z0-9+#]+(?:\.js)?")
_SAME_WITHIN = 0.03  # 12 months are a year, and 1,024 MB a gigabyte


class Value(NamedTuple):
    measure: str  # "choice", a unit's measure, "count of STEM", "version of NAME" or "number"
    start: int  # its words in the sentence
    end: int
    typed: str
    amount: float = 0
    bound: str = ""  # at_most, at_least or empty


def quantities(words: list[Word]) -> Iterator[Value]:
    bound = next((each for each in ("at_most", "at_least") if has(words, each)), "")
    for at, word in enumerate(words):
        amount = _amount(word)
        before = words[at - 1] if at else None
        after = words[at + 1] if at + 1 < len(words) else None
        if amount is None or before is None or "numbered" in before.concepts:
            continue
        if after and after.unit:
            measure, size = after.unit
            yield Value(measure, at, at + 2, f"{word.typed} {after.typed}", amount * size, bound)
        elif at > 1 and _is_name(before):
            yield Value(
                f"version of {before.plain}", at, at + 1, f"{before.typed} {word.typed}", amount, bound
            )
        elif after and after.stem:
            yield Value(f"count of {after.stem}", at, at + 2, f"{word.typed} {after.typed}", amount, bound)
        elif before.concepts & {"linking", "at_most", "at_least"}:
            yield Value("number", at, at + 1, word.typed, amount, bound)


def choices(words: list[Word]) -> Iterator[Value]:
    """Names that say how or where a thing is done. In "the Redis driver" the name says which thing."""
    states = has(words, "linking") or has(words, "keeping")
    for at, before in enumerate(words):
        if not ("choosing" in before.concepts or (states and "means" in before.concepts)):
            continue
        start = end = at + 1
        while end < len(words) and _is_name(words[end]):
            end += 1
        if end > start and (end == len(words) or not words[end].stem):
            yield Value("choice", start, end, " ".join(word.typed.strip("`") for word in words[start:end]))


def exclude_each_other(one: Value, other: Value) -> bool:
    """For two values of one measure."""
    if one.measure == "choice":  # "Postgres" is "PostgreSQL", and "Amazon S3" is "S3"
        return one.typed.lower() not in other.typed.lower() and other.typed.lower() not in one.typed.lower()
    if one.measure.startswith("version"):
        low, high = sorted((one, other), key=lambda value: natural_key(value.typed))
        same = f"{high.typed}.".startswith(f"{low.typed}.")  # 3.12 is a 3
    else:
        low, high = sorted((one, other), key=lambda value: value.amount)
        converted = one.typed.split()[-1] != other.typed.split()[-1]
        same = math.isclose(one.amount, other.amount, rel_tol=_SAME_WITHIN if converted else 0)
    if same:
        return False
    return low.bound == high.bound or (low.bound != "at_least" and high.bound != "at_most")


def _is_name(word: Word) -> bool:
    return bool(word.stem and _NAME.fullmatch(word.typed)) and "numbered" not in word.concepts


def _amount(word: Word) -> float | None:
    plain = word.plain
    if not _NUMBER.fullmatch(plain):
        return word.number
    if _THOUSANDS.fullmatch(plain):
        return float(re.sub(r"\D", "", plain))
    return float(".".join(re.split(r"[.,]", plain)[:2]))
