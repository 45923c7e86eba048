"""Matching a repository's regular expressions, which must not be able to hang us."""

import re
from collections.abc import Iterator
from math import prod
from time import perf_counter

SECONDS = 5.0  # that one pattern may take in all, besides an allowance for the text that it reads
SECONDS_A_CHARACTER = 2e-5
MOST_REPEATS = 10_000  # the engine unrolls `x{n}` as it compiles, with no time limit


class PatternError(Exception):
    """Its text says what is wrong with the pattern."""


class Pattern:
    """A rule's pattern, and the time that it has left. Every method may raise PatternError."""

    def __init__(self, written: str) -> None:
        import regex

        if _repeats(written) > MOST_REPEATS:
            raise PatternError(f"the pattern repeats a part more than {MOST_REPEATS:,} times")
        try:
            self._compiled = regex.compile(written, regex.MULTILINE)
        except (regex.error, RecursionError, ValueError, KeyError) as error:
            raise PatternError(f"the pattern is not a regular expression: {error}") from error
        self._seconds = SECONDS
        # These constructs match a line alone otherwise than inside its text.
        self._goes_by_line = bool(re.search(r"\\[AZz]|\(\?(?:<?!|>|\w*-)|[*+?}]\+", written))

    def is_in(self, text: str, at: int | None = None) -> bool:
        """Whether it is found in the text; or, with `at`, starting exactly there."""
        find = self._compiled.search if at is None else self._compiled.match
        started = perf_counter()
        try:
            found = find(text, at, timeout=max(self._seconds, 0.001))
        except (TimeoutError, MemoryError) as error:
            raise PatternError("the pattern takes too long; avoid a repeat inside a repeat") from error
        self._seconds += (len(text) + 1) * SECONDS_A_CHARACTER - (perf_counter() - started)
        self._seconds = min(self._seconds, SECONDS)
        return found is not None

    def lines_in(self, text: str) -> Iterator[tuple[int, str]]:
        """The number and the text of each line in which it is found."""
        text = text.removesuffix("\n")
        number, start = 1, 0
        while start <= len(text):
            at = self._next_suspect(text, start)
            if at is None:
                return
            number += text.count("\n", start, at)
            start = text.rfind("\n", 0, at) + 1
            end = text.find("\n", at) % (len(text) + 1)  # or the text's end, if no break is left
            if self.is_in(text[start:end]):
                yield number, text[start:end]
            number, start = number + 1, end + 1

    def _next_suspect(self, text: str, start: int) -> int | None:
        """One search through the rest of a text skips the lines that cannot match."""
        if self._goes_by_line:
            return start
        try:
            found = self._compiled.search(text, start, timeout=0.05 + len(text) * 1e-7)
        except TimeoutError:  # across lines it backtracks, which within one it may not
            self._goes_by_line = True
            return start
        return found.start() if found else None


def _repeats(pattern: str) -> int:
    """At most how often the engine would unroll one part: counts on groups may be nested."""
    of_groups = re.findall(r"\)\{0*([1-9]\d{0,9})", pattern)
    of_characters = re.findall(r"(?<!\))\{0*([1-9]\d{0,9})", pattern)
    return prod(map(int, of_groups)) * max(map(int, of_characters), default=1)
