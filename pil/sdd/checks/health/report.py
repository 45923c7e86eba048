"""Every signal with its evidence, worst first."""

from collections import defaultdict
from typing import Any

from sdd.checks.health import adrs, process, recurring, references, upkeep
from sdd.checks.health.problem import Problem
from sdd.core.text import one_line
from sdd.index.index import Index
from sdd.read.model.rules import all_rules

Signal = dict[str, Any]

_FINDERS = (process, adrs, recurring, upkeep, references)
_SCREEN_LINES = 36  # for the signals: each takes three lines, and each example two
_MAX_EXAMPLES = 3


def signals(index: Index) -> list[Signal]:
    config = index.project.config
    found = defaultdict(list)
    for finder in _FINDERS:
        for problem in finder.problems(index):
            found[problem.finding.rule].append(problem)
    rows: list[Signal] = []
    for rule in all_rules().values():
        problems = found[rule.id]
        # "error" sorts before "warning".
        worst = min((problem.finding.severity for problem in problems), default=rule.severity)
        severity = config["rules"].get(rule.id, worst)
        if rule.health and severity != "off":
            worded = [_worded(problem, config["language"]) for problem in problems]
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
    if not gates:
        return []
    gates = gates | {"unread_source"}
    if "warning" in gates:
        gates.add("error")
    return [each["id"] for each in found if each["count"] and {each["id"], each["severity"]} & gates]


def on_screen(found: list[Signal]) -> dict[str, int]:
    """How many examples of each signal fit one screen. Each gets one; the worst get the spare lines."""
    counts = {signal["id"]: signal["count"] for signal in found if signal["count"]}
    shown = dict.fromkeys(counts, 1)
    for _ in range(_MAX_EXAMPLES - 1):
        for id, count in counts.items():
            if shown[id] < count and 3 * len(shown) + 2 * (sum(shown.values()) + 1) <= _SCREEN_LINES:
                shown[id] += 1
    return shown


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
