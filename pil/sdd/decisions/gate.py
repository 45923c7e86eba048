"""The coverage gate: every locked decision reaches a task, whole, and nothing deferred does."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sdd.core.errors import SddError
from sdd.core.text import natural_key, one_line
from sdd.decisions import rules
from sdd.decisions.citations import Citation, citations, key
from sdd.decisions.context import Context, Decision, read_context
from sdd.decisions.deferred import built
from sdd.decisions.phrases import ANOTHER_FEATURE, ANOTHER_TASK, FINISHES, plain
from sdd.decisions.plans import Sentence, is_retired, sentences
from sdd.decisions.wording import Verdict, judge
from sdd.index.index import Index
from sdd.model.finding import Finding, configured, excerpt
from sdd.model.source import Feature
from sdd.read.document import Document, parse

MAX_NAMESAKES = 10  # each decision of one ID is judged against every citation of it
_MEND = "Save it as UTF-8 text that sdd may read, within limits.file_kb."


class Use(NamedTuple):
    """One citation in a plan."""

    order: int
    sentence: Sentence
    cited: Citation
    following: str
    line: int

    @property
    def task(self) -> tuple[str, str]:
        return self.sentence.path, self.sentence.task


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


class Papers:
    """A feature's CONTEXT.md files and live plans, read once."""

    def __init__(self, index: Index, feature: Feature) -> None:
        self.index, self.feature = index, feature
        self.damage = [
            rules.UNREADABLE.at(path, 1, index.skipped[path], _MEND)
            for path in index.unreadable
            if path.startswith(f"{feature.path}/") and path.lower().endswith(".md") and _is_gate_input(path)
        ]
        self.contexts = [read_context(path, text) for path, text in self._texts("context", "-CONTEXT.md")]
        documents = {path: parse(text) for path, text in self._texts("tasks", "-PLAN.md")}
        self.plans: dict[str, Document] = {p: d for p, d in documents.items() if not is_retired(d)}
        self.sentences = [one for path, plan in self.plans.items() for one in sentences(path, plan)]
        self.uses = list(self._uses())
        self.declared = {key(decision.id) for context in self.contexts for decision in context.decisions}
        self._ranged = [at for at, use in enumerate(self.uses) if use.cited.ranges]
        self._naming: dict[str, list[int]] = {}
        for at, use in enumerate(self.uses):
            for name in use.cited.ids:
                self._naming.setdefault(name, []).append(at)

    def _texts(self, kind: str, suffix: str) -> Iterator[tuple[str, str]]:
        paths = (s.path for s in self.feature.sources if s.kind == kind or s.path.endswith(suffix))
        for path in sorted(paths, key=natural_key):
            try:
                yield path, self.index.project.read(path)
            except SddError as error:
                self.damage.append(rules.UNREADABLE.at(path, 1, error.message, error.hint))

    def _uses(self) -> Iterator[Use]:
        found = [list(citations(sentence.text)) for sentence in self.sentences]
        for at, sentence in enumerate(self.sentences):
            after = self.sentences[at + 1 : at + 2]
            goes_on = (
                after and sentence.place == "task" and after[0][3:5] == sentence[3:5] and not found[at + 1]
            )
            line, counted = sentence.line, 0
            for cited in found[at]:
                line, counted = line + sentence.text.count("\n", counted, cited.start), cited.start
                yield Use(at, sentence, cited, after[0].text if goes_on else "", line)

    def uses_of(self, *written: str) -> list[Use]:
        """The citations of an ID, without those that say that they mean another feature's."""
        own = (natural_key(self.feature.number), natural_key(self.feature.path.rpartition("/")[2]))
        found = {at for name in written for at in self._naming.get(key(name), ())}
        found.update(at for at in self._ranged if any(map(self.uses[at].cited.names, written)))
        uses = (self.uses[at] for at in sorted(found))
        return [use for use in uses if not use.cited.owner or natural_key(use.cited.owner) in own]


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
                message = f"more than {MAX_NAMESAKES} decisions are called {decision.id}"
                fix = "Give each decision its own ID."
                result.findings.append(rules.UNREADABLE.at(decision.path, decision.line, message, fix))
                continue
            row, findings = _trace(decision, papers)
            result.decisions.append(row)
            result.findings += findings
    result.findings += built(papers.contexts, papers.sentences)
    for path, plan in papers.plans.items() if result.decisions else ():
        # What follows an open fence is read as code, and could hide a task that declines a decision.
        damage = (problem for problem in plan.problems if problem[0] >= plan.body_line)
        result.findings += (rules.UNREADABLE.at(path, *problem, rules.MEND_MARKDOWN) for problem in damage)
    return result


def reading_findings(papers: Papers) -> list[Finding]:
    """What is wrong with the decisions themselves, before any plan."""
    return [*papers.damage, *(f for c in papers.contexts for f in c.findings), *_duplicates(papers.contexts)]


def _is_gate_input(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    return name.endswith(("context.md", "plan.md")) or name.startswith("plan-") or "tasks" in name


def _duplicates(contexts: list[Context]) -> Iterator[Finding]:
    seen: dict[str, Decision] = {}
    for decision in (d for context in contexts for d in context.decisions if d.exempt != "superseded"):
        first = seen.setdefault(key(decision.id), decision)
        if first is not decision:
            message = f"{decision.id} is also the ID of the decision at {first.path}:{first.line}"
            yield rules.DUPLICATE.at(decision.path, decision.line, message)


def _trace(decision: Decision, papers: Papers) -> tuple[dict[str, Any], list[Finding]]:
    uses = [] if decision.exempt else papers.uses_of(decision.id, *_points(decision, papers))
    judged = [(use, judge(use.sentence, use.cited, use.following, decision.detail)) for use in uses]
    kept = [use for use, verdict in judged if verdict == "delivers" and use.sentence.place != "aside"]
    tasks = [use for use in kept if use.sentence.place == "task"]
    # A sentence counts once, however often it repeats the ID.
    short = {
        (use.order, verdict): use
        for use, verdict in reversed(judged)
        if verdict != "delivers" and "<option>" not in use.sentence.scope
    }
    takers = list({use.order: use for use in tasks}.values()) if short else []
    finishers = [use for use in takers if FINISHES.search(plain(use.sentence.text))]
    findings = [_shortfall(decision, short[at], at[1], takers, finishers) for at in sorted(short)]
    blocked = any(finding.severity == "error" for finding in findings)
    if kept and not tasks and not blocked:
        message = f"{decision.id} is cited here, but in no task's work"
        findings.append(rules.OUTSIDE_TASK.at(kept[0].sentence.path, kept[0].line, message))
    elif not (kept or blocked or decision.exempt):
        message = f"no task cites {decision.id}: {excerpt(decision.text)}"
        if uses:
            message += f"; the mention at {uses[0].sentence.path}:{uses[0].line} is outside every task"
        elif not papers.plans:
            message += "; the feature has no plan yet"
        fix = f"Cite {decision.id} in the task that delivers it, or add that task."
        findings.append(rules.UNCOVERED.at(decision.path, decision.line, message, fix))
    places = dict.fromkeys((use.sentence.path, use.line) for use in tasks or kept)
    row = {
        "id": decision.id,
        "status": "exempt" if decision.exempt else "covered" if kept and not blocked else "uncovered",
        "reason": decision.exempt,
        "text": decision.text,
        "path": decision.path,
        "line": decision.line,
        "cited": [{"path": path, "line": line} for path, line in places],
    }
    return row, findings


def _points(decision: Decision, papers: Papers) -> list[str]:
    """Plans cite the second numbered point of D-09 as D-09.2."""
    points = re.findall(r"(?:^| )\(?(\d{1,2})[.)] ", decision.detail)
    return [name for point in points if key(name := f"{decision.id}.{point}") not in papers.declared]


def _shortfall(
    decision: Decision, use: Use, verdict: Verdict, tasks: list[Use], finishers: list[Use]
) -> Finding:
    """A blocker, unless the sentence only hands the decision to another task of this feature."""
    said = plain(f"{use.sentence.text} {use.following}")
    quote = excerpt(
        use.sentence.text if use.cited.start < 100 else "…" + use.sentence.text[use.cited.start - 60 :], 160
    )
    if not ANOTHER_TASK.search(said) and use.sentence.place != "aside":
        tasks = [other for other in finishers if other.order > use.order] if verdict == "reduces" else []
    for other in () if ANOTHER_FEATURE.search(said) else tasks:
        if other.task != use.task if use.sentence.place == "task" else other.task[0] != use.task[0]:
            message = f"{decision.id} is left to {other.sentence.path}:{other.line}: {quote}"
            return rules.HANDED_ON.at(use.sentence.path, use.line, message)
    if verdict == "declines":
        return rules.DECLINED.at(use.sentence.path, use.line, f"the plan declines {decision.id}: {quote}")
    return rules.REDUCED.at(
        use.sentence.path, use.line, f"the plan delivers less than {decision.id}: {quote}"
    )
