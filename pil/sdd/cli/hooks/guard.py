"""Telling whether a shell command may run `sdd approve`, or is surely an ordinary one of sdd's."""

import re
from itertools import pairwise

from sdd.core.knowledge import table

_QUOTED = re.compile(r"""\\.|'[^']*+'?|"(?:[^"\\]|\\.)*+"?""", re.S)
_SEPARATOR = re.compile(r"[;|\n(){}]|(?<![<>])&")
_WORD = re.compile(r"(?:==|[^\s;&|(){}`=,\[\]])++")
_REDIRECTION = re.compile(r"(?<=\s)\d?(?:>>?|<)&? ?[^\s;&|()<>]++|[<>]")
_QUOTES = re.compile(r"""\$?["']|[\\`^]\r?\n|\^""")
# The launcher, the module or the distribution, behind any folder and with any version or suffix.
_PROGRAM = re.compile(r"(?:-m)?sdd(?:[-_]pil)?(?:[.@:=].*)?")
_FREE_TEXT = ("search", "new", "--name", "--about")  # after these, "approve" is a word like any other
# Programs that only print, find or store their arguments.
_INERT = re.compile(
    r"\s*+(?:$|(?:echo|printf|e?grep|rg|cat|head|tail|wc|ls|cd|git\s++(?:add|commit|diff|grep|log|show|status))"
    r"(?:\s|$))"
)
# Commands whose quoted arguments are a message to store.
_TAKES_MESSAGE = re.compile(r"[ \t]*+(?:git\s++(?:commit|tag)|gh\s++(?:pr|issue))\s")
_HEREDOC = r"<<-?[ \t]*+'(?P<{0}>\w++)'[ \t]*+\n.*?(?:^\t*+(?P={0})$|\Z)"
# A shell command in pieces. `literal` is text in which the shell runs nothing.
_PIECE = re.compile(
    rf"""(?P<literal>
        "\$\(cat[ ]++(?>{_HEREDOC.format("inner")})(?:\s*+\)"|(?P<unclosed>))
        | {_HEREDOC.format("outer")}
        | '[^']*+'
        | "(?:[^"\\`$]|\\.|\$(?!\())*+"
    )
    | (?P<separator>[;|&\n])
    | (?<!\S)\#[^\n]*+ | \\. | [^;|&\n"'<\\\#`(]++ | (?P<unread>["'`(]|<<) | .""",
    re.S | re.M | re.X,
)
# One call of sdd, with nothing that sh or PowerShell would expand, redirect or end the command at.
_PLAIN_CALL = re.compile(
    r"""sdd[ ]++([a-z]++)(?:[ ]++(?:[\w./:=,-]|"[^"$`\\!“”„\n]*+"|'[^'‘’‚‛\n]*+')++)*+[ ]*+"""
)


def is_ordinary(command: str) -> bool:
    call = _PLAIN_CALL.fullmatch(command)
    return bool(call and call[1] in table("permissions")["ordinary"])


def may_approve(command: str) -> bool:
    """In doubt, it may."""
    command = _without_messages(command)
    plain = _REDIRECTION.sub(" ", _QUOTES.sub("", command).lower().replace("${", "$"))
    # A backslash escapes a letter in one shell, and separates folders in another.
    readings = {plain.replace("\\", ""), plain.replace("\\", "/")}
    if not any("approve" in reading for reading in readings) or _only_mentions(command):
        return False
    return any(_runs_approve(_WORD.findall(reading)) for reading in readings) or _hides_approve(plain)


def _without_messages(command: str) -> str:
    """Drops the text of commit messages and the like, for as far as the quoting is plain."""
    kept: list[str] = []
    takes_message = _TAKES_MESSAGE.match(command)
    for piece in _PIECE.finditer(command):
        if piece["unread"] or piece["unclosed"] is not None:
            return "".join(kept) + command[piece.start() :]
        if piece["separator"]:
            takes_message = _TAKES_MESSAGE.match(command, piece.end())
        kept.append("''" if piece["literal"] and takes_message else piece[0])
    return "".join(kept)


def _only_mentions(command: str) -> bool:
    """True for the likes of `grep "sdd approve" README.md`."""
    if any(mark in command for mark in ("$(", "`", "<(", "<<", "#")):
        return False
    return all(map(_INERT.match, _SEPARATOR.split(_QUOTED.sub("_", command))))


def _is_sdd(word: str) -> bool:
    return bool(_PROGRAM.fullmatch(word.lstrip("$").rpartition("/")[2])) or word.endswith("sdd/__main__.py")


def _runs_approve(words: list[str]) -> bool:
    """`approve` is the first word after the program that names a command."""
    waiting = in_folder = False
    for before, word, following in zip(["", *words], words, [*words[1:], ""], strict=False):
        if word == "approve" and waiting and following not in ("--help", "-h"):
            return True
        if _is_sdd(word):
            waiting = True
        elif waiting and word.startswith("-c"):
            in_folder = True  # the quotes are gone, so the folder's name may be several words
        elif not word.startswith("-") and before != "-c" and (not in_folder or word in _FREE_TEXT):
            waiting = in_folder = False
    return False


def _hides_approve(plain: str) -> bool:
    """The program or its command comes from a variable, a substitution, an alias or a pipe."""
    words = _WORD.findall(plain)
    if "approve" not in words:
        return False
    pairs = list(pairwise(words))
    if any(word.startswith(("$", "%")) and following == "approve" for word, following in pairs):
        return True
    indirect = {"xargs", "alias", "eval", "function", "-argumentlist"}.intersection(words)
    variable = any(_is_sdd(word) and following.startswith(("$", "%")) for word, following in pairs)
    return variable or (bool(indirect) and any(map(_is_sdd, words)))
