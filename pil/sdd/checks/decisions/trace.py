"""The trace from each requirement to its tasks, and from each criterion to its evidence."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from operator import itemgetter
from typing import Any

from sdd.checks.decisions.planning import Planning
from sdd.checks.decisions.wording import judge
from sdd.checks.stages.evidence import not_found
from sdd.core.knowledge.words import words_for
from sdd.index.features.roadmap import entry_of
from sdd.index.index import Index
from sdd.read.artifacts import numbered
from sdd.read.artifacts.reviews import Remark, read_review
from sdd.read.model.finding import Finding, excerpt, report
from sdd.read.model.ids import citation_key, cited_ids, id_runs
from sdd.read.model.passage import Passage
from sdd.read.plans.roadmap import RoadmapEntry
from sdd.read.plans.sentences import Sentence
from sdd.read.text.terms import terms

Row = dict[str, Any]  # as in the JSON of `sdd trace`
RESTATED = 0.7  # the share of a statement's words that a text must repeat to stand for it
_PROOF = re.compile(r"`[^`]{1,200}`|\]\(|\w[/_]\w{1,30}|\w\.[a-z]{1,4}\b")


class Trace:
    """A requirement or criterion that has no ID is tied only to text that repeats it."""

    def __init__(self, planning: Planning) -> None:
        self.planning = planning
        index, feature = planning.index, planning.feature
        # The quick track keeps criteria, tasks and evidence in its one file.
        quick = feature.of_kind("tasks") if feature.is_quick else []
        reviews = feature.of_kind("review")
        self.remarks: list[Remark] = []
        self.refusals: list[tuple[str, int]] = []
        for source in reviews or quick:
            text = index.project.read(source.path)
            remarks, line = read_review(source.path, text, evidence_only=not reviews)
            self.remarks += remarks
            if line:
                self.refusals.append((source.path, line))
        self.reviewed = bool(reviews or self.remarks)
        stating = [source.path for source in feature.of_kind("prd", "spec") or quick]
        self._requirements = _stated(
            index.statements(stating, ["requirement"]), feature.kit.numbers_requirements
        )
        self._criteria = _stated(index.statements(stating, ["criterion"]), by_heading=False)
        if feature.kit.roadmap and (entry := entry_of(index, feature)):
            self._requirements = _handed_out(index, entry) or self._requirements
            self._criteria = self._criteria or entry.criteria

    @cached_property
    def requirements(self) -> list[Row]:
        return list(map(self._requirement_row, self._requirements))

    @cached_property
    def criteria(self) -> list[Row]:
        return list(map(self._criterion_row, self._criteria))

    def findings(self) -> Iterator[Finding]:
        """Gaps in the stages that the feature has reached."""
        for each in filter(self._is_checked, self._requirements):
            if self.planning.plans and not self._tasks(each):
                yield report("requirement-without-task", each.path, each.line, requirement=_named(each))
        for each in filter(self._is_checked, self._criteria):
            status = self._criterion_row(each)["status"]
            if status == "no_evidence" and self.reviewed:
                yield report("criterion-without-evidence", each.path, each.line, criterion=_named(each))
            elif status == "failed":
                yield report("review-not-ready", each.path, each.line, "criterion", criterion=_named(each))
        for path, line in self.refusals:
            yield report("review-not-ready", path, line)

    def _is_checked(self, requirement: Passage) -> bool:
        """In another kit's documents, a match by words is too unsure to report."""
        return self.planning.feature.is_own or requirement.ref not in ("", _number(requirement))

    def _requirement_row(self, requirement: Passage) -> Row:
        tasks = self._tasks(requirement)
        criteria = [each.ref for each in self._criteria if each.ref and _belongs(each, requirement)]
        return _row(requirement, status="planned" if tasks else "no_task", tasks=tasks, criteria=criteria)

    def _criterion_row(self, criterion: Passage) -> Row:
        about = [remark for remark in self.remarks if self._is_about(remark, criterion)]
        evidence = [
            {"text": excerpt(remark.whole, 200)[1:-1], "path": remark.path, "line": remark.line}
            for remark in about
            if self._proves(remark, criterion)
        ]
        status = "evidenced" if evidence else "no_evidence"
        if any(remark.fails for remark in about):
            status = "failed"
        return _row(criterion, status=status, tasks=self._tasks(criterion), evidence=evidence)

    def _tasks(self, requirement: Passage) -> list[Row]:
        rows: dict[tuple[str, int], Row] = {}  # one for each task
        for each in self._sentences_for(requirement):
            rows.setdefault(
                (each.path, each.starts), {"task": each.task, "path": each.path, "line": each.line}
            )
        citing = {path for path, _ in rows}
        for plan in self.planning.plans:  # a plan may claim its requirements in frontmatter
            if plan.path not in citing and _cites(str(plan.document.front.get("requirements")), requirement):
                rows[plan.path, 0] = {"task": "", "path": plan.path, "line": 1}
        return sorted(rows.values(), key=itemgetter("path", "line"))

    def _sentences_for(self, requirement: Passage) -> list[Sentence]:
        planning = self.planning
        if not _has_id(requirement):
            is_about = _cites_number if requirement.ref else self._repeats
            return [
                each
                for each in planning.sentences
                if each.place == "task" and is_about(each.text, requirement)
            ]
        # Other kits cite a requirement once, above the group of tasks that deliver it.
        places = ("task",) if planning.feature.is_own else ("task", "outline")
        return [
            cited.sentence
            for cited in planning.citations_of(requirement.ref)
            if cited.sentence.place in places and judge(cited, requirement.text) != "declines"
        ]

    def _is_about(self, remark: Remark, criterion: Passage) -> bool:
        """A review does not cite a criterion by its bare number."""
        if _has_id(criterion):
            return _cites(remark.opening, criterion)
        return self._repeats(remark.opening, criterion)

    def _proves(self, remark: Remark, criterion: Passage) -> bool:
        """A verdict alone is no evidence: it takes a command, test or file, or the reviewer's own words."""
        index, language = self.planning.index, self.planning.language
        # In another kit's report, a test or file that is not there is only warned of.
        cites_in_vain = self.planning.feature.is_own and not_found(index, remark.path, remark.whole)
        given = " ".join([criterion.ref, criterion.text, *words_for("met").phrases])
        own_words = _stems(remark.whole, language) - _stems(given, language)
        names_proof = any(proof not in criterion.text for proof in _PROOF.findall(remark.whole))
        return (names_proof or len(own_words) > 2) and not (remark.is_unproven or cites_in_vain)

    def _repeats(self, text: str, requirement: Passage) -> bool:
        wanted = _stems(requirement.text, self.planning.language)
        return len(wanted & _stems(text, self.planning.language)) >= RESTATED * max(1, len(wanted))


@lru_cache(maxsize=1)
def shared_requirements(index: Index) -> dict[str, Passage]:
    """The project's own, by ID, which a roadmap hands out to its features."""
    stated = index.statements(path for path in index.sources if path.endswith("REQUIREMENTS.md"))
    return {each.ref: _under_id(each.ref, each) for each in stated}


def _handed_out(index: Index, entry: RoadmapEntry) -> list[Passage]:
    listed, line = entry.field(*words_for("requirement").phrases)
    shared, unknown = shared_requirements(index), Passage("requirement", "", line)
    ids = cited_ids(listed.partition("(")[0])
    return [shared.get(ref, unknown)._replace(ref=ref, path=entry.path, line=line) for ref in ids]


def _stated(statements: list[Passage], by_heading: bool) -> list[Passage]:
    """Each ID once. Beside those that have one, a statement without an ID is a detail of one of them."""
    found: dict[str, Passage] = {}
    for each in statements:
        heading = numbered.HEADING.match(each.section) if by_heading else None
        ref = each.ref or (heading[0] if heading else "")
        if not each.guessed and each.role != "removed":
            found.setdefault(citation_key(ref) or each.id, _under_id(ref, each))
    return [each for each in found.values() if each.ref] or list(found.values())


def _under_id(ref: str, stated: Passage) -> Passage:
    """With this ID, and its summary without the ID as its text."""
    return stated._replace(ref=ref, text=stated.summary.removeprefix(ref).lstrip(":—–-. "))


def _row(stated: Passage, **more: object) -> Row:
    return {"id": stated.ref, "text": stated.text, "path": stated.path, "line": stated.line, **more}


def _number(stated: Passage) -> str:
    """Where numbers stand for IDs: 2 for "Requirement 2", and 2.1 for its first criterion. Else empty."""
    if heading := numbered.HEADING.match(stated.ref):
        return heading[1]
    return stated.ref if numbered.CRITERION.fullmatch(stated.ref) else ""


def _has_id(stated: Passage) -> bool:
    return bool(stated.ref) and not _number(stated)


def _is_within(number: str, whole: str) -> bool:
    return f"{number}.".startswith(f"{whole}.")


def _belongs(criterion: Passage, requirement: Passage) -> bool:
    number = _number(requirement)
    return _is_within(criterion.ref, number) if number else _cites(criterion.text, requirement)


def _cites(text: str, stated: Passage) -> bool:
    return any(run.names(stated.ref) for run in id_runs(text))


def _cites_number(text: str, stated: Passage) -> bool:
    """To cite a requirement by its number is to cite its criteria, and the other way round."""
    own = _number(stated)
    return any(_is_within(cited, own) or _is_within(own, cited) for cited in numbered.cited_numbers(text))


@lru_cache(maxsize=10_000)
def _stems(text: str, language: str) -> frozenset[str]:
    return frozenset(terms(text, language))


def _named(stated: Passage) -> str:
    return ": ".join(filter(None, (stated.ref, stated.text and excerpt(stated.text))))
