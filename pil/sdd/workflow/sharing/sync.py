"""Proposing to bring the copies of shared decisions up to date."""

from contextlib import suppress
from typing import NamedTuple

from sdd.changes.edits import Delete, Edit, Write
from sdd.changes.proposals import Proposal
from sdd.checks.code.effects import propose_with_effect
from sdd.checks.copies import files_in_copy
from sdd.core.config import CONFIG_FILE
from sdd.core.errors import SddError
from sdd.core.project import Project
from sdd.core.templates import render
from sdd.core.text import digest
from sdd.index.index import Index
from sdd.read.model.shared import PIN_FILE, Pin, copy_names, read_pin, shared_folder
from sdd.workflow.sharing.upstream import read_upstream

# A copy keeps folder names such as `.claude/`, which the project may tell git to ignore.
_IGNORE_FILE = ".gitignore"
_IGNORE_NOTHING = "!*\n"


class Update(NamedTuple):
    name: str
    pin: Pin | None  # None when the config no longer names it
    added: list[str]
    changed: list[str]
    removed: list[str]
    edits: list[Edit]


def propose_sync(index: Index, only: tuple[str, ...]) -> Proposal | None:
    """One proposal for all the sources, or for those named. None if every copy is current."""
    project = index.project
    entries = {entry["name"]: entry for entry in project.config["shared"]}
    if len(set(map(str.lower, entries))) < len(project.config["shared"]):
        raise SddError("bad_config", f"{CONFIG_FILE}: two shared sources have one name", "Rename one.")
    names = sorted({*entries, *copy_names(project)})
    if not names:
        hint = "Add one, such as `shared: [{name: org, git: URL}]` or `[{name: org, path: ../org}]`."
        raise SddError("no_shared", f"{CONFIG_FILE} names no shared source", hint)
    if unknown := sorted(set(only).difference(names)):
        message = f"No shared source is called {unknown[0]!r}"
        raise SddError("unknown_shared", message, f"Use: {', '.join(names)}.")
    updates = [_update(project, name, entries.get(name)) for name in dict.fromkeys(only or names)]
    if not (updates := [update for update in updates if update.edits]):
        return None
    edits = [edit for update in updates for edit in update.edits]
    summary = render(project, "shared/sync.md.j2", updates=updates)
    commits = {update.name: update.pin.commit if update.pin else None for update in updates}
    return propose_with_effect(index, "shared", summary, edits, {"commits": commits})


def _update(project: Project, name: str, entry: dict[str, str] | None) -> Update:
    folder = f"{shared_folder(project)}/{name}"
    present = {path: digest(project.text(f"{folder}/{path}")) for path in files_in_copy(project, name)}
    if entry is None:
        deletions: list[Edit] = [Delete(f"{folder}/{path}") for path in (*present, PIN_FILE, _IGNORE_FILE)]
        return Update(name, None, [], [], list(present), deletions)
    pin, texts = read_upstream(project, entry)
    added = sorted(texts.keys() - present.keys())
    removed = sorted(present.keys() - texts.keys())
    changed = [path for path in present if path in texts and present[path] != pin.files[path].sha256]
    edits: list[Edit] = [Write(f"{folder}/{path}", texts[path]) for path in added + changed]
    edits += [Delete(f"{folder}/{path}") for path in removed]
    if project.text(f"{folder}/{_IGNORE_FILE}") != _IGNORE_NOTHING:
        edits.append(Write(f"{folder}/{_IGNORE_FILE}", _IGNORE_NOTHING))
    if edits or not _is_pinned(project, name, pin):
        edits.append(Write(f"{folder}/{PIN_FILE}", pin.as_text()))
    return Update(name, pin, added, changed, removed, edits)


def _is_pinned(project: Project, name: str, pin: Pin) -> bool:
    """A newer commit that changes no decision is not worth a human's time."""
    with suppress(SddError):
        return read_pin(project, name)._replace(commit=pin.commit) == pin
    return False
