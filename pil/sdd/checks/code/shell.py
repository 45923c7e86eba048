"""The simple commands of a shell line, and whether one of them is a forbidden command."""

import re
from collections.abc import Iterator
from itertools import dropwhile

from sdd.core.knowledge import table
from sdd.index.code.patterns import Pattern

MOST_NESTED = 5
_HEREDOC = re.compile(r"""(?<!<)<<-?[ \t]*+['"\\]?(\w++)['"]?(.{0,500})\n(?s:.*?)(?:^[ \t]*+\1$|\Z)""", re.M)
_QUOTED = r"""\\(?s:.)|'[^']*+'?|"(?>(?:[^"\\]|\\(?s:.))*)"?"""
_TOKEN = re.compile(rf"""#.*|(?P<end>[;|&\n()`])|(?P<word>[<>]++&?|(?>(?:[^\s;|&()<>`'"\\]|{_QUOTED})+))""")
_SUBSTITUTION = re.compile(r"\\.|\$\(([^()]*+)|`([^`]*+)`")
_SETTING = re.compile(r"\w+=.*|-.*|\d+\w?")  # of a wrapper: a variable, an option or a number


def simple_commands(line: str, depth: int = 0) -> Iterator[list[str]]:
    """The unquoted words of each command, also in `$(...)` and `sh -c`. A here-document is only text."""
    if depth > MOST_NESTED:
        return
    words: list[str] = []
    for token in _TOKEN.finditer(_HEREDOC.sub(r"\2", line.replace("\\\n", "")) + "\n"):
        if token["word"]:
            words.append(re.sub(_QUOTED, _unquoted, token["word"]))
            for inner in _substitutions(token["word"]):
                yield from simple_commands(inner, depth + 1)
        elif token["end"] and words:
            yield words
            program, *arguments = _unwrapped(words)
            if program in table("code")["shell"]["shells"]:
                yield from simple_commands(" ".join(dropwhile(_SETTING.fullmatch, arguments)), depth + 1)
            words = []
    if words:  # a quote was left open
        yield words


def _unquoted(quoted: re.Match[str]) -> str:
    text = quoted[0]
    return text[1:] if text[0] == "\\" else text[1:].removesuffix(text[0])


def _substitutions(word: str) -> Iterator[str]:
    """The commands that the shell runs inside a word's double quotes."""
    for quoted in re.findall(_QUOTED, word):
        if quoted.startswith('"'):
            yield from filter(None, map("".join, _SUBSTITUTION.findall(quoted)))


def _unwrapped(words: list[str]) -> list[str]:
    """The command without what only starts it, such as `sudo` or `CI=1`, and without its folder."""
    wrappers = table("code")["shell"]["wrappers"]
    program, *arguments = (
        list(dropwhile(lambda word: word in wrappers or _SETTING.fullmatch(word), words)) or words
    )
    return [program.rpartition("/")[2], *arguments]


def is_forbidden(pattern: Pattern, words: list[str]) -> bool:
    """Whether a match starts at one of the command's words.

    An argument of `grep` or `echo`, and any quoted sentence, only mentions a command.
    """
    forms = [[f"'{word}'" if " " in word else word for word in form] for form in (words, _unwrapped(words))]
    whole, bare = map(" ".join, forms)
    if _only_reads(whole):
        return pattern.is_in(whole, 0)
    if pattern.is_in(whole, 0) or pattern.is_in(bare, 0):
        return True
    if _only_reads(bare):
        return False
    at = 0
    for word in forms[0][:-1]:
        at += len(word) + 1
        if pattern.is_in(whole, at):
            return True
    return False


def _only_reads(command: str) -> bool:
    return any(f"{command} ".startswith(f"{reader} ") for reader in table("code")["shell"]["readers"])
