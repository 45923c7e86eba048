"""The work that a pack is for: its own documents, its files, and what ranks closest to it."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from sdd.core.knowledge.words import Words
from sdd.core.redact import redact
from sdd.index.citations import Citations
from sdd.index.index import Index
from sdd.index.precedence import standing
from sdd.index.quoting import Quoter
from sdd.index.ranking import Ranker
from sdd.index.related import Related, relate
from sdd.index.scope import Scopes
from sdd.packs.focus import focus_of
from sdd.packs.model import Request
from sdd.packs.recipes import KINDS_FOR, recipe_for
from sdd.read.model.artifacts import has_file_for
from sdd.read.model.formats import is_document
from sdd.read.model.source import Source
from sdd.read.model.stages import ORDER
from sdd.read.model.statement import Statement
from sdd.read.prose import clip, plain

if TYPE_CHECKING:
    from sdd.packs.why.why import Governing

MOST_GOVERNING = 60
# A statement bears if its share of the query reaches a floor, and a part of the fullest match's share.
LEAST_SHARE, OF_FULLEST, OF_FULLEST_BY_TERMS = 0.05, 0.3, 0.5
_GOAL, _PROBLEM = Words("fields.goal"), Words("fields.problem")


class Work:
    def __init__(self, index: Index, request: Request) -> None:
        self.index, self.request = index, request
        self.feature, self.recipe = request.feature, recipe_for(request.stage)
        self.name = self.feature.name if self.feature else request.name
        self.folder = f"{self.feature.path}/" if self.feature else ""
        self.focus = focus_of(index, request)
        # Where a kit has no idea stage, an idea by a feature's name asks what is known of it already.
        self._looks_back = request.stage == "idea" and not (
            self.feature and has_file_for(self.feature, "idea")
        )
        written, self.later = self._split_by_stage()
        self.earlier = [source for source in written if source.kind != "adr"]
        self.planned = self._roadmap_goal()
        goal = self.planned.text if self.planned else ""
        describing = [source.path for source in written if source.traits.describes_work]
        name = "" if describing else self.name  # their titles hold it
        self.asked = f"{name}\n{request.about}\n{self.focus.text}\n{goal}"
        self.ranker = Ranker(
            index,
            self.asked,
            request.terms,
            like=describing,
            counts=Counter(index.stems(self.focus.changes)),
            hidden=self.later,
        )
        self.quoter = Quoter(index, self.ranker.worth)
        citing = f"{self.asked} {request.terms} {self.focus.cited_adrs}"
        self.asked_for = set(Citations(index).outright([], citing, self.folder))  # records, by key
        self.adrs, features = relate(self.ranker, self.feature, written, citing)
        self.closest = [row for row in features if row.related][: self.recipe.features]
        self.related_adrs = self._related_adrs()
        self.hits = self.ranker.passages(self.admits, also=[row.path for row in self.related_adrs])

    def _split_by_stage(self) -> tuple[list[Source], set[str]]:
        """A draft of this stage or a later one is not read, so that it cannot choose its own evidence."""
        sources = self.feature.sources if self.feature and not self._looks_back else []
        now = ORDER.get(self.request.stage, 0)
        written = [source for source in sources if ORDER.get(source.stage, now) < now]
        return written, {source.path for source in sources if self.is_own(source) and source not in written}

    def _related_adrs(self) -> list[Related]:
        parts = self.index.parts
        related = [row for row in self.adrs if row.cited or (row.related and self.admits(parts[row.path]))]
        return related[: max(self.recipe.adrs, sum(row.cited for row in related))]

    def bearing(self, statements: Iterable[Statement]) -> list[Statement]:
        """Those that share enough words with the work, best first."""
        fullest = max((hit.share for hit in self.hits), default=0)
        part = OF_FULLEST_BY_TERMS if self.request.terms.strip() else OF_FULLEST
        return self.ranker.closest(statements, max(LEAST_SHARE, part * fullest))

    @cached_property
    def own(self) -> list[Statement]:
        """What the feature said before this stage, strongest source first."""
        ranks = {source.path: standing(source) for source in self.earlier if self._in_hand(source)}
        return sorted(self.index.statements(ranks), key=lambda each: ranks[each.path])

    @cached_property
    def out_of_scope(self) -> set[str]:
        """The sources that govern none of the files in hand. Until those are known, any may apply."""
        if not (files := self.focus.all_files):
            return set()
        scopes, places = Scopes(self.index), [self.feature.path, *files] if self.feature else files
        return {path for path in self.index.sources if not scopes.governs(path, places)}

    @cached_property
    def project_wide(self) -> list[Source]:
        return [
            source for source in self.index.sources.values() if not source.feature and self.admits(source)
        ]

    @cached_property
    def governing(self) -> list["Governing"]:
        """What governs the files in hand. Among like ties, what the changed lines touch comes first."""
        if not self.focus.files:
            return []
        from sdd.packs.why.why import DECLARED, Place, governing

        files = [path for path in self.focus.files if not is_document(path)] or self.focus.files
        rows, _ = governing(self.index, list(map(Place, files)), MOST_GOVERNING, once=True)
        if not self.focus.diff:
            return rows
        spoken = Counter[str]()

        def order(row: "Governing") -> tuple[int, bool, float]:
            source = self.index.source_of(row.statement)
            spoken[source.key] += 1
            return spoken[source.key], row.via not in DECLARED, -self.ranker.worth(row.statement.text)

        return sorted(rows, key=order)

    def is_own(self, source: Source) -> bool:
        """One of the feature's documents. An ADR is the project's, wherever it lies."""
        if self.feature is None or self._looks_back:
            return False
        return source.feature == self.feature.path and source.kind != "adr"

    def admits(self, source: Source) -> bool:
        """Whether a source from outside the feature may be quoted."""
        if source.path in self.later or source.path in self.out_of_scope or self.is_own(source):
            return False
        return not source.is_retired or (source.state == "rejected" and source.kind == "adr")

    def goal_among(self, statements: list[Statement]) -> Statement | None:
        """What a feature is for, from the document that is best placed to say."""
        goals = [each for each in statements if each.type == "goal"]
        goals.sort(key=lambda goal: _PROBLEM.opens(goal.section.lower()))
        for kind in KINDS_FOR["goal"]:
            for goal in goals:
                if self.index.source_of(goal).kind == kind:
                    return goal
        return None

    def _in_hand(self, source: Source) -> bool:
        """Of the plans, an execution pack reads only its own task's."""
        task = self.focus.task
        stands = not source.is_retired or source.state_from == "archive"  # for its own feature
        return stands and (source.kind != "tasks" or not task or source.path == task.path)

    def _roadmap_goal(self) -> Statement | None:
        """Before a phase has documents, the roadmap is all that says what it is for."""
        if self.earlier or not self.feature or not self.feature.kit.roadmap:
            return None
        from sdd.index.roadmap import entry_of

        entry = entry_of(self.index, self.feature)
        if not entry or entry.path not in self.index.sources:
            return None
        goal, line = entry.field(*_GOAL.phrases)
        text = clip(plain(redact(goal or entry.summary)))
        return Statement("goal", text, line, path=entry.path) if text else None
