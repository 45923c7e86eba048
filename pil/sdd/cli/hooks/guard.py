"""Telling whether a shell command may run `sdd approve`, or is surely an ordinary one of sdd's."""

import re

from sdd.checks.code.shell import simple_commands
from sdd.core.knowledge import table

# The launcher, the module or the distribution, behind any folder and with any version or suffix.
_PROGRAM = r"(?<![\w-]-)sdd(?:[-_]pil)?(?:[.@:=]\S{0,40}|/__main__\.py)?"
_OPTIONS = r"(?:\s++(?:-C\s++\S++|\d?[<>]++&?\s*+\S++|-\S*+|\d)){0,9}"
_APPROVE = r"approve(?![\w.-]|[ ]++(?:--help|-h)\b)"
_APPROVAL = re.compile(
    rf"""{_PROGRAM}{_OPTIONS}\s++(?:{_APPROVE}|[$%])  # the command may come from a variable
    | (?:^|[$%]\S{{0,40}}[ ]++){_APPROVE}             # and so may the program""",
    re.I | re.M | re.X,
)
_ONLY_TEXT = ("echo ", "printf ", "grep ", "rg ", "git commit", "git grep", "git log", "git tag", "gh ")
_INTERPRETERS = ("sh", "bash", "zsh", "pwsh", "iex", "python", "python3", "node")
_INDIRECT = ("xargs", "alias", "eval", "function")
# One call of sdd, with nothing that sh or PowerShell would expand, redirect or end the command at.
_PLAIN_CALL = re.compile(r"""sdd(?>(?:[ ]++(?>(?:[\w./:=,-]|"[^"$`\\!“”„\n]*+"|'[^'‘’‚‛\n]*+')+))*)[ ]*+""")


def is_ordinary(line: str) -> bool:
    ordinary = tuple(f"sdd {command} " for command in table("permissions")["ordinary"])
    return f"{line} ".startswith(ordinary) and bool(_PLAIN_CALL.fullmatch(line))


def may_approve(line: str) -> bool:
    """In doubt, it may. Text that is only printed, searched for or stored does not."""
    line = line.replace("`\r\n", "").replace("`\n", "").replace("^", "")  # PowerShell's and cmd's escapes
    letters = "".join(filter(str.isalpha, line)).lower()
    if "approve" not in letters:
        return False
    commands = list(simple_commands(line))
    if any(words[0] in _INDIRECT for words in commands):
        return "sdd" in letters
    texts = [_as_text(words) for words in commands if not " ".join(words).startswith(_ONLY_TEXT)]
    if any(map(_runs_its_input, commands)):
        texts.append(line)
    return bool(_APPROVAL.search("\n".join(texts).translate(str.maketrans("\"',[]", "     "))))


def _runs_its_input(words: list[str]) -> bool:
    program, *arguments = words
    return program.rpartition("/")[2] in _INTERPRETERS and all(word.startswith("-") for word in arguments)


def _as_text(words: list[str]) -> str:
    """The command on one line. The folder after -C stays one word."""
    pairs = zip(["", *words], words, strict=False)
    return " ".join("." if before == "-C" else word for before, word in pairs)
