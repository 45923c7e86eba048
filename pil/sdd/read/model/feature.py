"""A feature, and where each of its artifacts lies."""

import posixpath
from dataclasses import dataclass, field
from typing import Any

from sdd.core.errors import SddError
from sdd.core.text import natural_key
from sdd.read.model.kits import OWN, Kit
from sdd.read.model.source import Source
from sdd.read.model.stages import ORDER, STAGES

MAP_FILE = "traceability-map.yaml"


@dataclass(slots=True, eq=False, repr=False)
class Feature:
    path: str
    slug: str
    name: str
    kit: Kit
    number: str = ""  # a phase's or spec's number, as written
    date: str = ""  # when it began, if that is recorded
    file_name: str = ""  # what its files' names share, if it has no folder; `path` is then its first file
    archived: bool = False
    # The traceability map, every scalar as text. Empty if it cannot be read; `map_error` then says why.
    map: dict[str, Any] = field(default_factory=dict)
    map_error: str = ""
    sources: list[Source] = field(default_factory=list)

    def recorded(self, *keys: str) -> dict[str, Any]:
        """The table at these keys of the map; empty if the map has none there."""
        table: Any = self.map
        for key in keys:
            table = table.get(key) if isinstance(table, dict) else None
        return table if isinstance(table, dict) else {}

    @property
    def track(self) -> str:
        """`full` or `quick` for a feature made by `sdd new`; else empty."""
        return str(self.recorded("orchestration").get("track") or "").strip().lower()

    @property
    def is_own(self) -> bool:
        """In sdd's own layout. Features of other kits are read, and never written."""
        return self.kit is OWN

    @property
    def is_quick(self) -> bool:
        return self.track == "quick"

    @property
    def reached(self) -> int:
        """The position of the latest stage that has a document."""
        written = (source for source in self.sources if source.stage and source.kind != "note")
        return max((ORDER[source.stage] for source in written), default=0)

    def of_kind(self, *kinds: str) -> list[Source]:
        return [source for source in self.sources if source.kind in kinds]

    def of_stage(self, stage: str) -> list[Source]:
        return [source for source in self.sources if source.stage == stage]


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
