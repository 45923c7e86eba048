"""Saving an artifact: the gates that it must pass, and what the traceability map then records."""

import os
import posixpath
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from sdd.changes.edits import Write
from sdd.changes.maps import edit_map
from sdd.changes.proposals import commit
from sdd.checks import conflicts, decisions, inputs
from sdd.checks.stages import artifacts, evidence
from sdd.checks.stages.order import gaps, map_problem, no_pack, open_tasks
from sdd.core.errors import FAILED, NEEDS_HUMAN, SddError
from sdd.core.events import now
from sdd.core.project import Project
from sdd.index.features.revisions import LATER, requirements_of
from sdd.index.features.steps import SHORT_HASH, Step, basis, command_for, steps, unapproved_before
from sdd.index.index import Index
from sdd.packs.stage.build import Request, build_pack
from sdd.packs.stage.store import saved_digest
from sdd.read.model.feature import Feature
from sdd.read.model.finding import Finding, all_rules, configured
from sdd.read.model.stages import STAGES

# By stage: the checks whose findings in its own files count, and the gap in the trace that it should close.
_OWN_FILE_CHECKS: dict[str, list[Callable[[Index, list[Feature]], Iterable[Finding]]]] = {
    "discuss": [decisions.check, conflicts.check],
    "techspec": [conflicts.check],
    "tasks": [evidence.check],
    "execution": [evidence.check],
    "review": [evidence.check],
}
_TRACE_RULES = {"tasks": "requirement-without-task", "review": "criterion-without-evidence"}


class Verdict(NamedTuple):
    feature: Feature
    steps: dict[str, Step]
    step: Step
    pack: str  # the digest of a pack that is on disk and not yet in the map
    findings: list[Finding]
    unapproved: list[Step]
    conflicts: list[dict[str, Any]]

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]

    @property
    def exit_code(self) -> int:
        """With no pack, nothing else counts yet. A human's decision may then change what there is to fix."""
        if any(finding.rule == "pack-missing" for finding in self.errors):
            return FAILED
        return NEEDS_HUMAN if self.unapproved or self.conflicts else FAILED if self.errors else 0


def require_artifact(index: Index, feature: Feature, step: Step) -> None:
    if step.path in index.skipped:
        message = f"{step.path} cannot be checked: {index.skipped[step.path]}"
        raise SddError("unreadable", message, all_rules()["source-unreadable"].words()["fix"], FAILED)
    if not step.source and os.path.lexists(index.project.root / step.path):
        hint = "Take it out of .gitignore and sources.exclude."
        raise SddError("not_a_source", f"{step.path} exists, but sdd does not read it", hint)
    if not step.source:
        start = command_for(index, feature, "artifact new", step.stage)
        raise SddError("no_artifact", f"{step.path} does not exist", f"Start it with `{start}`.")


def judge(index: Index, feature: Feature, stage: str) -> Verdict:
    """Run every gate on a stage's artifact, and change nothing."""
    require_map(feature)
    found = steps(index, feature)
    step = found[stage]
    step.source = step.source or index.sources.get(step.path)  # some kits keep two stages in one file
    require_artifact(index, feature, step)
    findings, pack = list(_findings(index, feature, found, step)), ""
    if not step.entry.get("pack"):
        pack = saved_digest(index.project, feature, stage) or ""
        findings += [] if pack else [no_pack(index, feature, step)]
    blocking = []
    if STAGES[stage].stops_on_conflict:
        manifest = build_pack(index, Request(stage, feature)).manifest
        blocking = [conflict for conflict in manifest["conflicts"] if conflict["blocking"]]
    findings = configured(findings, index.project.config)
    return Verdict(feature, found, step, pack, findings, unapproved_before(found, stage), blocking)


def save(index: Index, verdict: Verdict) -> None:
    """Record the verdict. Call with the project's lock held since before `index` was opened."""
    project, feature, step = index.project, verdict.feature, verdict.step
    if feature.is_own and not verdict.exit_code:
        notes = requirement_notes(index, verdict)
        commit(project, [record(project, feature, step, saved_fields(verdict), notes)])
    elif feature.is_own and verdict.errors:
        fields = {"validation_status": "failed", **pack_fields(step, verdict.pack)}
        commit(project, [record(project, feature, step, fields, {})])


def saved_fields(verdict: Verdict) -> dict[str, object]:
    step = verdict.step
    fields = pack_fields(step, verdict.pack)
    fields |= {"state": _state(step), "sha256": step.digest, "validation_status": "passed"}
    if not step.saved or not step.entry.get("saved_at"):
        fields["saved_at"] = now()
    fields["based_on"] = basis(verdict.steps, step.stage) or None
    if step.void:
        fields["approved_sha256"] = step.approved_digest  # kept, for the diff at the next approval
    return fields


def requirement_notes(index: Index, verdict: Verdict, *, approved: bool = False) -> dict[str, str]:
    """The requirements as this artifact has taken them up. Only an approval vouches for an untouched one."""
    step, context = verdict.step, verdict.steps["discuss"]
    if step.stage not in LATER:
        return {}
    requirements = requirements_of(index, verdict.feature)
    notes = {step.stage: requirements.note(step.stage, [] if approved else step.behind)}
    if context.source and context is not step:  # `decisions capture` writes it, and nobody has to save it
        notes[context.stage] = requirements.note(context.stage, context.behind)
    return notes


def _state(step: Step) -> str:
    if not step.needs_approval:
        return "saved"
    if step.status == "rejected":
        return "rejected"
    if step.status == "done" or step.approved_digest == step.digest:  # an edit may have been undone
        return "approved"
    return "edited" if step.void else "draft"


def _findings(index: Index, feature: Feature, found: dict[str, Step], step: Step) -> Iterator[Finding]:
    own_files = {source.path for source in feature.of_stage(step.stage)} | {step.path}
    for finding in inputs.unread(index, [feature]):
        if finding.path in own_files or (finding.path in index.unreadable and index.feature_at(finding.path)):
            yield finding
    yield from inputs.unmerged(index, (source for source in feature.sources if source.path in own_files))
    if feature.is_own:
        yield from artifacts.validate(index, feature, found, [step.stage])
        yield from gaps(found, step)
    for check in _OWN_FILE_CHECKS.get(step.stage, ()):
        yield from (finding for finding in check(index, [feature]) if finding.path in own_files)
    if step.stage == "tasks":
        yield from artifacts.cycles(index, feature)
        yield from decisions.coverage(index, feature).findings
    if step.stage == "review":
        yield from open_tasks(index, feature)
    if feature.is_own and step.stage in _TRACE_RULES:
        rule = _TRACE_RULES[step.stage]
        yield from (finding for finding in decisions.check(index, [feature]) if finding.rule == rule)


def require_map(feature: Feature) -> None:
    if problem := map_problem(feature):
        place = "" if problem.path in problem.message else f"{problem.path}: "
        raise SddError("bad_map", place + problem.message, problem.fix)


def record(
    project: Project, feature: Feature, step: Step, fields: Mapping[str, object], notes: Mapping[str, str]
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
        for stage, note in notes.items():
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


def pack_fields(step: Step, digest: str, *, late: bool = False) -> dict[str, object]:
    """The map's note of a pack. `at` stays the time of the first, which is what had to precede the work."""
    noted: dict[str, object] = {"digest": digest[:SHORT_HASH]}
    if not step.entry.get("pack"):
        noted |= {"at": now(), "late": True} if late else {"at": now()}
    return {"pack": noted} if digest else {}
