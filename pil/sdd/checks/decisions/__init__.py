"""CONTEXT.md's checks, the decision coverage gate and the requirement trace."""

from collections.abc import Iterator

from sdd.checks.decisions.form import form_findings
from sdd.checks.decisions.gate import Coverage, assess, coverage, reading_findings
from sdd.checks.decisions.planning import Planning, unreadable
from sdd.checks.decisions.spec import spec_of
from sdd.checks.decisions.trace import Trace
from sdd.core.errors import SddError
from sdd.index.index import Index
from sdd.read.model.feature import Feature
from sdd.read.model.finding import Finding

__all__ = ["Coverage", "check", "coverage"]


def check(index: Index, features: list[Feature]) -> Iterator[Finding]:
    """Another kit's finished work is history: it is checked only by name, and then only warned about."""
    for feature in features:
        history = not feature.is_own and _is_finished(feature)
        if (history and len(features) > 1) or not feature.of_kind("context", "tasks"):
            continue
        try:
            found = list(_findings(index, feature))
        except SddError as error:
            found = [unreadable(feature.path, error)]
        yield from (finding.as_warning() if history else finding for finding in found)


def _is_finished(feature: Feature) -> bool:
    plans, summaries = len(feature.of_kind("tasks")), len(feature.of_kind("execution"))
    return feature.archived or summaries >= max(plans, 1) or bool(summaries and feature.of_kind("review"))


def _findings(index: Index, feature: Feature) -> Iterator[Finding]:
    own = feature.is_own
    if not own and not feature.kit.plan_optional and not feature.of_kind("context"):
        return  # these kits tie tasks to stories, not to requirement IDs; `sdd trace` still shows them
    planning = Planning(index, feature)
    yield from assess(planning).findings if feature.of_kind("tasks") else reading_findings(planning)
    for context in planning.contexts:
        if context.path in planning.near_contexts:
            continue
        for finding in form_findings(index, feature, context, spec_of(index, feature)):
            yield finding if own else finding.as_warning()
    yield from Trace(planning).findings()
