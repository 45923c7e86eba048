"""What the gate and the trace read of a feature: its CONTEXT.md files, its live plans, and what they cite."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from sdd.core.errors import SddError
from sdd.core.knowledge.words import ENGLISH
from sdd.core.merge_markers import merge_marker_line
from sdd.core.text import natural_key
from sdd.index.index import Index
from sdd.index.tasks import cancelled_keys, plan_copies, task_key
from sdd.read.context.decisions import read_context
from sdd.read.document import Document, parse
from sdd.read.file_names import is_named_context, is_named_copy
from sdd.read.kits import suffixes
from sdd.read.model.decision import Decision
from sdd.read.model.feature import Feature
from sdd.read.model.finding import Finding, report
from sdd.read.model.ids import citation_key
from sdd.read.model.sentence import Citation, Sentence
from sdd.read.plans.plan import Plan
from sdd.read.plans.sentences import sentences_of

_OTHER_TEXT = (".txt", ".mdx", ".rst", ".adoc")


class Use(NamedTuple):
    """One citation in a plan."""

    order: int  # of its sentence
    sentence: Sentence
    cited: Citation
    following: str  # what the task says next, if that cites nothing
    line: int

    @property
    def place(self) -> str:
        return f"{self.sentence.path}:{self.line}"


class Planning:
    """Files go through the readers that fill the index, which keeps too little of a plan to judge it."""

    def __init__(self, index: Index, feature: Feature) -> None:
        self.index, self.feature = index, feature
        self.damage: list[Finding] = []  # what could not be read, or was left out
        self.contexts = [read_context(*file) for file in self._documents(self._paths("context"))]
        self.near_contexts: list[str] = []
        self._read_near_contexts()
        self.plans = {plan.path: plan for plan in self._read_plans() if not plan.is_retired}
        self.damage += self._unread()
        self.sentences = list(self._sentences())
        self._other_folders = {posixpath.basename(other.path) for other in index.features}
        self._other_folders.discard(posixpath.basename(feature.path))
        self._uses = [use for use in _uses_in(self.sentences) if self._is_own(use.cited)]
        self._ranged = [at for at, use in enumerate(self._uses) if use.cited.run.has_range]
        self._naming: dict[str, list[int]] = {}
        for at, use in enumerate(self._uses):
            for key in use.cited.run.keys:
                self._naming.setdefault(key, []).append(at)

    @property
    def decisions(self) -> list[Decision]:
        return [decision for context in self.contexts for decision in context.decisions]

    @cached_property
    def declared(self) -> set[str]:
        return {citation_key(decision.id) for decision in self.decisions}

    @cached_property
    def language(self) -> str:
        """Words are compared by their stems in one language, that of most of the feature's text."""
        sizes = Counter[str]()
        for source in self.feature.sources:
            sizes[source.language] += source.size
        return max(sizes, key=sizes.__getitem__, default=ENGLISH)

    def uses_of(self, *written: str) -> list[Use]:
        """The citations of an ID, without those that say that they mean another feature's."""
        found = {at for name in written for at in self._naming.get(citation_key(name), ())}
        found.update(at for at in self._ranged if any(map(self._uses[at].cited.run.names, written)))
        return [self._uses[at] for at in sorted(found)]

    def _paths(self, kind: str) -> list[str]:
        """A name such as `03-review-PLAN.md` says what the file is, whatever its other words."""
        suffix = suffixes(kind)
        return [each.path for each in self.feature.sources if each.kind == kind or each.path.endswith(suffix)]

    def _documents(self, paths: list[str]) -> Iterator[tuple[str, Document]]:
        for path in sorted(paths, key=natural_key):
            try:
                yield path, parse(self.index.project.read(path), path=path)
            except SddError as error:
                self.damage.append(unreadable(path, error))

    def _read_near_contexts(self) -> None:
        """A file such as `feed-context.md` or `CONTEXT-v2.md` locks the IDs that no other file declares."""
        notes = {source.path for source in self.feature.of_kind("note")} - set(self._paths("context"))
        for path, document in self._documents(list(filter(is_named_context, notes))):
            if self.contexts and is_named_copy(path):
                continue
            context = read_context(path, document)
            declared = {citation_key(decision.id) for decision in self.decisions}
            context.decisions = [each for each in context.decisions if citation_key(each.id) not in declared]
            if context.decisions or (not self.contexts and "decisions" in context.sections):
                self.contexts.append(context)
                self.near_contexts.append(path)

    def _read_plans(self) -> Iterator[Plan]:
        copies = plan_copies(self.feature)
        self.damage += [report("plan-copy", path, 1, original=original) for path, original in copies.items()]
        for path, document in self._documents([path for path in self._paths("tasks") if path not in copies]):
            if line := merge_marker_line(document.text):
                self.damage.append(report("decisions-unreadable", path, line, "merge"))
            yield Plan(path, document)

    def _sentences(self) -> Iterator[Sentence]:
        cancelled = cancelled_keys(self.index, self.feature)  # perhaps by another file
        for plan in self.plans.values():
            for sentence in sentences_of(plan):
                is_cancelled = sentence.task_id and task_key(sentence.task_id) in cancelled
                yield sentence._replace(place="cancelled") if is_cancelled else sentence

    def _unread(self) -> Iterator[Finding]:
        """What bears the name of the gate's input, and is not among the sources."""
        index, folder = self.index, self.feature.path
        for path, cause in index.unreadable.items():
            if path == folder or (path.startswith(f"{folder}/") and _is_gate_input(path)):
                yield report("decisions-unreadable", path, 1, "file", cause=cause)
        if folder in index.unreadable or self.feature.file_name:
            return
        for name in sorted(os.listdir(index.project.root / folder)):
            path = f"{folder}/{name}"
            if path in index.skipped:
                continue
            if _is_gate_input(path) and (index.project.root / path).is_dir():
                yield report("decisions-unreadable", path, 1, "folder")
            elif not self.contexts and name.lower().endswith(_OTHER_TEXT) and is_named_context(path):
                yield report("decisions-unreadable", path, 1, "format")

    def _is_own(self, cited: Citation) -> bool:
        if self._other_folders.intersection(cited.folders):
            return False
        number, owner = natural_key(self.feature.number), natural_key(cited.owner)
        if not cited.owner or owner in (number, natural_key(posixpath.basename(self.feature.path))):
            return True
        # In "that is for Phase 6 (D-02)", a phase still to come has no decisions to cite.
        return cited.bracketed and bool(number) and owner > number


def unreadable(path: str, error: SddError) -> Finding:
    return report("decisions-unreadable", path, 1, "error", cause=error.message, hint=error.hint)


def _uses_in(sentences: list[Sentence]) -> Iterator[Use]:
    for at, sentence in enumerate(sentences):
        following = ""
        for after in sentences[at + 1 : at + 2]:
            if after.in_task_of(sentence) and after.place == sentence.place == "task" and not after.cites:
                following = after.text
        line, counted = sentence.line, 0
        for cited in sentence.cites:
            line += sentence.text.count("\n", counted, cited.run.start)
            counted = cited.run.start
            yield Use(at, sentence, cited, following, line)


def _is_gate_input(path: str) -> bool:
    name = posixpath.basename(path).lower()
    is_plan = re.search(r"^plan-|plan\.md$|tasks", name)
    return name.endswith((".md", ".markdown")) and bool(is_plan or is_named_context(path))
