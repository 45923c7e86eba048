"""Commands that several features validate with."""

import posixpath
import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sdd.checks.health import themes
from sdd.checks.health.themes import Theme
from sdd.core.knowledge import table
from sdd.index.index import Index


class Use(NamedTuple):
    name: str  # such as `pnpm test`
    typed: str
    folder: str | None  # as a `cd` before it gives it


def recurring_commands(index: Index) -> Iterator[Theme]:
    statements = defaultdict(list)
    forms: dict[str, Counter[Use]] = defaultdict(Counter)
    for statement in themes.in_features(index, "command"):
        for use in _uses(statement.summary):
            statements[use.name].append(statement)
            forms[use.name][use] += 1
    written = {
        use.name
        for statement in themes.written_down(index)
        for text in (statement.summary, *statement.summary.split("`")[1::2])
        for use in _uses(text)
    }
    for name, evidence in themes.widespread(index, statements).items():
        usual = _usual(forms[name])
        text, keys = in_folder(usual.typed, usual.folder), themes.keys_of("command", [name])
        yield Theme("command", text, evidence, keys, written=name in written, folder=usual.folder)


def in_folder(command: str, folder: str | None) -> str:
    return f"cd {shlex.quote(folder)} && {command}" if folder else command


def _usual(forms: Counter[Use]) -> Use:
    """The form typed most often; of several, one that says where it runs, and then the shortest."""
    return max(forms, key=lambda use: (forms[use], bool(use.folder), -len(use.typed)))


def _uses(line: str) -> Iterator[Use]:
    """Each check in a command line."""
    known = table("commands")
    line = re.split(r" -[ce] ['\"]", line)[0]  # what follows is a program's text
    folder = ""
    for step in re.split(r" ?(?:&&|;|\|\|) ?", line):
        typed = re.split(r" (?:\||\d?>|</)", step)[0].strip()
        name = _name(typed)
        if typed.startswith("cd "):
            folder = posixpath.normpath(posixpath.join(folder, typed.removeprefix("cd ").strip("'\" ")))
        elif re.search(known["checks"], name) and name.split()[0] not in known["probes"]:
            is_in_project = folder[:1].isalnum() and ":" not in folder
            yield Use(name, typed, folder if is_in_project else None)


def _name(step: str) -> str:
    """The program and its subcommand, without flags and paths. The ledger hashes it, so it is frozen."""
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
