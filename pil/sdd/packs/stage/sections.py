"""The sections that a stage asks for by type, as `knowledge/packs.toml` lists them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from sdd.core.knowledge import table
from sdd.core.knowledge.words import Words
from sdd.core.text import fold
from sdd.index.search.quoting import QUOTE
from sdd.index.search.ranking import closest_first
from sdd.packs.choice import Pick
from sdd.packs.lines import Line, distinct, quoted
from sdd.packs.stage.work import Work
from sdd.read.model.ids import id_key
from sdd.read.model.passage import Passage
from sdd.read.model.source import Source

RECIPES = table("packs")
NEAR, BEARS = 0.1, 0.3  # the share of the query that a statement needs: the feature's own, and another's
SHORTEST_LOCKED = 120  # characters


class Slot(NamedTuple):
    section: str
    origin: str  # a key of _ORIGINS
    wanted: str  # `type`, or `type:role`, separated by spaces
    limit: int

    @property
    def types(self) -> set[str]:
        return {wanted.partition(":")[0] for wanted in self.wanted.split()}

    def takes(self, statement: Passage) -> bool:
        return f"{statement.type}:{statement.role}".rstrip(":") in self.wanted.split()


def section_lines(work: Work, budget: int) -> tuple[list[Line], Counter[str]]:
    """The lines of each slot in turn, and by section how many of the feature's own had no room."""
    recipe = RECIPES[work.stage]
    shared = [row for name in recipe.get("with", ()) for row in RECIPES["shared"][name]]
    lines: list[Line] = []
    more = Counter[str]()
    for slot in map(Slot._make, [*shared, *recipe["slots"]]):
        found = list(_ORIGINS[slot.origin](work, slot))
        # The opening of every locked decision serves better than the whole of a few.
        limit = max(SHORTEST_LOCKED, budget // max(len(found), 1)) if slot.section == "locked" else QUOTE
        picks = (_pick(work, slot, each) for each in found)
        quotes = (quoted(work.index, work.query, pick, slot.section, limit) for pick in picks)
        is_precedent = slot.origin in ("closest", "bearing")
        lines += [
            line._replace(is_precedent=is_precedent) for line in islice(distinct(quotes, lines), slot.limit)
        ]
        if slot.origin in ("own", "cited_by_task"):
            more[slot.section] += max(len(found) - slot.limit, 0)
    return lines, +more


def _pick(work: Work, slot: Slot, statement: Passage) -> Pick:
    """In the feature's own sections, an ID says as much as the heading above it."""
    source = work.index.source_of(statement)
    if statement.ref and statement.lead == statement.section and work.is_own(source):
        statement = statement._replace(lead="")
    return Pick(source, statement, slot.origin)


def goal_of(work: Work, statements: Iterable[Passage]) -> Passage | None:
    """What a feature is for, from the document that is best placed to say."""
    kinds, problem = RECIPES["kinds"]["goal"], Words("fields.problem")

    def order(goal: Passage) -> tuple[int, bool]:
        return kinds.index(work.index.source_of(goal).kind), problem.opens(goal.section.lower())

    goals = [each for each in statements if each.type == "goal" and work.index.source_of(each).kind in kinds]
    return min(goals, key=order, default=None)


def _own(work: Work, slot: Slot) -> Iterable[Passage]:
    """What the feature's earlier documents say, strongest first."""
    return filter(slot.takes, work.own)


def _near(work: Work, slot: Slot) -> Iterable[Passage]:
    """Of that, what is closest to the task. A task that cites its criteria needs no others."""
    if slot.section == "criteria" and work.task and work.task.statement.cites:
        return []
    return closest_first(work.query, _own(work, slot), NEAR)


def _cited_by_task(work: Work, slot: Slot) -> Iterator[Passage]:
    """Some kits keep their requirements outside the feature."""
    cited = set(map(id_key, work.task.statement.cites if work.task else ()))
    specs = (each for each in work.index.sources.values() if each.kind == "spec" and not each.feature)
    for each in [*_own(work, slot), *_read(work, slot, specs)] if cited else ():
        is_copy = work.index.source_of(each).kind in RECIPES["kinds"]["copies"]
        if id_key(each.ref) in cited and not is_copy:
            cited.remove(id_key(each.ref))
            yield each


def _profile(work: Work, slot: Slot) -> Iterable[Passage]:
    """What describes the product as a whole."""
    names = table("files")["profiles"]
    sources = (source for source in work.index.sources.values() if not source.feature)
    return _read(work, slot, (each for each in sources if each.path.lower().rpartition("/")[2] in names))


def _closest(work: Work, slot: Slot) -> Iterable[Passage]:
    """What the closest features are for, whom they serve or what they decided, whatever its words."""
    said = [_read(work, slot, feature.sources) for feature in work.closest]
    if "goal" in slot.types:
        return filter(None, (goal_of(work, statements) for statements in said))
    return closest_first(work.query, [each for statements in said for each in statements])


def _bearing(work: Work, slot: Slot) -> Iterable[Passage]:
    """What the closest features and the promoted documents say that shares words with the work."""
    sources = [source for feature in work.closest for source in feature.sources if source.kind != "tasks"]
    sources += [source for source in work.index.sources.values() if source.kind == "promoted"]
    return closest_first(work.query, _read(work, slot, sources), BEARS)


def _handed(work: Work, slot: Slot) -> Iterator[Passage]:
    """What other features deferred or left pending that names this one, or its number."""
    names = [re.escape(fold(work.name)) if len(work.name) > 3 else "(?!)"]
    if feature := work.feature:
        if number := feature.number.lstrip("0"):
            unit = Words(f"units.{feature.kit.unit}").pattern
            names.append(f"(?:{unit}) #?0*" * number[-1].isdigit() + re.escape(fold(number)))
        if "-" in feature.slug:
            names.append(re.escape(fold(feature.slug)))
    naming = re.compile(rf"\b(?:{'|'.join(names)})\b(?![.-]\d)")
    for each in filter(slot.takes, work.index.statements(types=slot.types)):
        if naming.search(fold(each.text)) and work.admits(work.index.source_of(each)):
            yield each


def _read(work: Work, slot: Slot, sources: Iterable[Source]) -> list[Passage]:
    paths = [source.path for source in sources if work.admits(source)]
    return list(filter(slot.takes, work.index.statements(paths, slot.types)))


# Each gives a slot's statements, best first. Its name is the manifest's reason for quoting them.
_ORIGINS: dict[str, Callable[[Work, Slot], Iterable[Passage]]] = {
    "own": _own,
    "near": _near,
    "cited_by_task": _cited_by_task,
    "profile": _profile,
    "closest": _closest,
    "bearing": _bearing,
    "handed": _handed,
}
