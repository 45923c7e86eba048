"""What makes another kit call sdd at its own steps, by `companion/steps.toml`."""

import tomllib
from contextlib import suppress
from typing import Any

from sdd.core.errors import SddError
from sdd.core.files import bundled, read_text
from sdd.core.project import Project
from sdd.install import yaml_lists
from sdd.install.settings import Setting


def kit_steps() -> dict[str, Any]:
    return tomllib.loads(read_text(bundled("companion") / "steps.toml", "steps.toml"))


def instruction(kit: str, stage: str) -> str:
    steps = kit_steps()
    return str(steps["instruction"].format(stage=stage, name=steps[kit]["name"]))


def openspec_settings(project: Project) -> list[Setting]:
    kit = kit_steps()["openspec"]
    path = next((path for path in kit["files"] if (project.root / path).exists()), None)
    if path is None:
        return []
    schema = kit["schema"]
    with suppress(SddError, ValueError):  # the plan reports a file that cannot be read
        schema = yaml_lists.read(project.read(path)).get("schema", schema)
    return [
        Setting(path, tuple(place.split(".")), instruction("openspec", stage), in_list=True)
        for place, stage in kit["steps"].items()
        if schema == kit["schema"] or not place.startswith("rules.")
    ]
