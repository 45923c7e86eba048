"""Signals about how each feature went through its stages."""

from collections.abc import Iterator

from sdd.core.knowledge.words import Words
from sdd.core.text import fold
from sdd.index.features.lookup import name_argument
from sdd.index.features.steps import Step, required_stages, steps
from sdd.index.index import Index
from sdd.read.model.feature import Feature
from sdd.read.model.finding import Finding, report
from sdd.read.model.kits import CUSTOM
from sdd.read.model.passage import Passage
from sdd.read.model.stages import ORDER
from sdd.read.text.prose import sentences

Steps = dict[str, Step]

_DOCUMENTS = {"prd": "PRD", "techspec": "Tech Spec"}
_FINISHED = Words("health.finished")
_DECIDING_STAGES = ("discuss", "techspec", "memory")
_UNCHANGED = Words("health.unchanged")
_CHOOSES = Words("health.chooses")
_ARCHITECTURE = Words("health.architecture")


def findings(index: Index) -> Iterator[Finding]:
    adrs = index.adrs.all
    texts = [adr.title for adr in adrs]
    texts += [decision.summary for decision in index.statements((adr.path for adr in adrs), ["decision"])]
    recorded = set(index.stems(" ".join(texts)))
    for feature in index.features:
        if feature.archived or feature.map_error:
            continue
        found = steps(index, feature)
        yield from _missing(index, feature, found)
        if feature.is_own:  # other kits record no approval
            yield from _unvalidated(index, feature, found)
        if _owes_adr(index, feature):
            for decision in _unrecorded(index, feature, recorded)[:1]:
                yield report("missing_adr", decision.path, decision.line, "found", text=decision.summary)


def has_memory(index: Index, feature: Feature) -> bool | None:
    """Whether it has its final memory; None if it owes none, as only finished work on the full track does."""
    if not feature.is_own or feature.is_quick:
        return None
    found = steps(index, feature)
    if _begun(found["memory"]):
        return True
    is_closed = fold(str(feature.recorded("orchestration").get("state", ""))).strip() in _FINISHED
    return False if is_closed or _begun(found["review"]) else None


def _begun(step: Step) -> bool:
    """Written, and more than a scaffold that was never saved."""
    scaffold = step.entry.get("pack") and not step.entry.get("sha256")
    return step.source is not None and not scaffold


def _missing(index: Index, feature: Feature, found: Steps) -> Iterator[Finding]:
    last = next(filter(_begun, reversed(found.values())), None)
    if last is None:
        return
    name = name_argument(index.features, feature)
    for step in found.values():
        if step.path in index.skipped:
            continue
        values = {"file": step.path, "name": name, "stage": step.stage}
        if step.stage == "memory":
            if has_memory(index, feature) is False:
                yield report("missing_memory", last.path, 1, "found", **values)
        elif not step.source and _is_due(feature, step, last):
            yield report("missing_artifact", last.path, 1, "found", **values)


def _is_due(feature: Feature, step: Step, last: Step) -> bool:
    """It was saved once, or the feature needs it and has gone past it."""
    if feature.kit.plan_optional and last.stage != "execution":
        return False
    required = feature.kit is not CUSTOM and step.stage in required_stages(feature)
    return bool(step.entry.get("sha256")) or (required and ORDER[step.stage] < ORDER[last.stage])


def _unvalidated(index: Index, feature: Feature, found: Steps) -> Iterator[Finding]:
    for stage, document in _DOCUMENTS.items():
        is_built_on = any(map(_begun, list(found.values())[ORDER[stage] + 1 :]))
        if found[stage].source and (case := _why_unvalidated(found[stage], is_built_on)):
            values = {"document": document, "name": name_argument(index.features, feature), "stage": stage}
            yield report("unvalidated_spec", found[stage].path, 1, case, **values)


def _why_unvalidated(step: Step, is_built_on: bool) -> str:
    has_failed = str(step.entry.get("validation_status", "")).strip().lower() == "failed"
    if has_failed and (is_built_on or step.status == "done"):
        return "failed"
    if step.status == "done":
        return ""
    if step.void:
        return "edited"
    return "draft" if is_built_on else ""


def _owes_adr(index: Index, feature: Feature) -> bool:
    """Its design is approved or built upon, and it neither holds nor cites an ADR."""
    if feature.is_quick or not (feature.is_own or index.adrs.all):  # another kit may keep none
        return False
    if any(source.traits.is_record or index.adrs.cited_by(source) for source in feature.sources):
        return False
    is_approved = any(source.state == "approved" for source in feature.of_kind("techspec"))
    return is_approved or feature.reached > ORDER["techspec"]


def _unrecorded(index: Index, feature: Feature, recorded: set[str]) -> list[Passage]:
    """Its decisions that open by choosing a store, a framework or the like, whose stems no ADR has."""
    paths = [each.path for each in feature.sources if each.stage in _DECIDING_STAGES and each.kind != "note"]
    found = []
    for decision in index.statements(paths, ["decision"]):
        text = fold(" ".join(sentences(decision.summary)[:1]))
        is_choice = decision.role in ("", "locked") and _CHOOSES.search(text) and not _UNCHANGED.search(text)
        if is_choice and not recorded.issuperset(index.stems(" ".join(_ARCHITECTURE.findall(text)))):
            found.append(decision)
    return found
