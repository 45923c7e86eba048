"""What an installation consists of, given the choices made."""

from dataclasses import dataclass, field
from pathlib import Path

from sdd.core.files import bundled, read_text
from sdd.core.project import Project
from sdd.workflow.install.clients import CLIENTS
from sdd.workflow.install.companion import kit_settings
from sdd.workflow.install.record import Choice, real_path
from sdd.workflow.install.rules import rule_files, skill_folders
from sdd.workflow.install.settings import Setting


@dataclass
class Contents:
    files: dict[str, str] = field(default_factory=dict)  # path: text
    rules: str = ""
    rule_files: dict[str, str] = field(default_factory=dict)  # path: the text that a new file starts with
    settings: dict[str, list[Setting]] = field(default_factory=dict)


def shipped_skills(companion: bool) -> Path:
    """The companion lies apart, since a plugin offers all of `skills/` and the two contradict each other."""
    return bundled("companion") / "skills" if companion else bundled("skills")


def skill_names(companion: bool) -> list[str]:
    return sorted(path.parent.name for path in shipped_skills(companion).glob("*/SKILL.md"))


def contents_for(project: Project, choice: Choice) -> Contents:
    clients = [CLIENTS[client] for client in choice.clients]
    rules = "companion.md" if choice.companion else "workflow.md"
    contents = Contents(
        rules=read_text(bundled("rules") / rules, rules),
        rule_files=rule_files(project, choice.clients, "sdd"),
    )
    shipped = shipped_skills(choice.companion)
    folders = skill_folders(project, choice.clients)
    for skill in skill_names(choice.companion):
        for file in sorted(path for path in (shipped / skill).rglob("[!.]*") if path.is_file()):
            name = file.relative_to(shipped).as_posix()
            text = read_text(file, name)
            contents.files |= {real_path(project, f"{folder}/{name}"): text for folder in folders}
    settings = kit_settings(project) if choice.companion else []
    for client in clients:
        contents.files |= {real_path(project, path): text for path, text in client.files.items()}
        settings += [*client.ask, *client.allow, *(client.hooks if choice.hooks else client.guard)]
        settings += client.mcp if choice.mcp else []
    for setting in settings:
        path = _settings_path(project, setting.path)
        entries = contents.settings.setdefault(path, [])
        if (entry := setting._replace(path=path)) not in entries:
            entries.append(entry)
    return contents


def _settings_path(project: Project, path: str) -> str:
    """`opencode.jsonc` stands in for `opencode.json`."""
    commented = (project.root / f"{path}c").exists() and not (project.root / path).exists()
    return real_path(project, f"{path}c" if commented else path)
