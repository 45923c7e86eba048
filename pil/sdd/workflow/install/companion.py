"""What makes another kit call sdd at its own steps, by `companion/steps.toml`."""

import tomllib
from contextlib import suppress
from functools import cache
from typing import Any

from sdd.core.errors import SddError
from sdd.core.files import bundled, read_text
from sdd.core.project import Project
from sdd.workflow.install import yaml_lists
from sdd.workflow.install.settings import Setting


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(read_text(bundled("companion") / "steps.toml", "steps.toml"))


def kit_steps() -> dict[str, Any]:
    return dict(_table()["kits"])


def instruction(kit: dict[str, Any], stage: str) -> str:
    return str(_table()["instruction"].format(stage=stage, name=kit["name"]))


def kit_settings(project: Project) -> list[Setting]:
    """For each kit that takes instructions in a settings file, and has that file here."""
    settings = []
    for kit in kit_steps().values():
        if path := next((path for path in kit.get("files", ()) if (project.root / path).exists()), None):
            settings += _settings(project, kit, path)
    return settings


def _settings(project: Project, kit: dict[str, Any], path: str) -> list[Setting]:
    schema = kit["schema"]
    with suppress(SddError, ValueError):  # the plan reports a file that cannot be read
        schema = yaml_lists.read(project.read(path)).get("schema", schema)
    steps = kit["schema_steps"] | kit["steps"] if schema == kit["schema"] else kit["steps"]
    return [
        Setting(path, tuple(place.split(".")), instruction(kit, stage), in_list=True)
        for place, stage in steps.items()
    ]
