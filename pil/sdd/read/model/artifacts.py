"""The file that each stage writes, as the feature's own kit names it."""

import posixpath

from sdd.core.errors import SddError
from sdd.core.text import natural_key
from sdd.read.model.feature import Feature
from sdd.read.model.stages import STAGES


def has_file_for(feature: Feature, stage: str) -> bool:
    """False where the kit's own step leaves no document."""
    writes = feature.kit.writes
    if feature.file_name:
        return "{name}" in writes.get(stage, "")
    return not writes or stage in writes


def refuse_without_folder(feature: Feature, wanted: str, fix: str) -> None:
    if feature.file_name:
        raise SddError("no_folder", f"The feature {feature.path} has no folder to keep {wanted} in", fix)


def artifact_path(feature: Feature, stage: str) -> str:
    """The stage's file if it exists, else where it belongs."""
    usual = _usual_path(feature, stage)
    mapped = str(feature.recorded("artifacts", stage).get("file", "")).replace("\\", "/")
    known = {source.path for source in feature.sources}
    for path in (mapped, f"{feature.path}/{mapped}", usual):
        if path in known:
            return path
    existing = [source.path for source in feature.of_kind(STAGES[stage].kind)]
    writes = feature.kit.writes
    if not existing and stage != "tasks" and stage in writes and writes[stage] == writes.get("tasks"):
        return artifact_path(feature, "tasks")
    return min(existing, key=natural_key, default=usual)


def _usual_path(feature: Feature, stage: str) -> str:
    if not feature.file_name:
        return f"{feature.path}/{_file_name(feature, stage)}"
    if not has_file_for(feature, stage):
        return feature.path
    beside = feature.kit.writes[stage].format(name=feature.file_name)
    return posixpath.normpath(posixpath.join(posixpath.dirname(feature.path), beside))


def _file_name(feature: Feature, stage: str) -> str:
    if name := feature.kit.writes.get(stage):
        return name.format(n=feature.number or feature.slug.partition("-")[0])
    if feature.kit.writes and stage != "discuss":
        return f"{stage}.md"
    return STAGES[stage].file
