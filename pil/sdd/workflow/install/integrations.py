"""The settings that connect each client to `sdd hook` and `sdd mcp`, and that spare it needless prompts."""

from typing import Any

from sdd.core.knowledge import table
from sdd.workflow.install.settings import Setting

_SERVER = {"command": "sdd", "args": ["mcp"]}


def hook_settings(client_id: str, hooks: dict[str, Any], *, for_plugin: bool = False) -> list[Setting]:
    command = f"sdd hook --client {client_id}" + (" --plugin" if for_plugin else "")
    if for_plugin or hooks.get("must_succeed"):
        command += "; exit 0"  # it also runs for those who lack sdd, and must not stop their work
    path, call = hooks["path"], {"command": command, **hooks["options"]}
    settings = [Setting(path, ("version",), hooks["version"])] if "version" in hooks else []
    for event, tools in _tools_by_event(hooks).items():
        matcher = {"matcher": "|".join(tools)} if tools else {}
        entry = call if "version" in hooks else {"hooks": [{"type": "command", **call}]}
        settings.append(Setting(path, ("hooks", event), matcher | entry, in_list=True))
    return settings


def guard_settings(client_id: str, hooks: dict[str, Any]) -> list[Setting]:
    """The part of the hooks that is installed even without `--hooks`."""
    if not hooks.get("always"):
        return []
    guard = {key: value for key, value in hooks.items() if key not in ("start", "prompt", "edit")}
    return hook_settings(client_id, guard)


def _tools_by_event(hooks: dict[str, Any]) -> dict[str, list[str]]:
    events: dict[str, list[str]] = {hooks[key]: [] for key in ("start", "prompt") if key in hooks}
    if "before_shell" in hooks:
        events[hooks["before_shell"]] = []
    else:
        events[hooks["before"]] = list(hooks["shells"])
    if "edit" in hooks:
        events.setdefault(hooks["edit"], []).extend(hooks["editors"])
    return events


def allow_settings(place: dict[str, Any]) -> list[Setting]:
    return [
        Setting(place["path"], tuple(place["keys"]), place["value"].format(command=command), in_list=True)
        for command in table("permissions")["ordinary"]
    ]


def mcp_setting(place: dict[str, Any]) -> Setting:
    return Setting(place["path"], (place["key"], "sdd"), place.get("entry", _SERVER))
