"""The settings that connect each client to `sdd hook` and `sdd mcp`."""

from sdd.install.settings import Setting

SECONDS = 10

# Claude Code, Codex and Gemini CLI share a shape: the file, the timeout in its unit, each event's tools.
_HOOKS = {
    "claude": (".claude/settings.json", SECONDS, {"SessionStart": "", "PreToolUse": "Bash|Edit|Write"}),
    "codex": (".codex/hooks.json", SECONDS, {"SessionStart": "", "PreToolUse": "Bash|apply_patch"}),
    "gemini": (
        ".gemini/settings.json",
        SECONDS * 1000,
        # Gemini CLI takes context after a tool, not before it.
        {"SessionStart": "", "BeforeTool": "run_shell_command", "AfterTool": "write_file|replace"},
    ),
}
_CURSOR_FILE = ".cursor/hooks.json"
_CURSOR_EVENTS = ("sessionStart", "beforeShellExecution")

_SERVER = {"command": "sdd", "args": ["mcp"]}
_MCP = {
    "claude": [(".mcp.json", "mcpServers", _SERVER)],
    "codex": [(".codex/config.toml", "mcp_servers", _SERVER)],
    "cursor": [(".cursor/mcp.json", "mcpServers", _SERVER)],
    "copilot": [(".vscode/mcp.json", "servers", _SERVER), (".github/mcp.json", "mcpServers", _SERVER)],
    "gemini": [(".gemini/settings.json", "mcpServers", _SERVER)],
    "windsurf": [(".devin/mcp_config.json", "mcpServers", _SERVER)],
    "kiro": [(".kiro/settings/mcp.json", "mcpServers", _SERVER)],
    "opencode": [("opencode.json", "mcp", {"type": "local", "command": ["sdd", "mcp"]})],
    "antigravity": [(".agents/mcp_config.json", "mcpServers", _SERVER)],
    "amp": [(".amp/settings.json", "amp.mcpServers", _SERVER)],
    "junie": [(".junie/mcp/mcp.json", "mcpServers", _SERVER)],
}


def hook_settings(client_id: str) -> list[Setting]:
    """Empty for a client whose hooks sdd does not speak."""
    command = f"sdd hook --client {client_id}"
    if client_id == "cursor":
        entry = {"command": command, "timeout": SECONDS}
        hooks = [Setting(_CURSOR_FILE, ("hooks", event), entry, in_list=True) for event in _CURSOR_EVENTS]
        return [Setting(_CURSOR_FILE, ("version",), 1), *hooks]
    if client_id not in _HOOKS:
        return []
    path, timeout, events = _HOOKS[client_id]
    action = {"hooks": [{"type": "command", "command": command, "timeout": timeout}]}
    return [
        Setting(path, ("hooks", event), {"matcher": tools, **action} if tools else action, in_list=True)
        for event, tools in events.items()
    ]


def mcp_settings(client_id: str) -> list[Setting]:
    """Empty for a client that has no project file for MCP servers."""
    return [Setting(path, (key, "sdd"), server) for path, key, server in _MCP.get(client_id, [])]
