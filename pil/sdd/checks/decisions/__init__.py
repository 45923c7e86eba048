"""The gate by itself, and with the other checks of decisions and the trace as `sdd check` runs them."""

from collections.abc import Iterator

from sdd.checks.decisions.form import form_findings
from sdd.checks.decisions.gate import Coverage, assess, damage
from sdd.checks.decisions.planning import Planning
from sdd.checks.decisions.trace import Trace
from sdd.index.index import Index
from sdd.read.model.feature import Feature
from sdd.read.model.finding import Finding, configured


def coverage(index: Index, feature: Feature) -> Coverage:
    result = assess(Planning(index, feature))
    result.findings = configured(result.findings, index.project.config)
    return result


def check(index: Index, features: list[Feature], *, by_name: bool = True) -> Iterator[Finding]:
    """Another kit's finished work is history: it is checked only by name, and then only warned about."""
    for feature in filter(_has_input, features):
        if feature.is_own or not _is_finished(feature):
            yield from _findings(index, feature)
        elif by_name:
            yield from map(Finding.as_warning, _findings(index, feature))


def _has_input(feature: Feature) -> bool:
    """Most kits tie tasks to stories, not to requirement IDs. `sdd trace` still shows their plans."""
    cites_ids = feature.is_own or feature.kit.plan_optional
    return bool(feature.of_kind("context") or (cites_ids and feature.of_kind("tasks")))


def _is_finished(feature: Feature) -> bool:
    plans, summaries = len(feature.of_kind("tasks")), len(feature.of_kind("execution"))
    return feature.archived or summaries >= max(plans, 1) or bool(summaries and feature.of_kind("review"))


def _findings(index: Index, feature: Feature) -> Iterator[Finding]:
    planning = Planning(index, feature)
    yield from assess(planning).findings if feature.of_kind("tasks") else damage(planning)
    yield from Trace(planning).findings()
    for context in planning.contexts:
        if index.sources[context.path].kind != "note":
            found = form_findings(index, feature, context)
            yield from found if feature.is_own else map(Finding.as_warning, found)
