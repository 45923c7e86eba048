"""The list of what is installed, which is how sdd tells its own files and entries from people's."""

import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from sdd.changes.edits import link_target
from sdd.core.config import INSTALL_RECORD
from sdd.core.errors import SddError
from sdd.core.project import Project
from sdd.core.schemas import validate
from sdd.workflow.install.clients import CLIENTS, Client, detected_clients

_TABLES = ("files", "blocks", "settings")


@dataclass
class Choice:
    clients: list[str] = field(default_factory=list)
    companion: bool = False
    hooks: bool = True
    mcp: bool = False

    def chosen(self) -> list[Client]:
        return [CLIENTS[client] for client in self.clients]


@dataclass
class Record:
    """Each table is by path; installed.schema.json describes the rows."""

    choice: Choice
    files: dict[str, str] = field(default_factory=dict)
    blocks: dict[str, dict[str, Any]] = field(default_factory=dict)
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)
    no_hooks: bool = False  # the user declined them; before 0.3.0, they were off unless asked for

    def text(self) -> str:
        choice = asdict(self.choice) | {"no_hooks": not self.choice.hooks}
        tables = {name: dict(sorted(getattr(self, name).items())) for name in _TABLES}
        return json.dumps({"version": 1, **choice, **tables}, ensure_ascii=False, indent=2) + "\n"


def choose(project: Project, record: Record | None, clients: list[str], options: dict[str, Any]) -> Choice:
    """The earlier choices, plus what is named now. Clients are detected only while none is known."""
    earlier = replace(record.choice, hooks=not record.no_hooks) if record else Choice()
    chosen = {*earlier.clients, *clients} or set(detected_clients(project))
    given = {option: value for option, value in options.items() if value is not None}
    return replace(earlier, clients=[client for client in CLIENTS if client in chosen], **given)


def real_path(project: Project, path: str) -> str:
    """The path behind any links, so that two names for one file count once."""
    with suppress(SddError):  # a path that leaves the project keeps its name, and is reported by it
        return project.path(link_target(project, path) or path).relative_to(project.root).as_posix()
    return path


def load_record(project: Project) -> Record | None:
    if not os.path.lexists(project.root / INSTALL_RECORD):
        return None
    try:
        data = json.loads(project.read(INSTALL_RECORD))
    except (ValueError, RecursionError) as error:
        hint = f"Restore {INSTALL_RECORD} from git. Without it, sdd treats the installed files as your own."
        raise SddError("bad_installed", f"{INSTALL_RECORD} is not valid JSON: {error}", hint) from error
    if isinstance(data, dict) and isinstance(data.get("version"), int) and data["version"] > 1:
        raise SddError("newer_format", f"{INSTALL_RECORD} was written by a newer sdd", "Upgrade sdd.")
    validate(data, "installed", INSTALL_RECORD)
    if unknown := [client for client in data["clients"] if client not in CLIENTS]:
        raise SddError(
            "newer_format", f"{INSTALL_RECORD} names an unknown client, {unknown[0]!r}", "Upgrade sdd."
        )
    tables = {name: {real_path(project, path): row for path, row in data[name].items()} for name in _TABLES}
    choice = Choice(data["clients"], data["companion"], data["hooks"], data["mcp"])
    return Record(choice, **tables, no_hooks=data.get("no_hooks", False))
