"""A human's decision on an Idea, a PRD or a Tech Spec. It is tied to the text that they were shown."""

from contextlib import suppress
from typing import NamedTuple

from sdd.changes.diff import hunks
from sdd.changes.proposals import Decision, commit, entry_edit
from sdd.checks.stages.order import map_problem
from sdd.core.errors import SddError
from sdd.core.events import now
from sdd.core.git import git, git_bytes
from sdd.core.project import Project
from sdd.core.text import approval_digest, decode, digest
from sdd.index.approvals import LEDGER_KIND
from sdd.index.features.steps import Step, steps
from sdd.index.index import Index
from sdd.read.model.feature import Feature
from sdd.read.model.stages import CHECKPOINTS
from sdd.workflow.stages.saving import (
    judge,
    record,
    require_artifact,
    require_map,
    requirement_notes,
    saved_fields,
)

MAX_COMMITS = 200  # how far back to look for the approved text


class Checkpoint(NamedTuple):
    feature: Feature
    step: Step

    @property
    def id(self) -> str:
        """Changes with the text, so that a yes given in a chat cannot land on a later edit."""
        return f"{self.step.stage}-{digest(self.feature.path + self.step.digest)[:8]}"

    @property
    def is_approved(self) -> bool:
        """As it is, and against the requirements as they are."""
        return self.step.status == "done" and not self.step.behind

    @property
    def files(self) -> list[str]:
        return [self.step.path]


def checkpoint_of(index: Index, feature: Feature, stage: str) -> Checkpoint:
    if stage not in CHECKPOINTS:
        hint = f"Only these do: {', '.join(CHECKPOINTS)}. Use `sdd artifact save` for the others."
        raise SddError("no_checkpoint", f"The {stage} stage needs no approval", hint)
    if not feature.is_own:
        kit = feature.kit.name
        message = f"{feature.path} is in another kit's layout ({kit}), which sdd does not write to"
        raise SddError("other_kit", message, "There, a later stage's artifact implies the approval.")
    require_map(feature)
    step = steps(index, feature)[stage]
    require_artifact(index, feature, step)
    return Checkpoint(feature, step)


def checkpoints(index: Index, features: list[Feature]) -> list[Checkpoint]:
    """Every written artifact that a human may decide on, in the order in which to ask."""
    return [
        Checkpoint(feature, step)
        for feature in features
        if feature.is_own and not map_problem(feature)
        for step in steps(index, feature).values()
        if step.source and step.stage in CHECKPOINTS
    ]


def since_approval(project: Project, step: Step) -> str:
    """The diff from the approved text; empty if git has no copy of that."""
    commits = git(project.root, "log", f"-{MAX_COMMITS}", "--format=%H", "--", f":(literal){step.path}") or ""
    for revision in ("", *commits.split()):  # "" is what is staged
        with suppress(ValueError):  # it is not text
            text = decode(git_bytes(project.root, "cat-file", "blob", f"{revision}:./{step.path}") or b"")
            if approval_digest(text) == step.approved_digest:
                return hunks(text.encode(), project.read(step.path).encode())
    return ""


def decide(project: Project, shown: Checkpoint, outcome: str, decision: Decision, reason: str = "") -> None:
    """Write the map and the ledger together, if the artifact is still the one that was shown."""
    with project.lock():
        index = Index(project, rehash=True)
        same = [feature for feature in index.features if feature.path == shown.feature.path]
        current = next((found for found in checkpoints(index, same) if found.id == shown.id), None)
        if current is None:
            hint = "Nothing was recorded. Run `sdd approve` to see it as it is now."
            raise SddError("changed", f"{shown.step.path} changed while it waited for the decision", hint)
        feature, step = current
        decided = current.is_approved if outcome == "approved" else step.status == "rejected"
        if decided:
            return  # another process was first
        fields: dict[str, object] = {"state": outcome, "sha256": step.digest}
        notes = {}
        if outcome == "approved":
            verdict = judge(index, feature, step.stage)
            notes = requirement_notes(index, verdict, approved=True)
            fields = saved_fields(verdict) | fields
            fields |= {"approved_at": now(), "approved_by": decision.by, "approved_sha256": step.digest}
        elif step.approved_digest == step.digest:  # an approval is withdrawn
            fields |= dict.fromkeys(("approved_at", "approved_by", "approved_sha256"))
        data = {"feature": feature.path, "stage": step.stage, "path": step.path, "sha256": step.digest}
        if reason:
            data["reason"] = reason
        entry = entry_edit(project, LEDGER_KIND, outcome, decision, data)
        commit(project, [record(project, feature, step, fields, notes), entry])
