"""The coverage gate: every locked decision reaches a task, whole, and nothing deferred does.

Whatever could hide a decision or a task from it is damage, and is never passed over in silence.
"""

import glob
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sdd.checks.decisions.deferred import deferred_built
from sdd.checks.decisions.planning import Citation, Planning
from sdd.checks.decisions.wording import Verdict, judge
from sdd.core.knowledge.words import NEXT_RELEASE, Phrase, plain
from sdd.core.markers import merge_marker_line
from sdd.core.text import one_line
from sdd.read.context.decisions import Context, ContextDecision
from sdd.read.context.labels import ANY_LABEL
from sdd.read.model.document import Document
from sdd.read.model.finding import Finding, excerpt, report
from sdd.read.project.file_names import is_named_context

MOST_TAKERS = 50  # of a decision's last citations, that may take up what another leaves
_ANOTHER_FEATURE = Phrase(NEXT_RELEASE, "{this_phase}")
_ANOTHER_TASK = Phrase("{here}", r"(?:{units.task}|{step}|{plan}) t?-?\d", r"\bt-?\d")
_FINISHES = Phrase("{finish}")
_UNREADABLE = "decisions-unreadable"
_PLAN_NAME = re.compile(r"(?:^plan-|plan(?=\.)|tasks)", re.I)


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


def damage(planning: Planning) -> Iterator[Finding]:
    yield from _unread_files(planning)
    for path, original in planning.copies.items():
        yield report("plan-copy", path, 1, original=original)
    for plan in planning.plans if planning.decisions else ():
        yield from _broken_markdown(plan.path, plan.document)
    for context in planning.contexts:
        yield from _broken_markdown(context.path, context.document)
        yield from _broken_block(context)
        yield from _missing_ids(context)
    first: dict[str, ContextDecision] = {}
    for decision in planning.decisions:
        if decision.exempt != "superseded" and first.setdefault(decision.key, decision) is not decision:
            place = f"{first[decision.key].path}:{first[decision.key].line}"
            yield report("decision-duplicate", decision.path, decision.line, id=decision.id, place=place)


def _unread_files(planning: Planning) -> Iterator[Finding]:
    """What bears the name of the gate's input, and is not among the sources."""
    index, folder = planning.index, planning.feature.path
    for path, cause in index.unreadable.items():
        if path == folder or (path.startswith(f"{folder}/") and _is_gate_input(path)):
            yield report(_UNREADABLE, path, 1, "file", cause=cause)
    for name in sorted(glob.glob("*", root_dir=index.project.root / folder)):
        path = f"{folder}/{name}"
        is_other_text = name.lower().endswith((".txt", ".mdx", ".rst", ".adoc"))
        if path in index.skipped:
            continue
        if _is_gate_input(path) and (index.project.root / path).is_dir():
            yield report(_UNREADABLE, path, 1, "folder")
        elif is_other_text and is_named_context(path) and not planning.contexts:
            yield report(_UNREADABLE, path, 1, "format")


def _is_gate_input(path: str) -> bool:
    is_named = _PLAN_NAME.search(posixpath.basename(path)) or is_named_context(path)
    return bool(is_named) and path.lower().endswith((".md", ".markdown"))


def _broken_markdown(path: str, document: Document) -> Iterator[Finding]:
    """What follows an open fence, for one, is read as code."""
    for line, cause in document.problems:
        if line >= document.body_line:
            yield report(_UNREADABLE, path, line, "markdown", cause=cause)
    if line := merge_marker_line(document.text):
        yield report(_UNREADABLE, path, line, "merge")


def _broken_block(context: Context) -> Iterator[Finding]:
    tags = [tag for tag in context.document.tags if tag.name == "decisions"]
    if not (tags or context.decisions or context.sections["decisions"]):
        yield report(_UNREADABLE, context.path, 1)
    for tag in tags:
        if not tag.closed:
            yield report(_UNREADABLE, context.path, tag.line, "unclosed")
    for block in context.mislabelled:
        label = "".join(ANY_LABEL.findall(block.text)[:1])
        yield report(_UNREADABLE, context.path, block.line, "label", label=repr(label))


def _missing_ids(context: Context) -> Iterator[Finding]:
    """An error for each <decisions> block in which nothing has an ID; else a warning for each such item."""
    spans = [range(tag.line, tag.end + 1) for tag in context.document.tags if tag.name == "decisions"]
    numbered = {decision.line for decision in context.decisions if decision.exempt != "discretion"}
    unnamed = {block.line: block for block in context.unnumbered if block.parent < 0}
    for span in spans or [range(len(context.lines) + 1)]:
        for line in sorted((unnamed.keys() & span) - numbered):
            if numbered.isdisjoint(span):
                yield report("decisions-without-ids", context.path, line)
                break
            if unnamed[line].kind in ("item", "row"):
                yield report("decision-without-id", context.path, line, quote=excerpt(unnamed[line].text))
