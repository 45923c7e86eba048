"""A folder of artifacts; or, in some kits, a file or two that share a name."""

from dataclasses import dataclass, field
from typing import Any

from sdd.read.kits import OWN, Kit
from sdd.read.model.source import Source
from sdd.read.model.stages import ORDER

MAP_FILE = "traceability-map.yaml"


@dataclass(slots=True)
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
