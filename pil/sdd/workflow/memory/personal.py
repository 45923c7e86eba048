"""Personal data that a note has no need for: e-mail addresses, phone, CPF and card numbers."""

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from sdd.core.knowledge.words import Words
from sdd.core.redact import MARK, redact

# Not part of a longer number or an ID.
_START = r"(?<![\w+/-])(?<!\d[.,])"
_END = r"(?![\w/]|[-.,]\d|-[a-f\d]{4})"
_CALL = f"(?i:{Words('memory.phone').as_written})"


def _is_cpf(digits: list[int]) -> bool:
    sums = (sum(digit * (count + 1 - at) for at, digit in enumerate(digits[:count])) for count in (9, 10))
    return len(set(digits)) > 1 and [total * 10 % 11 % 10 for total in sums] == digits[9:]


def _is_card(digits: list[int]) -> bool:
    luhn = sum(sum(divmod(digit * (1 + at % 2), 10)) for at, digit in enumerate(reversed(digits)))
    return 13 <= len(digits) <= 19 and 2 <= digits[0] <= 6 and luhn % 10 == 0


class Personal(NamedTuple):
    name: str
    pattern: str  # the group `v` is the value
    is_real: Callable[[list[int]], bool] = lambda _digits: True


PERSONAL = (
    Personal(
        "email",
        r"(?<![\w.%+-])(?!git@)(?P<v>[\w.%+-]{1,64}+@(?!\dx\.)(?:[\w-]{1,63}+\.){1,6}[^\W\d_]{2,24}+)\b",
    ),
    Personal("card", rf"{_START}(?P<v>\d{{4}}([ .-]?)\d{{4}}\2\d{{4}}\2\d{{4}}(?:\d{{3}})?){_END}", _is_card),
    Personal("card", rf"{_START}(?P<v>3\d{{3}}([ .-]?)\d{{6}}\2\d{{4,5}}){_END}", _is_card),
    Personal("cpf", rf"{_START}(?P<v>\d{{3}}\.\d{{3}}\.\d{{3}}-\d\d){_END}"),
    Personal("cpf", rf"\b(?i:cpf)\b\D{{1,12}}+(?P<v>\d(?:[ .-]?\d){{10}}){_END}"),
    Personal("cpf", rf"{_START}(?P<v>\d{{9}}-?\d\d){_END}", _is_cpf),
    Personal("phone", rf"{_START}(?P<v>\+[1-9](?:[ ().-]{{0,2}}\d){{9,14}}){_END}"),
    Personal("phone", rf"(?<!\w)(?P<v>\(0?\d{{2,3}}\) ?(?:9[ .]?)?\d{{3,4}}[ .-]?\d{{4}}){_END}"),
    Personal(
        "phone",
        rf"{_START}(?P<v>\d\d[ -]9 ?\d{{4}}[ -]?\d{{4}}|9\d{{4}}-\d{{4}}|\d\d [2-5]\d{{3}}-\d{{4}}){_END}",
    ),
    Personal("phone", rf"{_START}(?P<v>[2-9]\d\d([.-])\d{{3}}\2\d{{4}}){_END}"),
    Personal("phone", rf"\b{_CALL}\b[^\d\n]{{1,8}}+(?!\d{{4}}-\d\d-\d\d)(?P<v>\d(?:[ .-]?\d){{7,12}}){_END}"),
)


def scrub(original: str) -> tuple[str, Counter[str]]:
    """The text without credentials or personal data, and how many of each kind went."""
    text, removed = redact(original), Counter[str]()
    if text != original:
        removed["credential"] = max(text.count(MARK) - original.count(MARK), 1)
    for kind in PERSONAL:
        pieces, done = [], 0
        for match in re.finditer(kind.pattern, text):
            if kind.is_real([int(char) for char in match["v"] if char.isdecimal()]):
                pieces += [text[done : match.start("v")], f"[{kind.name.upper()} REMOVED]"]
                done = match.end("v")
                removed[kind.name] += 1
        text = "".join(pieces) + text[done:]
    return text, removed
