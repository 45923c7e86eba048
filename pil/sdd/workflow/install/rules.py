"""Where the rules and skills go, so that each client finds them and loses nothing of its own."""

import posixpath
from collections.abc import Iterable, Iterator
from contextlib import suppress

from sdd.changes.blocks import without_block
from sdd.core.files import bundled, read_text
from sdd.core.markers import markers
from sdd.core.project import Project
from sdd.workflow.install.clients import CLIENTS, Client, RuleFile, detected_clients
from sdd.workflow.install.merge import UNSAFE, editor_for
from sdd.workflow.install.record import load_record, real_path
from sdd.workflow.install.settings import value_at

BLOCK = "rules"
SHARED_SKILLS = ".agents/skills"
AGENTS = "AGENTS.md"
# Some clients load these only where there is no AGENTS.md, so a new one would hide them.
FALLBACKS = ("CLAUDE.md", "AGENT.md", "CONTEXT.md")
# These tools write the clients' rule files afresh from their own folder, so the rules must be there too.
_GENERATORS = (
    RuleFile(".ruler/sdd.md", needs=".ruler"),
    RuleFile(".rulesync/rules/sdd.md", 'root: false\ntargets: ["*"]', needs=".rulesync/rules"),
)


def rules_text(companion: bool) -> str:
    name = "companion.md" if companion else "workflow.md"
    return read_text(bundled("rules") / name, name)


def rule_files(project: Project, clients: Iterable[str]) -> dict[str, str]:
    """Each file that takes the rules, with the text that a new one starts with."""
    places = [RuleFile(shared_file(project)), *_usable(project, _GENERATORS)]
    places += filter(None, (file_for(project, CLIENTS[client]) for client in clients))
    return {
        real_path(project, place.path): f"---\n{place.frontmatter}\n---\n" if place.frontmatter else ""
        for place in places
    }


def shared_file(project: Project) -> str:
    """The team's own rule file, of those that several clients load; with none, AGENTS.md."""
    for name in (AGENTS, *FALLBACKS, *_named_files(project, CLIENTS["codex"])):
        if without_block(text_at(project, name), BLOCK, name).strip():
            return name
    return AGENTS


def file_for(project: Project, client: Client) -> RuleFile | None:
    """The file that takes the rules to this client, if there is one."""
    shared = shared_file(project)
    own = next(_usable(project, client.rules), None)
    if own and own.needs == own.path:
        return own
    named = _named_files(project, client)
    if shared in (*client.shares, *named):
        return RuleFile(shared)
    if named:
        return RuleFile(max(named, key=lambda name: (project.root / name).exists()))
    if any(_brings_in(project, path, shared) for path in client.imports):
        return RuleFile(shared)
    return own


def reads_rules(client: Client, text: str) -> bool:
    """Whether the rules lie in the part of a file's text that the client reads."""
    return markers(BLOCK)[1].encode() in text.encode()[: client.rules_limit]


def text_at(project: Project, path: str) -> str:
    return project.text(real_path(project, path))


def _usable(project: Project, places: Iterable[RuleFile]) -> Iterator[RuleFile]:
    """A file may lie where a folder is needed: `.clinerules` can be either."""
    for place in places:
        if (project.root / place.needs).exists() and not (project.root / place.path).parent.is_file():
            yield place


def _named_files(project: Project, client: Client) -> list[str]:
    """The rule files that the project's settings for this client name."""
    names = None
    if setting := client.named_in:
        with suppress(*UNSAFE):  # the plan reports a settings file that cannot be read
            data = editor_for(setting["path"]).read(text_at(project, setting["path"]))
            names = value_at(data, setting["keys"])
    return [name for name in (names if isinstance(names, list) else [names]) if isinstance(name, str)]


def _brings_in(project: Project, path: str, shared: str) -> bool:
    """Whether a file is the shared one, links to it or imports it."""
    if real_path(project, path) == real_path(project, shared):
        return True
    target = posixpath.relpath(shared, posixpath.dirname(path) or ".")
    return not {f"@{target}", f"@./{target}"}.isdisjoint(text_at(project, path).split())


def files_for_block(project: Project, name: str) -> dict[str, str]:
    """As `rule_files`, for one more block. Where the rules have a file of their own, so does this block."""
    files = rule_files(project, _clients_in_use(project))
    return {path.replace("/sdd.", f"/sdd-{name}."): start for path, start in files.items()}


def skill_folders(project: Project, clients: Iterable[str] | None = None) -> list[str]:
    """Each folder that needs a copy of a skill, for these clients or else for those in use."""
    own = (CLIENTS[client].skills for client in (_clients_in_use(project) if clients is None else clients))
    return list(dict.fromkeys(real_path(project, folder) for folder in (SHARED_SKILLS, *own) if folder))


def _clients_in_use(project: Project) -> list[str]:
    record = load_record(project)
    return record.choice.clients if record else detected_clients(project)
