"""Where a rule goes for each client. A rule is always a managed block, so people can write around it."""

from collections.abc import Iterable

from sdd.changes.blocks import with_block
from sdd.changes.edits import Write, rewrite
from sdd.core.project import Project
from sdd.install.clients import CLIENTS, SHARED_RULES, detected_clients
from sdd.install.record import load_record, real_path


def rule_files(project: Project, clients: Iterable[str], name: str) -> dict[str, str]:
    """Each file that takes the rule called `name`, with the text that a new one starts with."""
    places = [SHARED_RULES]
    for client in clients:
        places += [rule for rule in CLIENTS[client].rules if (project.root / rule.needs).exists()][:1]
    files: dict[str, str] = {}
    for place in places:
        path = real_path(project, place.path.format(name=name))
        # `.clinerules` may be one file, not a folder. Cline also reads AGENTS.md.
        if not (project.root / path).parent.is_file():
            files.setdefault(path, f"---\n{place.frontmatter}\n---\n" if place.frontmatter else "")
    return files


def rule_edits(project: Project, name: str, body: str) -> list[Write]:
    """Write one more rule for the installed clients, or for the detected ones before any install."""
    record = load_record(project)
    clients = record.choice.clients if record else detected_clients(project)

    def edit(path: str, start: str) -> Write:
        return rewrite(project, path, lambda text: with_block(text or start, name, body, path))

    return [edit(path, start) for path, start in rule_files(project, clients, f"sdd-{name}").items()]
