"""The trace from each requirement to its tasks, and from each criterion to its evidence."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any

from sdd.checks.decisions.planning import Planning
from sdd.checks.decisions.requirements import Requirement, requirements_of
from sdd.checks.decisions.wording import judge
from sdd.checks.stages.evidence import not_found
from sdd.core.knowledge.phrases import words_for
from sdd.read import numbered
from sdd.read.model.finding import Finding, excerpt, report
from sdd.read.model.ids import id_runs
from sdd.read.plans.sentences import Sentence
from sdd.read.reviews import Remark, read_review
from sdd.read.terms import terms

Row = dict[str, Any]  # as in the JSON of `sdd trace`
RESTATED = 0.7  # the share of a statement's words that a text must repeat to stand for it
_PROOF = re.compile(r"`[^`]{1,200}`|\]\(|\w[/_]\w{1,30}|\w\.[a-z]{1,4}\b")


class Trace:
    def __init__(self, planning: Planning) -> None:
        self.planning = planning
        index, feature = planning.index, planning.feature
        # The quick track keeps criteria, tasks and evidence in its one file.
        quick = feature.of_kind("tasks") if feature.is_quick else []
        reviews = feature.of_kind("review")
        self.remarks: list[Remark] = []
        self.refusals: list[tuple[str, int]] = []
        for source in reviews or quick:
            remarks, line = read_review(
                source.path, index.project.read(source.path), evidence_only=not reviews
            )
            self.remarks += remarks
            if line:
                self.refusals.append((source.path, line))
        self.reviewed = bool(reviews or self.remarks)
        stating = [source.path for source in feature.of_kind("prd", "spec") or quick]
        self._requirements, self._criteria = requirements_of(index, feature, stating)

    @cached_property
    def requirements(self) -> list[Row]:
        return list(map(self._requirement_row, self._requirements))

    @cached_property
    def criteria(self) -> list[Row]:
        return list(map(self._criterion_row, self._criteria))

    def findings(self) -> Iterator[Finding]:
        """Gaps in the stages that the feature has reached."""
        for requirement in filter(self._is_checked, self._requirements):
            if self.planning.plans and not self._tasks(requirement):
                path, line = requirement.path, requirement.line
                yield report("requirement-without-task", path, line, requirement=_named(requirement))
        for criterion in filter(self._is_checked, self._criteria):
            status, path, line = self._criterion_row(criterion)["status"], criterion.path, criterion.line
            if status == "no_evidence" and self.reviewed:
                yield report("criterion-without-evidence", path, line, criterion=_named(criterion))
            elif status == "failed":
                yield report("review-not-ready", path, line, "criterion", criterion=_named(criterion))
        for path, line in self.refusals:
            yield report("review-not-ready", path, line)

    def _is_checked(self, requirement: Requirement) -> bool:
        """In another kit's documents, a match by words is too unsure to report."""
        return self.planning.feature.is_own or requirement.id not in ("", requirement.number)

    def _requirement_row(self, requirement: Requirement) -> Row:
        tasks = self._tasks(requirement)
        return requirement._asdict() | {
            "status": "planned" if tasks else "no_task",
            "tasks": tasks,
            "criteria": [each.id for each in self._criteria if each.id and _belongs(each, requirement)],
        }

    def _criterion_row(self, criterion: Requirement) -> Row:
        about = [remark for remark in self.remarks if self._is_about(remark, criterion)]
        evidence = [
            {"text": excerpt(remark.whole, 200)[1:-1], "path": remark.path, "line": remark.line}
            for remark in about
            if self._proves(remark, criterion)
        ]
        status = "evidenced" if evidence else "no_evidence"
        if any(remark.fails for remark in about):
            status = "failed"
        return criterion._asdict() | {"status": status, "tasks": self._tasks(criterion), "evidence": evidence}

    def _tasks(self, requirement: Requirement) -> list[Row]:
        rows: dict[tuple[str, int], Row] = {}  # one for each task
        for each in self._sentences_for(requirement):
            row = {"task": each.task, "path": each.path, "line": each.line}
            rows.setdefault((each.path, each.starts), row)
        citing = {path for path, _ in rows}
        for plan in self.planning.plans:  # a plan may claim its requirements in frontmatter
            if plan.path not in citing and _cites(str(plan.document.front.get("requirements")), requirement):
                rows[plan.path, 0] = {"task": "", "path": plan.path, "line": 1}
        return sorted(rows.values(), key=lambda row: (row["path"], row["line"]))

    def _sentences_for(self, requirement: Requirement) -> list[Sentence]:
        planning = self.planning
        work = (sentence for sentence in planning.sentences if sentence.place == "task")
        if not requirement.id:
            return [each for each in work if self._repeats(each.text, requirement)]
        # To cite a requirement by its number is to cite its criteria, and the other way round.
        if number := requirement.number:
            pairs = ((each, cited) for each in work for cited in numbered.cited_numbers(each.text))
            return [each for each, cited in pairs if _is_within(cited, number) or _is_within(number, cited)]
        # Other kits cite a requirement once, above the group of tasks that deliver it.
        places = ("task",) if planning.feature.is_own else ("task", "outline")
        return [
            cited.sentence
            for cited in planning.citations_of(requirement.id)
            if cited.sentence.place in places and judge(cited, requirement.text) != "declines"
        ]

    def _is_about(self, remark: Remark, criterion: Requirement) -> bool:
        """A review does not cite a criterion by its bare number."""
        if criterion.id in ("", criterion.number):
            return self._repeats(remark.opening, criterion)
        return _cites(remark.opening, criterion)

    def _proves(self, remark: Remark, criterion: Requirement) -> bool:
        """A verdict alone is no evidence: it takes a command, test or file, or the reviewer's own words."""
        index, language = self.planning.index, self.planning.language
        # In another kit's report, a test or file that is not there is only warned of.
        cites_in_vain = self.planning.feature.is_own and not_found(index, remark.path, remark.whole)
        given = " ".join([criterion.id, criterion.text, *words_for("met").phrases])
        own_words = _stems(remark.whole, language) - _stems(given, language)
        names_proof = any(proof not in criterion.text for proof in _PROOF.findall(remark.whole))
        return (names_proof or len(own_words) > 2) and not (remark.is_unproven or cites_in_vain)

    def _repeats(self, text: str, requirement: Requirement) -> bool:
        wanted = _stems(requirement.text, self.planning.language)
        return len(wanted & _stems(text, self.planning.language)) >= RESTATED * max(1, len(wanted))


def _is_within(number: str, whole: str) -> bool:
    return f"{number}.".startswith(f"{whole}.")


def _belongs(criterion: Requirement, requirement: Requirement) -> bool:
    number = requirement.number
    return _is_within(criterion.id, number) if number else _cites(criterion.text, requirement)


def _cites(text: str, requirement: Requirement) -> bool:
    return any(run.names(requirement.id) for run in id_runs(text))


@lru_cache(maxsize=10_000)
def _stems(text: str, language: str) -> frozenset[str]:
    return frozenset(terms(text, language))


def _named(requirement: Requirement) -> str:
    return ": ".join(filter(None, (requirement.id, requirement.text and excerpt(requirement.text))))
