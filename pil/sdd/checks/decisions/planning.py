"""What the gate and the trace read of a feature: its CONTEXT.md files, its live plans, and what they cite."""

import re
from collections import defaultdict
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from sdd.core.text import natural_key
from sdd.index.features.tasks import cancelled_keys, plan_copies, task_key
from sdd.index.index import Index
from sdd.read.context.citations import is_foreign
from sdd.read.context.decisions import Context, read_context
from sdd.read.model.feature import Feature
from sdd.read.model.ids import IdRun, citation_key, id_runs
from sdd.read.model.kits import suffixes
from sdd.read.model.source import Source
from sdd.read.plans.plan import Plan, read_plan
from sdd.read.plans.sentences import Sentence, sentences_of
from sdd.read.project.file_names import is_named_context, is_named_copy

_POINT = re.compile(r"(?:^| )\(?(\d{1,2})[.)] ")


class Citation(NamedTuple):
    """A run of IDs in a plan."""

    order: int  # the position of its sentence
    sentence: Sentence
    run: IdRun

    @property
    def path(self) -> str:
        return self.sentence.path

    @property
    def line(self) -> int:
        return self.sentence.line + self.sentence.text.count("\n", 0, self.run.start)


class Planning:
    """Files go through the readers that fill the index, which keeps too little of a plan to judge it."""

    def __init__(self, index: Index, feature: Feature) -> None:
        self.index, self.feature = index, feature
        # Words are compared by their stems in one language.
        self.language = max(feature.sources, key=attrgetter("size"), default=Source("", "")).language
        self.contexts = contexts_of(index, feature)
        self.decisions = [decision for context in self.contexts for decision in context.decisions]
        self.copies = plan_copies(feature)
        paths = [path for path in _paths(feature, "tasks") if path not in self.copies]
        plans = (read_plan(path, index.project.read(path)) for path in paths)
        self._cancelled = cancelled_keys(index, feature) - {""}  # perhaps by another file
        self.plans = [p for p in plans if not p.is_retired and task_key(p.task_file) not in self._cancelled]
        self._folders = {other.path.rpartition("/")[2] for other in index.features}

    @cached_property
    def sentences(self) -> list[Sentence]:
        return [each for plan in self.plans for each in sentences_of(plan, self._cancelled_in(plan))]

    def citations_of(self, name: str) -> list[Citation]:
        """Those that name an ID, in order, without those that say that they mean another feature's."""
        ranges = [each for each in self._citations[""] if each.run.names(name)]
        found = sorted({*ranges, *self._citations[citation_key(name)]})
        return [c for c in found if not is_foreign(c.sentence.text, c.run, self.feature, self._folders)]

    def following(self, cited: Citation) -> str:
        """What its task says next."""
        later = self.sentences[cited.order + 1 : cited.order + 2]
        return "".join(each.text for each in later if each.in_task_of(cited.sentence))

    @cached_property
    def _citations(self) -> dict[str, list[Citation]]:
        """By the key of each ID that is written out. Those with a range are under the empty key too."""
        # D-09.2 cites D-09 if that has a second numbered point, unless it is a decision itself.
        points = {f"{d.key}.{n}": d.key for d in self.decisions for n in _POINT.findall(d.detail)}
        points |= {decision.key: decision.key for decision in self.decisions}
        found = defaultdict(list)
        for order, sentence in enumerate(self.sentences):
            for run in id_runs(sentence.text):
                for key in run.keys | {""} if run.has_range else run.keys:
                    found[points.get(key, key)].append(Citation(order, sentence, run))
        return found

    def _cancelled_in(self, plan: Plan) -> set[int]:
        """The first line of each cancelled task. Steps in a task's own file have IDs of their own."""
        keys = () if plan.is_plan_file or plan.task_file else self._cancelled
        return {task.line for task in plan.tasks if task.state == "cancelled" or task_key(task.id) in keys}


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
        if near.decisions or (near.sections["decisions"] and not contexts):
            contexts.append(near)
    return contexts


def _paths(feature: Feature, kind: str) -> list[str]:
    """A name such as `03-review-PLAN.md` says what the file is, whatever its other words."""
    named = (s.path for s in feature.sources if s.kind == kind or s.path.endswith(suffixes(kind)))
    return sorted(named, key=natural_key)
