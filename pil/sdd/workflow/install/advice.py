"""What stands between an installation and an agent that uses it, and `doctor`'s view of the whole."""

import importlib.util
import os
import shutil
from collections.abc import Iterator

from sdd.core.config import INSTALL_RECORD
from sdd.core.git import git
from sdd.core.markers import blanked
from sdd.core.project import Project
from sdd.workflow.install import rules
from sdd.workflow.install.clients import Client, detected_clients
from sdd.workflow.install.contents import shipped_skills
from sdd.workflow.install.plan import Note, Plan
from sdd.workflow.install.record import Choice, load_record, real_path

LEVELS = ("error", "warning", "info")
_ERRORS = "not_installed not_on_path missing no_mcp_extra hides denies_shell".split()
_WARNINGS = """outdated obsolete skipped unsafe add_by_hand remove_by_hand rules_cut rules_unread listed_twice
    client_not_installed lessons_hide ignored""".split()


def level(note: Note) -> str:
    if note.id in _ERRORS:
        return "error"
    return "warning" if note.id in _WARNINGS else "info"


def advice(project: Project, choice: Choice, plan: Plan) -> Iterator[Note]:
    if not shutil.which("sdd"):
        yield Note("not_on_path")
    if choice.mcp and not importlib.util.find_spec("mcp"):
        yield Note("no_mcp_extra")
    if not choice.clients:
        yield Note("no_client")
    shared = (*plan.wanted.rule_files, rules.SHARED_SKILLS, *plan.wanted.settings)
    for path in (git(project.root, "check-ignore", "--", *shared) or "").splitlines():
        yield Note("ignored", path)
    names: dict[str, list[str]] = {}
    for client in choice.chosen():
        yield from _unread_or_repeated(project, client, choice, plan)
        for gap in _gaps(client, choice):
            names.setdefault(gap, []).append(client.name)
    yield from (Note(gap, detail=", ".join(clients)) for gap, clients in names.items())


def _unread_or_repeated(project: Project, client: Client, choice: Choice, plan: Plan) -> Iterator[Note]:
    """Rules that the client would not load, and skills that it would list twice."""
    file = rules.file_for(project, client)
    if not file:
        by_hook = choice.hooks and client.hooks
        yield Note("rules_by_hook" if by_hook else "rules_unread", rules.shared_file(project), client.name)
    elif client.rules_limit:
        text = plan.texts.get(real_path(project, file.path)) or ""
        if not rules.reads_rules(client, text):
            yield Note("rules_cut", file.path, client.name)
    for skill in shipped_skills(choice.companion):
        copy = f"{client.lists_twice}/{skill.name}"
        if client.lists_twice and os.path.exists(project.root / copy):
            yield Note("listed_twice", copy, f"{client.name} ({rules.SHARED_SKILLS}/{skill.name})")


def _gaps(client: Client, choice: Choice) -> list[str]:
    """The guards and options that do nothing in this client."""
    asks = client.ask or client.files
    gaps = {
        "ask_needs_hooks": not asks and client.hooks and not choice.hooks,
        "cannot_ask": not asks and not client.hooks,
        "no_hooks": choice.hooks and not client.hooks,
        "no_mcp": choice.mcp and not client.mcp,
        "needs_trust": client.needs_trust,
    }
    return [gap for gap, found in gaps.items() if found]


def diagnose(project: Project) -> tuple[Choice | None, list[Note]]:
    """What is installed, and the notes on it, worst first."""
    record = load_record(project)
    if record is None:
        return None, [Note("not_installed")]
    plan = Plan(project, record, record.choice)
    notes = [*plan.notes, *advice(project, record.choice, plan), *_harm_done(project, plan)]
    notes += [Note("obsolete", path) for path in plan.by_effect["removed"]]
    for path in (*plan.by_effect["added"], *plan.by_effect["changed"]):
        if path != real_path(project, INSTALL_RECORD):
            notes.append(Note("missing" if path in plan.missing else "outdated", path))
    others = [client for client in detected_clients(project) if client not in record.choice.clients]
    notes += [Note("client_not_installed", detail=client) for client in others]
    return record.choice, sorted(notes, key=lambda note: LEVELS.index(level(note)))


def _harm_done(project: Project, plan: Plan) -> Iterator[Note]:
    """What an earlier installation takes away from a client."""
    text = rules.text_at(project, rules.AGENTS)
    if rules.AGENTS in plan.by_effect["removed"]:
        yield Note("hides", rules.AGENTS, rules.shared_file(project))
    elif text and not blanked(text, rules.BLOCK, "lessons").strip():
        hidden = (name for name in rules.FALLBACKS if rules.text_at(project, name) not in ("", text))
        yield from (Note("lessons_hide", rules.AGENTS, name) for name in hidden)
    for path, row in plan.old.settings.items():
        if any(entry["keys"] == ["tools", "allowed"] for entry in row["entries"]):
            yield Note("denies_shell", path)
