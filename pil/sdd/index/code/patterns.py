"""Matching a repository's regular expressions, which must not be able to hang us."""

import re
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
        self._sees_line_ends = bool(re.search(r"\\[AZz]|\(\?(?:<?!|>|\w*-)|[*+?}]\+", written))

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

    def lines_in(self, text: str) -> list[int]:
        """The numbers of the lines in which it is found."""
        if self._rules_out(text):
            return []
        lines = text.removesuffix("\n").split("\n")
        return [number for number, line in enumerate(lines, 1) if self.is_in(line)]

    def _rules_out(self, text: str) -> bool:
        """One look at a whole file spares most files a look at each line."""
        try:
            return not self._sees_line_ends and self._compiled.search(text, timeout=0.02) is None
        except TimeoutError:
            return False


def validate(pattern: str) -> None:
    Pattern(pattern)


def _repeats(pattern: str) -> int:
    """At most how often the engine would unroll one part: counts on groups may be nested."""
    of_groups = [1]
    of_characters = [1]
    for after_group, count in re.findall(r"(\)?)\{0*([1-9]\d{0,9})", pattern):
        (of_groups if after_group else of_characters).append(int(count))
    return prod(of_groups) * max(of_characters)
