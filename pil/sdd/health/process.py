"""Signals about how each feature went through its stages."""

from collections.abc import Iterator

from sdd.graph.steps import Step, required_stages, steps, track_or_kit
from sdd.health.problem import Problem
from sdd.index.index import Index
from sdd.index.lookup import name_argument
from sdd.kits import CUSTOM
from sdd.model.feature import MAP_FILE, Feature
from sdd.model.stages import ORDER

_FINISHED = ("done", "complete", "completed", "closed", "archived", "concluido", "concluida")
_DOCUMENTS = {"prd": "PRD", "techspec": "Tech Spec"}


def problems(index: Index) -> Iterator[Problem]:
    for feature in index.features:
        if feature.map_error:
            path = f"{feature.path}/{MAP_FILE}"
            yield Problem("unread_source", "unread", path, 1, {"cause": feature.map_error})
        elif not feature.archived:
            found = steps(index, feature)
            yield from _missing(index, feature, found)
            yield from _unvalidated(index, feature, found)


def memories(index: Index) -> dict[str, bool]:
    """For each feature that owes a final memory, whether it has one."""
    stages = ((feature, steps(index, feature)) for feature in index.features if feature.is_own)
    return {f.path: _begun(found["memory"]) for f, found in stages if _owes_memory(f, found)}


def _owes_memory(feature: Feature, found: dict[str, Step]) -> bool:
    """Finished work on sdd's full track. No other track or kit has a final memory."""
    if not feature.is_own or feature.is_quick:
        return False
    return _declared_finished(feature) or _begun(found["review"]) or _begun(found["memory"])


def _begun(step: Step) -> bool:
    """Written, and more than a scaffold that was never saved."""
    scaffold = step.entry.get("pack") and not step.entry.get("sha256")
    return step.source is not None and not scaffold


def _declared_finished(feature: Feature) -> bool:
    return str(feature.recorded("orchestration").get("state", "")).strip().lower() in _FINISHED


def _missing(index: Index, feature: Feature, found: dict[str, Step]) -> Iterator[Problem]:
    last = next((step for step in reversed(found.values()) if _begun(step)), None)
    if last is None:
        return
    track = track_or_kit(feature)
    reached = ORDER["memory"] if _declared_finished(feature) else ORDER[last.stage]
    for step in found.values():
        passed = (
            step.stage in required_stages(feature)
            and feature.kit is not CUSTOM
            and ORDER[step.stage] < reached
        )
        if step.source or step.path in index.skipped or not (passed or step.entry.get("sha256")):
            continue
        # A GSD phase may be summarised or verified with no plan; a memory has a signal of its own.
        if step.stage != "memory" and (track != "gsd" or last.stage == "execution"):
            values = {"file": step.path, "name": name_argument(index.features, feature), "stage": step.stage}
            yield Problem("missing_artifact", "missing_artifact", last.path, 1, values)
    memory = found["memory"]
    if _owes_memory(feature, found) and not _begun(memory) and memory.path not in index.skipped:
        values = {"file": memory.path, "name": name_argument(index.features, feature)}
        yield Problem("missing_memory", "missing_memory", last.path, 1, values)


def _unvalidated(index: Index, feature: Feature, found: dict[str, Step]) -> Iterator[Problem]:
    if not feature.is_own:  # other kits record no approval
        return
    for stage, document in _DOCUMENTS.items():
        step = found[stage]
        if not step.source:
            continue
        built_on = any(_begun(s) for s in found.values() if ORDER[s.stage] > ORDER[stage])
        if str(step.entry.get("validation_status", "")).strip().lower() == "failed":
            kind = "failed_spec" if built_on or step.status == "done" else ""
        elif step.status == "done":
            kind = ""
        elif step.void:
            kind = "edited_spec"
        else:
            kind = "draft_spec" if built_on else ""
        if kind:
            values = {"document": document, "name": name_argument(index.features, feature), "stage": stage}
            yield Problem("unvalidated_spec", kind, step.path, 1, values)
