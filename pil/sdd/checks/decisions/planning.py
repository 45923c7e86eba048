"""What the gate and the trace read of a feature: its CONTEXT.md files, its live plans, and what they cite."""

from collections import Counter, defaultdict
from functools import cached_property
from typing import NamedTuple

from sdd.core.knowledge.words import ENGLISH
from sdd.core.text import natural_key
from sdd.index.index import Index
from sdd.index.tasks import cancelled_keys, plan_copies, task_key
from sdd.read.citations import is_foreign
from sdd.read.context.decisions import Context, read_context
from sdd.read.file_names import is_named_context, is_named_copy
from sdd.read.kits import suffixes
from sdd.read.model.feature import Feature
from sdd.read.model.ids import IdRun, citation_key, id_runs
from sdd.read.plans.plan import read_plan
from sdd.read.plans.sentences import Sentence, sentences_of


class Citation(NamedTuple):
    """A run of IDs in a plan."""

    order: int  # the position of its sentence
    sentence: Sentence
    run: IdRun
    following: str  # what its task says next

    @property
    def line(self) -> int:
        return self.sentence.line + self.sentence.text.count("\n", 0, self.run.start)

    @property
    def where(self) -> str:
        return f"{self.sentence.path}:{self.line}"


class Planning:
    """Files go through the readers that fill the index, which keeps too little of a plan to judge it."""

    def __init__(self, index: Index, feature: Feature) -> None:
        self.index, self.feature = index, feature
        self.contexts = contexts_of(index, feature)
        self.decisions = [decision for context in self.contexts for decision in context.decisions]
        self.declared = {decision.key for decision in self.decisions}
        self.copies = plan_copies(feature)
        paths = [path for path in _paths(feature, "tasks") if path not in self.copies]
        plans = (read_plan(path, index.project.read(path)) for path in paths)
        self.plans = [plan for plan in plans if not plan.is_retired]
        self._folders = {other.path.rpartition("/")[2] for other in index.features}

    @cached_property
    def language(self) -> str:
        """Words are compared by their stems in one language, that of most of the feature's text."""
        sizes = Counter[str]()
        for source in self.feature.sources:
            sizes[source.language] += source.size
        return max(sizes, key=sizes.__getitem__, default=ENGLISH)

    @cached_property
    def sentences(self) -> list[Sentence]:
        cancelled = cancelled_keys(self.index, self.feature) - {""}  # perhaps by another file
        return [
            sentence._replace(place="cancelled") if task_key(sentence.task_id) in cancelled else sentence
            for plan in self.plans
            for sentence in sentences_of(plan)
        ]

    def citations_of(self, name: str) -> list[Citation]:
        """Those that name an ID, in order, without those that say that they mean another feature's."""
        ranges = [each for each in self._citations[""] if each.run.names(name)]
        found = sorted({*ranges, *self._citations[citation_key(name)]})
        return [c for c in found if not is_foreign(c.sentence.text, c.run, self.feature, self._folders)]

    @cached_property
    def _citations(self) -> dict[str, list[Citation]]:
        """By the key of each ID that is written out. Those with a range are under the empty key too."""
        found = defaultdict(list)
        for order, sentence in enumerate(self.sentences):
            following = [
                each.text for each in self.sentences[order + 1 : order + 2] if each.in_task_of(sentence)
            ]
            for run in id_runs(sentence.text):
                for key in run.keys | {""} if run.has_range else run.keys:
                    found[key].append(Citation(order, sentence, run, "".join(following)))
        return found


def contexts_of(index: Index, feature: Feature) -> list[Context]:
    """Its CONTEXT.md, and each file such as `CONTEXT-v2.md` that locks IDs that no other declares."""
    paths = _paths(feature, "context")
    contexts = [read_context(path, index.project.read(path)) for path in paths]
    for path in filter(is_named_context, _paths(feature, "note")):
        if path in paths or (contexts and is_named_copy(path)):
            continue
        declared = {decision.key for context in contexts for decision in context.decisions}
        near = read_context(path, index.project.read(path))
        near.decisions = [decision for decision in near.decisions if decision.key not in declared]
        if near.decisions or (not contexts and "decisions" in near.sections):
            contexts.append(near)
    return contexts


def _paths(feature: Feature, kind: str) -> list[str]:
    """A name such as `03-review-PLAN.md` says what the file is, whatever its other words."""
    named = (s.path for s in feature.sources if s.kind == kind or s.path.endswith(suffixes(kind)))
    return sorted(named, key=natural_key)
