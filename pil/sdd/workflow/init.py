"""What `sdd init` does: writing a config, and noticing that the folder for features is published."""

import os

from sdd.changes.edits import ABSENT, Write
from sdd.changes.proposals import commit
from sdd.core.config import CONFIG_FILE
from sdd.core.knowledge import table
from sdd.core.project import Project
from sdd.core.templates import render


def write_config(project: Project, language: str) -> bool:
    """True if the config is new."""
    with project.lock():
        if os.path.lexists(project.root / CONFIG_FILE):
            return False
        text = render(project, "workflow/config.yaml.j2", language=language, config=project.config)
        return bool(commit(project, [Write(CONFIG_FILE, text, ABSENT)]))


def published_site(project: Project) -> dict[str, object] | None:
    """The site that would publish drafts and the ledger, the file that shows it, and better `paths`."""
    known, folder = table("sites"), project.config["paths"]["features"]
    for tool, signs in known["tools"].items():
        found = [file for name in signs.get("inside", ()) for file in (project.root / folder).glob(name)]
        if folder == known["default_folder"]:
            found += [file for name in signs.get("beside", ()) for file in project.root.glob(name)]
        if found:
            sign = min(found).relative_to(project.root).as_posix()
            return {"folder": folder, "tool": tool, "sign": sign, "paths": known["elsewhere"]}
    return None
