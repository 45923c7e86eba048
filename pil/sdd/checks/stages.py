"""Checks that a feature kept to the workflow: packs first, approvals before the next stage."""

import os
from collections.abc import Iterator

from sdd.graph.steps import Step, before, command_for, steps, unapproved_before
from sdd.graph.tasks import tasks_of
from sdd.index.index import Index
from sdd.model.finding import Finding, Rule
from sdd.model.source import MAP_FILE, Feature
from sdd.model.stages import STAGES

BAD_MAP = Rule(
    "map-invalid",
    "error",
    "A traceability map is lost or cannot be read, so its approvals cannot be checked.",
    "Correct the map, or restore it from git.",
)
GONE = Rule(
    "artifact-gone",
    "error",
    "The map records a saved artifact whose file does not exist.",
    "Restore the file, or correct its entry in the map.",
)
NO_PACK = Rule(
    "pack-missing",
    "error",
    "An artifact was written with no Context Pack.",
    "Run `sdd artifact new` for the stage, compare the artifact with the pack, then save it.",
)
VOID = Rule(
    "approval-void",
    "error",
    "An artifact changed after its approval.",
    "Undo the edit, or have a human approve it again.",
)
UNRECORDED = Rule(
    "approval-unrecorded",
    "error",
    "The map says approved, but the ledger holds no such decision.",
    "Commit the ledger's files with the map, or have a human approve the artifact.",
)
SKIPPED = Rule(
    "approval-skipped",
    "error",
    "A stage was saved although an earlier checkpoint is not approved.",
    "Have a human approve the earlier artifact.",
)
UNSAVED = Rule(
    "artifact-unsaved",
    "warning",
    "An artifact is new, or has changed since it was saved.",
    "Run `sdd artifact save` for the stage.",
)
OUTDATED = Rule(
    "artifact-outdated",
    "warning",
    "An earlier artifact changed after this one was saved.",
    "Revise it if the change affects it, then save it again.",
)
GAP = Rule(
    "stage-skipped",
    "warning",
    "A stage has its artifact while an earlier, required one has none.",
    "Run `sdd next` and write the missing artifact.",
)
OPEN_TASKS = Rule(
    "task-open",
    "warning",
    "A review is saved while a task is neither ticked nor summarised.",
    "Finish the task, or move it to the pending items.",
)
RULES = (BAD_MAP, GONE, NO_PACK, VOID, UNRECORDED, SKIPPED, UNSAVED, OUTDATED, GAP, OPEN_TASKS)


def check(index: Index, features: list[Feature]) -> Iterator[Finding]:
    root, approvals = index.project.root, index.approvals.latest.values()
    yield from lost_maps(index, {each.feature for each in approvals if os.path.lexists(root / each.path)})
    for feature in features:
        if not feature.is_own:
            continue
        if problem := map_problem(feature):
            yield BAD_MAP.at(f"{feature.path}/{MAP_FILE}", 1, problem)
            continue
        found = steps(index, feature)
        for step in found.values():
            if step.source:
                yield from _approval(index, feature, step)
                if feature.track:
                    yield from _order(index, feature, found, step)
            elif step.entry.get("sha256") and step.path not in index.skipped:
                yield GONE.at(f"{feature.path}/{MAP_FILE}", 1, f"{step.path} was saved, and is gone")


def lost_maps(index: Index, folders: set[str]) -> Iterator[Finding]:
    """Of these folders, which are known to have had a map, those that now have none."""
    for folder in folders:
        if not os.path.lexists(index.project.root / folder / MAP_FILE):
            fix = "Restore it from git, under that name."
            yield BAD_MAP.at(
                f"{folder}/{MAP_FILE}", 1, "it is gone, and the feature's documents are not", fix
            )


def map_problem(feature: Feature) -> str:
    """Why the map cannot be trusted or edited; empty if it can, or if there is none."""
    if feature.of_kind("map") and not feature.map:
        return "it is empty"
    artifacts = feature.map.get("artifacts")
    parts = {"orchestration": feature.map.get("orchestration"), "artifacts": artifacts}
    if isinstance(artifacts, dict):
        parts |= {f"artifacts.{stage}": artifacts.get(stage) for stage in STAGES}
    wrong = [key for key, value in parts.items() if value and not isinstance(value, dict)]
    if wrong:
        return f"{wrong[0]} must hold indented `key: value` lines"
    if str(version := feature.map.get("version") or 1).strip() not in ("1", "1.0") and feature.track:
        return f"it has version {version}, and this release of sdd reads version 1"
    return feature.map_error


def no_pack(index: Index, feature: Feature, step: Step) -> Finding:
    catch_up = command_for(index, feature, "artifact new", step.stage)
    fix = f"Run `{catch_up}` (it keeps your file), revise the file against the pack, then save again."
    return NO_PACK.at(step.path, 1, "it was written with no Context Pack", fix)


def gaps(found: dict[str, Step], step: Step) -> Iterator[Finding]:
    for earlier in before(found, step.stage):
        if earlier.required and not earlier.source and not STAGES[earlier.stage].needs_approval:
            yield GAP.at(step.path, 1, f"{earlier.path} comes first, and does not exist")


def open_tasks(index: Index, feature: Feature) -> Iterator[Finding]:
    for task in tasks_of(index, feature):
        if not task.done:
            yield OPEN_TASKS.at(task.path, task.line, f"{task.id} is not done")


def _approval(index: Index, feature: Feature, step: Step) -> Iterator[Finding]:
    if not STAGES[step.stage].needs_approval or step.status == "done":
        return
    approve = f"`{command_for(index, feature, 'approve', step.stage)}`"
    if step.void:
        fix = f"Undo the edit, or have a human run {approve}."
        yield VOID.at(step.path, 1, "it changed after its approval", fix)
    elif step.state == "approved" and feature.track:
        fix = f"Commit the ledger's files with the map, or have a human run {approve}."
        yield UNRECORDED.at(step.path, 1, "the map says approved, but the ledger has no such decision", fix)


def _order(index: Index, feature: Feature, found: dict[str, Step], step: Step) -> Iterator[Finding]:
    if step.stage == "discuss":  # `decisions capture` writes it, and its own rules check it
        return
    save = f"`{command_for(index, feature, 'artifact save', step.stage)}`"
    if step.unpacked:
        yield no_pack(index, feature, step)
    elif step.status == "draft":
        yield UNSAVED.at(step.path, 1, "it is not saved as it stands", f"Run {save}.")
    if step.outdated_by:
        changed = ", ".join(found[stage].path for stage in step.outdated_by)
        fix = f"Revise it if the change affects it, then run {save}."
        yield OUTDATED.at(step.path, 1, f"{changed} changed after it was saved", fix)
    if step.entry.get("sha256"):
        yield from gaps(found, step)
        if step.stage == "review":
            yield from open_tasks(index, feature)
        for earlier in unapproved_before(found, step.stage):
            if not earlier.approved_digest:  # a void approval has its own rule
                yield SKIPPED.at(step.path, 1, f"it is saved, but {earlier.path} is not approved")
