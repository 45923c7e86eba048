"""Telling a design that it contradicts an ADR, or leans on one that was superseded."""

from collections.abc import Iterable, Iterator

from sdd.index.conflicts import Conflict, all_conflicts
from sdd.index.index import Index
from sdd.index.precedence import is_draft
from sdd.read.model.feature import Feature
from sdd.read.model.finding import Finding, report
from sdd.read.model.ids import adr_refs
from sdd.read.model.source import Source


def check(index: Index, features: list[Feature]) -> Iterable[Finding]:
    specs = {
        source.path: source
        for feature in features
        if not feature.archived
        for source in (
            feature.of_kind("techspec", "context") if feature.is_own else feature.of_kind("techspec")
        )
    }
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
    cited = index.adrs.cited_by(spec)
    for path in cited:
        successor = index.adrs.successor(path)
        if index.adrs.at(path).state == "superseded" and not (successor and successor.key in cited):
            line = _citing_line(index, spec, path)
            if successor:
                yield report("cites-superseded-adr", spec.path, line, "replaced", adr=path, by=successor.key)
            else:
                yield report("cites-superseded-adr", spec.path, line, adr=path)


def _citing_line(index: Index, spec: Source, path: str) -> int:
    for number, line in enumerate(index.project.read(spec.path).split("\n"), 1):
        if any(adr.key == path for ref in adr_refs(line) for adr in index.adrs.resolve(ref, spec.path)):
            return number
    return 1
