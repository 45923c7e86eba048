"""What the workflow writes in a traceability map. Callers hold the project's lock."""

import posixpath
from collections.abc import Mapping
from typing import Any

from sdd.changes.edits import Write
from sdd.changes.maps import edit_map
from sdd.checks.stages import map_problem
from sdd.core.errors import SddError
from sdd.core.project import Project
from sdd.index.steps import Step
from sdd.read.model.feature import Feature


def require_map(feature: Feature) -> None:
    if problem := map_problem(feature):
        place = "" if problem.path in problem.message else f"{problem.path}: "
        raise SddError("bad_map", place + problem.message, problem.fix)


def record(
    project: Project,
    feature: Feature,
    step: Step,
    fields: Mapping[str, object],
    notes: Mapping[str, str] | None = None,
) -> Write:
    """Set fields of a stage's entry; None removes one. `notes` gives stages their `rests_on`."""

    def change(data: dict[str, Any]) -> None:
        if not data:
            data.update(version=1, orchestration={"name": feature.name, "slug": feature.slug})
        entry = _child(_child(data, "artifacts"), step.stage)
        file = posixpath.relpath(step.path, feature.path)
        if not str(entry.get("file")).replace("\\", "/").endswith(file):  # absent, or the file was renamed
            entry["file"] = file
        for key, value in fields.items():
            if value is None:
                entry.pop(key, None)
            elif isinstance(value, dict) and isinstance(entry.get(key), dict):
                entry[key].update(value)
            elif entry.get(key) != value:
                entry[key] = value
        for stage, note in (notes or {}).items():
            if note:
                _child(data["artifacts"], stage)["rests_on"] = note
            elif data["artifacts"].get(stage):
                data["artifacts"][stage].pop("rests_on", None)
        if step.stage == "memory" and fields.get("state") == "saved" and feature.track:
            data["orchestration"]["state"] = "done"

    return edit_map(project, feature.path, change)


def _child(parent: dict[str, Any], key: str) -> dict[str, Any]:
    if not parent.get(key):
        parent[key] = {}
    child: dict[str, Any] = parent[key]
    return child
