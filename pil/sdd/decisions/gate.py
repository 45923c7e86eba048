"""The coverage gate: every locked decision reaches a task, whole, and nothing deferred does."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from sdd.core.text import one_line
from sdd.decisions.citations import key
from sdd.decisions.context import Context, Decision
from sdd.decisions.deferred import built
from sdd.decisions.papers import Papers, Use
from sdd.decisions.wording import Verdict, judge, notes_a_gap
from sdd.index.index import Index
from sdd.knowledge.phrases import NEXT_RELEASE, Phrase, plain
from sdd.model.feature import Feature
from sdd.model.finding import Finding, configured, excerpt, report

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
    result = assess(Papers(index, feature))
    result.findings = configured(result.findings, index.project.config)
    return result


def assess(papers: Papers) -> Coverage:
    """The gate's result at the rules' default severities."""
    result = Coverage(papers.feature.path, [context.path for context in papers.contexts], list(papers.plans))
    result.findings += reading_findings(papers)
    namesakes = Counter[str]()
    for context in papers.contexts:
        for block in context.discretion:
            result.discretion.append({"text": one_line(block.text), "path": context.path, "line": block.line})
        for decision in context.decisions:
            namesakes[key(decision.id)] += not decision.exempt
            if namesakes[key(decision.id)] > MAX_NAMESAKES and not decision.exempt:
                result.findings.append(_too_many_namesakes(decision))
                continue
            row, findings = _trace(decision, papers)
            result.decisions.append(row)
            result.findings += findings
    result.findings += built(papers.contexts, papers.sentences)
    for path, plan in papers.plans.items() if result.decisions else ():
        # What follows an open fence is read as code, and could hide a task that declines a decision.
        damage = (problem for problem in plan.document.problems if problem[0] >= plan.document.body_line)
        for line, cause in damage:
            result.findings.append(report("decisions-unreadable", path, line, "markdown", cause=cause))
    return result


def _too_many_namesakes(decision: Decision) -> Finding:
    path, line = decision.path, decision.line
    return report("decisions-unreadable", path, line, "namesakes", most=MAX_NAMESAKES, id=decision.id)


def reading_findings(papers: Papers) -> list[Finding]:
    """What is wrong with the decisions themselves, before any plan."""
    return [*papers.damage, *(f for c in papers.contexts for f in c.findings), *_duplicates(papers.contexts)]


def _duplicates(contexts: list[Context]) -> Iterator[Finding]:
    seen: dict[str, Decision] = {}
    for decision in (d for context in contexts for d in context.decisions if d.exempt != "superseded"):
        first = seen.setdefault(key(decision.id), decision)
        if first is not decision:
            place = f"{first.path}:{first.line}"
            yield report("decision-duplicate", decision.path, decision.line, id=decision.id, place=place)


def _trace(decision: Decision, papers: Papers) -> tuple[dict[str, Any], list[Finding]]:
    uses = [] if decision.exempt else papers.uses_of(decision.id, *_points(decision, papers))
    judged = _judged(uses, decision)
    kept = [use for use, verdict in judged if verdict in ("delivers", "doubtful") and _promises(use)]
    parts = [use for use, verdict in judged if verdict == "splits" and use.sentence.place == "task"]
    tasks = [use for use in kept if use.sentence.place == "task"]
    findings = []
    for use, verdict in judged:
        if verdict == "doubtful":
            findings.append(
                report("decision-in-doubt", use.sentence.path, use.line, id=decision.id, quote=_quote(use))
            )
        elif verdict != "delivers":
            findings.append(
                _shortfall(decision, use, verdict, tasks + parts if verdict == "splits" else tasks)
            )
    blocked = any(finding.severity == "error" for finding in findings)
    if not blocked:
        tasks = tasks or parts
        if kept and not tasks:
            findings.append(
                report("decision-outside-task", kept[0].sentence.path, kept[0].line, id=decision.id)
            )
        elif not tasks and not decision.exempt:
            findings.append(_uncovered(decision, uses, papers))
    status = "covered" if (tasks or kept) and not blocked else "uncovered"
    places = dict.fromkeys((use.sentence.path, use.line) for use in tasks or kept)
    row = {
        "id": decision.id,
        "status": "exempt" if decision.exempt else status,
        "reason": decision.exempt,
        "text": decision.text,
        "path": decision.path,
        "line": decision.line,
        "cited": [{"path": path, "line": line} for path, line in places],
    }
    return row, findings


def _judged(uses: list[Use], decision: Decision) -> list[tuple[Use, Verdict]]:
    """A cancelled task and an option on offer say nothing. A sentence counts once for each verdict."""
    judged: dict[tuple[int, Verdict], Use] = {}
    for use in uses:
        if use.sentence.place != "cancelled" and "<option>" not in use.sentence.scope:
            judged.setdefault((use.order, judge(use, decision.detail)), use)
    return [(use, verdict) for (_, verdict), use in judged.items()]


def _promises(use: Use) -> bool:
    if use.sentence.place == "outline":
        return not notes_a_gap(use)
    return use.sentence.place == "task"


def _uncovered(decision: Decision, uses: list[Use], papers: Papers) -> Finding:
    values = {"id": decision.id, "quote": excerpt(decision.text)}
    cancelled = [use for use in uses if use.sentence.place == "cancelled"]
    if uses:
        case, use = ("cancelled", cancelled[0]) if cancelled else ("mentioned", uses[0])
        values["place"] = f"{use.sentence.path}:{use.line}"
    else:
        case = "uncited" if papers.plans else "unplanned"
    return report("decision-uncovered", decision.path, decision.line, case, **values)


def _points(decision: Decision, papers: Papers) -> list[str]:
    """Plans cite the second numbered point of D-09 as D-09.2."""
    points = re.findall(r"(?:^| )\(?(\d{1,2})[.)] ", decision.detail)
    return [name for point in points if key(name := f"{decision.id}.{point}") not in papers.declared]


def _shortfall(decision: Decision, use: Use, verdict: Verdict, tasks: list[Use]) -> Finding:
    """A blocker, unless the sentence only hands the decision to another task of this feature."""
    path, quote = use.sentence.path, _quote(use)
    if taker := _taker(use, verdict, tasks):
        place = f"{taker.sentence.path}:{taker.line}"
        return report("decision-handed-on", path, use.line, id=decision.id, place=place, quote=quote)
    if verdict == "declines":
        return report("decision-declined", path, use.line, id=decision.id, quote=quote)
    return report("decision-reduced", path, use.line, id=decision.id, quote=quote)


def _taker(use: Use, verdict: Verdict, tasks: list[Use]) -> Use | None:
    """The task that takes up what this sentence leaves. Outside a task, it speaks for its whole plan."""
    said = plain(f"{_quote(use)} {use.following[:200]}")
    if _ANOTHER_FEATURE.search(said):
        return None
    any_will_do = verdict == "splits" or use.sentence.place == "aside" or _ANOTHER_TASK.search(said)
    for other in tasks:
        same_plan = other.sentence.path == use.sentence.path
        if same_plan and (other.task == use.task or use.sentence.place != "task"):
            continue
        if any_will_do:
            return other
        if verdict == "reduces" and other.order > use.order and _FINISHES.search(plain(_quote(other))):
            return other
    return None


def _quote(use: Use) -> str:
    text, start = use.sentence.text, use.cited.start
    return excerpt(text if start < 100 else "…" + text[start - 60 : start + 2000], 160)
