"""Matching a repository's regular expressions, which must not be able to hang us.

RE2 takes linear time. What it cannot express, such as a lookahead, Python's own engine matches in a process
that is ended at a deadline.
"""

import json
import re
import sys
from functools import cache
from typing import Any

DEADLINE_SECONDS = 10
_WORKER = """
import json, re, sys
pattern, groups = json.load(sys.stdin)
search = re.compile(pattern).search
json.dump([[at for at, text in enumerate(texts) if search(text)] for texts in groups], sys.stdout)
"""


class PatternError(Exception):
    """Its text says what is wrong with the pattern."""


def validate(pattern: str) -> None:
    if _linear(pattern) is None:
        try:
            re.compile(pattern)
        except (re.error, RecursionError, OverflowError) as error:
            raise PatternError(f"the pattern is not a regular expression: {error}") from error


def matching(pattern: str, groups: list[list[str]]) -> list[list[int]]:
    """For each group of texts, the positions of those in which the pattern is found."""
    if linear := _linear(pattern):
        return [[at for at, text in enumerate(texts) if linear.search(_utf8(text))] for texts in groups]
    return _with_deadline(pattern, groups) if any(groups) else [[] for _ in groups]


def matching_lines(pattern: str, texts: list[str]) -> list[list[int]]:
    """For each text, the numbers of the lines in which the pattern is found."""
    # One look at a whole file rules out nearly all, unless the pattern tells a line's ends from a text's.
    anywhere = None if re.search(r"\\[Az]|\(\?\w*-", pattern) else _linear(f"(?m){pattern}")
    groups = [
        text.removesuffix("\n").split("\n") if not anywhere or anywhere.search(_utf8(text)) else []
        for text in texts
    ]
    return [[at + 1 for at in found] for found in matching(pattern, groups)]


def _utf8(text: str) -> bytes:
    return text.encode(errors="replace")


@cache
def _linear(pattern: str) -> Any:
    import re2

    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    try:
        return re2.compile(_utf8(pattern), options)
    except re2.error:
        return None


def _with_deadline(pattern: str, groups: list[list[str]]) -> list[list[int]]:
    import subprocess

    try:
        done = subprocess.run(
            [sys.executable, "-I", "-S", "-c", _WORKER],
            input=json.dumps([pattern, groups]).encode(),
            capture_output=True,
            timeout=DEADLINE_SECONDS,
            check=True,
        )
    except subprocess.SubprocessError as error:
        cause = f"the pattern gave no answer in {DEADLINE_SECONDS} seconds"
        raise PatternError(f"{cause}; write it without lookaround or backreferences") from error
    found: list[list[int]] = json.loads(done.stdout)
    return found
