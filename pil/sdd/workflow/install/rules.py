"""Where rules and skills go for each client. A rule is a managed block, so people can write around it."""

import posixpath
from collections.abc import Iterable
from contextlib import suppress

from sdd.changes.blocks import with_block
from sdd.changes.edits import Write, rewrite
from sdd.core.errors import SddError
from sdd.core.project import Project
from sdd.workflow.install.clients import CLIENTS, SHARED_RULES, SHARED_SKILLS, detected_clients
from sdd.workflow.install.record import load_record, real_path


def rule_files(
    project: Project, clients: Iterable[str], name: str, keep_copies: bool = False
) -> dict[str, str]:
    """Each file that takes the rule called `name`, with the text that a new one starts with.

    A client that reads AGENTS.md needs no copy. With `keep_copies`, one that it already has is still listed.
    """
    places = [SHARED_RULES]
    for client in (CLIENTS[client] for client in clients):
        own = [rule for rule in client.rules if (project.root / rule.needs).exists()][:1]
        if client.shared_unless is None or _shared_is_hidden(project, client.shared_unless):
            places += own
        elif keep_copies:
            places += [rule for rule in own if (project.root / rule.path.format(name=name)).exists()]
    files: dict[str, str] = {}
    for place in places:
        path = real_path(project, place.path.format(name=name))
        # `.clinerules` may be one file, not a folder. Cline also reads AGENTS.md.
        if not (project.root / path).parent.is_file():
            files.setdefault(path, f"---\n{place.frontmatter}\n---\n" if place.frontmatter else "")
    return files


def _shared_is_hidden(project: Project, own_files: Iterable[str]) -> bool:
    """One of a client's own files exists, and none is a link to AGENTS.md or imports it."""
    existing = [path for path in own_files if (project.root / path).exists()]
    for path in existing:
        if real_path(project, path) == real_path(project, SHARED_RULES.path):
            return False
        target = posixpath.relpath(SHARED_RULES.path, posixpath.dirname(path) or ".")
        with suppress(SddError):
            if {f"@{target}", f"@./{target}"} & set(project.read(path).split()):
                return False
    return bool(existing)


def rule_edits(project: Project, name: str, body: str) -> list[Write]:
    """Write one more rule for every client in use."""
    clients = _clients_in_use(project)

    def edit(path: str, start: str) -> Write:
        return rewrite(project, path, lambda text: with_block(text or start, name, body, path))

    files = rule_files(project, clients, f"sdd-{name}", keep_copies=True)
    return [edit(path, start) for path, start in files.items()]


def skill_folders(project: Project, clients: Iterable[str] | None = None) -> list[str]:
    """Each folder that needs a copy of a skill, for these clients or else for those in use."""
    own = (CLIENTS[client].skills for client in (_clients_in_use(project) if clients is None else clients))
    return list(dict.fromkeys(real_path(project, folder) for folder in (SHARED_SKILLS, *own) if folder))


def _clients_in_use(project: Project) -> list[str]:
    record = load_record(project)
    return record.choice.clients if record else detected_clients(project)
