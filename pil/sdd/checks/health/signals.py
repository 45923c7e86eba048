"""Every signal with its evidence, worst first."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from sdd.checks import memory
from sdd.checks.health import adrs, process, references
from sdd.checks.health.commands import recurring_commands
from sdd.checks.health.decided import Decided
from sdd.checks.health.lessons import recurring_lessons
from sdd.checks.health.problem import Problem, Sighting
from sdd.core.ledger import damaged
from sdd.core.text import one_line
from sdd.index.conflicts import all_conflicts
from sdd.index.index import Index
from sdd.packs.learnings.learn import stale_sources
from sdd.read.model.feature import MAP_FILE
from sdd.read.model.finding import Value, report
from sdd.read.model.rules import all_rules

Signal = dict[str, Any]

_SIGNAL_OF_THEME = {
    "risk": "unmitigated_risk",
    "finding": "repeated_finding",
    "command": "recurring_command",
    "pattern": "unpromoted_pattern",
    "constraint": "unpromoted_pattern",
}


def signals(index: Index) -> list[Signal]:
    config = index.project.config
    found = defaultdict(list)
    for finder in (process.problems, adrs.problems, _recurring, _upkeep, _conflicts, references.problems):
        for problem in finder(index):
            found[problem.finding.rule].append(problem)
    rows: list[Signal] = []
    for rule in all_rules().values():
        # "error" sorts before "warning".
        worst = min((problem.finding.severity for problem in found[rule.id]), default=rule.severity)
        severity = config["rules"].get(rule.id, worst)
        if rule.health and severity != "off":
            worded = [_worded(problem, config["language"]) for problem in found[rule.id]]
            rows.append({"id": rule.id, "severity": severity, "count": len(worded), "problems": worded})
    return sorted(rows, key=lambda row: (not row["count"], row["severity"]))


def as_json(signal: Signal) -> Signal:
    """One row of evidence for each place. The rows of one problem share its number and its next step."""
    evidence = []
    for number, problem in enumerate(signal["problems"], 1):
        shared = {"problem": number, "next": problem["next"], "candidate": problem["candidate"]}
        for place in (problem, *problem["also"]):
            evidence.append({key: place[key] for key in ("path", "line", "message")} | shared)
    return {key: signal[key] for key in ("id", "severity", "count")} | {"evidence": evidence}


def failing(found: list[Signal], gates: set[str]) -> list[str]:
    """The signals that fail --fail-on. No gate passes on files that could not be read."""
    if gates:
        gates = gates | {"unread_source"}
    if "warning" in gates:
        gates.add("error")
    return [each["id"] for each in found if each["count"] and {each["id"], each["severity"]} & gates]


def _worded(problem: Problem, language: str) -> dict[str, Any]:
    finding = problem.finding.in_language(language)
    return {
        "path": finding.path,
        "line": finding.line,
        "message": one_line(finding.message),
        "next": one_line(finding.fix),
        "candidate": problem.candidate,
        "also": [{"path": other.path, "line": other.line, "message": other.text} for other in problem.also],
    }


def _recurring(index: Index) -> Iterator[Problem]:
    """A risk counts until it has a mitigation; any other theme, until it is written down or turned down."""
    decided = Decided(index.project)
    for theme in (*recurring_lessons(index), *recurring_commands(index)):
        is_open = not theme.detail if theme.type == "risk" else decided.is_open(theme)
        if is_open and theme.type in _SIGNAL_OF_THEME:
            *earlier, latest = theme.evidence
            values: dict[str, Value] = {"id": theme.id, "text": theme.text, "features": len(theme.evidence)}
            found = report(_SIGNAL_OF_THEME[theme.type], latest.path, latest.line, "found", **values)
            yield Problem(found, tuple(earlier), theme.id)


def _upkeep(index: Index) -> Iterator[Problem]:
    """The documents that are unread, stale or oversized."""
    for path, cause in index.unreadable.items():
        if not path.endswith(MAP_FILE):
            yield Problem(report("unread_source", path, 1, "unread", cause=cause))
    for path in damaged(index.project):
        yield Problem(report("unread_source", path, 1, "ledger"))
    for row in stale_sources(index):
        yield Problem(report("stale_source", row["path"], 1, "changed"))
    for found in memory.excesses(index):
        cap = found.in_language(index.project.config["language"])
        yield Problem(report("memory_over_cap", cap.path, cap.line, "found", text=cap.message, fix=cap.fix))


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
