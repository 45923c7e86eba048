"""What an installation consists of, given the choices made."""

from dataclasses import dataclass, field
from pathlib import Path

from sdd.core.files import bundled, read_text
from sdd.core.project import Project
from sdd.workflow.install.clients import CLIENTS
from sdd.workflow.install.companion import kit_settings
from sdd.workflow.install.record import Choice, real_path
from sdd.workflow.install.rules import rule_files, rules_text, skill_folders
from sdd.workflow.install.settings import Setting

_FOR_ANY_KIT = ("sdd-adopt", "sdd-remember")


@dataclass
class Contents:
    files: dict[str, str] = field(default_factory=dict)  # path: text
    rules: str = ""
    rule_files: dict[str, str] = field(default_factory=dict)  # path: the text that a new file starts with
    settings: dict[str, list[Setting]] = field(default_factory=dict)


def shipped_skills(companion: bool) -> list[Path]:
    """Their folders. The companion lies apart, since a plugin offers all of `skills/`."""
    skills = sorted(path.parent for path in bundled("skills").glob("*/SKILL.md"))
    if not companion:
        return skills
    return [
        bundled("companion") / "skills/sdd-companion",
        *(each for each in skills if each.name in _FOR_ANY_KIT),
    ]


def contents_for(project: Project, choice: Choice) -> Contents:
    clients = [CLIENTS[client] for client in choice.clients]
    contents = Contents(rules=rules_text(choice.companion), rule_files=rule_files(project, choice.clients))
    folders = skill_folders(project, choice.clients)
    for skill in shipped_skills(choice.companion):
        for file in sorted(filter(Path.is_file, skill.rglob("[!.]*"))):
            name = file.relative_to(skill.parent).as_posix()
            text = read_text(file, name)
            contents.files |= {real_path(project, f"{folder}/{name}"): text for folder in folders}
    settings = kit_settings(project) if choice.companion else []
    for client in clients:
        contents.files |= {real_path(project, path): text for path, text in client.files.items()}
        settings += [*client.ask, *client.allow]
        settings += client.hooks if choice.hooks else []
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
