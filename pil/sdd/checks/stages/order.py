"""Checks that a feature kept to the workflow: packs first, approvals before the next stage."""

import os
from collections.abc import Iterator

from sdd.index.features.steps import Step, before, command_for, steps, unapproved_before
from sdd.index.features.tasks import tasks_of
from sdd.index.index import Index
from sdd.read.model.feature import MAP_FILE, Feature
from sdd.read.model.finding import Finding, report
from sdd.read.model.stages import STAGES


def check(index: Index, features: list[Feature]) -> Iterator[Finding]:
    root, approvals = index.project.root, index.approvals.latest.values()
    yield from lost_maps(index, {each.feature for each in approvals if os.path.lexists(root / each.path)})
    for feature in features:
        if not feature.is_own:
            continue
        if problem := map_problem(feature):
            yield problem
            continue
        found = steps(index, feature)
        for step in found.values():
            if step.source:
                yield from _approval(index, feature, step)
                if feature.track:
                    yield from _order(index, feature, found, step)
            elif step.entry.get("sha256") and step.path not in index.skipped:
                yield report("artifact-gone", f"{feature.path}/{MAP_FILE}", 1, artifact=step.path)


def lost_maps(index: Index, folders: set[str]) -> Iterator[Finding]:
    """Of these folders, which are known to have had a map, those that now have none."""
    for folder in folders:
        if not os.path.lexists(index.project.root / folder / MAP_FILE):
            yield report("map-invalid", f"{folder}/{MAP_FILE}", 1, "lost")


def map_problem(feature: Feature) -> Finding | None:
    """Why the map cannot be trusted or edited; None if it can, or if there is no map."""
    path = f"{feature.path}/{MAP_FILE}"
    if feature.of_kind("map") and not feature.map:
        return report("map-invalid", path, 1, "empty")
    artifacts = feature.map.get("artifacts")
    parts = {"orchestration": feature.map.get("orchestration"), "artifacts": artifacts}
    if isinstance(artifacts, dict):
        parts |= {f"artifacts.{stage}": artifacts.get(stage) for stage in STAGES}
    wrong = [key for key, value in parts.items() if value and not isinstance(value, dict)]
    if wrong:
        return report("map-invalid", path, 1, "flat", key=wrong[0])
    if str(version := feature.map.get("version") or 1).strip() not in ("1", "1.0") and feature.track:
        return report("map-invalid", path, 1, "version", version=version)
    if feature.map_error:
        return report("map-invalid", path, 1, cause=feature.map_error)
    return None


def no_pack(index: Index, feature: Feature, step: Step) -> Finding:
    catch_up = command_for(index, feature, "artifact new", step.stage)
    return report("pack-missing", step.path, 1, "command", command=catch_up)


def gaps(found: dict[str, Step], step: Step) -> Iterator[Finding]:
    for earlier in before(found, step.stage):
        if earlier.required and not earlier.source and not earlier.needs_approval:
            yield report("stage-skipped", step.path, 1, earlier=earlier.path)


def open_tasks(index: Index, feature: Feature) -> Iterator[Finding]:
    for task in tasks_of(index, feature):
        if task.is_owed:
            yield report("task-open", task.path, task.line, task=task.id)


def _approval(index: Index, feature: Feature, step: Step) -> Iterator[Finding]:
    if not step.needs_approval or step.status == "done":
        return
    approve = command_for(index, feature, "approve", step.stage)
    if step.void:
        yield report("approval-void", step.path, 1, "command", command=approve)
    elif step.state == "approved" and feature.track:
        yield report("approval-unrecorded", step.path, 1, "command", command=approve)


def _order(index: Index, feature: Feature, found: dict[str, Step], step: Step) -> Iterator[Finding]:
    save = command_for(index, feature, "artifact save", step.stage)
    if step.behind:
        yield report("artifact-outdated", step.path, 1, "behind", ids=tuple(step.behind), command=save)
    if step.stage == "discuss":  # `decisions capture` writes it, and its own rules check it
        return
    if step.unpacked:
        yield no_pack(index, feature, step)
    elif step.status == "draft":
        yield report("artifact-unsaved", step.path, 1, "command", command=save)
    if step.outdated_by and not step.behind:
        changed = tuple(found[stage].path for stage in step.outdated_by)
        yield report("artifact-outdated", step.path, 1, "command", changed=changed, command=save)
    if step.entry.get("sha256"):
        yield from gaps(found, step)
        if step.stage == "review":
            yield from open_tasks(index, feature)
        for earlier in unapproved_before(found, step.stage):
            if not earlier.approved_digest:  # a void approval has its own rule
                yield report("approval-skipped", step.path, 1, earlier=earlier.path)
