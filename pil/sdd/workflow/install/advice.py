"""What stands between an installation and an agent that uses it, and `doctor`'s view of the whole."""

import importlib.util
import os
import shutil
from collections.abc import Iterator

from sdd.changes.edits import Delete
from sdd.core.markers import markers
from sdd.core.project import Project
from sdd.workflow.install.clients import CLIENTS, SHARED_RULES, SHARED_SKILLS, detected_clients, detected_kits
from sdd.workflow.install.contents import skill_names
from sdd.workflow.install.plan import BLOCK, Note, Plan
from sdd.workflow.install.record import RECORD, Choice, load_record, real_path

# Any other note is for information.
_LEVELS = {
    "error": ("not_installed", "not_on_path", "missing", "no_mcp_extra"),
    "warning": (
        "outdated",
        "obsolete",
        "skipped",
        "unsafe",
        "add_by_hand",
        "remove_by_hand",
        "rules_cut",
        "listed_twice",
        "client_not_installed",
    ),
}


def level(note: Note) -> str:
    return next((name for name, ids in _LEVELS.items() if note.id in ids), "info")


def advice(project: Project, choice: Choice, plan: Plan) -> Iterator[Note]:
    if not shutil.which("sdd"):
        yield Note("not_on_path")
    if choice.mcp and not importlib.util.find_spec("mcp"):
        yield Note("no_mcp_extra")
    if not choice.clients:
        yield Note("no_client")
    if not choice.companion and (kits := detected_kits(project)):
        yield Note("try_companion", detail=", ".join(kits))
    yield from _coverage(choice)
    rules = plan.texts.get(real_path(project, SHARED_RULES.path)) or ""
    read_by_the_end = len(rules.partition(markers(BLOCK)[1])[0].encode())
    for client in (CLIENTS[client] for client in choice.clients):
        if 0 < client.rules_limit < read_by_the_end:
            yield Note("rules_cut", SHARED_RULES.path, client.name)
        for skill in skill_names(choice.companion) if client.lists_twice else ():
            copy = f"{client.lists_twice}/{skill}"
            if os.path.exists(project.root / copy):
                yield Note("listed_twice", copy, f"{client.name} ({SHARED_SKILLS}/{skill})")


def _coverage(choice: Choice) -> Iterator[Note]:
    """The chosen clients for which a guard or an option does nothing."""
    names: dict[str, list[str]] = {}
    for client in (CLIENTS[client] for client in choice.clients):
        hooks, asks = bool(client.hooks), bool(client.ask or client.files or client.guard)
        gaps = {
            "ask_needs_hooks": not asks and hooks and not choice.hooks,
            "cannot_ask": not asks and not hooks,
            "no_hooks": choice.hooks and not hooks,
            "no_mcp": choice.mcp and not client.mcp,
            "needs_trust": client.needs_trust,
        }
        for gap in (gap for gap, found in gaps.items() if found):
            names.setdefault(gap, []).append(client.name)
    return (Note(gap, detail=", ".join(clients)) for gap, clients in names.items())


def diagnose(project: Project) -> tuple[Choice | None, list[Note]]:
    """What is installed, and the notes on it, worst first."""
    record = load_record(project)
    if record is None:
        return None, [Note("not_installed")]
    plan = Plan(project, record, record.choice)
    notes = [*plan.notes, *advice(project, record.choice, plan)]
    for edit in plan.edits:
        if isinstance(edit, Delete):
            notes.append(Note("obsolete", edit.path))
        elif edit.path != real_path(project, RECORD):
            notes.append(Note("missing" if edit.path in plan.missing else "outdated", edit.path))
    others = [client for client in detected_clients(project) if client not in record.choice.clients]
    notes += [Note("client_not_installed", detail=client) for client in others]
    return record.choice, sorted(notes, key=lambda note: [*_LEVELS, "info"].index(level(note)))
