"""The trace from each requirement to its tasks, and from each criterion to its evidence."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from sdd.checks.decisions import rules
from sdd.checks.decisions.citations import citations, key, plain_hyphens
from sdd.checks.decisions.context import excerpt, heading_words
from sdd.checks.decisions.gate import Papers
from sdd.checks.decisions.roadmap import entry_of
from sdd.checks.decisions.wording import judge, plain
from sdd.checks.findings import Finding
from sdd.core.text import one_line
from sdd.learnings.terms import terms
from sdd.sources.markdown import Block, Document, parse

_UNPROVEN = re.compile(
    r"\[todo|\b(?:not|nao) (?:yet |been |foi )?(?:tested|verified|checked|run|testad|verificad)|\bno evidence|\bsem evidencia"
    r"|(?:^|[:|—-] ?)(?:todo|tbd|pending|pendente|untested|unverified|n/a) ?(?:$|[.|])"
)
_FAILED = re.compile(
    r"❌|✗|(?:^|[:|—-] ?)(?:not met|unmet|fail(?:s|ed)?|nao atendid[oa]|falhou) ?(?:$|[.,;:|(—-])"
)
_PROOF = re.compile(r"`[^`]|\]\(|\w/\w|\w\.[a-z]{1,4}\b|\w_\w")
_VERDICT = frozenset(terms("met pass passed passes ok yes done verified satisfied true atendido passou sim"))
_NOT_EVIDENCE = re.compile(r"findings|achados|risks?|riscos|pending|pendencias|patterns|padroes")


class Item(NamedTuple):
    id: str  # empty when the document gives it none; it is then matched by its words
    text: str
    path: str
    line: int


class Trace:
    def __init__(self, papers: Papers) -> None:
        self.papers = papers
        index, feature = papers.index, papers.feature
        quick = feature.map.get("orchestration", {}).get("track") == "quick"
        stated = feature.of_kind("prd", "spec") or feature.of_kind("tasks") * quick
        learnings = (
            index.learnings(paths=[s.path for s in stated], types=["requirement", "criterion"])
            if stated
            else []
        )
        items: dict[str, dict[str, Item]] = {"requirement": {}, "criterion": {}}
        for found in sorted(learnings, key=lambda found: (found.path, found.line)):
            if not found.extra.get("guessed") and found.role != "done_when" and "UI-SPEC" not in found.path:
                item = Item(found.ref, found.text, found.path, found.line)
                items[found.type].setdefault(key(found.ref) or found.id, item)
        # Beside numbered ones, a statement without an ID is a detail of one of them.
        wanted = {kind: [i for i in of.values() if i.id] or list(of.values()) for kind, of in items.items()}
        if feature.layout == "gsd" and (entry := entry_of(index, feature)):
            named, line = entry.field("requirements", "requisitos")
            ids = re.findall(r"\b[A-Z][A-Z\d]{0,12}-\d{1,4}\b", named)
            if ids:
                wanted["requirement"] = [Item(one, "", entry.path, line) for one in dict.fromkeys(ids)]
            proofs = (b for b in entry.blocks if b.kind == "item" and b.info and b.parent < 0)
            wanted["criterion"] = wanted["criterion"] or [
                Item("", one_line(b.text), entry.path, b.line) for b in proofs
            ]
        reviews = feature.of_kind("review") or feature.of_kind("tasks") * quick
        self.reviews = {source.path: parse(index.project.read(source.path)) for source in reviews}
        self.entries = [
            (path, *entry)
            for path, document in self.reviews.items()
            for entry in _entries(document)
            if not quick
            or feature.of_kind("review")
            or any(heading_words(s).startswith("evid") for s in entry[0].scope)
        ]
        self.reviewed = bool(feature.of_kind("review") or self.entries)
        self.requirements = [self._requirement(item) for item in wanted["requirement"]]
        self.criteria = [self._criterion(item) for item in wanted["criterion"]]
        for row in self.requirements:
            proving = (
                c
                for c in self.criteria
                if row["id"] and any(r.names(row["id"]) for r in citations(c["text"]))
            )
            row["criteria"] = [criterion["id"] for criterion in proving if criterion["id"]]

    def findings(self) -> Iterator[Finding]:
        """Gaps in the stages that the feature has reached."""
        for row in self.requirements:
            if row["status"] == "no_task" and self.papers.plans:
                yield rules.NO_TASK.at(row["path"], row["line"], f"no task cites {_named(row)}")
        for row in self.criteria:
            if row["status"] == "no_evidence" and self.reviewed:
                yield rules.NO_EVIDENCE.at(
                    row["path"], row["line"], f"the review has no evidence for {_named(row)}"
                )

    def _requirement(self, item: Item) -> dict[str, Any]:
        tasks = self._tasks(item)
        return {**item._asdict(), "status": "planned" if tasks else "no_task", "tasks": tasks}

    def _tasks(self, item: Item) -> list[dict[str, Any]]:
        if item.id:
            uses = self.papers.uses_of(item.id)
            found = [u.sentence for u in uses if judge(u.sentence, u.cited, "", item.text) != "declines"]
        else:
            found = [sentence for sentence in self.papers.sentences if _restates(sentence.text, item.text)]
        tasks: dict[tuple[str, str], int] = {}
        for sentence in found:
            if sentence.place == "task":
                tasks.setdefault((sentence.path, sentence.task), sentence.line)
        for path, plan in self.papers.plans.items():  # a GSD plan claims its requirements in frontmatter
            claimed = citations(str(plan.front.get("requirements", "")))
            if (
                item.id
                and any(cited.names(item.id) for cited in claimed)
                and all(path != p for p, _ in tasks)
            ):
                tasks[path, ""] = 1
        return [{"task": task, "path": path, "line": line} for (path, task), line in tasks.items()]

    def _criterion(self, item: Item) -> dict[str, Any]:
        evidence, failed = [], False
        for path, block, text in self.entries:
            opening = plain_hyphens(block.text)
            if (
                any(c.names(item.id) for c in citations(opening))
                if item.id
                else _restates(opening, item.text)
            ):
                said = plain(text)
                added = set(terms(text)) - set(terms(f"{item.id} {item.text}")) - _VERDICT
                shown = len(_PROOF.findall(text)) > len(_PROOF.findall(item.text)) * _restates(
                    text, item.text
                )
                failed = failed or bool(_FAILED.search(said))
                if (shown or len(added) > 2) and not _UNPROVEN.search(said):
                    evidence.append({"text": excerpt(text, 200)[1:-1], "path": path, "line": block.line})
        status = "failed" if failed else "evidenced" if evidence else "no_evidence"
        return {**item._asdict(), "status": status, "tasks": self._tasks(item), "evidence": evidence}


def _entries(review: Document) -> Iterator[tuple[Block, str]]:
    """Each statement of a review, with what is nested under it or follows its heading."""
    texts = [block.text for block in review.blocks]
    heading = -1
    for at, block in enumerate(review.blocks):
        if block.kind == "heading":
            heading = at
        elif block.parent >= 0:
            texts[block.parent] += f" `{block.text}`" if block.kind == "code" else f" {block.text}"
        elif heading >= 0 and len(texts[heading]) < 2000:
            texts[heading] += f": `{block.text}`" if block.kind == "code" else f": {block.text}"
    for block, text in zip(review.blocks, texts, strict=True):
        if block.kind != "code" and not any(_NOT_EVIDENCE.match(heading_words(s)) for s in block.scope[-1:]):
            yield block, text


def _restates(text: str, statement: str) -> bool:
    wanted = set(terms(statement))
    return bool(wanted) and len(wanted.intersection(terms(text))) >= 0.7 * len(wanted)


def _named(row: dict[str, Any]) -> str:
    return ": ".join(filter(None, (row["id"], row["text"] and excerpt(row["text"]))))
