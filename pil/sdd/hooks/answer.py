"""What sdd says to a hook call. Most calls get nothing, so the engine is imported only when it is needed."""

from contextlib import suppress
from pathlib import Path

from sdd.core.errors import SddError
from sdd.core.project import Project
from sdd.hooks.clients import CLIENTS, Call, Json, context_reply, permission_reply
from sdd.hooks.guard import may_approve


def answer(call: Call, folder: Path, named_client: str | None) -> Json | None:
    if call.client == "cursor" and named_client == "claude" and _has_cursor_hooks(folder):
        return None  # Cursor runs both sets of hooks, and its own can ask
    if may_approve(call.command):
        return permission_reply(call, _reason(call, folder))
    if not call.starts_session and not call.edits and not call.prompt:
        return None
    from sdd.hooks import notes

    project = Project(folder)
    if call.starts_session:
        text = notes.at_start(project, call)
    elif call.prompt:
        text = notes.at_prompt(project, call)
    else:
        text = notes.at_edit(project, call)
    return context_reply(call, text) if text else None


def _has_cursor_hooks(folder: Path) -> bool:
    with suppress(OSError, SddError):
        return "sdd hook" in Project(folder).read(CLIENTS["cursor"]["path"])
    return False


def _reason(call: Call, folder: Path) -> str:
    """From the built-in words, so that a broken config or override cannot silence the guard."""
    from sdd.core.templates import words_of

    language = "en"
    with suppress(SddError, OSError, ValueError):
        language = Project(folder).config["language"]
    return str(words_of("hooks", language)["ask" if call.can_ask else "deny"])
