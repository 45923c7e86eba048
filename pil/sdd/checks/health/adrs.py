"""The signal for architectural decisions that no ADR records."""

from collections.abc import Iterator

from sdd.checks.health.problem import Problem
from sdd.core.knowledge.words import Words
from sdd.core.text import fold
from sdd.index.index import Index
from sdd.read.model.feature import Feature
from sdd.read.model.finding import report
from sdd.read.model.passage import Passage
from sdd.read.model.stages import ORDER
from sdd.read.prose import sentences

_DECIDING_STAGES = ("discuss", "techspec", "memory")
_UNCHANGED = Words("health.unchanged")
_CHOOSES = Words("health.chooses")
_ARCHITECTURE = Words("health.architecture")


def problems(index: Index) -> Iterator[Problem]:
    adrs = index.adrs.all
    texts = [adr.title for adr in adrs]
    texts += [decision.summary for decision in index.statements((adr.path for adr in adrs), ["decision"])]
    recorded = set(index.stems(" ".join(texts)))
    for feature in index.features:
        # Another kit is held to ADRs only in a project that keeps them.
        if not (adrs or feature.is_own) or not _has_decided(feature) or _has_adr(index, feature):
            continue
        paths = [
            each.path for each in feature.sources if each.stage in _DECIDING_STAGES and each.kind != "note"
        ]
        for decision in index.statements(paths, ["decision"]):
            if any(not recorded.issuperset(index.stems(part)) for part in _parts_chosen(decision)):
                yield Problem(
                    report("missing_adr", decision.path, decision.line, "found", text=decision.summary)
                )
                break


def _has_decided(feature: Feature) -> bool:
    """Its design is approved or built upon, so it is no longer work in progress."""
    if feature.archived or feature.is_quick:
        return False
    approved = any(source.state == "approved" for source in feature.of_kind("techspec"))
    return approved or feature.reached > ORDER["techspec"]


def _has_adr(index: Index, feature: Feature) -> bool:
    return any(source.traits.is_record or index.adrs.cited_by(source) for source in feature.sources)


def _parts_chosen(decision: Passage) -> list[str]:
    """The stores, transports, frameworks and boundaries that its first sentence brings in."""
    text = fold(" ".join(sentences(decision.summary)[:1]))
    if decision.role not in ("", "locked") or _UNCHANGED.search(text) or not _CHOOSES.search(text):
        return []
    return _ARCHITECTURE.findall(text)
