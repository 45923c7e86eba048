"""The coverage gate: every locked decision reaches a task, whole, and nothing deferred does."""

import re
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
    rows, judged = [], {}
    for decision in planning.decisions:
        if not decision.exempt and decision.key not in judged:  # a duplicate ID is reported as damage
            judged[decision.key] = _judge_decision(decision, planning, findings)
        status, cited = ("exempt", []) if decision.exempt else judged[decision.key]
        rows.append(_row(decision, status, cited))
    discretion = [
        {"text": one_line(block.text), "path": context.path, "line": block.line}
        for context in planning.contexts
        for block in context.discretion
    ]
    contexts, plans = [each.path for each in planning.contexts], [each.path for each in planning.plans]
    return Coverage(planning.feature.path, contexts, plans, rows, discretion, findings)


def _row(decision: ContextDecision, status: str, cited: list[Citation]) -> dict[str, Any]:
    places = dict.fromkeys((each.sentence.path, each.line) for each in cited)
    return {
        "id": decision.id,
        "status": status,
        "reason": decision.exempt,
        "text": decision.text,
        "path": decision.path,
        "line": decision.line,
        "cited": [{"path": path, "line": line} for path, line in places],
    }


def _judge_decision(
    decision: ContextDecision, planning: Planning, findings: list[Finding]
) -> tuple[str, list[Citation]]:
    """Its status, and the citations that promise it. What is wrong is added to `findings`."""
    every = sorted({cited for name in _names(decision, planning) for cited in planning.citations_of(name)})
    live = [cited for cited in every if cited.sentence.place != "cancelled"]
    verdicts = {cited: judge(planning, cited, decision.detail) for cited in live}
    tasks = _having(verdicts, "delivers", "task")
    parts = _having(verdicts, "splits", "task")
    covering = tasks or parts or _having(verdicts, "delivers", "outline")
    shortfalls = [
        _shortfall(decision, cited, verdict, _taker(planning, cited, verdict, tasks, parts))
        for cited, verdict in verdicts.items()
        if verdict != "delivers"
    ]
    findings += shortfalls
    if any(finding.severity == "error" for finding in shortfalls):
        return "uncovered", tasks
    if not covering:
        findings.append(_uncovered(decision, every, planning))
        return "uncovered", []
    if not tasks + parts:
        first = covering[0]
        findings.append(report("decision-outside-task", first.sentence.path, first.line, id=decision.id))
    return "covered", covering


def _names(decision: ContextDecision, planning: Planning) -> Iterator[str]:
    """What cites it: its ID, and D-09.2 for the second numbered point of D-09, unless that is a decision."""
    yield decision.id
    for point in re.findall(r"(?:^| )\(?(\d{1,2})[.)] ", decision.detail):
        if citation_key(name := f"{decision.id}.{point}") not in planning.declared:
            yield name


def _having(verdicts: dict[Citation, Verdict], verdict: Verdict, place: str) -> list[Citation]:
    return [cited for cited, said in verdicts.items() if (said, cited.sentence.place) == (verdict, place)]


def _uncovered(decision: ContextDecision, mentions: list[Citation], planning: Planning) -> Finding:
    values = {"id": decision.id, "quote": excerpt(decision.text)}
    case = "uncited" if planning.plans else "unplanned"
    if mentions:
        nearest = max(mentions, key=lambda cited: cited.sentence.place == "cancelled")
        case = "cancelled" if nearest.sentence.place == "cancelled" else "mentioned"
        values["place"] = nearest.where
    return report("decision-uncovered", decision.path, decision.line, case, **values)


def _shortfall(decision: ContextDecision, cited: Citation, verdict: Verdict, taker: str) -> Finding:
    """A blocker, unless another task of this feature takes the decision up."""
    rule = "decision-declined" if verdict == "declines" else "decision-reduced"
    if taker:
        rule = "decision-handed-on"
    return report(rule, cited.sentence.path, cited.line, id=decision.id, quote=_quote(cited), place=taker)


def _taker(
    planning: Planning, cited: Citation, verdict: Verdict, tasks: list[Citation], parts: list[Citation]
) -> str:
    """The place of the task that takes up what this sentence leaves; or empty."""
    sentence = cited.sentence
    said = plain(f"{_quote(cited)} {planning.following(cited)[:200]}")
    if _ANOTHER_FEATURE.search(said):
        return ""
    any_will_do = verdict == "splits" or sentence.place == "aside" or _ANOTHER_TASK.search(said)
    for other in tasks + parts if verdict == "splits" else tasks:
        # Outside a task, a sentence speaks for its whole plan.
        same_plan = other.sentence.path == sentence.path
        if same_plan and (sentence.place != "task" or other.sentence.in_task_of(sentence)):
            continue
        finishes = (
            verdict == "reduces" and other.order > cited.order and _FINISHES.search(plain(_quote(other)))
        )
        if any_will_do or finishes:
            return other.where
    return ""


def _quote(cited: Citation) -> str:
    text, start = cited.sentence.text, cited.run.start
    return excerpt(text if start < 100 else "…" + text[start - 60 : start + 2000], 160)
