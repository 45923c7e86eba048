"""How far each stage of a feature has come. `check`, `save`, `approve` and `next` all judge by this."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, Literal

from sdd.index.features.lookup import name_argument
from sdd.index.features.revisions import PRD, requirements_of
from sdd.index.index import Index
from sdd.read.model.feature import Feature, artifact_path
from sdd.read.model.source import Source
from sdd.read.model.stages import ORDER, STAGES

SHORT_HASH = 12  # a map names a pack, and the artifacts that a later one stands on, by this much of a hash

# draft: written, but not saved as it stands. waiting: saved, and a human must approve it.
# edited: changed since its approval, and not saved since.
Status = Literal["missing", "draft", "waiting", "edited", "rejected", "done"]

# The stages that each of sdd's own tracks cannot do without.
TRACKS = {"full": tuple(stage for stage in STAGES if stage != "discuss"), "quick": ("tasks",)}


@dataclass(slots=True)
class Step:
    stage: str
    path: str
    required: bool
    source: Source | None = None
    entry: dict[str, Any] = field(default_factory=dict)  # the stage's part of the map
    in_ledger: str = ""  # the hash that the ledger last approved
    status: Status = "missing"
    outdated_by: list[str] = field(default_factory=list)  # earlier stages that changed since it was saved
    behind: list[str] = field(default_factory=list)  # changed requirements that it has not taken up

    @property
    def needs_approval(self) -> bool:
        return STAGES[self.stage].needs_approval

    @property
    def is_in_use(self) -> bool:
        return self.required or bool(self.source)

    @property
    def is_owed(self) -> bool:
        return self.is_in_use and self.status != "done"

    @property
    def digest(self) -> str:
        return self.source.approval_hash if self.source else ""

    @property
    def approved_digest(self) -> str:
        """The hash of the text that was last approved, if any was."""
        standing = self.entry.get("sha256") if self.state == "approved" else ""
        return str(self.entry.get("approved_sha256") or standing or self.in_ledger).lower()

    @property
    def void(self) -> bool:
        """It was approved once, as another text."""
        approved = self.source and self.source.state == "approved"
        return not approved and self.approved_digest not in ("", self.digest)

    @property
    def state(self) -> str:
        return str(self.entry.get("state", "")).strip().lower()

    @property
    def unpacked(self) -> bool:
        """The map knows neither a pack for it nor a save."""
        return not self.entry.get("pack") and not self.entry.get("sha256")

    @property
    def saved(self) -> bool:
        return bool(self.source) and str(self.entry.get("sha256", "")).lower() == self.digest


def track_or_kit(feature: Feature) -> str:
    if not feature.is_own:
        return feature.kit.name
    return "quick" if feature.is_quick else "full"


def required_stages(feature: Feature) -> Collection[str]:
    return TRACKS[track_or_kit(feature)] if feature.is_own else feature.kit.required


def command_for(index: Index, feature: Feature, verb: str, stage: str) -> str:
    command = f"sdd {verb} --name {name_argument(index.features, feature)}"
    return f"{command} --stage {stage}" if stage else command


def steps(index: Index, feature: Feature) -> dict[str, Step]:
    """Every stage, in order."""
    required = required_stages(feature)
    found = {stage: _step(feature, stage, stage in required) for stage in STAGES}
    reached = max((ORDER[step.stage] for step in found.values() if step.source), default=0)
    for step in found.values():
        if not feature.track and ORDER[step.stage] < reached and not step.source:
            step.required = False  # work that began without sdd is not sent back to its start
        if feature.is_own and step.state not in ("rejected", "superseded"):
            step.in_ledger = index.approvals.last_digest(feature, step.stage)
        if step.source:
            step.status = _status(feature, step, step.source) if feature.is_own else "done"
            step.behind = requirements_of(index, feature).behind(step.stage)
            step.outdated_by = _outdated_by(found, step)
    return found


def _outdated_by(found: dict[str, Step], step: Step) -> list[str]:
    now, then = basis(found, step.stage), step.entry.get("based_on")
    if not isinstance(then, dict):
        then = now
    return [stage for stage in now if now[stage] != then.get(stage) or (stage == PRD and step.behind)]


def before(found: dict[str, Step], stage: str) -> list[Step]:
    return list(found.values())[: ORDER[stage]]


def basis(found: dict[str, Step], stage: str) -> dict[str, str]:
    """The earlier artifacts that a stage stands on, by hash."""
    return {step.stage: step.digest[:SHORT_HASH] for step in before(found, stage) if step.source}


def unapproved_before(found: dict[str, Step], stage: str) -> list[Step]:
    """The checkpoints that stand between a feature and this stage."""
    return [step for step in before(found, stage) if step.needs_approval and step.is_owed]


def _step(feature: Feature, stage: str, required: bool) -> Step:
    path = artifact_path(feature, stage)
    written = {source.path: source for source in feature.of_kind(STAGES[stage].kind)}
    if path not in written:
        path = next(iter(written), path)
    return Step(stage, path, required, written.get(path), feature.recorded("artifacts", stage))


def _status(feature: Feature, step: Step, source: Source) -> Status:
    if not step.needs_approval:
        unwatched = step.stage == "discuss" or (not feature.track and not step.entry.get("pack"))
        return "done" if step.saved or unwatched else "draft"
    if step.state == "rejected" and step.saved:
        return "rejected"
    if source.state == "approved":
        return "done"
    if step.saved:
        return "waiting"
    return "edited" if step.void else "draft"
