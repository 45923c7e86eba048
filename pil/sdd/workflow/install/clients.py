"""The coding clients of `knowledge/clients.toml`, which explains each key."""

import os
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple

from sdd.core.errors import SddError
from sdd.core.knowledge import table
from sdd.core.project import Project
from sdd.core.text import words
from sdd.read.kits import KITS
from sdd.workflow.install.integrations import allow_settings, guard_settings, hook_settings, mcp_setting
from sdd.workflow.install.settings import Setting

SHARED_SKILLS = ".agents/skills"


class RuleFile(NamedTuple):
    path: str  # `{name}` stands for the rule's name; without it, all rules share the file
    frontmatter: str = ""
    needs: str = ""  # used only where this path exists


class Client(NamedTuple):
    id: str
    name: str
    signs: Sequence[str]
    rules: Sequence[RuleFile]
    ask: Sequence[Setting]
    allow: Sequence[Setting]
    guard: Sequence[Setting]  # installed when `hooks` are not
    hooks: Sequence[Setting]
    mcp: Sequence[Setting]
    files: dict[str, str]
    skills: str = ""
    shared_unless: Sequence[str] | None = None
    lists_twice: str = ""
    rules_limit: int = 0
    needs_trust: bool = False
    aliases: Sequence[str] = ()


def _client(id: str, row: dict[str, Any]) -> Client:
    typed = {
        "rules": [RuleFile(**rule) for rule in row.get("rules", ())],
        "ask": [Setting(**ask | {"keys": tuple(ask["keys"])}) for ask in row.get("ask", ())],
        "allow": allow_settings(row["allow"]) if "allow" in row else [],
        "guard": guard_settings(id, row.get("hooks", {})),
        "hooks": hook_settings(id, row["hooks"]) if "hooks" in row else [],
        "mcp": [mcp_setting(place) for place in row.get("mcp", ())],
        "files": row.get("files", {}),
    }
    return Client(id, **row | typed)


SHARED_RULES = RuleFile("AGENTS.md")
CLIENTS = {id: _client(id, row) for id, row in table("clients").items()}


def detected_clients(project: Project) -> list[str]:
    return [
        client.id
        for client in CLIENTS.values()
        if any(os.path.lexists(project.root / sign) for sign in client.signs)
    ]


def detected_kits(project: Project) -> list[str]:
    """Those with a workflow of their own."""
    homes = ((kit.title, kit.marker or kit.home) for kit in KITS.values() if kit.home and kit.writes)
    return [title for title, folder in homes if (project.root / folder).is_dir()]


def clients_named(typed: Iterable[str]) -> list[str]:
    """The IDs for `--client` values: an ID or a product's name, several with commas, or `all`."""
    known = {"all": list(CLIENTS)}
    for client in CLIENTS.values():
        for name in (client.id, client.name, *client.aliases):
            known["".join(words(name))] = [client.id]
    ids: list[str] = []
    for name in (name for value in typed for name in value.split(",")):
        key = "".join(words(name))
        if key not in known:
            guess = "".join(f"Did you mean {known[near][0]}? " for near in get_close_matches(key, known, 1))
            hint = f"{guess}Use one of: {', '.join(CLIENTS)}, all."
            raise SddError("unknown_client", f"There is no client called {name!r}", hint)
        ids += known[key]
    return ids
