"""The settings that connect each client to `sdd hook` and `sdd mcp`."""

from typing import Any

from sdd.install.settings import Setting

_SERVER = {"command": "sdd", "args": ["mcp"]}


def hook_settings(client_id: str, hooks: dict[str, Any]) -> list[Setting]:
    path, call = hooks["path"], {"command": f"sdd hook --client {client_id}", "timeout": hooks["timeout"]}
    settings = [Setting(path, ("version",), hooks["version"])] if "version" in hooks else []
    for event, tools in _tools_by_event(hooks).items():
        if "version" in hooks:
            entry = call
        else:
            matcher = {"matcher": "|".join(tools)} if tools else {}
            entry = {**matcher, "hooks": [{"type": "command", **call}]}
        settings.append(Setting(path, ("hooks", event), entry, in_list=True))
    return settings


def _tools_by_event(hooks: dict[str, Any]) -> dict[str, list[str]]:
    events: dict[str, list[str]] = {hooks["start"]: []}
    if "prompt" in hooks:
        events[hooks["prompt"]] = []
    if "before_shell" in hooks:
        events[hooks["before_shell"]] = []
    else:
        events[hooks["before"]] = [hooks["shell"]]
    if "edit" in hooks:
        events.setdefault(hooks["edit"], []).extend(hooks["editors"])
    return events


def mcp_setting(place: dict[str, Any]) -> Setting:
    return Setting(place["path"], (place["key"], "sdd"), place.get("entry", _SERVER))
