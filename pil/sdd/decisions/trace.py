"""The trace from each requirement to its tasks, and from each criterion to its evidence."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from sdd.core.text import one_line
from sdd.decisions.blocks import heading_words
from sdd.decisions.citations import citations, key, plain_hyphens
from sdd.decisions.papers import Papers
from sdd.decisions.plans import UNNAMED
from sdd.decisions.wording import judge
from sdd.graph.roadmap import entry_of
from sdd.knowledge.phrases import Phrase, as_written, plain, words_for
from sdd.model.finding import Finding, excerpt, report
from sdd.model.identity import frozen_stems as terms
from sdd.model.ids import cited_ids
from sdd.read.document import Document, parse

Row = dict[str, Any]
_PROOF = re.compile(r"`[^`]|\]\(|\w/\w|\w\.[a-z]{1,4}\b|\w_\w")
_VERDICT = frozenset(terms(" ".join(words_for("met").phrases)))
_EVIDENCE = Phrase("{evidence_heading}")
_NOT_EVIDENCE = Phrase("{findings_heading}")
_VERDICT_HEADING = Phrase("{verdict_heading}")
_UNPROVEN = Phrase(r"\[todo|{no_evidence}|{not} (?:{be} )?{tested}", r"(?:^|[:|—-] ?){pending} ?(?:$|[.,;|])")
_NOT_MET = Phrase(r"❌|✗|(?:^|[:|—-] ?){not_met} ?(?:$|[.,;:|(—-])")
_NOT_READY = Phrase(r"\W{0,8}{not_ready}")
# Kiro numbers its requirements, and its tasks end in `_Requirements: 1.2, 3.1_`.
_KIRO_NAME = re.compile(as_written("requirement") + r" (\d{1,3})\b")
_KIRO_CITES = re.compile(as_written("requirement") + r"\W{1,4}(\d[\d., -]{0,300})")


class Item(NamedTuple):
    id: str  # empty when the document gives it none; it is then matched by its words
    text: str
    path: str
    line: int


class Remark(NamedTuple):
    """One statement of a review."""

    path: str
    line: int
    opening: str
    whole: str  # with what is nested under it or follows its heading


class Trace:
    def __init__(self, papers: Papers) -> None:
        self.papers = papers
        feature = papers.feature
        # The quick track keeps criteria, tasks and evidence in its one file.
        quick = feature.of_kind("tasks") if feature.is_quick else []
        reviews = feature.of_kind("review")
        read = {source.path: parse(papers.index.project.read(source.path)) for source in reviews or quick}
        self.remarks = [remark for path in read for remark in _remarks(path, read[path], not reviews)]
        self.refusals = [(path, line) for path in read if (line := _not_ready(read[path]))]
        self.reviewed = bool(reviews or self.remarks)
        requirements, criteria = self._stated([s.path for s in feature.of_kind("prd", "spec") or quick])
        self.criteria = [self._criterion(item, criteria) for item in criteria]
        self.requirements = [self._requirement(item, criteria) for item in requirements]

    def findings(self) -> Iterator[Finding]:
        """Gaps in the stages that the feature has reached."""
        own = self.papers.feature.is_own  # elsewhere, a match by words is too unsure to report
        for row in self.requirements:
            if row["status"] == "no_task" and self.papers.plans and (own or row["id"]):
                yield report("requirement-without-task", row["path"], row["line"], requirement=_named(row))
        for row in self.criteria:
            if row["status"] == "no_evidence" and self.reviewed and (own or row["id"]):
                yield report("criterion-without-evidence", row["path"], row["line"], criterion=_named(row))
            elif row["status"] == "failed" and (own or row["id"]):
                yield report("review-not-ready", row["path"], row["line"], "criterion", criterion=_named(row))
        for path, line in self.refusals:
            yield report("review-not-ready", path, line)

    def _stated(self, paths: list[str]) -> tuple[list[Item], list[Item]]:
        index, feature = self.papers.index, self.papers.feature
        found: dict[str, dict[str, Item]] = {"requirement": {}, "criterion": {}}
        numbers = {
            (path, block.line): named[0]
            for path in (paths if feature.kit.numbers_requirements else ())
            for block in parse(index.project.read(path)).blocks
            if block.kind == "heading" and (named := _KIRO_NAME.match(block.text))
        }
        for one in index.statements(paths, found):
            if not one.guessed:
                ref = one.ref or numbers.get((one.path, one.line), "")
                text = one.text.removeprefix(ref).lstrip(":—–-. ")
                found[one.type].setdefault(key(ref) or one.id, Item(ref, text, one.path, one.line))
        # Beside numbered ones, a statement without an ID is a detail of one of them.
        requirements, criteria = (
            [i for i in of.values() if i.id] or list(of.values()) for of in found.values()
        )
        if feature.kit.roadmap and (entry := entry_of(index, feature)):
            listed, line = entry.field(*words_for("requirement").phrases)
            shared = [path for path in index.sources if path.endswith("REQUIREMENTS.md")]
            texts = {one.ref: one.text.removeprefix(one.ref) for one in index.statements(shared) if one.ref}
            ids = cited_ids(listed.partition("(")[0])
            requirements = [
                Item(i, texts.get(i, "").lstrip(":—–-. "), entry.path, line) for i in ids
            ] or requirements
            numbered = (b for b in entry.blocks if b.kind == "item" and b.info and b.parent < 0)
            criteria = criteria or [Item("", one_line(b.text), entry.path, b.line) for b in numbered]
        return requirements, criteria

    def _requirement(self, item: Item, criteria: list[Item]) -> Row:
        tasks = self._tasks(item)
        proving = [c.id for c in criteria if c.id and item.id and _cites(c.text, item.id)]
        return item._asdict() | {
            "status": "planned" if tasks else "no_task",
            "tasks": tasks,
            "criteria": proving,
        }

    def _tasks(self, item: Item) -> list[Row]:
        # Other kits cite a requirement once, above the group of tasks that deliver it.
        places = ("task",) if self.papers.feature.is_own else ("task", "outline")
        sentences = [sentence for sentence in self.papers.sentences if sentence.place == "task"]
        if named := _KIRO_NAME.match(item.id):
            number = re.compile(rf"(?<![\d.]){named[1]}(?!\d)")
            found = [s for s in sentences if number.search(" ".join(_KIRO_CITES.findall(s.text)))]
        elif item.id:
            uses = (use for use in self.papers.uses_of(item.id) if use.sentence.place in places)
            found = [use.sentence for use in uses if judge(use, item.text) != "declines"]
        else:
            found = [sentence for sentence in sentences if _restates(sentence.text, item.text)]
        tasks = {(sentence.path, sentence.task): sentence.line for sentence in reversed(found)}
        for path, plan in self.papers.plans.items():  # a GSD plan claims its requirements in frontmatter
            claims = item.id and _cites(str(plan.document.front.get("requirements", "")), item.id)
            if claims and all(sentence.path != path for sentence in found):
                tasks[path, ""] = 1
        rows: list[Row] = [
            {"task": "" if task.startswith(UNNAMED) else task, "path": path, "line": line}
            for (path, task), line in tasks.items()
        ]
        return sorted(rows, key=lambda row: (row["path"], row["line"]))

    def _criterion(self, item: Item, criteria: list[Item]) -> Row:
        about = [
            r
            for r in self.remarks
            if (_cites(r.opening, item.id) if item.id else _closest(r.opening, criteria) is item)
        ]
        evidence = [
            {"text": excerpt(remark.whole, 200)[1:-1], "path": remark.path, "line": remark.line}
            for remark in about
            if _proves(remark.whole, item)
        ]
        failed = any(_NOT_MET.search(plain(remark.whole)) for remark in about)
        status = "failed" if failed else "evidenced" if evidence else "no_evidence"
        return item._asdict() | {"status": status, "tasks": self._tasks(item), "evidence": evidence}


def _remarks(path: str, review: Document, evidence_only: bool) -> Iterator[Remark]:
    texts = [block.text for block in review.blocks]
    heading = -1
    for at, block in enumerate(review.blocks):
        text = f"`{block.text}`" if block.kind == "code" else block.text
        above = block.parent if block.parent >= 0 else heading
        if block.kind == "heading":
            heading = at
        elif above >= 0 and len(texts[above]) < 2000:
            texts[above] += f": {text}"
    for block, text in zip(review.blocks, texts, strict=True):
        section = heading_words(block.scope[-1]) if block.scope else ""
        wanted = _EVIDENCE.match(section) if evidence_only else not _NOT_EVIDENCE.match(section)
        if wanted and block.kind != "code":
            yield Remark(path, block.line, plain_hyphens(block.text), text)


def _not_ready(review: Document) -> int:
    """The line of a verdict against the work, or 0."""
    verdicts = (
        b for b in review.blocks if b.scope and _VERDICT_HEADING.fullmatch(heading_words(b.scope[-1]))
    )
    verdict = next(verdicts, None)
    return verdict.line if verdict and _NOT_READY.match(plain(verdict.text)) else 0


def _proves(text: str, criterion: Item) -> bool:
    """A verdict alone is no evidence: it takes a command, test or file, or words of the reviewer's own."""
    quoted = len(_PROOF.findall(criterion.text)) if _restates(text, criterion.text) else 0
    added = _stems(text) - _stems(f"{criterion.id} {criterion.text}") - _VERDICT
    return (len(_PROOF.findall(text)) > quoted or len(added) > 2) and not _UNPROVEN.search(plain(text))


def _cites(text: str, written: str) -> bool:
    return any(cited.names(written) for cited in citations(text))


def _share(text: str, statement: str) -> float:
    return len(_stems(statement) & _stems(text)) / max(1, len(_stems(statement)))


def _restates(text: str, statement: str) -> bool:
    return _share(text, statement) >= 0.7


def _closest(text: str, criteria: list[Item]) -> Item | None:
    """Reviews paraphrase, so half of a criterion's words will do if no other criterion is closer."""
    best = max(criteria, key=lambda criterion: _share(text, criterion.text))
    return best if _share(text, best.text) >= 0.5 else None


@lru_cache(maxsize=10_000)
def _stems(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def _named(row: Row) -> str:
    return ": ".join(filter(None, (row["id"], row["text"] and excerpt(row["text"]))))
