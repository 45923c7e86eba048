"""Noticing that the folder for features is published, so that drafts and the ledger would be too."""

from typing import NamedTuple

from sdd.core.knowledge import table
from sdd.core.project import Project


class Site(NamedTuple):
    folder: str
    tool: str
    sign: str  # the file that shows it
    paths: dict[str, str]  # suggested settings


def published_site(project: Project) -> Site | None:
    known, folder = table("sites"), project.config["paths"]["features"]
    for tool, signs in known["tools"].items():
        found = [file for name in signs.get("inside", ()) for file in (project.root / folder).glob(name)]
        if folder == known["default_folder"]:
            found += [file for name in signs.get("beside", ()) for file in project.root.glob(name)]
        if found:
            return Site(folder, tool, min(found).relative_to(project.root).as_posix(), known["elsewhere"])
    return None
