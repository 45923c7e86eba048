"""What an installation consists of, given the choices made."""

import tomllib
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sdd.core.files import bundled, read_text
from sdd.core.project import Project
from sdd.workflow.install.merge import UNSAFE, editor_for
from sdd.workflow.install.record import Choice, real_path
from sdd.workflow.install.rules import rule_files, rules_text, skill_folders, text_at
from sdd.workflow.install.settings import Setting

_COMPANION = (("companion", "skills/sdd-companion"), ("skills", "sdd-adopt"), ("skills", "sdd-remember"))


@dataclass
class Contents:
    files: dict[str, str] = field(default_factory=dict)  # path: text
    rules: str = ""
    rule_files: dict[str, str] = field(default_factory=dict)  # path: the text that a new file starts with
    settings: dict[str, list[Setting]] = field(default_factory=dict)


def shipped_skills(companion: bool) -> list[Path]:
    """Their folders. The companion lies apart, since a plugin offers all of `skills/`."""
    if companion:
        return [bundled(folder) / skill for folder, skill in _COMPANION]
    return sorted(path.parent for path in bundled("skills").glob("*/SKILL.md"))


def contents_for(project: Project, choice: Choice) -> Contents:
    contents = Contents(rules=rules_text(choice.companion), rule_files=rule_files(project, choice.clients))
    folders = skill_folders(project, choice.clients)
    for skill in shipped_skills(choice.companion):
        for file in sorted(filter(Path.is_file, skill.rglob("[!.]*"))):
            name = file.relative_to(skill.parent).as_posix()
            text = read_text(file, name)
            contents.files |= {real_path(project, f"{folder}/{name}"): text for folder in folders}
    settings = _kit_settings(project) if choice.companion else []
    for client in choice.chosen():
        contents.files |= {real_path(project, path): text for path, text in client.files.items()}
        settings += [*client.ask, *client.allow]
        settings += client.hooks if choice.hooks else []
        settings += client.mcp if choice.mcp else []
    for setting in settings:
        path = _first_there(project, [setting.path, f"{setting.path}c"]) or setting.path  # or opencode.jsonc
        entry = setting._replace(path=real_path(project, path))
        if entry not in contents.settings.setdefault(entry.path, []):
            contents.settings[entry.path].append(entry)
    return contents


def kit_steps() -> dict[str, Any]:
    """Where each other kit calls sdd, and the instruction that makes it do so."""
    return tomllib.loads(read_text(bundled("companion") / "steps.toml", "steps.toml"))


def _kit_settings(project: Project) -> list[Setting]:
    """For the one kit that takes instructions in a settings file."""
    table = kit_steps()
    [kit] = [each for each in table["kits"].values() if "files" in each]
    if not (path := _first_there(project, kit["files"])):
        return []
    steps = kit["schema_steps"] | kit["steps"]
    with suppress(*UNSAFE):  # the plan reports a file that cannot be read
        if editor_for(path).read(text_at(project, path)).get("schema") not in (None, kit["schema"]):
            steps = kit["steps"]
    settings = []
    for place, stage in steps.items():
        instruction = table["instruction"].format(stage=stage, name=kit["name"])
        settings.append(Setting(path, tuple(place.split(".")), instruction, in_list=True))
    return settings


def _first_there(project: Project, paths: list[str]) -> str:
    return next((path for path in paths if (project.root / path).exists()), "")
