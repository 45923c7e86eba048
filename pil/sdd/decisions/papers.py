"""Reading a feature for the gate: which files lock decisions, which plans are live, and what they cite."""

import os
import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from sdd.core.errors import SddError
from sdd.core.merge_markers import merge_marker_line
from sdd.core.text import natural_key, words
from sdd.decisions.citations import Citation, key
from sdd.decisions.context import Context, read_context
from sdd.decisions.plans import Plan, Sentence, read_plan
from sdd.index.index import Index
from sdd.knowledge.phrases import Phrase, plain
from sdd.model.feature import Feature
from sdd.model.finding import Finding, report

_CONTEXT_WORD = Phrase("{context}")
# What a file manager or a person adds to the name of a spare copy: "tasks (1).md", "old/tasks.md".
_COPY_MARK = Phrase(r" ?\(\d{1,3}\)| \d{1,3}(?=\.\w+$)|[ .-]{1,3}{copy}|^{copy}[ /-]")
_OTHER_TEXT = (".txt", ".mdx", ".rst", ".adoc")


class Use(NamedTuple):
    """One citation in a plan."""

    order: int
    sentence: Sentence
    cited: Citation
    following: str  # what the task says next, if that cites nothing
    line: int

    @property
    def task(self) -> tuple[str, str]:
        return self.sentence.path, self.sentence.task


class Papers:
    """A feature's CONTEXT.md files and live plans, read once."""

    def __init__(self, index: Index, feature: Feature) -> None:
        self.index, self.feature = index, feature
        self.damage: list[Finding] = []  # what could not be read, or was left out
        self.contexts = [read_context(*file) for file in self._texts(self._paths("context", "-CONTEXT.md"))]
        self.near_contexts: list[str] = []
        self._read_near_contexts()
        self.plans = {plan.path: plan for plan in self._read_plans() if not plan.retired}
        self.damage += self._unread()
        self.sentences = [sentence for plan in self.plans.values() for sentence in plan.sentences]
        self.declared = _declared(self.contexts)
        self._other_folders = {posixpath.basename(f.path) for f in index.features}
        self._other_folders.discard(posixpath.basename(feature.path))
        self.uses = [use for use in self._uses() if self._is_own(use.cited)]
        self._ranged = [at for at, use in enumerate(self.uses) if use.cited.ranges]
        self._naming: dict[str, list[int]] = {}
        for at, use in enumerate(self.uses):
            for name in use.cited.ids:
                self._naming.setdefault(name, []).append(at)

    def uses_of(self, *written: str) -> list[Use]:
        """The citations of an ID, without those that say that they mean another feature's."""
        found = {at for name in written for at in self._naming.get(key(name), ())}
        found.update(at for at in self._ranged if any(map(self.uses[at].cited.names, written)))
        return [self.uses[at] for at in sorted(found)]

    def _paths(self, kind: str, suffix: str) -> list[str]:
        return [s.path for s in self.feature.sources if s.kind == kind or s.path.endswith(suffix)]

    def _texts(self, paths: list[str]) -> Iterator[tuple[str, str]]:
        for path in sorted(paths, key=natural_key):
            try:
                yield path, self.index.project.read(path)
            except SddError as error:
                self.damage.append(
                    report("decisions-unreadable", path, 1, "error", cause=error.message, hint=error.hint)
                )

    def _name(self, path: str) -> str:
        return plain(path.removeprefix(f"{self.feature.path}/")).replace("_", "-")

    def _read_near_contexts(self) -> None:
        """A file such as `feed-context.md` or `CONTEXT-v2.md` locks the IDs that no other file declares."""
        read = {context.path for context in self.contexts}
        notes = [source.path for source in self.feature.of_kind("note") if source.path not in read]
        for path, text in self._texts([path for path in notes if _is_named_context(path)]):
            context = read_context(path, text)
            if read:
                if _COPY_MARK.search(self._name(path)):
                    continue
                declared = _declared(self.contexts)
                context.decisions = [one for one in context.decisions if key(one.id) not in declared]
            if context.decisions or (not read and "decisions" in context.sections):
                self.contexts.append(context)
                self.near_contexts.append(path)
                read.add(path)

    def _read_plans(self) -> Iterator[Plan]:
        paths = {self._name(path): path for path in self._paths("tasks", "-PLAN.md")}
        for path, text in self._texts(self._paths("tasks", "-PLAN.md")):
            original = paths.get("".join(_COPY_MARK.split(self._name(path))), path)
            if self._name(original) != self._name(path):
                self.damage.append(report("plan-copy", path, 1, original=original))
                continue
            if line := merge_marker_line(text):
                self.damage.append(report("decisions-unreadable", path, line, "merge"))
            yield read_plan(path, text)

    def _unread(self) -> Iterator[Finding]:
        """What bears the name of the gate's input, and is not among the sources."""
        index, folder = self.index, self.feature.path
        for path, cause in index.unreadable.items():
            if path == folder or (path.startswith(f"{folder}/") and _is_gate_input(path)):
                yield report("decisions-unreadable", path, 1, "file", cause=cause)
        if folder in index.unreadable:
            return
        for name in sorted(os.listdir(index.project.root / folder)):
            path = f"{folder}/{name}"
            if path in index.skipped:
                continue
            if _is_gate_input(path) and (index.project.root / path).is_dir():
                yield report("decisions-unreadable", path, 1, "folder")
            elif not self.contexts and name.lower().endswith(_OTHER_TEXT) and _is_named_context(path):
                yield report("decisions-unreadable", path, 1, "format")

    def _uses(self) -> Iterator[Use]:
        for at, sentence in enumerate(self.sentences):
            following = ""
            for after in self.sentences[at + 1 : at + 2]:
                same_task = (after.path, after.task) == (sentence.path, sentence.task)
                if same_task and after.place == sentence.place == "task" and not after.cites:
                    following = after.text
            line, counted = sentence.line, 0
            for cited in sentence.cites:
                line += sentence.text.count("\n", counted, cited.start)
                counted = cited.start
                yield Use(at, sentence, cited, following, line)

    def _is_own(self, cited: Citation) -> bool:
        if self._other_folders.intersection(cited.folders):
            return False
        number, owner = natural_key(self.feature.number), natural_key(cited.owner)
        if not cited.owner or owner in (number, natural_key(posixpath.basename(self.feature.path))):
            return True
        # In "that is for Phase 6 (D-02)", a phase still to come has no decisions to cite.
        return cited.bracketed and bool(number) and owner > number


def _declared(contexts: list[Context]) -> set[str]:
    return {key(decision.id) for context in contexts for decision in context.decisions}


def _is_named_context(path: str) -> bool:
    return any(map(_CONTEXT_WORD.fullmatch, words(posixpath.basename(path))))


def _is_gate_input(path: str) -> bool:
    name = posixpath.basename(path).lower()
    is_plan = re.search(r"^plan-|plan\.md$|tasks", name)
    return name.endswith((".md", ".markdown")) and bool(is_plan or _is_named_context(path))
