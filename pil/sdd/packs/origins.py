"""Where a pack's statements come from. Each origin gives its candidates best first, with the reason."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import zip_longest

from sdd.analysis.precedence import standing
from sdd.analysis.ranking import Ranked, rank
from sdd.core.stages import ORDER
from sdd.core.text import fold, slugify
from sdd.learnings.index import Index
from sdd.learnings.model import Learning
from sdd.packs.focus import Focus
from sdd.packs.model import Request
from sdd.packs.recipes import RECIPES, Slot
from sdd.packs.relevance import Relevance
from sdd.sources.ids import id_key
from sdd.sources.model import Source

Candidates = Iterator[tuple[Learning, str]]
_RULES = ("rules", "semantic", "project", "spec", "procedural")
_HISTORY = ("episodic", "compacted", "raw", "events")
_HAND_OVER = re.compile(r"\b(?:defer|left|postpon|moved?|belongs|owns|adiad|fica|deixad)")
_STATING = ("prd", "idea", "context", "spec", "techspec", "tasks")
_LASTING = ("rules", "semantic", "promoted", "context", "techspec", "execution", "review", "memory")
VERY_CLOSE = 0.1  # similarity of two features
OWN = "the feature's own document"


def is_retired(source: Source) -> bool:
    return source.state in ("superseded", "rejected")


def first_goal(index: Index, learnings: list[Learning]) -> Learning | None:
    """What a feature is for, from the document that is best placed to say."""
    goals = [each for each in learnings if each.type == "goal" and index.sources[each.path].kind in _STATING]
    return min(goals, key=lambda each: _STATING.index(index.sources[each.path].kind), default=None)


class Origins:
    def __init__(self, index: Index, request: Request, focus: Focus) -> None:
        self.index, self.request, self.focus = index, request, focus
        self.feature, self.recipe = request.feature, RECIPES[request.stage]
        self.name = self.feature.name if self.feature else request.name
        asked = f"{self.name} {request.about} {focus.text}"
        cited = (
            " ".join(f"ADR-{ref}" for ref in focus.task.learning.extra.get("adrs", ())) if focus.task else ""
        )
        self.ranking = rank(index, self.feature, request.stage, f"{asked} {cited}")
        self.closest = [row for row in self.ranking.features if row.related][: self.recipe.features]
        self.earlier = [
            source
            for source in (self.feature.sources if self.feature else ())
            if ORDER.get(source.stage, len(ORDER)) < ORDER[request.stage] and source.kind != "adr"
        ]
        self.pooled: set[str] = set()  # every source whose statements were weighed
        self._whole = (
            index.learnings([source.path for source in self.feature.sources]) if self.feature else []
        )
        self.relevance = Relevance(index, asked, self.own, self._whole)
        related = [row for row in self.ranking.adrs if row.related]
        self.adrs = related[: max(self.recipe.adrs, sum(row.cited for row in related))]

    def candidates(self, slot: Slot) -> Candidates:
        wanted = set(slot.wanted.split())
        origin: Callable[[Callable[[Learning], bool]], Candidates] = getattr(self, f"_{slot.origin}")
        return origin(lambda each: (f"{each.type}:{each.role}" if each.role else each.type) in wanted)

    def read(self, sources: list[Source], origins: tuple[str, ...] = ()) -> list[Learning]:
        """The learnings of these sources; with `origins`, only the types that their slots want."""
        paths = [source.path for source in sources if source.state != "superseded"]
        slots = [slot for slot in self.recipe.slots if slot.origin in origins]
        types = {wanted.partition(":")[0] for slot in slots for wanted in slot.wanted.split()}
        if not paths or (origins and not types):
            return []
        self.pooled.update(paths)
        return self.index.learnings(paths, types or None)

    @cached_property
    def own(self) -> list[Learning]:
        """Strongest source first. Of the plans, an execution pack reads only the one in hand."""
        task = self.focus.task
        sources = [
            s
            for s in self.earlier
            if not is_retired(s) and (s.kind != "tasks" or not task or s.path == task.path)
        ]
        ranks = {source.path: standing(source) for source in sources}
        self.pooled.update(ranks)
        return sorted((each for each in self._whole if each.path in ranks), key=lambda each: ranks[each.path])

    @cached_property
    def from_adrs(self) -> dict[str, list[Learning]]:
        held: dict[str, list[Learning]] = {row.path: [] for row in self.adrs}
        for each in self.read([self.index.sources[path] for path in held]):
            held[each.path].append(each)
        return held

    def _project_wide(self, kinds: tuple[str, ...], *origins: str) -> list[Learning]:
        sources = [
            s for s in self.index.sources.values() if s.kind in kinds and not s.feature and not is_retired(s)
        ]
        return self.read(sources, origins)

    @cached_property
    def _rule_pool(self) -> list[Learning]:
        return self._project_wide(_RULES, "rules")

    @cached_property
    def _precedent_pool(self) -> list[tuple[Ranked, list[Learning]]]:
        pools = []
        for row in self.closest:
            other = self.index.feature_at(row.path)
            sources = (
                [s for s in other.sources if s.kind not in ("adr", "note") and not is_retired(s)]
                if other
                else []
            )
            pools.append((row, self.read(sources, ("precedent",))))
        return pools

    @cached_property
    def _governing_pool(self) -> list[tuple[Learning, str]]:
        from sdd.analysis.why import governing

        found = []
        code = [path for path in self.focus.files if not path.endswith(".md")]
        for row in governing(self.index, code or self.focus.files):
            source = self.index.sources[row.learning.path]
            # Many features pass through one file. What they said of it must also bear on this work.
            bears = (
                source.kind in _LASTING and self.relevance.score(row.learning) >= self.relevance.related / 2
            )
            if source.kind == "adr" or (bears and (source in self.earlier or not self.is_own(source.path))):
                found.append((row.learning, f"governs {row.path}"))
        return found

    def is_own(self, path: str) -> bool:
        return self.feature is not None and self.index.sources[path].feature == self.feature.path

    def _own(self, wanted: Callable[[Learning], bool]) -> Candidates:
        return ((each, OWN) for each in self.own if wanted(each))

    def _near(self, wanted: Callable[[Learning], bool]) -> Candidates:
        return ((each, OWN) for each in self.relevance.best_first(filter(wanted, self.own), 1))

    def _cited(self, wanted: Callable[[Learning], bool]) -> Candidates:
        cited = (
            set(map(id_key, self.focus.task.learning.extra.get("cites", ()))) if self.focus.task else set()
        )
        shared = self._project_wide(("spec",), "cited") if cited else []  # GSD keeps requirements there
        for each in [*self.own, *shared] if cited else ():
            if self.index.sources[each.path].kind in ("tasks", "research"):
                continue  # these only repeat it
            if each.ref and wanted(each) and id_key(each.ref) in cited:
                cited.remove(id_key(each.ref))
                yield each, "cited by the task"

    def _adrs(self, wanted: Callable[[Learning], bool]) -> Candidates:
        in_force = [row for row in self.adrs if self.index.sources[row.path].state == "approved"]
        lists = [
            [
                (each, row.reason)
                for each in self.relevance.best_first(filter(wanted, self.from_adrs[row.path]))[:2]
            ]
            for row in in_force[:5]
        ]
        return (pair for turn in zip_longest(*lists) for pair in turn if pair)

    def _rules(self, wanted: Callable[[Learning], bool]) -> Candidates:
        found = self.relevance.best_first(filter(wanted, self._rule_pool), 1.2)
        return ((each, "a project-wide source that shares terms with this work") for each in found)

    def _profile(self, wanted: Callable[[Learning], bool]) -> Candidates:
        pool = self._project_wide(("promoted", "project", "rules"), "profile")
        profile = [
            each
            for each in pool
            if re.search(r"(?:project(?:-profile)?|product|^agents)\.md$", each.path.lower())
        ]
        return ((each, "describes the product") for each in profile if wanted(each))

    def _promoted(self, wanted: Callable[[Learning], bool]) -> Candidates:
        found = self.relevance.best_first(filter(wanted, self._project_wide(("promoted",), "promoted")))
        return ((each, "promoted to a standing rule") for each in found)

    def _history(self, wanted: Callable[[Learning], bool]) -> Candidates:
        found = self.relevance.best_first(filter(wanted, self._project_wide(_HISTORY, "history")), 1)
        return ((each, "memory that shares terms with this work") for each in found)

    def _precedent(self, wanted: Callable[[Learning], bool]) -> Candidates:
        scored = []
        for row, pool in self._precedent_pool:
            fitting = list(filter(wanted, pool))
            if goal := first_goal(self.index, fitting):
                found = [goal]
            else:
                found = self.relevance.best_first(fitting, 0.6 if row is self.closest[0] else 1)
            if row is self.closest[0] and row.similarity >= VERY_CLOSE:
                # A decision says how, so it seldom repeats the words of the feature that it will bind.
                decided = self.relevance.best_first(each for each in fitting if each.type == "decision")
                found += [each for each in decided[:3] if each not in found]
            nearness = (row.score / self.closest[0].score) ** 0.5
            # Each further statement from one feature counts for less, so that the others are heard.
            scored += [
                (nearness * self.relevance.score(each) * 0.85**n, each) for n, each in enumerate(found[:20])
            ]
        return (
            (each, "from one of the closest features")
            for _, each in sorted(scored, key=lambda pair: -pair[0])
        )

    def _handed(self, wanted: Callable[[Learning], bool]) -> Candidates:
        number = self.feature.number.lstrip("0") if self.feature else ""
        name = fold(self.name)
        patterns = {self.name: rf"\b{re.escape(name)}\b"} if len(name) > 3 else {}
        if self.feature and number:
            unit = "phase|fase" if self.feature.layout == "gsd" else "epic|feature|spec"
            lead = "" if not number[-1].isdigit() else f"(?:{unit}) #?0*"
            patterns[number] = rf"\b{lead}{re.escape(fold(number))}\b(?![.-]\d)"
        if self.feature and "-" in self.feature.slug:
            patterns[self.feature.slug] = re.escape(slugify(self.feature.slug))
        for needle, pattern in patterns.items():
            for each in self.index.containing(needle, ("pending", "rejected_option", "decision")):
                source, text = self.index.sources[each.path], fold(each.text)
                if (
                    not wanted(each)
                    or self.is_own(each.path)
                    or is_retired(source)
                    or not re.search(pattern, text)
                ):
                    continue
                handed = each.type == "pending" or each.role == "deferred" or _HAND_OVER.search(text)
                if handed and (not source.feature or source.feature in self._before):
                    yield each, "hands work to this feature by name"

    @cached_property
    def _before(self) -> set[str]:
        paths = [feature.path for feature in self.index.features]
        placed = self.feature and (self.feature.number or self.feature.date)
        return set(paths[: paths.index(self.feature.path)] if self.feature and placed else paths)

    def _governing(self, wanted: Callable[[Learning], bool]) -> Candidates:
        return (pair for pair in self._governing_pool if wanted(pair[0]))
