"""The keys by which the ledger knows a theme again. They are frozen: a change would undo promotions.

Nothing here is shown to anyone, so how a theme is chosen and worded is free to change.
"""

import re
from collections.abc import Iterable

from sdd.core.knowledge import table
from sdd.core.text import digest, fold, words
from sdd.read.model.statement import Statement


def keys_of(type: str, wordings: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(digest(" ".join([type, *words(text)]))[:12] for text in wordings))


def frozen_wording(statement: Statement) -> str:
    """A statement without its IDs, labels and remedy."""
    frozen = table("identity")["lessons"]
    text = statement.text.removeprefix(statement.ref)
    if statement.type in ("risk", "finding"):
        remedy = re.compile(frozen["remedy"]).search(text, 8)
        if remedy and (remedy[0].rstrip().endswith(":") or statement.type == "risk"):
            denial = re.search(frozen["denial"], fold(text[: remedy.start()]))
            text = text[: remedy.start() - (len(denial[0]) if denial else 0)]
    elif not statement.ref and len(statement.section.split()) < 5:
        text = text.removeprefix(f"{statement.section}: ")
    text = re.sub(frozen["ids"], "", text)
    if labels := re.match(frozen["labels"], text[:80]):
        text = text[labels.end() :]
    return re.sub(frozen["level"], "", text.rstrip(" ,;"))


def command_name(step: str) -> str:
    """The program and its subcommand, which stay the same while flags and paths vary."""
    frozen = table("identity")["commands"]
    program, *arguments = re.sub(frozen["wrappers"], "", step).split() or [""]
    if arguments[:1] == ["run"]:
        del arguments[0]
    has_subcommand = bool(arguments and re.fullmatch(r"[a-z][\w:-]*", arguments[0]))
    if program in frozen["interpreters"] and arguments and not has_subcommand:
        return f"{program} {arguments[0]}"
    if program in frozen["without_subcommands"]:
        return program
    name = f"{program} {arguments[0]}" if has_subcommand else program
    return f"{name} --check" if "--check" in arguments else name
