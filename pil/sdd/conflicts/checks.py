"""Telling a design that it contradicts an ADR, or leans on one that was superseded."""

from collections.abc import Iterable, Iterator

from sdd.conflicts import Conflict, all_conflicts
from sdd.graph.precedence import PROJECT_WIDE, is_draft
from sdd.index.index import Index
from sdd.model.finding import Finding, Rule
from sdd.model.ids import adr_refs
from sdd.model.source import Feature, Source

CONTRADICTS = Rule(
    "contradicts-adr",
    "error",
    "A Tech Spec or a locked decision contradicts an ADR or a project rule. An error only in a draft spec.",
    "Follow the ADR, supersede it, or write that the spec deviates from it and why.",
)
CITES_SUPERSEDED = Rule(
    "cites-superseded-adr",
    "warning",
    "A Tech Spec cites a superseded ADR and not its successor.",
    "Cite the ADR that replaced it, and check that the design still fits.",
)
RULES = (CONTRADICTS, CITES_SUPERSEDED)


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
    rule = conflict.winner
    if not rule or conflict.kind == "declared":
        return
    source = index.source_of(rule)
    if source.kind not in PROJECT_WIDE or is_draft(source):
        return
    said = "rejected" if rule.type == "rejected_option" else "says"
    fix = f"{CONTRADICTS.fix} If both can hold: `sdd conflicts resolve {conflict.id} --no-conflict`."
    for loser in conflict.losers:
        if spec := specs.get(loser.path):
            message = f'Contradicts {rule.place}, which {said} "{rule.text}"'
            finding = CONTRADICTS.at(spec.path, loser.line, message, fix)
            yield finding if is_draft(spec) else finding.as_warning()


def _superseded(index: Index, spec: Source) -> Iterator[Finding]:
    cited = index.adrs.cited_by(spec)
    for path in cited:
        successor = index.adrs.successor(path)
        if index.sources[path].state == "superseded" and not (successor and successor.path in cited):
            message = f"Cites {path}, which is superseded" + (f" by {successor.path}" if successor else "")
            yield CITES_SUPERSEDED.at(spec.path, _citing_line(index, spec, path), message)


def _citing_line(index: Index, spec: Source, path: str) -> int:
    for number, line in enumerate(index.project.read(spec.path).split("\n"), 1):
        if any(adr.path == path for ref in adr_refs(line) for adr in index.adrs.resolve(ref, spec.path)):
            return number
    return 1
