"""The trace from each requirement to its tasks, and from each criterion to its evidence."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from sdd.checks.code.evidence import not_found
from sdd.checks.decisions.planning import Planning
from sdd.checks.decisions.requirements import Requirement, requirements_of
from sdd.checks.decisions.wording import judge
from sdd.core.knowledge.phrases import words_for
from sdd.read import numbered
from sdd.read.document import parse
from sdd.read.model.finding import Finding, excerpt, report
from sdd.read.model.ids import id_runs
from sdd.read.model.sentence import Sentence
from sdd.read.reviews import Remark, refusal_line, remarks_in
from sdd.read.terms import terms

Row = dict[str, Any]  # as in the JSON of `sdd trace`
RESTATED = 0.7  # the share of a statement's words that a text repeats
PARAPHRASED = 0.5
_PROOF = re.compile(r"`[^`]|\]\(|\w/\w|\w\.[a-z]{1,4}\b|\w_\w")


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
            document = parse(index.project.read(source.path), path=source.path)
            self.remarks += remarks_in(source.path, document, evidence_only=not reviews)
            if line := refusal_line(document):
                self.refusals.append((source.path, line))
        self.reviewed = bool(reviews or self.remarks)
        stating = [source.path for source in feature.of_kind("prd", "spec") or quick]
        requirements, self._criteria = requirements_of(index, feature, stating)
        self.criteria = list(map(self._criterion_row, self._criteria))
        self.requirements = list(map(self._requirement_row, requirements))

    def findings(self) -> Iterator[Finding]:
        """Gaps in the stages that the feature has reached."""
        for row in self.requirements + self.criteria:
            if not _is_cited_by_id(row["id"]) and not self.planning.feature.is_own:
                continue  # in another kit's documents, a match by words is too unsure to report
            path, line, status = row["path"], row["line"], row["status"]
            if status == "no_task" and self.planning.plans:
                yield report("requirement-without-task", path, line, requirement=_named(row))
            elif status == "no_evidence" and self.reviewed:
                yield report("criterion-without-evidence", path, line, criterion=_named(row))
            elif status == "failed":
                yield report("review-not-ready", path, line, "criterion", criterion=_named(row))
        for path, line in self.refusals:
            yield report("review-not-ready", path, line)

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
            if self._proves(remark, criterion) and not self._cites_in_vain(remark)
        ]
        status = "evidenced" if evidence else "no_evidence"
        if any(remark.fails for remark in about):
            status = "failed"
        return criterion._asdict() | {"status": status, "tasks": self._tasks(criterion), "evidence": evidence}

    def _tasks(self, requirement: Requirement) -> list[Row]:
        rows: dict[tuple[str, int], Row] = {}  # one for each task
        for each in self._sentences_for(requirement):
            rows.setdefault(
                (each.path, each.starts), {"task": each.task, "path": each.path, "line": each.line}
            )
        citing = {path for path, _ in rows}
        for path, plan in self.planning.plans.items():  # a plan may claim its requirements in frontmatter
            if path not in citing and _cites(
                str(plan.document.front.get("requirements", "")), requirement.id
            ):
                rows[path, 0] = {"task": "", "path": path, "line": 1}
        return sorted(rows.values(), key=lambda row: (row["path"], row["line"]))

    def _sentences_for(self, requirement: Requirement) -> list[Sentence]:
        planning = self.planning
        work = (sentence for sentence in planning.sentences if sentence.place == "task")
        if not requirement.id:
            return [each for each in work if self._share(each.text, requirement) >= RESTATED]
        if named := numbered.HEADING.match(requirement.id):
            return [each for each in work if named[1] in map(_whole, numbered.cited_numbers(each.text))]
        if numbered.CRITERION.fullmatch(requirement.id):
            wanted = {requirement.id, _whole(requirement.id)}
            return [each for each in work if wanted.intersection(numbered.cited_numbers(each.text))]
        # Other kits cite a requirement once, above the group of tasks that deliver it.
        places = ("task",) if planning.feature.is_own else ("task", "outline")
        uses = (use for use in planning.uses_of(requirement.id) if use.sentence.place in places)
        return [use.sentence for use in uses if judge(use, requirement.text, planning.language) != "declines"]

    def _is_about(self, remark: Remark, criterion: Requirement) -> bool:
        if _is_cited_by_id(criterion.id):
            return _cites(remark.opening, criterion.id)
        # Reviews paraphrase, so half of a criterion's words will do if no other criterion is closer.
        if self._share(remark.opening, criterion) < PARAPHRASED:
            return False
        return max(self._criteria, key=lambda other: self._share(remark.opening, other)) is criterion

    def _proves(self, remark: Remark, criterion: Requirement) -> bool:
        """A verdict alone is no evidence: it takes a command, test or file, or the reviewer's own words."""
        restates = self._share(remark.whole, criterion) >= RESTATED
        quoted = len(_PROOF.findall(criterion.text)) if restates else 0
        given = " ".join([criterion.id, criterion.text, *words_for("met").phrases])
        added = _stems(remark.whole, self.planning.language) - _stems(given, self.planning.language)
        return (len(_PROOF.findall(remark.whole)) > quoted or len(added) > 2) and not remark.is_unproven

    def _cites_in_vain(self, remark: Remark) -> bool:
        """In another kit's report, a test or file that is not there is only warned of."""
        planning = self.planning
        return planning.feature.is_own and bool(not_found(planning.index, remark.path, remark.whole))

    def _share(self, text: str, requirement: Requirement) -> float:
        """How much of the requirement's wording a text repeats."""
        wanted = _stems(requirement.text, self.planning.language)
        return len(wanted & _stems(text, self.planning.language)) / max(1, len(wanted))


def _belongs(criterion: Requirement, requirement: Requirement) -> bool:
    if named := numbered.HEADING.match(requirement.id):
        return named[1] == _whole(criterion.id)
    return _cites(criterion.text, requirement.id)


def _whole(number: str) -> str:
    """The requirement that a criterion's number is of."""
    return number.partition(".")[0]


def _is_cited_by_id(name: str) -> bool:
    """A review does not cite a criterion by its bare number."""
    return bool(name) and not numbered.CRITERION.fullmatch(name)


def _cites(text: str, written: str) -> bool:
    return bool(written) and any(run.names(written) for run in id_runs(text))


@lru_cache(maxsize=10_000)
def _stems(text: str, language: str) -> frozenset[str]:
    return frozenset(terms(text, language))


def _named(row: Row) -> str:
    return ": ".join(filter(None, (row["id"], row["text"] and excerpt(row["text"]))))
