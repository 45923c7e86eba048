"""The work that a stage's pack is for: the feature's own documents, its task or diff, and its query."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from sdd.core.errors import SddError
from sdd.core.knowledge.words import Words
from sdd.core.redact import redact
from sdd.index.authority.scope import scopes_of
from sdd.index.features.tasks import next_ready, tasks_named, tasks_of
from sdd.index.index import Index
from sdd.index.search.citations import cited_records
from sdd.index.search.ranking import closeness, rank, weigh
from sdd.index.search.related import closest_features, other_features, related_adrs
from sdd.packs.change import Change, change_since, default_base
from sdd.packs.choice import may_be_quoted
from sdd.read.model.feature import Feature, has_file_for
from sdd.read.model.formats import is_document
from sdd.read.model.passage import Passage, Task
from sdd.read.model.source import Source, standing
from sdd.read.model.stages import ORDER
from sdd.read.text.prose import clip, plain

CLOSEST = 3  # features


class Request(NamedTuple):
    stage: str
    feature: Feature | None = None
    name: str = ""  # of an idea that has no folder yet
    about: str = ""
    task: str = ""
    base: str = ""
    budget: int | None = None
    terms: str = ""
    only_new: bool = False  # print only what the feature's earlier packs have not said
    starts_stage: bool = False  # the command that asks says the next step itself


class Work:
    def __init__(self, index: Index, request: Request) -> None:
        self.index, self.request = index, request
        self.feature, self.stage = request.feature, request.stage
        self.name = self.feature.name if self.feature else request.name
        self.folder = f"{self.feature.path}/" if self.feature else ""
        for flag, given, stage in (("--task", request.task, "execution"), ("--base", request.base, "review")):
            if given and self.stage != stage:
                raise SddError(
                    "usage", f"{flag} is for the {stage} stage", f"Drop it, or give --stage {stage}."
                )

        self.tasks = (
            tasks_of(index, self.feature) if self.feature and self.stage in ("execution", "review") else []
        )
        self.task, self.chosen = self._task_in_hand()
        self.change = self._change()

        # A draft of this stage or a later one is not read, so that it cannot choose its own evidence.
        self._documents = _documents(self.feature, self.stage)
        now = ORDER[self.stage]
        self.written = [source for source in self._documents if ORDER.get(source.stage, now) < now]
        self.earlier = [source for source in self.written if self.is_own(source)]
        self.later = {source.path for source in self._documents if self.is_own(source)}
        self.later -= {source.path for source in self.earlier}
        self.describing = [source.path for source in self.written if source.traits.describes_work]
        self.planned = self._roadmap_goal()

        self.query = weigh(index, self.text, request.terms, like=self.describing, hidden=self.later)
        close = closeness(index, self.query)
        others = other_features(index, close, self.feature)
        self.closest = closest_features(others)[:CLOSEST]
        files = self.change.files or self._named_code()
        self.in_scope = may_be_quoted(index, [self.folder, *files] if files else [])
        related = related_adrs(index, close, others)
        self.adrs = dict.fromkeys(self._cited(), "cited")
        self.adrs |= {adr: why for adr, why in related.items() if adr not in self.adrs and self.admits(adr)}
        self.hits = rank(index, self.query, self.admits, close=close)

    @cached_property
    def text(self) -> str:
        """What says in few words what the work is."""
        parts = [self.request.about]
        if not self.describing:  # else their titles hold it
            parts.append(self.name)
        if self.planned:
            parts.append(self.planned.text)
        if self.task:
            parts += [self.task.title, *self.task.done_when, *(f"ADR-{number}" for number in self.task.adrs)]
        return "\n".join(parts)

    @cached_property
    def own(self) -> list[Passage]:
        """What the feature said before this stage, strongest source first."""
        ranks = {source.path: standing(source) for source in self.earlier if self._is_in_hand(source)}
        return sorted(self.index.statements(ranks), key=lambda each: ranks[each.path])

    @cached_property
    def needs(self) -> list[Task]:
        """The tasks that the one in hand depends on."""
        names = dict.fromkeys(self.task.depends if self.task else [])
        return [other for name in names for other in tasks_named(self.tasks, name)[:1]]

    def is_own(self, source: Source) -> bool:
        """One of the feature's documents. An ADR is the project's, wherever it lies."""
        return bool(self._documents) and f"{source.feature}/" == self.folder and not source.traits.is_record

    def admits(self, source: Source) -> bool:
        """Whether a source from outside the feature may be quoted."""
        return not self.is_own(source) and self.in_scope(source)

    def _is_in_hand(self, source: Source) -> bool:
        """Of the plans, an execution pack reads only its own task's."""
        if source.is_retired and source.state_from != "archive":
            return False
        return source.kind != "tasks" or not self.task or source.path == self.task.path

    def _named_code(self) -> list[str]:
        """The files and folders that the feature's documents name, but for other documents."""
        named = scopes_of(self.index).files_of(self.feature.path)[1:] if self.feature else []
        return [path for path in dict.fromkeys(named) if "/" in path and not is_document(path)]

    def _cited(self) -> list[Source]:
        """The ADRs that the request or the task cites, then those that the feature cites or wrote."""
        adrs = self.index.adrs
        cited = [adrs.at(key) for source in self.written for key in adrs.cited_by(source)]
        cited += [source for source in self.written if source.traits.is_record and not source.entries]
        asked = cited_records(self.index, f"{self.text} {self.request.terms}", self.folder)
        heirs = (adrs.successor(adr.key) or adr for adr in cited)
        return [*asked, *(adr for adr in heirs if adr.state != "superseded")]

    def _task_in_hand(self) -> tuple[Task | None, str]:
        """With how it was chosen: asked, next, waiting (none is ready) or done (all are)."""
        if self.stage != "execution":
            return None, ""
        if self.request.task:
            return _asked(self.tasks, self.request.task, self.folder.rstrip("/")), "asked"
        if ready := next_ready(self.tasks):
            return ready, "next"
        if waiting := [task for task in self.tasks if task.is_owed]:
            return waiting[0], "waiting"
        return None, "done" if self.tasks else ""

    def _change(self) -> Change:
        if self.stage == "review":
            return change_since(self.index, self.request.base or default_base(self.index.project.root))
        return Change(files_of(self.task) if self.task else ())

    def _roadmap_goal(self) -> Passage | None:
        """Before a phase has documents, the roadmap is all that says what it is for."""
        if self.earlier or not self.feature or not self.feature.kit.roadmap:
            return None
        from sdd.index.features.roadmap import entry_of

        entry = entry_of(self.index, self.feature)
        if not entry or entry.path not in self.index.sources:
            return None
        goal, line = entry.field(*Words("fields.goal").phrases)
        text = clip(plain(redact(goal or entry.summary)))
        return Passage("goal", text, line, summary=text, path=entry.path) if text else None


def files_of(task: Task) -> Sequence[str]:
    return task.files or task.statement.paths


def _documents(feature: Feature | None, stage: str) -> list[Source]:
    """Where a kit has no idea stage, an idea by a feature's name asks what is known of it already."""
    if not feature or (stage == "idea" and not has_file_for(feature, "idea")):
        return []
    return feature.sources


def _asked(tasks: list[Task], name: str, folder: str) -> Task:
    found = tasks_named(tasks, name)
    if len(found) == 1:
        return found[0]
    known = ", ".join(task.id for task in (found or tasks)[:30])
    cause = f"{name!r} names several tasks in {folder}" if found else f"{folder} has no task {name!r}"
    raise SddError("unknown_task", cause, f"Give one of: {known}." if known else "Write its tasks first.")
