"""The approvals of artifacts that stand in the ledger."""

from typing import NamedTuple

from sdd.core import ledger
from sdd.core.project import Project
from sdd.read.model.feature import Feature
from sdd.read.model.stages import CHECKPOINTS, STAGES

LEDGER_KIND = "stage"


class Approval(NamedTuple):
    feature: str
    stage: str
    path: str
    digest: str
    at: str


class Approvals:
    def __init__(self, project: Project) -> None:
        self._standing: list[Approval] = []
        self.latest: dict[tuple[str, str], Approval] = {}  # by feature and stage, unless it was withdrawn
        for entry in ledger.entries(project):
            data = entry["data"]
            if entry["kind"] == LEDGER_KIND:
                feature, stage, path, digest = (
                    str(data.get(key)) for key in ("feature", "stage", "path", "sha256")
                )
                decided = Approval(feature, stage, path, digest, entry["at"])
                if entry["outcome"] == "approved":
                    self._approve(decided)
                else:
                    self._withdraw(decided)
            elif entry["outcome"] == "approved" and isinstance(data.get("renewed"), list):
                self._renew(data["renewed"])
        self._texts = {(approval.stage, approval.digest) for approval in self._standing}

    def holds(self, stage: str, digest: str) -> bool:
        """Whether this text is approved, in any feature: its folder may have been renamed since."""
        return (stage, digest) in self._texts

    def last_digest(self, feature: Feature, stage: str) -> str:
        """The hash last approved for a stage. What an earlier feature of the same name got does not count."""
        approval = self.latest.get((feature.path, stage))
        created = str(feature.recorded("orchestration").get("created_at", ""))
        return approval.digest if approval and approval.at >= created else ""

    def _approve(self, approval: Approval) -> None:
        self._standing.append(approval)
        self.latest[approval.feature, approval.stage] = approval

    def _withdraw(self, rejected: Approval) -> None:
        def is_rejected(approval: Approval) -> bool:
            same_place = (approval.feature, approval.stage) == (rejected.feature, rejected.stage)
            return same_place and approval.digest == rejected.digest

        self._standing = [approval for approval in self._standing if not is_rejected(approval)]
        self.latest = {key: approval for key, approval in self.latest.items() if not is_rejected(approval)}

    def _renew(self, rows: list[object]) -> None:
        """The human approved a proposal that repaired links in approved artifacts."""
        renewed = {str(row.get("was")): str(row.get("sha256")) for row in rows if isinstance(row, dict)}
        for approval in list(self._standing):
            if approval.digest in renewed:
                self._approve(approval._replace(digest=renewed[approval.digest]))

    def demote_unrecorded(self, feature: Feature) -> None:
        """In a feature made by `sdd new`, a text is a draft unless both the map and the ledger approve it."""
        for source in feature.of_kind(*(STAGES[stage].kind for stage in CHECKPOINTS)):
            recorded = source.state_from == "map" and self.holds(source.stage, source.approval_hash)
            if source.state == "approved" and not recorded:
                source.state = "draft"
