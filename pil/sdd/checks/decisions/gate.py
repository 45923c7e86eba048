"""The coverage gate: every locked decision reaches a task, whole, and nothing deferred does."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from sdd.checks.decisions.damage import damage
from sdd.checks.decisions.deferred import deferred_built
from sdd.checks.decisions.planning import Citation, Planning
from sdd.checks.decisions.wording import Verdict, judge
from sdd.core.knowledge.words import NEXT_RELEASE, Phrase, plain
from sdd.core.text import one_line
from sdd.read.context.decisions import ContextDecision
from sdd.read.model.finding import Finding, excerpt, report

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
    contexts, plans = [each.path for each in planning.contexts], [each.path for each in planning.plans]
    result = Coverage(
        planning.feature.path, contexts, plans, [], [], [*damage(planning), *deferred_built(planning)]
    )
    covering: dict[str, list[Citation]] = {}
    for decision in planning.decisions:
        if decision.exempt:
            result.decisions.append(_row(decision, "exempt", []))
            continue
        if decision.key not in covering:  # a duplicate ID is reported as damage
            covering[decision.key], findings = _judge_decision(decision, planning)
            result.findings += findings
        cited = covering[decision.key]
        result.decisions.append(_row(decision, "covered" if cited else "uncovered", cited))
    for context in planning.contexts:
        for area in context.discretion:
            result.discretion.append({"text": one_line(area.text), "path": context.path, "line": area.line})
    return result


def _row(decision: ContextDecision, status: str, cited: list[Citation]) -> dict[str, Any]:
    places = {_place(each): {"path": each.path, "line": each.line} for each in cited}
    return {
        "id": decision.id,
        "status": status,
        "reason": decision.exempt,
        "text": decision.text,
        "path": decision.path,
        "line": decision.line,
        "cited": list(places.values()),
    }


def _judge_decision(decision: ContextDecision, planning: Planning) -> tuple[list[Citation], list[Finding]]:
    """The citations that cover it, and what is wrong."""
    citations = planning.citations_of(decision.id)
    claims: dict[str, list[Citation]] = defaultdict(list)  # by place
    shortfalls = []
    for cited in citations:
        verdict = judge(cited, decision.detail, planning.following(cited))
        if verdict in ("delivers", "splits"):
            claims[cited.sentence.place].append(cited)
        if verdict != "delivers" and cited.sentence.place != "cancelled":
            shortfalls.append((cited, verdict))
    tasks, outline = claims["task"], claims["outline"]
    findings = [_shortfall(decision.id, cited, verdict, tasks, planning) for cited, verdict in shortfalls]
    if any(finding.severity == "error" for finding in findings):
        return [], findings
    if tasks:
        return tasks, findings
    if outline:
        return outline, [report("decision-outside-task", outline[0].path, outline[0].line, id=decision.id)]
    values = {"id": decision.id, "quote": excerpt(decision.text)}
    case = "uncited" if planning.plans else "unplanned"
    if citations:
        case = "cancelled" if citations[0].sentence.place == "cancelled" else "mentioned"
        values["place"] = _place(citations[0])
    return [], [report("decision-uncovered", decision.path, decision.line, case, **values)]


def _shortfall(
    name: str, cited: Citation, verdict: Verdict, tasks: list[Citation], planning: Planning
) -> Finding:
    """A blocker, unless another of the tasks that cite the decision takes it up."""
    text, start = cited.sentence.text, cited.run.start
    quote = excerpt(text if start < 100 else "…" + text[start - 60 : start + 2000], 160)
    said = plain(f"{quote} {planning.following(cited)[:200]}")
    for other in tasks[-MOST_TAKERS:]:
        if _takes_up(other, cited, verdict, said):
            return report(
                "decision-handed-on", cited.path, cited.line, id=name, quote=quote, place=_place(other)
            )
    rule = "decision-declined" if verdict == "declines" else "decision-reduced"
    return report(rule, cited.path, cited.line, id=name, quote=quote)


def _takes_up(other: Citation, cited: Citation, verdict: Verdict, said: str) -> bool:
    """Whether the other task does what is left here. Outside a task, a sentence speaks for its plan."""
    place = cited.sentence.place
    is_its_own = other.sentence.in_task_of(cited.sentence) if place == "task" else other.path == cited.path
    if is_its_own or _ANOTHER_FEATURE.search(said):
        return False
    if verdict == "splits" or place == "aside" or _ANOTHER_TASK.search(said):
        return True
    finishes = _FINISHES.search(plain(other.sentence.text[:2000]))
    return verdict == "reduces" and other.order > cited.order and bool(finishes)


def _place(cited: Citation) -> str:
    return f"{cited.path}:{cited.line}"
