"""Every signal with its evidence, worst first."""

import os
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from sdd.checks import memory
from sdd.checks.health import features
from sdd.checks.health.decided import Decided
from sdd.checks.health.recurrence import recurring_commands, recurring_lessons
from sdd.checks.health.themes import Sighting
from sdd.core.ledger import damaged
from sdd.core.text import one_line
from sdd.index.code.outdated import outdated_in
from sdd.index.conflicts import all_conflicts
from sdd.index.index import Index
from sdd.packs.learnings.learn import stale_sources
from sdd.read.hyperlinks import key, links
from sdd.read.model.feature import artifact_path
from sdd.read.model.finding import Finding, Value, all_rules, report
from sdd.read.model.formats import is_document
from sdd.read.model.kits import KITS
from sdd.read.model.source import Source
from sdd.read.model.stages import STAGES

_SIGNAL_OF_THEME = {
    "risk": "unmitigated_risk",
    "finding": "repeated_finding",
    "command": "recurring_command",
    "pattern": "unpromoted_pattern",
    "constraint": "unpromoted_pattern",
}


class Problem(NamedTuple):
    finding: Finding  # its rule is the signal; a warning under an error's rule stops no work
    also: tuple[Sighting, ...] = ()  # the other places that say the same
    candidate: str | None = None  # what to give `sdd promote`


class Signal(NamedTuple):
    id: str
    severity: str
    problems: list[Problem]

    def as_json(self) -> dict[str, Any]:
        """One row of evidence for each place. The rows of one problem share its number and its next step."""
        evidence = []
        for number, (finding, also, candidate) in enumerate(self.problems, 1):
            shared = {"problem": number, "next": one_line(finding.fix), "candidate": candidate}
            for place in (Sighting(finding.path, finding.line, one_line(finding.message)), *also):
                evidence.append({"path": place.path, "line": place.line, "message": place.text} | shared)
        return {"id": self.id, "severity": self.severity, "count": len(self.problems), "evidence": evidence}


def signals(index: Index) -> list[Signal]:
    config = index.project.config
    alone = map(Problem, chain(features.findings(index), _upkeep(index)))
    found = defaultdict(list)
    for problem in chain(alone, _recurring(index), _conflicts(index), _references(index)):
        finding = problem.finding.in_language(config["language"])
        found[finding.rule].append(problem._replace(finding=finding))
    rows = []
    for rule in all_rules().values():
        # "error" sorts before "warning".
        worst = min((problem.finding.severity for problem in found[rule.id]), default=rule.severity)
        severity = config["rules"].get(rule.id, worst)
        if rule.health and severity != "off":
            rows.append(Signal(rule.id, severity, found[rule.id]))
    return sorted(rows, key=lambda signal: (not signal.problems, signal.severity))


def failing(found: list[Signal], gates: set[str]) -> list[str]:
    """The signals that fail --fail-on. No gate passes on files that could not be read."""
    if gates:
        gates = gates | {"unread_source"}
    if "warning" in gates:
        gates.add("error")
    return [signal.id for signal in found if signal.problems and {signal.id, signal.severity} & gates]


def _upkeep(index: Index) -> Iterator[Finding]:
    """The documents that are unread, stale or oversized."""
    for path, cause in index.unreadable.items():
        yield report("unread_source", path, 1, "unread", cause=cause)
    for path in damaged(index.project):
        yield report("unread_source", path, 1, "ledger")
    for row in stale_sources(index):
        yield report("stale_source", row["path"], 1, "changed")
    for found in memory.excesses(index):
        cap = found.in_language(index.project.config["language"])
        yield report("memory_over_cap", cap.path, cap.line, "found", text=cap.message, fix=cap.fix)


def _recurring(index: Index) -> Iterator[Problem]:
    """A risk counts until it has a mitigation; any other theme, until it is written down or turned down."""
    decided = Decided(index)
    for theme in (*recurring_lessons(index), *recurring_commands(index)):
        is_decided = theme.written or decided.targets(theme) or decided.rejected(theme)
        is_settled = theme.detail if theme.type == "risk" else is_decided
        if not is_settled and theme.type in _SIGNAL_OF_THEME:
            *earlier, latest = theme.evidence
            values: dict[str, Value] = {"id": theme.id, "text": theme.text, "features": len(theme.evidence)}
            found = report(_SIGNAL_OF_THEME[theme.type], latest.path, latest.line, "found", **values)
            yield Problem(found, tuple(earlier), theme.id)


def _conflicts(index: Index) -> Iterator[Problem]:
    """Confirmed ones that no human has settled, those that stop work first."""
    for conflict in sorted(all_conflicts(index, confirmed_only=True), key=lambda each: not each.blocking):
        if conflict.settled_by in ("", "precedence"):
            one, other = conflict.sides
            case = "blocking" if conflict.blocking else "outranked"
            values = {"id": conflict.id, "text": other.text, "other": one.place}
            finding = report("open_conflict", other.path, other.line, case, **values)
            also = (Sighting(one.path, one.line, one.text),)
            yield Problem(finding if conflict.blocking else finding.as_warning(), also)


def _references(index: Index) -> Iterator[Problem]:
    """What live documents point to, and is gone or retired. Project-wide documents come first."""
    sources = sorted(index.sources.values(), key=lambda source: bool(source.feature))
    live = [source for source in sources if _is_live(index, source)]
    standing = [s for s in live if s.traits.holds_lessons or s.traits.project_wide or s.kind == "memory"]
    for each, gone in outdated_in(index, standing):
        yield Problem(report("broken_reference", each.path, each.line, "vanished", target=gone, id=each.id))
    known = {key(path): source for path, source in index.sources.items()}
    to_come = {artifact_path(feature, stage): feature.path for feature in index.features for stage in STAGES}
    missing = defaultdict(list)
    for source in live:
        for target, line in index.memo(f"links {source.path}", source.hash, partial(_linked, index, source)):
            if target in known:
                if source.kind == "promoted" and known[target].is_retired:
                    yield Problem(report("stale_source", source.path, line, "superseded", target=target))
            elif to_come.get(target) != source.feature and not os.path.lexists(index.project.root / target):
                missing["broken_link", target].append(Sighting(source.path, line, target))
        for link in index.links(source, "cites"):  # a project with no ADRs may keep them elsewhere
            if (
                index.adrs.all
                and link.target.isdecimal()
                and not index.adrs.resolve(link.target, source.path)
            ):
                missing["unknown_adr", link.target].append(Sighting(source.path, link.line, link.target))
    for (case, target), (first, *others) in missing.items():
        yield Problem(report("broken_reference", first.path, first.line, case, target=target), tuple(others))


def _is_live(index: Index, source: Source) -> bool:
    """Someone still corrects it."""
    is_archived = any(f"/{kit.home}/{kit.archive}/" in f"/{source.path}" for kit in KITS.values())
    return is_document(source.path) and not (source.traits.unedited or source.is_retired or is_archived)


def _linked(index: Index, source: Source) -> list[tuple[str, int]]:
    """The documents that it links to, each with the line of its first link."""
    text = index.project.read(source.path)
    found: dict[str, int] = {}
    for link in links(text, source.path):
        if is_document(link.target) and link.target not in found:
            found[link.target] = text.count("\n", 0, link.start) + 1
    return list(found.items())
