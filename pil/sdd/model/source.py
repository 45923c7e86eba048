"""What the inventory knows about a file and about a feature."""

from dataclasses import dataclass, field
from typing import Any, Literal

from sdd.model.stages import ORDER

MAP_FILE = "traceability-map.yaml"
NEEDS_APPROVAL = ("adr", "idea", "prd", "techspec", "semantic")  # kinds of source

# "edited" was approved and has changed since; "recorded" is a source that needs no approval.
State = Literal["approved", "draft", "edited", "superseded", "rejected", "unknown", "recorded"]


@dataclass(slots=True)
class Source:
    """One file. The kinds are listed in `layouts.KINDS`."""

    path: str
    kind: str
    stage: str  # the stage that writes it; empty for a project-wide source
    layout: str  # sdd, gsd, speckit, openspec, kiro, tasks, memory or custom; else empty
    feature: str  # the path of its feature's folder, or empty
    hash: str = ""
    title: str = ""
    lines: int = 0
    size: int = 0
    state: State = "recorded"
    state_from: str = ""  # map, frontmatter, body, inferred or successor
    # What reading found; a key is absent when there is nothing to say.
    #   status, status_from: the state as the file declares it      date: YYYY-MM-DD
    #   cites: {ADR reference: count}     affects: globs     approval_hash     problems: [[line, message]]
    #   globs: the files that a rule is limited to
    #   supersedes, superseded_by, amends, amended_by: [[ADR reference, line]]
    facts: dict[str, Any] = field(default_factory=dict)

    @property
    def approval_hash(self) -> str:
        """The hash that an approval is tied to: that of the text with every box unticked."""
        return str(self.facts.get("approval_hash", self.hash))

    @property
    def is_retired(self) -> bool:
        return self.state in ("superseded", "rejected")


@dataclass(slots=True)
class Feature:
    """A folder of artifacts."""

    path: str
    slug: str
    name: str
    layout: str
    number: str = ""  # a phase's or spec's number, as written
    date: str = ""  # when it began, if that is recorded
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
        return self.layout == "sdd"

    @property
    def is_quick(self) -> bool:
        return self.track == "quick"

    @property
    def reached(self) -> int:
        """The position of the latest stage that has a document."""
        return max((ORDER[s.stage] for s in self.sources if s.stage and s.kind != "note"), default=0)

    def of_kind(self, *kinds: str) -> list[Source]:
        return [source for source in self.sources if source.kind in kinds]

    def of_stage(self, stage: str) -> list[Source]:
        return [source for source in self.sources if source.stage == stage]
