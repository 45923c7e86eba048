"""Telling a design that it contradicts an ADR, or leans on one that was superseded."""

from collections.abc import Iterable, Iterator

from sdd.index.conflicts import Conflict, all_conflicts
from sdd.index.index import Index
from sdd.read.model.feature import Feature
from sdd.read.model.finding import Finding, report
from sdd.read.model.source import Source, is_draft


def check(index: Index, features: list[Feature]) -> Iterable[Finding]:
    specs: dict[str, Source] = {}
    for feature in features:
        kinds = ("techspec", "context") if feature.is_own else ("techspec",)
        specs |= {source.path: source for source in feature.of_kind(*kinds) if not feature.archived}
    for conflict in all_conflicts(index, confirmed_only=True) if specs else ():
        yield from _contradictions(index, conflict, specs)
    for spec in specs.values():
        yield from _superseded(index, spec) if spec.kind == "techspec" else ()


def _contradictions(index: Index, conflict: Conflict, specs: dict[str, Source]) -> Iterator[Finding]:
    """A finding for each line of a design that loses to a project-wide rule."""
    rule = conflict.winner
    if not rule or conflict.kind == "declared":
        return
    source = index.source_of(rule)
    if not source.traits.project_wide or is_draft(source):
        return
    case = "rejected" if rule.type == "rejected_option" else "says"
    values = {"place": rule.place, "text": rule.text, "id": conflict.id}
    for loser in conflict.losers or conflict.sides[1:]:
        if spec := specs.get(loser.path):
            finding = report("contradicts-adr", spec.path, loser.line, case, **values)
            yield finding if is_draft(spec) else finding.as_warning()


def _superseded(index: Index, spec: Source) -> Iterator[Finding]:
    """A finding for each superseded ADR that a design cites without its successor."""
    lines: dict[Source, int] = {}
    for link in index.links(spec, "cites"):
        if len(meant := index.adrs.resolve(link.target, spec.path)) == 1:
            lines.setdefault(meant[0], link.line)
    for adr, line in lines.items():
        successor = index.adrs.successor(adr.key)
        if adr.state == "superseded" and successor not in lines:
            case, by = ("replaced", successor.key) if successor else ("", "")
            yield report("cites-superseded-adr", spec.path, line, case, adr=adr.key, by=by)
