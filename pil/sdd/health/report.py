"""Every signal with its evidence, worst first."""

from collections import defaultdict
from typing import Any

from sdd.core.templates import words_for
from sdd.core.text import one_line
from sdd.health import RULES, adrs, process, recurring, upkeep
from sdd.health.problem import Problem
from sdd.index.index import Index

Signal = dict[str, Any]

_FINDERS = (process, adrs, recurring, upkeep)
_SCREEN_LINES = 36  # for the signals: each takes three lines, and each example two


def signals(index: Index) -> list[Signal]:
    config = index.project.config
    found = defaultdict(list)
    for finder in _FINDERS:
        for problem in finder.problems(index):
            found[problem.signal].append(problem)
    words = words_for(index.project, "health")["problems"]
    rows: list[Signal] = []
    for rule in RULES:
        mild = found[rule.id] and all(problem.mild for problem in found[rule.id])
        if (severity := config["rules"].get(rule.id, "warning" if mild else rule.severity)) != "off":
            worded = [_worded(problem, words) for problem in found[rule.id]]
            rows.append({"id": rule.id, "severity": severity, "count": len(worded), "problems": worded})
    return sorted(rows, key=lambda row: (not row["count"], row["severity"]))


def as_json(signal: Signal) -> Signal:
    """One row of evidence for each place. The rows of one problem share its number and its next step."""
    evidence = [
        {key: place[key] for key in ("path", "line", "message")}
        | {"problem": number, "next": problem["next"], "candidate": problem["candidate"]}
        for number, problem in enumerate(signal["problems"], 1)
        for place in (problem, *problem["also"])
    ]
    return {key: signal[key] for key in ("id", "severity", "count")} | {"evidence": evidence}


def failing(found: list[Signal], gates: set[str]) -> list[str]:
    """The signals that fail --fail-on. No gate passes on files that could not be read."""
    if gates:
        gates = gates | {"unread_source"} | ({"error"} if "warning" in gates else set())
    return [
        signal["id"] for signal in found if signal["count"] and {signal["id"], signal["severity"]} & gates
    ]


def on_screen(found: list[Signal]) -> dict[str, int]:
    """How many examples of each signal fit one screen. Each gets one; the worst get the spare lines."""
    counts = {signal["id"]: signal["count"] for signal in found if signal["count"]}
    shown = dict.fromkeys(counts, 1)
    for _ in range(2):
        for id, count in counts.items():
            if shown[id] < count and 3 * len(shown) + 2 * (sum(shown.values()) + 1) <= _SCREEN_LINES:
                shown[id] += 1
    return shown


def _worded(problem: Problem, words: dict[str, list[str]]) -> dict[str, Any]:
    message, step = (one_line(text.format_map(problem.values)) for text in words[problem.kind])
    return {
        "path": problem.path,
        "line": problem.line,
        "message": message,
        "next": step,
        "candidate": problem.candidate,
        "also": [{"path": other.path, "line": other.line, "message": other.text} for other in problem.also],
    }
