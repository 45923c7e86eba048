"""The simple commands of a shell line, and whether one of them is a forbidden command."""

import re
from collections.abc import Iterator
from itertools import accumulate, dropwhile

from sdd.core.knowledge import table
from sdd.index.code.patterns import Pattern

MOST_NESTED = 5
_HEREDOC = re.compile(
    r"""(?<!<)<<-?[ \t]*+(?P<quote>['"\\]?)(?P<mark>\w++)['"]?(?P<rest>.{0,500})\n"""
    r"(?P<text>(?s:.*?))(?:^[ \t]*+(?P=mark)$|\Z)",
    re.M,
)
_QUOTED = r"""\\(?s:.)|'[^']*+'?|"(?>(?:[^"\\]|\\(?s:.))*)"?"""
_TOKEN = re.compile(
    rf"""#.*|(?P<end>\|\||[;|&\n()`])|(?P<word>[<>]++&?|(?>(?:[^\s;|&()<>`'"\\]|{_QUOTED})+))"""
)
_SUBSTITUTION = re.compile(r"\\.|\$\(([^()]*+)|`([^`]*+)`")
_SETTING = re.compile(r"\w+=.*|-.*|\d+\w?")  # of a wrapper: a variable, an option or a number


def simple_commands(line: str, depth: int = 0) -> Iterator[list[str]]:
    """The unquoted words of each command, also in `$(...)` and in whatever is given to a shell to run."""
    if depth > MOST_NESTED:
        return
    documents: dict[str, str] = {}  # the text of each here-document, by the word that takes its place
    scripts: list[str] = []

    def set_aside(document: re.Match[str]) -> str:
        word = f"\0{len(documents)}"
        documents[word] = document["text"]
        if not document["quote"]:
            scripts.extend(_substitutions(document["text"]))
        return f" {word} {document['rest']}"

    words: list[str] = []
    piped: list[str] = []  # what the command may read from its input
    for token in _TOKEN.finditer(_HEREDOC.sub(set_aside, line.replace("\\\n", "")) + "\n"):
        if token["word"] in documents:
            piped.append(documents[token["word"]])
        elif token["word"]:
            words.append(re.sub(_QUOTED, _unquoted, token["word"]))
            for quoted in re.findall(_QUOTED, token["word"]):
                scripts += _substitutions(quoted) if quoted.startswith('"') else ()
        elif token["end"] and words:
            yield words
            scripts.append(_given_to_shell(words, piped))
            piped += words[1:]
            if token["end"] != "|" or scripts[-1]:
                piped = []
            words = []
    if words:  # a quote was left open
        yield words
    for script in filter(None, scripts):
        yield from simple_commands(script, depth + 1)


def _given_to_shell(words: list[str], piped: list[str]) -> str:
    """The script that a shell in this command gets, as arguments or as input. Empty if there is no shell."""
    shells = table("code")["shell"]["shells"]
    from_shell = list(dropwhile(lambda word: word.rpartition("/")[2] not in shells, words))
    if not from_shell or _only_reads(" ".join(_unwrapped(words))):
        return ""
    return " ".join(f"\n{word}\n" if " " in word else word for word in [*from_shell[1:], "\n", *piped])


def _unquoted(quoted: re.Match[str]) -> str:
    text = quoted[0]
    return text[1:] if text[0] == "\\" else text[1:].removesuffix(text[0])


def _substitutions(text: str) -> Iterator[str]:
    """The commands that the shell runs inside double quotes, or in a here-document."""
    return map("".join, _SUBSTITUTION.findall(text))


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
    starts = [0] if _only_reads(bare) else accumulate((len(word) + 1 for word in forms[0][:-1]), initial=0)
    return pattern.is_in(bare, 0) or any(pattern.is_in(whole, at) for at in starts)


def _only_reads(command: str) -> bool:
    return any(f"{command} ".startswith(f"{reader} ") for reader in table("code")["shell"]["readers"])
