"""The coding clients of `knowledge/clients.toml`, which explains each key, and their settings."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sdd.core.errors import SddError
from sdd.core.knowledge import table
from sdd.core.project import Project
from sdd.core.text import words
from sdd.workflow.install.settings import Setting

_SERVER = {"command": "sdd", "args": ["mcp"]}


class RuleFile(NamedTuple):
    path: str
    frontmatter: str = ""
    needs: str = ""  # it is used only where this path exists


class Client(NamedTuple):
    id: str
    name: str
    signs: Sequence[str]
    rules: Sequence[RuleFile]
    ask: Sequence[Setting]
    mcp: Sequence[Setting]
    allow: Sequence[Setting] = ()
    hooks: Sequence[Setting] = ()
    files: Mapping[str, str] = {}
    shares: Sequence[str] = ()
    imports: Sequence[str] = ()
    named_in: dict[str, Any] | None = None
    rules_limit: int | None = None
    skills: str = ""
    lists_twice: str = ""
    needs_trust: bool = False
    aliases: Sequence[str] = ()


def hook_settings(client_id: str, hooks: dict[str, Any], flags: str = "") -> list[Setting]:
    command = f"sdd hook --client {client_id}{flags}"
    # Teammates who lack sdd run these hooks too, and some clients stop the work when a hook fails.
    call = {"command": f"{command}; exit 0", **hooks["options"]}
    if "windows" in hooks:
        call[hooks["windows"]] = command
    settings = []
    entry = {"hooks": [{"type": "command", **call}]}
    if "version" in hooks:
        settings.append(Setting(hooks["path"], ("version",), hooks["version"]))
        entry = call
    for event, tools in hooks["events"].items():
        matcher = {"matcher": tools} if tools else {}
        settings.append(Setting(hooks["path"], ("hooks", event), matcher | entry, in_list=True))
    return settings


def _client(id: str, row: dict[str, Any]) -> Client:
    typed: dict[str, Any] = {"rules": [RuleFile(**rule) for rule in row.get("rules", ())]}
    typed["ask"] = [Setting(**ask | {"keys": tuple(ask["keys"])}) for ask in row.get("ask", ())]
    servers = row.get("mcp", ())
    typed["mcp"] = [Setting(at["path"], (at["key"], "sdd"), at.get("entry", _SERVER)) for at in servers]
    if at := row.get("allow"):
        values = (at["value"].format(command=command) for command in table("permissions")["ordinary"])
        typed["allow"] = [Setting(at["path"], tuple(at["keys"]), value, in_list=True) for value in values]
    if "hooks" in row:
        typed["hooks"] = hook_settings(id, row["hooks"])
    return Client(id, **row | typed)


CLIENTS = {id: _client(id, row) for id, row in table("clients").items()}


def detected_clients(project: Project) -> list[str]:
    signs = ((client.id, sign) for client in CLIENTS.values() for sign in client.signs)
    return list(dict.fromkeys(id for id, sign in signs if os.path.lexists(project.root / sign)))


def clients_named(typed: Iterable[str]) -> list[str]:
    """The IDs for `--client` values: an ID or a product's name, several with commas, or `all`."""
    known = {"all": list(CLIENTS)}
    for client in CLIENTS.values():
        for name in (client.id, client.name, *client.aliases):
            known["".join(words(name))] = [client.id]
    ids: list[str] = []
    for name in filter(None, ",".join(typed).split(",")):
        key = "".join(words(name))
        if key not in known:
            hint = f"Use one of: {', '.join(CLIENTS)}, all."
            raise SddError("unknown_client", f"There is no client called {name!r}", hint)
        ids += known[key]
    return ids
