"""A hook call and its reply, in the names of every client, since some run the hooks of another."""

import json
import os
import re
from typing import Any

from sdd.core.errors import SddError

Json = dict[str, Any]
CLIENTS = ("claude", "codex", "cursor", "copilot", "gemini")
_BEFORE_TOOL = ("PreToolUse", "preToolUse", "BeforeTool")
_AFTER_TOOL = ("postToolUse", "AfterTool")
# The events and the tools of each moment.
_NAMES = {
    "start": "SessionStart sessionStart",
    "subagent": "SubagentStart invoke_agent",
    "compact": "PreCompact preCompact PreCompress",
    "prompt": "UserPromptSubmit BeforeAgent",
    "shell": "beforeShellExecution Bash PowerShell Shell run_shell_command run_in_terminal",
    "read": "Read read_file",
    "edit": """Edit MultiEdit Write NotebookEdit StrReplace apply_patch write_file replace create_file
        replace_string_in_file multi_replace_string_in_file insert_edit_into_file edit_notebook_file""",
    "stop": "Stop stop AfterAgent",
}
_MOMENTS = {name: moment for moment, names in _NAMES.items() for name in names.split()}
# Gemini CLI does not say who listens, so after a subagent its parent has to hear everything again.
_ONCE_IT_RAN = {"subagent": "compact", "shell": ""}
_READERS = ("cat", "head", "tail", "sed", "nl", "bat", "Get-Content")
_MODES_THAT_MAY_NOT_ASK = ("auto", "bypassPermissions")


class Call:
    def __init__(self, sent: bytes, named_client: str | None, from_plugin: bool, folder: str) -> None:
        self.data, self.event = _parsed(sent)
        self.client = _client_of(self.data, self.event, named_client)
        self.folder = os.path.realpath(folder or _folder_of(self.data))
        self.from_plugin = from_plugin
        self.is_borrowed = named_client == "claude" and self.client != "claude"  # it runs Claude Code's hook
        self.is_after = self.event in _AFTER_TOOL
        name = self.text("tool_name") if self.event in (*_BEFORE_TOOL, *_AFTER_TOOL) else self.event
        self.moment = _MOMENTS.get(name, "")  # empty if sdd has no use for it
        if self.is_after:
            self.moment = _ONCE_IT_RAN.get(self.moment, self.moment)
        self.session = self.text("session_id", "conversation_id")
        self.agent = self.text("agent_id") or self.session  # a subagent may share its parent's session
        self.arguments: Any = self.data.get("tool_input")
        self.command = self.text("command") or text_in(self.arguments, "command")
        self.is_patch = "apply_patch" in self.command and "*** Begin Patch" in self.command
        # Gemini CLI and Cursor add context only after a tool.
        self.takes_notes = self.is_after or self.client not in ("gemini", "cursor")
        # No installed list spares ordinary commands a prompt there, so the hook does.
        self.can_allow = self.client == "copilot" or (self.client == "claude" and from_plugin)

    def text(self, *keys: str) -> str:
        return text_in(self.data, *keys)

    def read_paths(self) -> list[str]:
        """The files that the tool reads. Codex has no tool for that but the shell."""
        if self.moment == "read":
            return [path_in(self.arguments)]
        if self.client != "codex":
            return []
        commands = filter(None, map(str.split, re.split(r"[;|&\n]", self.command)))
        named = [word.strip("'\"") for words in commands if words[0] in _READERS for word in words[1:]]
        return [path for path in named if os.path.isfile(os.path.join(self.folder, path))]

    def can_ask(self) -> bool:
        """Whether the answer "ask" surely reaches the human. Elsewhere the command might simply run."""
        may_not_ask = self.text("permission_mode") in _MODES_THAT_MAY_NOT_ASK
        return not (may_not_ask or self.client == "codex" or self.event == "preToolUse")

    def note(self, text: str) -> Json | None:
        """The reply that adds text, if there is any, to the agent's context."""
        if not text:
            return None
        if self.client == "cursor":
            return {"additional_context": text}
        if self.event == "BeforeTool":  # Gemini CLI's subagent hears only its own prompt
            prompt = f"{self.arguments['prompt']}\n\n{text}"
            return self._specific(tool_input=self.arguments | {"prompt": prompt})
        return self._specific(additionalContext=text)

    def permission(self, decision: str, reason: str) -> Json:
        """The reply that allows a tool, denies it, or asks the human."""
        if self.client == "cursor":
            return {"permission": decision, "user_message": reason, "agent_message": reason}
        if self.client == "gemini":
            return {"decision": decision, "reason": reason, "systemMessage": reason}
        return self._specific(permissionDecision=decision, permissionDecisionReason=reason)

    def hold(self, reason: str) -> Json:
        """The reply that keeps the agent from stopping."""
        if self.client == "cursor":
            return {"followup_message": reason}
        if self.client == "copilot":
            return self._specific(decision="block", reason=reason)
        return {"decision": "block", "reason": reason}

    def _specific(self, **fields: object) -> Json:
        reply = {"hookSpecificOutput": {"hookEventName": self.event, **fields}}
        # Copilot CLI reads the top level, and VS Code, which runs the same hooks, only what is inside.
        return fields | reply if self.client == "copilot" else reply


def text_in(data: object, *keys: str) -> str:
    """The text at the first of the keys that has one. A list is a command as its arguments."""
    for value in map(data.get, keys) if isinstance(data, dict) else ():
        if value and isinstance(value, str | list):
            return value if isinstance(value, str) else " ".join(map(str, value))
    return ""


def path_in(arguments: object) -> str:
    """The file that a tool's arguments name."""
    return text_in(arguments, "file_path", "filePath", "notebook_path", "path").strip()


def _parsed(sent: bytes) -> tuple[Json, str]:
    """The call's data, and the client's name for the event."""
    hint = "Coding clients run this command; `sdd install` sets that up."
    try:
        data = json.loads(sent.decode(json.detect_encoding(sent), "replace"), strict=False)
    except (ValueError, RecursionError) as error:
        raise SddError("bad_hook_input", f"Standard input is not JSON: {error}", hint) from error
    if event := text_in(data, "hook_event_name"):
        return data, event
    if text_in(data, "agentName"):  # Copilot CLI leaves out the name of this one event
        return data, "SubagentStart"
    raise SddError("bad_hook_input", "Standard input is not a hook call: it has no hook_event_name", hint)


def _folder_of(data: Json) -> str:
    roots = data.get("workspace_roots")
    named = [text_in(data, "cwd"), *(map(str, roots) if isinstance(roots, list) else ())]
    return next(filter(os.path.isdir, named), ".")


def _client_of(data: Json, event: str, named: str | None) -> str:
    # Cursor and Copilot also run Claude Code's hooks, so their own marks outrank --client.
    if "cursor_version" in data or event[0].islower():
        return "cursor"
    if named == "gemini" or event.startswith(("Before", "After")):
        return "gemini"
    if "timestamp" in data or ("COPILOT_CLI" in os.environ and "transcript_path" not in data):
        return "copilot"
    # Claude Code and Codex send the same fields. In doubt take Codex, whose denial both obey.
    return named or ("claude" if ".claude" in text_in(data, "transcript_path") else "codex")
