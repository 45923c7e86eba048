"""What sdd says to a hook call. Most calls get nothing, so the engine is imported only when it is needed."""

import os
from contextlib import suppress
from pathlib import Path

from sdd.cli.hooks.clients import CLIENTS, Call, Json, context_reply, permission_reply
from sdd.cli.hooks.guard import is_ordinary, may_approve
from sdd.core.config import CONFIG_FILE
from sdd.core.errors import SddError
from sdd.core.project import Project

_INSTALLED = ".agents/sdd/installed.json"


def answer(call: Call, folder: Path, named_client: str | None, from_plugin: bool) -> Json | None:
    if not from_plugin and named_client == "claude" != call.client and _own_hooks(call, folder):
        return None  # it runs Claude Code's hooks beside its own, which can ask
    if may_approve(call.command):
        decision = "ask" if call.can_ask else "deny"
        return permission_reply(call, decision, _reason(decision, folder))
    if call.can_allow(from_plugin) and is_ordinary(call.command):
        return permission_reply(call, "allow", _reason("allow", folder))
    if not call.starts_session and not call.edits and not call.prompt:
        return None
    project = Project(folder)
    in_use = _uses_sdd(project)
    project.state.is_read_only = not in_use
    if not from_plugin:
        text = _note(project, call)
    elif in_use and not _project_hook_answers(project, call):
        text = _plugin_rules(project, call) + _note(project, call)
    else:
        return None
    return context_reply(call, text) if text else None


def _note(project: Project, call: Call) -> str:
    from sdd.cli.hooks import notes
    from sdd.index.readiness import make_ready

    if not make_ready(project):
        return ""
    if call.starts_session:
        return notes.at_start(project, call)
    return notes.at_prompt(project, call) if call.prompt else notes.at_edit(project, call)


def _uses_sdd(project: Project) -> bool:
    from sdd.core import ledger

    signs = (CONFIG_FILE, _INSTALLED, ledger.folder(project))
    return project.state.has_folder("") or any((project.root / sign).exists() for sign in signs)


def _plugin_rules(project: Project, call: Call) -> str:
    """A plugin has no rules file. A project's own installation, which may be the companion, has its own."""
    from sdd.core.files import bundled, read_text

    if not call.starts_session or (project.root / _INSTALLED).exists():
        return ""
    return read_text(bundled("rules") / "workflow.md", "workflow.md") + "\n"


def _project_hook_answers(project: Project, call: Call) -> bool:
    """Claude Code loads a project's hooks only when it is started at the root."""
    started_in = os.environ.get("CLAUDE_PROJECT_DIR") if call.client == "claude" else None
    if started_in and Path(started_in).resolve() != project.root:
        return False
    return CLIENTS[call.client]["start"] in _own_hooks(call, project.root)


def _own_hooks(call: Call, folder: Path) -> str:
    """The text of the project's hooks file for this client, if it calls sdd."""
    with suppress(OSError, SddError):
        if "sdd hook" in (text := Project(folder).read(CLIENTS[call.client]["path"])):
            return text
    return ""


def _reason(decision: str, folder: Path) -> str:
    """From the built-in words, so that a broken config or override cannot silence the guard."""
    from sdd.core.templates import words_of

    language = "en"
    with suppress(SddError, OSError, ValueError):
        language = Project(folder).config["language"]
    return str(words_of("hooks", language)[decision])
