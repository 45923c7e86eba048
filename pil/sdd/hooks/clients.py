"""Each client's way of calling a hook and of hearing its answer."""

import os
import re
from typing import Any, NamedTuple

from sdd.core.errors import SddError

CLIENTS = ("claude", "codex", "gemini", "cursor")
Json = dict[str, Any]

_STARTS = ("SessionStart", "sessionStart")
_BEFORE_TOOL = ("PreToolUse", "BeforeTool", "preToolUse", "beforeShellExecution")
_SHELLS = ("Bash", "run_shell_command", "Shell")
# The event at which each editing tool's client takes context. Cursor takes none at an edit.
_EDITS = {
    "Edit": "PreToolUse",
    "Write": "PreToolUse",
    "apply_patch": "PreToolUse",
    "write_file": "AfterTool",
    "replace": "AfterTool",
}
_PATCHED = re.compile(r"^\*\*\* (?:Add File|Update File|Delete File|Move to): (.+)", re.M)


class Call(NamedTuple):
    client: str
    event: str
    session: str
    folder: str
    command: str  # the shell command that is about to run, or empty
    files: list[str]  # the files being edited

    @property
    def starts_session(self) -> bool:
        return self.event in _STARTS

    @property
    def can_ask(self) -> bool:
        """Codex carries on after `ask`, and so does Cursor outside its shell hook."""
        return self.client in ("claude", "gemini") or self.event == "beforeShellExecution"


def read_call(data: object, client: str | None) -> Call:
    if not isinstance(data, dict) or not (event := _text(data, "hook_event_name")):
        raise SddError(
            "bad_hook_input",
            "Standard input is not a hook call: it has no hook_event_name",
            "Coding clients run this command; `sdd install --hooks` sets that up.",
        )
    tool = _text(data, "tool_name")
    arguments = data if event == "beforeShellExecution" else data.get("tool_input")
    command = _text(arguments, "command")
    files: list[str] = []
    if _EDITS.get(tool) == event:
        files = _PATCHED.findall(command) if tool == "apply_patch" else [_text(arguments, "file_path")]
    roots = data.get("workspace_roots")
    return Call(
        client=_client_of(data, event, client),
        event=event,
        session=_text(data, "session_id") or _text(data, "conversation_id"),
        folder=_text(data, "cwd") or (str(roots[0]) if isinstance(roots, list) and roots else ""),
        command=command if event in _BEFORE_TOOL and tool in ("", *_SHELLS) else "",
        files=[file.strip() for file in files if file.strip()],
    )


def context_reply(call: Call, text: str) -> Json:
    if call.client == "cursor":
        return {"additional_context": text}
    return {"hookSpecificOutput": {"hookEventName": call.event, "additionalContext": text}}


def permission_reply(call: Call, reason: str) -> Json:
    """Ask the human, or deny where the client cannot ask."""
    decision = "ask" if call.can_ask else "deny"
    if call.client == "cursor":
        return {"permission": decision, "user_message": reason, "agent_message": reason}
    if call.client == "gemini":
        return {"decision": decision, "reason": reason, "systemMessage": reason}
    verdict = {"permissionDecision": decision, "permissionDecisionReason": reason}
    return {"hookSpecificOutput": {"hookEventName": call.event, **verdict}}


def _client_of(data: Json, event: str, named: str | None) -> str:
    # Cursor also runs the hooks in Claude Code's settings, so its own marks outrank --client.
    if "cursor_version" in data or event[0].islower():
        return "cursor"
    if named:
        return named
    if event in ("BeforeTool", "AfterTool"):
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
