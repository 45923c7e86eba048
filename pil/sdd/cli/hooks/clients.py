"""Each client's way of calling a hook and of hearing its answer, by `knowledge/clients.toml`."""

import os
from typing import Any, NamedTuple

from sdd.cli.hooks.edits import Edit, edit_in, edits_in_patch
from sdd.core.errors import SddError
from sdd.core.knowledge import table

Json = dict[str, Any]
CLIENTS: dict[str, Json] = {id: row["hooks"] for id, row in table("clients").items() if "hooks" in row}


class Call(NamedTuple):
    client: str
    event: str
    session: str
    folder: str
    command: str  # the shell command that is about to run, or empty
    edits: list[Edit]
    prompt: str  # what the user typed, or empty

    @property
    def has_edited(self) -> bool:
        """Some clients take context only once the file is written."""
        return bool(CLIENTS[self.client].get("after_edit"))

    @property
    def starts_session(self) -> bool:
        return self.event in _of_any_client("start")

    @property
    def can_ask(self) -> bool:
        return self.event in CLIENTS[self.client].get("asks_at", ())

    def can_allow(self, from_plugin: bool) -> bool:
        allows = CLIENTS[self.client].get("allows")
        return allows == "always" or (allows == "plugin" and from_plugin)


def read_call(data: object, client: str | None) -> Call:
    if not isinstance(data, dict) or not (event := _text(data, "hook_event_name")):
        raise SddError(
            "bad_hook_input",
            "Standard input is not a hook call: it has no hook_event_name",
            "Coding clients run this command; `sdd install --hooks` sets that up.",
        )
    return Call(
        client=_client_of(data, event, client),
        event=event,
        session=_text(data, "session_id") or _text(data, "conversation_id"),
        folder=_folder(data),
        command=_shell_command(data, event),
        edits=[edit for edit in _edits(data, event) if edit.path],
        prompt=_text(data, "prompt") if event in _of_any_client("prompt") else "",
    )


def context_reply(call: Call, text: str) -> Json:
    return _filled(CLIENTS[call.client]["context_reply"], event=call.event, text=text)


def permission_reply(call: Call, decision: str, reason: str) -> Json:
    return _filled(CLIENTS[call.client]["permission_reply"], event=call.event, decision=decision, text=reason)


def _filled(form: Json, **values: str) -> Json:
    return {
        key: _filled(inner, **values) if isinstance(inner, dict) else inner.format(**values)
        for key, inner in form.items()
    }


def _of_any_client(key: str) -> set[str]:
    """A call is read by every client's names, since one client may run the hooks of another."""
    return {hooks[key] for hooks in CLIENTS.values() if key in hooks}


def _folder(data: Json) -> str:
    if folder := _text(data, "cwd"):
        return folder
    roots = data.get("workspace_roots")
    return str(roots[0]) if isinstance(roots, list) and roots else ""


def _shell_command(data: Json, event: str) -> str:
    tool = _text(data, "tool_name")
    if tool and not any(tool in hooks["shells"] for hooks in CLIENTS.values()):
        return ""
    if event in _of_any_client("before_shell"):
        return _text(data, "command")
    if event in _of_any_client("before"):
        return _text(data.get("tool_input"), "command")
    return ""


def _edits(data: Json, event: str) -> list[Edit]:
    tool, arguments = _text(data, "tool_name"), data.get("tool_input")
    if not any(hooks.get("edit") == event and tool in hooks["editors"] for hooks in CLIENTS.values()):
        return []
    if isinstance(arguments, dict) and (path := _text(arguments, "file_path") or _text(arguments, "path")):
        return [edit_in(path.strip(), arguments)]
    return edits_in_patch(_text(arguments, "command"))


def _client_of(data: Json, event: str, named: str | None) -> str:
    # Cursor and Copilot CLI also run Claude Code's hooks, so their own marks outrank --client.
    if "cursor_version" in data or event[0].islower():
        return "cursor"
    if "COPILOT_CLI" in os.environ and "transcript_path" not in data:
        return "copilot"
    if named:
        return named
    if event in (CLIENTS["gemini"][key] for key in ("before", "edit", "prompt")):
        return "gemini"
    # Claude Code and Codex send the same fields. In doubt take Codex, whose denial both obey.
    transcript = _text(data, "transcript_path")
    by_claude = ".claude" in transcript or ("CLAUDE_PROJECT_DIR" in os.environ and ".codex" not in transcript)
    return "claude" if by_claude else "codex"


def _text(data: object, key: str) -> str:
    value = data.get(key) if isinstance(data, dict) else None
    if isinstance(value, list):  # a command as its arguments
        return " ".join(map(str, value))
    return value if isinstance(value, str) else ""
