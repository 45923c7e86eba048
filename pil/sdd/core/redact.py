"""The one redactor. Derived text passes through it before it is stored or printed.

It reads whole projects, so it finds keywords with plain searches and runs a pattern only where one starts.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from sdd.core import secret_names
from sdd.core.secret_values import MARK, Rule, is_secret, rules

__all__ = ["MARK", "redact", "redact_all"]

Span = tuple[int, int]


def _by_keyword(*, in_long_word: bool) -> dict[bytes, list[Rule]]:
    table: dict[bytes, list[Rule]] = {}
    for rule in rules():
        if rule.in_long_word == in_long_word:
            for keyword in rule.keywords.encode().split():
                table.setdefault(keyword, []).append(rule)
    return table


_TOKENS, _CONTEXTS = _by_keyword(in_long_word=True), _by_keyword(in_long_word=False)
_LONG_WORD = 20
_IN_WORD = bytes(byte in b"abcdefghijklmnopqrstuvwxyz0123456789_.:=%+-" for byte in range(256))
_ESCAPE = re.compile(r"\\(?=[_.+=/~-])")
_PASSES = 10  # two are enough in practice; the limit keeps the time linear whatever the text


def redact(text: str) -> str:
    """Replace each secret with a mark. Line numbers do not move, and a second call changes nothing."""
    # A mark can bring what follows it within a pattern's reach, so go on until nothing is found.
    for _ in range(_PASSES):
        if not (spans := sorted([*_secrets(text), *_escaped_secrets(text)])):
            break
        pieces, done = [], 0
        for start, end in spans:
            if start >= done:
                pieces += [text[done:start], MARK]
            pieces.append("\n" * text.count("\n", max(start, done), end))
            done = max(done, end)
        text = "".join(pieces) + text[done:]
    return text


def redact_all(value: Any) -> Any:
    """Redact every string in a JSON-like value, and the values of keys such as "password"."""
    if isinstance(value, dict):
        return {
            _short(key) if isinstance(key, str) else key: _field(key, item) for key, item in value.items()
        }
    if isinstance(value, list | tuple):
        return [redact_all(item) for item in value]
    if isinstance(value, str):
        return _short(value) if len(value) < 100 else redact(value)
    return value


_short = lru_cache(1024)(redact)  # keys, kinds and reasons repeat in every row of a report


def _field(key: object, item: Any) -> Any:
    named = isinstance(item, str) and isinstance(key, str) and secret_names.is_secret_name(key)
    return MARK if named and redact(f'{key}: "{item}"') == f'{key}: "{MARK}"' else redact_all(item)


def _secrets(text: str) -> Iterator[Span]:
    lowered = text.encode("latin-1", "replace").lower()  # one byte a character, so positions carry over
    # Most of the table is tokens, and looking for them among the long words alone saves most of the time.
    yield from _by_rules(text, lowered, _TOKENS, searched=_long_words(lowered))
    yield from _by_rules(text, lowered, _CONTEXTS, searched=lowered)
    yield from secret_names.named_secrets(text, lowered)


def _by_rules(text: str, lowered: bytes, table: dict[bytes, list[Rule]], searched: bytes) -> Iterator[Span]:
    for keyword in table if searched else ():
        if searched.find(keyword) >= 0:
            for rule in table[keyword]:
                yield from _matches(text, lowered, keyword, rule)


def _escaped_secrets(text: str) -> Iterator[Span]:
    """Those that show once Markdown's backslashes are gone: formatters write `_` as `\\_`."""
    if "\\" not in text:
        return
    # Where each backslash would have stood in the text without them.
    gaps = [match.start() - count for count, match in enumerate(_ESCAPE.finditer(text))]
    if gaps:
        for start, end in _secrets(_ESCAPE.sub("", text)):
            yield start + bisect_left(gaps, start), end + bisect_left(gaps, end)


def _matches(text: str, lowered: bytes, keyword: bytes, rule: Rule) -> Iterator[Span]:
    pattern = _pattern(rule)
    at = lowered.find(keyword)
    while at >= 0:
        if match := pattern.match(text, at):
            start, end = match.span("s" if "s" in pattern.groupindex else 0)
            if not rule.value or is_secret(text[start:end], rule.value):
                yield start, end
        at = lowered.find(keyword, match.end() if match else at + 1)


@cache
def _pattern(rule: Rule) -> re.Pattern[str]:
    return re.compile(rule.expanded())


def _long_words(lowered: bytes) -> bytes:
    shape, run = lowered.translate(_IN_WORD) + b"\0", b"\1" * _LONG_WORD
    words, end = set(), 0
    while (start := shape.find(run, end)) >= 0:
        end = shape.find(0, start)
        words.add(lowered[start:end])
    return b" ".join(words)
