"""The coverage gate: every locked decision reaches a task, whole, and nothing deferred does."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sdd.checks.decisions.damage import damage
from sdd.checks.decisions.deferred import deferred_built
from sdd.checks.decisions.planning import Citation, Planning
from sdd.checks.decisions.wording import Verdict, judge
from sdd.core.knowledge.phrases import NEXT_RELEASE, Phrase, plain
from sdd.core.text import one_line
from sdd.read.context.decisions import ContextDecision
from sdd.read.model.finding import Finding, excerpt, report
from sdd.read.model.ids import citation_key

MOST_TAKERS = 50  # of a decision's last citations, that may take up what another leaves
_ANOTHER_FEATURE = Phrase(NEXT_RELEASE, "{this_phase}")
_ANOTHER_TASK = Phrase("{here}", r"(?:{units.task}|{step}|{plan}) t?-?\d", r"\bt-?\d")
_FINISHES = Phrase("{finish}")


@dataclass
class Coverage:
    """The gate's result, with the keys of its JSON."""

    feature: str
    contexts: list[str]
    plans: list[str]
    decisions: list[dict[str, Any]]
    discretion: list[dict[str, Any]]
    findings: list[Finding]

    @property
    def passed(self) -> bool:
        return not any(finding.severity == "error" for finding in self.findings)

    def as_json(self) -> dict[str, Any]:
        return {"passed": self.passed, **vars(self), "findings": [f.as_json() for f in self.findings]}


def assess(planning: Planning) -> Coverage:
    """The gate's result at the rules' default severities."""
    findings = [*damage(planning), *deferred_built(planning)]
    covering: dict[str, list[Citation]] = {}
    for decision in planning.decisions:
        if not decision.exempt and decision.key not in covering:  # a duplicate ID is reported as damage
            covering[decision.key], found = _judge_decision(decision, planning)
            findings += found
    rows = [_row(each, [] if each.exempt else covering[each.key]) for each in planning.decisions]
    discretion = [
        {"text": one_line(block.text), "path": context.path, "line": block.line}
        for context in planning.contexts
        for block in context.discretion
    ]
    contexts, plans = [each.path for each in planning.contexts], [each.path for each in planning.plans]
    return Coverage(planning.feature.path, contexts, plans, rows, discretion, findings)


def _row(decision: ContextDecision, cited: list[Citation]) -> dict[str, Any]:
    places = dict.fromkeys((each.sentence.path, each.line) for each in cited)
    status = "covered" if cited else "uncovered"
    return {
        "id": decision.id,
        "status": "exempt" if decision.exempt else status,
        "reason": decision.exempt,
        "text": decision.text,
        "path": decision.path,
        "line": decision.line,
        "cited": [{"path": path, "line": line} for path, line in places],
    }


def _judge_decision(decision: ContextDecision, planning: Planning) -> tuple[list[Citation], list[Finding]]:
    """The citations that cover it, and what is wrong."""
    every = sorted({cited for name in _names(decision, planning) for cited in planning.citations_of(name)})
    found: dict[tuple[Verdict, str], list[Citation]] = defaultdict(list)
    for cited in every:
        found[judge(cited, decision.detail), cited.sentence.place].append(cited)
    tasks, parts = found["delivers", "task"], found["splits", "task"]
    findings = [
        _shortfall(decision.id, cited, verdict, tasks + parts if verdict == "splits" else tasks)
        for (verdict, place), citations in found.items()
        if verdict != "delivers" and place != "cancelled"
        for cited in citations
    ]
    if any(finding.severity == "error" for finding in findings):
        return [], findings
    if tasks or parts:
        return tasks or parts, findings
    if outline := found["delivers", "outline"]:
        path, line = outline[0].sentence.path, outline[0].line
        return outline, [*findings, report("decision-outside-task", path, line, id=decision.id)]
    return [], [_uncovered(decision, every, planning)]


def _names(decision: ContextDecision, planning: Planning) -> Iterator[str]:
    """What cites it: its ID, and D-09.2 for the second numbered point of D-09, unless that is a decision."""
    yield decision.id
    for point in re.findall(r"(?:^| )\(?(\d{1,2})[.)] ", decision.detail):
        if citation_key(name := f"{decision.id}.{point}") not in planning.declared:
            yield name


def _uncovered(decision: ContextDecision, mentions: list[Citation], planning: Planning) -> Finding:
    values = {"id": decision.id, "quote": excerpt(decision.text)}
    case = "uncited" if planning.plans else "unplanned"
    if mentions:
        nearest = max(mentions, key=lambda cited: cited.sentence.place == "cancelled")
        case = "cancelled" if nearest.sentence.place == "cancelled" else "mentioned"
        values["place"] = nearest.where
    return report("decision-uncovered", decision.path, decision.line, case, **values)


def _shortfall(name: str, cited: Citation, verdict: Verdict, others: list[Citation]) -> Finding:
    """A blocker, unless one of the other tasks takes the decision up."""
    rule = "decision-declined" if verdict == "declines" else "decision-reduced"
    taker = _taker(cited, verdict, others[-MOST_TAKERS:])
    values = {"id": name, "quote": _quote(cited), "place": taker}
    return report("decision-handed-on" if taker else rule, cited.sentence.path, cited.line, "", **values)


def _taker(cited: Citation, verdict: Verdict, others: list[Citation]) -> str:
    """The place of the task that takes up what this sentence leaves; or empty."""
    sentence, said = cited.sentence, plain(f"{_quote(cited)} {cited.following[:200]}")
    if _ANOTHER_FEATURE.search(said):
        return ""
    any_will_do = verdict == "splits" or sentence.place == "aside" or _ANOTHER_TASK.search(said)
    for other in others:
        # Outside a task, a sentence speaks for its whole plan.
        speaks_for_it = sentence.place != "task" and other.sentence.path == sentence.path
        if speaks_for_it or other.sentence.in_task_of(sentence):
            continue
        may_finish = verdict == "reduces" and other.order > cited.order
        if any_will_do or (may_finish and _FINISHES.search(plain(other.sentence.text[:2000]))):
            return other.where
    return ""


def _quote(cited: Citation) -> str:
    text, start = cited.sentence.text, cited.run.start
    return excerpt(text if start < 100 else "…" + text[start - 60 : start + 2000], 160)
