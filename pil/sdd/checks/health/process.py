"""Signals about how each feature went through its stages."""

from collections.abc import Iterator

from sdd.checks.health.problem import Problem
from sdd.core.knowledge.words import Words
from sdd.core.text import fold
from sdd.index.index import Index
from sdd.index.lookup import name_argument
from sdd.index.steps import Step, required_stages, steps
from sdd.read.kits import CUSTOM
from sdd.read.model.feature import MAP_FILE, Feature
from sdd.read.model.finding import report
from sdd.read.model.stages import ORDER

Steps = dict[str, Step]

_FINISHED = Words("health.finished")
_DOCUMENTS = {"prd": "PRD", "techspec": "Tech Spec"}


def problems(index: Index) -> Iterator[Problem]:
    for feature in index.features:
        if feature.map_error:
            path = f"{feature.path}/{MAP_FILE}"
            yield Problem(report("unread_source", path, 1, "unread", cause=feature.map_error))
        elif not feature.archived:
            found = steps(index, feature)
            yield from _missing(index, feature, found)
            yield from _unvalidated(index, feature, found)


def memories(index: Index) -> dict[str, bool]:
    """For each feature that owes a final memory, whether it has one."""
    stages = ((feature, steps(index, feature)) for feature in index.features if feature.is_own)
    return {
        feature.path: _begun(found["memory"]) for feature, found in stages if _owes_memory(feature, found)
    }


def _owes_memory(feature: Feature, found: Steps) -> bool:
    """Finished work on sdd's full track. No other track or kit has a final memory."""
    if not feature.is_own or feature.is_quick:
        return False
    return _declared_finished(feature) or _begun(found["review"]) or _begun(found["memory"])


def _begun(step: Step) -> bool:
    """Written, and more than a scaffold that was never saved."""
    scaffold = step.entry.get("pack") and not step.entry.get("sha256")
    return step.source is not None and not scaffold


def _declared_finished(feature: Feature) -> bool:
    return fold(str(feature.recorded("orchestration").get("state", ""))).strip() in _FINISHED


def _missing(index: Index, feature: Feature, found: Steps) -> Iterator[Problem]:
    last = next((step for step in reversed(found.values()) if _begun(step)), None)
    if last is None:
        return
    name = name_argument(index.features, feature)
    for step in found.values():
        if step.path in index.skipped:
            continue
        values = {"file": step.path, "name": name, "stage": step.stage}
        if step.stage == "memory":
            if _owes_memory(feature, found) and not _begun(step):
                yield Problem(report("missing_memory", last.path, 1, "found", **values))
        elif not step.source and _is_due(feature, step, last):
            yield Problem(report("missing_artifact", last.path, 1, "found", **values))


def _is_due(feature: Feature, step: Step, last: Step) -> bool:
    """It was saved once, or the feature needs it and has gone past it."""
    if feature.kit.plan_optional and last.stage != "execution":
        return False
    reached = "memory" if _declared_finished(feature) else last.stage
    required = feature.kit is not CUSTOM and step.stage in required_stages(feature)
    passed = required and ORDER[step.stage] < ORDER[reached]
    return passed or bool(step.entry.get("sha256"))


def _unvalidated(index: Index, feature: Feature, found: Steps) -> Iterator[Problem]:
    if not feature.is_own:  # other kits record no approval
        return
    for stage, document in _DOCUMENTS.items():
        built_on = any(_begun(later) for later in found.values() if ORDER[later.stage] > ORDER[stage])
        if found[stage].source and (case := _why_unvalidated(found[stage], built_on)):
            values = {"document": document, "name": name_argument(index.features, feature), "stage": stage}
            yield Problem(report("unvalidated_spec", found[stage].path, 1, case, **values))


def _why_unvalidated(step: Step, built_on: bool) -> str:
    if str(step.entry.get("validation_status", "")).strip().lower() == "failed":
        return "failed" if built_on or step.status == "done" else ""
    if step.status == "done":
        return ""
    if step.void:
        return "edited"
    return "draft" if built_on else ""
