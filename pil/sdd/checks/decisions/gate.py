"""The coverage gate: every locked decision reaches a task, whole, and nothing deferred does."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from sdd.checks.decisions.deferred import built
from sdd.checks.decisions.planning import Planning, Use
from sdd.checks.decisions.wording import Verdict, judge, notes_a_gap
from sdd.core.knowledge.phrases import NEXT_RELEASE, Phrase, plain
from sdd.core.text import one_line
from sdd.index.index import Index
from sdd.read.context.decisions import Flaw
from sdd.read.kits import tags
from sdd.read.model.decision import Decision
from sdd.read.model.feature import Feature
from sdd.read.model.finding import Finding, configured, excerpt, report
from sdd.read.model.ids import citation_key

MAX_NAMESAKES = 10  # each decision of one ID is judged against every citation of it
_ANOTHER_FEATURE = Phrase(NEXT_RELEASE, "{this_phase}")
_ANOTHER_TASK = Phrase("{here}", r"(?:{units.task}|{step}|{plan}) t?-?\d", r"\bt-?\d")
_FINISHES = Phrase("{finish}")


@dataclass
class Coverage:
    feature: str
    contexts: list[str]
    plans: list[str]
    decisions: list[dict[str, Any]] = field(default_factory=list)
    discretion: list[dict[str, Any]] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return not any(finding.severity == "error" for finding in self.findings)

    def as_json(self) -> dict[str, Any]:
        return {"passed": self.passed, **vars(self), "findings": [f.as_json() for f in self.findings]}


def coverage(index: Index, feature: Feature) -> Coverage:
    result = assess(Planning(index, feature))
    result.findings = configured(result.findings, index.project.config)
    return result


def assess(planning: Planning) -> Coverage:
    """The gate's result at the rules' default severities."""
    result = Coverage(
        planning.feature.path, [context.path for context in planning.contexts], list(planning.plans)
    )
    result.findings += reading_findings(planning)
    namesakes = Counter[str]()
    for context in planning.contexts:
        for block in context.discretion:
            result.discretion.append({"text": one_line(block.text), "path": context.path, "line": block.line})
        for decision in context.decisions:
            if not decision.exempt:
                namesakes[citation_key(decision.id)] += 1
                if namesakes[citation_key(decision.id)] > MAX_NAMESAKES:
                    result.findings.append(_too_many_namesakes(decision))
                    continue
            row, findings = _judge_decision(decision, planning)
            result.decisions.append(row)
            result.findings += findings
    result.findings += built(planning)
    if result.decisions:
        result.findings += _damaged_plans(planning)
    return result


def _damaged_plans(planning: Planning) -> Iterator[Finding]:
    """What follows an open fence is read as code, and could hide a task that declines a decision."""
    for path, plan in planning.plans.items():
        for line, cause in plan.document.problems:
            if line >= plan.document.body_line:
                yield report("decisions-unreadable", path, line, "markdown", cause=cause)


def _too_many_namesakes(decision: Decision) -> Finding:
    path, line = decision.path, decision.line
    return report("decisions-unreadable", path, line, "namesakes", most=MAX_NAMESAKES, id=decision.id)


def reading_findings(planning: Planning) -> list[Finding]:
    """What is wrong with the decisions themselves, before any plan."""
    flaws = [_flaw(context.path, flaw) for context in planning.contexts for flaw in context.flaws]
    return [*planning.damage, *flaws, *_duplicates(planning.decisions)]


def _flaw(path: str, flaw: Flaw) -> Finding:
    match flaw.kind:
        case "no_ids":
            return report("decisions-without-ids", path, flaw.line)
        case "no_id":
            return report("decision-without-id", path, flaw.line, quote=excerpt(flaw.text))
        case "no_block":
            return report("decisions-unreadable", path, flaw.line)
        case "label":
            return report("decisions-unreadable", path, flaw.line, "label", label=repr(flaw.text))
        case _:
            return report("decisions-unreadable", path, flaw.line, flaw.kind, cause=flaw.text)


def _duplicates(decisions: list[Decision]) -> Iterator[Finding]:
    seen: dict[str, Decision] = {}
    for decision in decisions:
        if decision.exempt == "superseded":
            continue
        first = seen.setdefault(citation_key(decision.id), decision)
        if first is not decision:
            place = f"{first.path}:{first.line}"
            yield report("decision-duplicate", decision.path, decision.line, id=decision.id, place=place)


def _judge_decision(decision: Decision, planning: Planning) -> tuple[dict[str, Any], list[Finding]]:
    """Its row of the result, and what is wrong with its coverage."""
    if decision.exempt:
        return _row(decision, "exempt", []), []
    uses = planning.uses_of(decision.id, *_points(decision, planning))
    judged = _judged(uses, decision, planning.language)
    promises = [use for use, verdict in judged if verdict in ("delivers", "doubtful") and _promises(use)]
    tasks = [use for use in promises if use.sentence.place == "task"]
    parts = [use for use, verdict in judged if verdict == "splits" and use.sentence.place == "task"]
    findings = list(_shortfalls(decision, judged, tasks, parts))
    if any(finding.severity == "error" for finding in findings):
        return _row(decision, "uncovered", tasks or promises), findings
    covering = tasks or parts or promises
    if not covering:
        return _row(decision, "uncovered", []), [*findings, _uncovered(decision, uses, planning)]
    first = covering[0]
    if first.sentence.place != "task":
        findings.append(report("decision-outside-task", first.sentence.path, first.line, id=decision.id))
    return _row(decision, "covered", covering), findings


def _row(decision: Decision, status: str, cited: list[Use]) -> dict[str, Any]:
    places = dict.fromkeys((use.sentence.path, use.line) for use in cited)
    return {
        "id": decision.id,
        "status": status,
        "reason": decision.exempt,
        "text": decision.text,
        "path": decision.path,
        "line": decision.line,
        "cited": [{"path": path, "line": line} for path, line in places],
    }


def _judged(uses: list[Use], decision: Decision, language: str) -> list[tuple[Use, Verdict]]:
    """A cancelled task and an option on offer say nothing. A sentence counts once for each verdict."""
    judged: dict[tuple[int, Verdict], Use] = {}
    for use in uses:
        if use.sentence.place != "cancelled" and tags("option").isdisjoint(use.sentence.scope):
            judged.setdefault((use.order, judge(use, decision.detail, language)), use)
    return [(use, verdict) for (_, verdict), use in judged.items()]


def _promises(use: Use) -> bool:
    if use.sentence.place == "outline":
        return not notes_a_gap(use)
    return use.sentence.place == "task"


def _uncovered(decision: Decision, uses: list[Use], planning: Planning) -> Finding:
    values = {"id": decision.id, "quote": excerpt(decision.text)}
    cancelled = [use for use in uses if use.sentence.place == "cancelled"]
    if uses:
        case, use = ("cancelled", cancelled[0]) if cancelled else ("mentioned", uses[0])
        values["place"] = use.place
    else:
        case = "uncited" if planning.plans else "unplanned"
    return report("decision-uncovered", decision.path, decision.line, case, **values)


def _points(decision: Decision, planning: Planning) -> list[str]:
    """Plans cite the second numbered point of D-09 as D-09.2."""
    points = re.findall(r"(?:^| )\(?(\d{1,2})[.)] ", decision.detail)
    return [
        name for point in points if citation_key(name := f"{decision.id}.{point}") not in planning.declared
    ]


def _shortfalls(
    decision: Decision, judged: list[tuple[Use, Verdict]], tasks: list[Use], parts: list[Use]
) -> Iterator[Finding]:
    """Each is a blocker, unless it is in doubt or only hands the decision to another task of this feature."""
    for use, verdict in judged:
        if verdict == "delivers":
            continue
        values = {"id": decision.id, "quote": _quote(use)}
        if verdict == "doubtful":
            rule = "decision-in-doubt"
        elif taker := _taker(use, verdict, tasks + parts if verdict == "splits" else tasks):
            rule, values["place"] = "decision-handed-on", taker.place
        else:
            rule = "decision-declined" if verdict == "declines" else "decision-reduced"
        yield report(rule, use.sentence.path, use.line, "", **values)


def _taker(use: Use, verdict: Verdict, tasks: list[Use]) -> Use | None:
    """The task that takes up what this sentence leaves. Outside a task, it speaks for its whole plan."""
    said = plain(f"{_quote(use)} {use.following[:200]}")
    if _ANOTHER_FEATURE.search(said):
        return None
    any_will_do = verdict == "splits" or use.sentence.place == "aside" or _ANOTHER_TASK.search(said)
    for other in tasks:
        same_plan = other.sentence.path == use.sentence.path
        if same_plan and (other.sentence.in_task_of(use.sentence) or use.sentence.place != "task"):
            continue
        if any_will_do:
            return other
        if verdict == "reduces" and other.order > use.order and _FINISHES.search(plain(_quote(other))):
            return other
    return None


def _quote(use: Use) -> str:
    text, start = use.sentence.text, use.cited.run.start
    return excerpt(text if start < 100 else "…" + text[start - 60 : start + 2000], 160)
