"""Commands that several features validate with, and the folder that each runs in."""

import os
import posixpath
import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sdd.checks.health.recurrence import evidence
from sdd.checks.health.recurrence.identity import command_name, keys_of
from sdd.checks.health.recurrence.model import Theme
from sdd.core.knowledge import table
from sdd.index.index import Index
from sdd.read.model.statement import Statement

ROOT = "."
_PLACEHOLDER = re.compile(r"<|\.\.\.|…|\$|\{|--(?:version|help)")


class Use(NamedTuple):
    name: str  # such as `pnpm test`
    typed: str
    folder: str  # as a `cd` before it gives it; empty if there is none
    feature: str
    statement: Statement


def recurring_commands(index: Index) -> Iterator[Theme]:
    needed = evidence.features_needed(index, evidence.IN_PASSING)
    by_name = defaultdict(list)
    for statement in evidence.trusted(index, evidence.in_features(index, "command")):
        for use in _uses(index, statement, statement.text):
            by_name[use.name].append(use)
    written = {
        use.name
        for statement in evidence.written_down(index)
        for text in (statement.text, *statement.text.split("`")[1::2])
        for use in _uses(index, statement, text)
    }
    for name, uses in by_name.items():
        if _features(uses) >= needed:
            yield _theme(index, name, uses)._replace(written=name in written)


def _theme(index: Index, name: str, uses: list[Use]) -> Theme:
    folder = _folder(index, uses)
    typed = _usual_form([use for use in uses if _place(index, use) in ("", folder)] or uses)
    uses = sorted(uses, key=lambda use: use.typed != typed)
    sightings = evidence.sightings(index, (use.statement for use in uses))
    return Theme("command", in_folder(typed, folder), sightings, keys_of("command", [name]), folder=folder)


def in_folder(command: str, folder: str | None) -> str:
    if folder is None or folder == ROOT:
        return command
    return f"cd {shlex.quote(folder)} && {command}"


def _uses(index: Index, statement: Statement, line: str) -> Iterator[Use]:
    """Each check in a command line."""
    known = table("commands")
    line = re.split(r" -[ce] ['\"]", line)[0]  # what follows is a program's text
    folder = ""
    for step in re.split(r" ?(?:&&|;|\|\|) ?", line):
        typed = re.split(r" (?:\||\d?>|</)", step)[0].strip()
        name = command_name(typed)
        if typed.startswith("cd "):
            folder = posixpath.normpath(posixpath.join(folder, typed.removeprefix("cd ").strip("'\" ")))
        elif re.search(known["checks"], name) and name.split()[0] not in known["probes"]:
            yield Use(name, typed, folder, index.source_of(statement).feature, statement)


def _features(uses: list[Use]) -> int:
    return len({use.feature for use in uses})


def _folder(index: Index, uses: list[Use]) -> str | None:
    """Where the features say that it runs; failing that, where the manifests do. None if that is in doubt."""
    by_place = defaultdict(list)
    for use in uses:
        by_place[_place(index, use)].append(use)
    stated = max(filter(None, by_place), key=lambda place: _features(by_place[place]), default=None)
    # Prose often leaves the `cd` out, so it need not be in most features.
    if stated and 3 * _features(by_place[stated]) >= _features(uses):
        return stated
    declared = _declared_in(index, uses[0].name)
    if not declared:
        return ROOT if stated in (None, ROOT) else None
    if ROOT in declared:
        return ROOT
    if stated in declared:
        return stated
    top = min(declared, key=len)
    return top if all(f"{folder}/".startswith(f"{top}/") for folder in declared) else None


def _place(index: Index, use: Use) -> str:
    """The project's folder that a `cd` names. Of a path on someone's machine, only the end can be ours."""
    root = index.project.root
    if use.folder == root.name and not os.path.isdir(root / use.folder):  # as after a `git clone`
        return ROOT
    if not re.match(r"[/~$<]|\.\.|\w:", use.folder):
        return use.folder
    parts = use.folder.replace("\\", "/").split("/")
    for start in range(1, len(parts)):
        inside = "/".join(parts[start:])
        if ".." not in parts[start:] and os.path.isdir(root / inside):
            return inside
    return ROOT


def _declared_in(index: Index, name: str) -> set[str]:
    """The folders whose manifest offers this command, or else is one that its program reads."""
    manifests = [path for path, source in index.sources.items() if source.kind == "manifest"]
    read_by = table("commands")["manifests"]
    program, _, subcommand = name.partition(" ")
    ours = [path for path in manifests if program in read_by.get(posixpath.basename(path).lower(), ())]
    offering = [each.path for each in index.statements(ours) if each.text.endswith(f" {subcommand}")]
    return {posixpath.dirname(path) or ROOT for path in offering or ours}


def _usual_form(uses: list[Use]) -> str:
    """The full form that most features typed; if each typed its own, the words that they all begin with."""
    once_a_feature = dict.fromkeys((use.typed, use.feature) for use in uses)
    forms = Counter(typed for typed, _ in once_a_feature if not _PLACEHOLDER.search(typed))
    most = max(forms.values(), default=0)
    if most > max(1, _features(uses) / 4):
        # Prose shortens a command, so a longer form that is nearly as common is the real one.
        return max((form for form, count in forms.items() if count > max(1, 0.6 * most)), key=len)
    latest = uses[-1]
    last_word = latest.name.split()[-1]
    start, found, _ = latest.typed.rpartition(f"{last_word} ")
    return start + last_word if found else latest.typed
