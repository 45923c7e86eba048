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
            data, approved = entry["data"], entry["outcome"] == "approved"
            if entry["kind"] == LEDGER_KIND:
                about = [str(data.get(key)) for key in ("feature", "stage", "path", "sha256")]
                record = self._approve if approved else self._withdraw
                record(Approval._make([*about, entry["at"]]))
            elif approved and isinstance(data.get("renewed"), list):
                self._renew(data["renewed"])
        self._texts = {(approval.stage, approval.digest) for approval in self._standing}

    def last_digest(self, feature: Feature, stage: str) -> str:
        """The hash last approved for a stage. What an earlier feature of the same name got does not count."""
        approval = self.latest.get((feature.path, stage))
        created = str(feature.recorded("orchestration").get("created_at", ""))
        return approval.digest if approval and approval.at >= created else ""

    def _approve(self, approval: Approval) -> None:
        self._standing.append(approval)
        self.latest[approval.feature, approval.stage] = approval

    def _withdraw(self, rejected: Approval) -> None:
        def stays(approval: Approval) -> bool:
            return approval._replace(path=rejected.path, at=rejected.at) != rejected

        self._standing = list(filter(stays, self._standing))
        self.latest = {key: approval for key, approval in self.latest.items() if stays(approval)}

    def _renew(self, rows: list[object]) -> None:
        """The human approved a proposal that repaired links in approved artifacts."""
        renewed = {str(row.get("was")): str(row.get("sha256")) for row in rows if isinstance(row, dict)}
        for approval in list(self._standing):
            if approval.digest in renewed:
                self._approve(approval._replace(digest=renewed[approval.digest]))

    def demote_unrecorded(self, feature: Feature) -> None:
        """In a feature made by `sdd new`, a text is a draft unless both the map and the ledger approve it."""
        for source in feature.of_kind(*(STAGES[stage].kind for stage in CHECKPOINTS)):
            # The text counts in any feature, since its folder may have been renamed.
            recorded = source.state_from == "map" and (source.stage, source.approval_hash) in self._texts
            if source.state == "approved" and not recorded:
                source.state = "draft"
