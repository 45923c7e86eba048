"""What one pack stands on: the feature's own documents, and what ranks closest to them."""

from collections.abc import Iterable
from functools import cached_property

from sdd.core.redact import redact
from sdd.graph.precedence import standing
from sdd.graph.ranking import Ranker
from sdd.graph.related import relate
from sdd.graph.scope import Scopes
from sdd.index.index import Index
from sdd.model.source import Source
from sdd.model.stages import ORDER
from sdd.model.statement import Statement
from sdd.packs.focus import focus_of
from sdd.packs.model import Item, Request
from sdd.packs.recipes import RECIPES
from sdd.packs.relevance import Relevance

OWN = "the feature's own document"
_STATING_GOALS = ("prd", "idea", "context", "spec", "techspec", "tasks")


class Ground:
    def __init__(self, index: Index, request: Request) -> None:
        self.index, self.request = index, request
        self.feature, self.recipe = request.feature, RECIPES[request.stage]
        self.name = self.feature.name if self.feature else request.name
        self.focus = focus_of(index, request)
        sources = self.feature.sources if self.feature else []
        before = ORDER[request.stage]
        self.earlier = [s for s in sources if ORDER.get(s.stage, before) < before and s.kind != "adr"]
        self.planned = self._roadmap_goal()
        asked = f"{self.name} {request.about} {self.focus.text} {self.planned.text if self.planned else ''}"
        written = [s for s in sources if ORDER.get(s.stage, before) < before]
        hidden = [s.path for s in sources if s not in written]
        like = [s.path for s in written if s.traits.describes_work]
        ranker = Ranker(index, asked, like=like, hidden=hidden)
        self.ranked_adrs, features = relate(ranker, self.feature, written, f"{asked} {self.focus.cited_adrs}")
        self.closest = [row for row in features if row.related][: self.recipe.features]
        self.out_of_scope = self._out_of_scope()
        related = [
            row
            for row in self.ranked_adrs
            if row.related and (row.cited or row.path not in self.out_of_scope)
        ]
        self.adrs = related[: max(self.recipe.adrs, sum(row.cited for row in related))]

        whole = index.statements([source.path for source in sources])
        ranks = {source.path: standing(source) for source in self.earlier if self._in_hand(source)}
        self.own = sorted((each for each in whole if each.path in ranks), key=lambda each: ranks[each.path])
        self.relevance = Relevance(index, asked, self.own, whole)
        self._read: dict[tuple[tuple[str, ...], str], list[Statement]] = {}

    def _out_of_scope(self) -> set[str]:
        """The sources that govern none of the files in hand. Until those are known, any may apply."""
        files = [path for path, _, _ in self.focus.diff.files] if self.focus.diff else self.focus.files
        if not files or not self.feature:
            return set()
        scopes, places = Scopes(self.index), [self.feature.path, *files]
        return {path for path in self.index.sources if not scopes.governs(path, places)}

    def _roadmap_goal(self) -> Item | None:
        """Before a GSD phase has documents, the roadmap is all that says what it is for."""
        if self.earlier or not self.feature or not self.feature.kit.roadmap:
            return None
        from sdd.graph.roadmap import entry_of
        from sdd.read.prose import clip, plain

        entry = entry_of(self.index, self.feature)
        if not entry or entry.path not in self.index.sources:
            return None
        goal, line = entry.field("goal", "objetivo")
        text = clip(plain(redact(goal or entry.summary)))
        return (
            Item("goal", text, entry.path, f"{entry.path}:{line}", reason="states the phase's goal")
            if text
            else None
        )

    def _in_hand(self, source: Source) -> bool:
        """Of the plans, an execution pack reads only its own task's."""
        task = self.focus.task
        return not source.is_retired and (source.kind != "tasks" or not task or source.path == task.path)

    def is_own(self, path: str) -> bool:
        return self.feature is not None and self.index.sources[path].feature == self.feature.path

    def read(self, sources: Iterable[Source], origin: str) -> list[Statement]:
        """The learnings of these sources, of the types that the recipe takes from `origin`."""
        paths = tuple(source.path for source in sources if not source.is_retired)
        if (paths, origin) not in self._read:
            slots = (slot for slot in self.recipe.slots if slot.origin == origin)
            types = {wanted.partition(":")[0] for slot in slots for wanted in slot.wanted.split()}
            self._read[paths, origin] = self.index.statements(paths, types) if paths else []
        return self._read[paths, origin]

    def project_wide(self, kinds: tuple[str, ...], origin: str) -> list[Statement]:
        return self.read((source for source in self._shared if source.kind in kinds), origin)

    @cached_property
    def _shared(self) -> list[Source]:
        sources = self.index.sources.values()
        return [source for source in sources if not source.feature and source.path not in self.out_of_scope]

    @cached_property
    def from_adrs(self) -> dict[str, list[Statement]]:
        held: dict[str, list[Statement]] = {row.path: [] for row in self.adrs}
        for each in self.index.statements(list(held)):
            held[each.path].append(each)
        return held

    @cached_property
    def governing(self) -> list[tuple[Statement, str]]:
        """What governs the files in hand, each with its file."""
        from sdd.code.why import Place, governing

        files = [path for path in self.focus.files if not path.endswith(".md")] or self.focus.files
        rows, _ = governing(self.index, list(map(Place, files)), 60, once=True)
        return [(row.statement, row.path) for row in rows if not row.is_guess]

    def first_goal(self, learnings: list[Statement]) -> Statement | None:
        """What a feature is for, from the document that is best placed to say."""
        goals = [(self.index.source_of(each).kind, each) for each in learnings if each.type == "goal"]
        goals.sort(key=lambda pair: pair[1].section.lower().startswith("probl"))
        return next((goal for best in _STATING_GOALS for kind, goal in goals if kind == best), None)
