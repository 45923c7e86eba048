"""A hook call, read from JSON by the names of every client, since some run the hooks of another."""

import json
import os
import re
from typing import Any, NamedTuple

from sdd.core.errors import SddError

Json = dict[str, Any]
CLIENTS = ("claude", "codex", "cursor", "copilot", "gemini")
_EVENTS = {
    "start": "SessionStart sessionStart",
    "subagent": "SubagentStart",
    "compact": "PreCompact preCompact PreCompress",
    "prompt": "UserPromptSubmit BeforeAgent",
    "shell": "beforeShellExecution",
    "stop": "Stop stop AfterAgent",
}
_BEFORE_TOOL = ("PreToolUse", "preToolUse", "BeforeTool")
_AFTER_TOOL = ("postToolUse", "AfterTool")
_TOOLS = {
    "shell": "Bash PowerShell Shell run_shell_command run_in_terminal",
    "read": "Read read_file",
    "edit": """Edit MultiEdit Write NotebookEdit StrReplace apply_patch write_file replace create_file
        replace_string_in_file multi_replace_string_in_file insert_edit_into_file edit_notebook_file""",
    "subagent": "invoke_agent",
}
_READERS = ("cat", "head", "tail", "sed", "nl", "bat", "Get-Content")
_MODES_THAT_MAY_NOT_ASK = ("auto", "bypassPermissions")


class Call(NamedTuple):
    client: str
    event: str  # the client's own name for it
    moment: str  # a key of _EVENTS or _TOOLS; empty for one that sdd has no use for
    folder: str
    data: Json
    from_plugin: bool
    is_borrowed: bool  # another client is running Claude Code's hook

    def text(self, key: str) -> str:
        return _text(self.data, key)

    @property
    def session(self) -> str:
        return self.text("session_id") or self.text("conversation_id")

    @property
    def agent(self) -> str:
        """Who is listening. A subagent may share its parent's session, but never its context."""
        return self.text("agent_id") or self.session

    @property
    def arguments(self) -> Any:
        return self.data.get("tool_input")

    @property
    def command(self) -> str:
        return self.text("command") or _text(self.arguments, "command")

    @property
    def read_paths(self) -> list[str]:
        """The files that the tool reads. Codex has no tool for that but the shell."""
        if self.moment == "read":
            return [path_in(self.arguments)]
        if self.client != "codex":
            return []
        commands = filter(None, map(str.split, re.split(r"[;|&\n]", self.command)))
        named = [word.strip("'\"") for words in commands if words[0] in _READERS for word in words[1:]]
        return [path for path in named if os.path.isfile(os.path.join(self.folder, path))]

    @property
    def is_after(self) -> bool:
        """Whether the tool has already run."""
        return self.event in _AFTER_TOOL

    @property
    def takes_notes(self) -> bool:
        """Gemini CLI and Cursor add context only after a tool."""
        return self.is_after or self.client not in ("gemini", "cursor")

    @property
    def can_ask(self) -> bool:
        """Whether the answer "ask" surely reaches the human. Elsewhere the command might simply run."""
        if self.client == "codex" or self.event == "preToolUse":
            return False
        return self.text("permission_mode") not in _MODES_THAT_MAY_NOT_ASK

    @property
    def can_allow(self) -> bool:
        """Whether it falls to the hook to spare ordinary commands a prompt, as no installed list does."""
        return self.client == "copilot" or (self.client == "claude" and self.from_plugin)


def read_call(sent: bytes, named: str | None, from_plugin: bool, folder: str) -> Call:
    hint = "Coding clients run this command; `sdd install` sets that up."
    try:
        data = json.loads(sent.decode(json.detect_encoding(sent), "replace"), strict=False)
    except (ValueError, RecursionError) as error:
        raise SddError("bad_hook_input", f"Standard input is not JSON: {error}", hint) from error
    # Copilot CLI leaves out the name of this one event.
    event = _text(data, "hook_event_name") or ("SubagentStart" if _text(data, "agentName") else "")
    if not event:
        raise SddError("bad_hook_input", "Standard input is not a hook call: it has no hook_event_name", hint)
    client = _client_of(data, event, named)
    folder = os.path.realpath(folder or _folder_of(data))
    is_borrowed = named == "claude" and client != named
    return Call(
        client, event, _moment_of(event, _text(data, "tool_name")), folder, data, from_plugin, is_borrowed
    )


def path_in(arguments: object) -> str:
    """The file that a tool's arguments name."""
    paths = (_text(arguments, key) for key in ("file_path", "filePath", "notebook_path", "path"))
    return next(filter(None, paths), "").strip()


def _moment_of(event: str, tool: str) -> str:
    if event not in (*_BEFORE_TOOL, *_AFTER_TOOL):
        return _key_of(event, _EVENTS)
    moment = _key_of(tool, _TOOLS)
    if event in _AFTER_TOOL and moment == "subagent":
        return (
            "compact"  # Gemini CLI does not say who listens, and its parent heard nothing that this one did
        )
    return "" if event in _AFTER_TOOL and moment == "shell" else moment


def _key_of(name: str, names: dict[str, str]) -> str:
    return next((key for key, listed in names.items() if name in listed.split()), "")


def _folder_of(data: Json) -> str:
    roots = data.get("workspace_roots")
    named = [_text(data, "cwd"), *(map(str, roots) if isinstance(roots, list) else ())]
    return next(filter(os.path.isdir, named), ".")


def _client_of(data: Json, event: str, named: str | None) -> str:
    # Cursor and Copilot also run Claude Code's hooks, so their own marks outrank --client.
    if "cursor_version" in data or event[0].islower():
        return "cursor"
    if event.startswith(("Before", "After")):
        return "gemini"
    by_copilot = "timestamp" in data or ("COPILOT_CLI" in os.environ and "transcript_path" not in data)
    if by_copilot and named != "gemini":
        return "copilot"
    if named:
        return named
    # Claude Code and Codex send the same fields. In doubt take Codex, whose denial both obey.
    return "claude" if ".claude" in _text(data, "transcript_path") else "codex"


def _text(data: object, key: str) -> str:
    value = data.get(key) if isinstance(data, dict) else None
    if isinstance(value, list):  # a command as its arguments
        return " ".join(map(str, value))
    return value if isinstance(value, str) else ""
