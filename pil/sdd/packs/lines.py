"""The lines of a brief or a pack: quotes of what was chosen, written within a budget.

Their order is their priority, so the longest start that fits is kept.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple

from sdd.core import templates
from sdd.core.errors import SddError
from sdd.core.project import Project
from sdd.core.redact import redact
from sdd.core.text import shortened, tokens
from sdd.index.conflicts import Conflict, around
from sdd.index.index import Index
from sdd.index.search.quoting import quote
from sdd.index.search.ranking import Query
from sdd.packs.choice import Pick
from sdd.read.model.passage import Passage
from sdd.read.model.shared import unsynced
from sdd.read.model.source import Source

RANKED = "binding"  # the ranked list's section, by the key under which users' templates print it
TITLES = "titles"
LONGEST, SHORTEST, TITLE = 900, 200, 70  # characters of a quote, and of a title
MIN_BUDGET = 500


class Line(NamedTuple):
    """Templates read the fields down to `sides`."""

    section: str
    text: str
    path: str = ""
    place: str = ""  # path:line, a range, or the path alone
    label: str = ""  # its source's kind and status
    type: str = ""
    role: str = ""
    ref: str = ""
    feature: str = ""  # the name of the feature that it comes from
    is_precedent: bool = False  # a stage asked other features for it
    remedy: str = ""
    sides: Sequence["Line"] = ()  # of a conflict
    reason: str = ""  # why its source is here: a key of `reasons` in the packs' words
    passage: Passage | None = None  # what it quotes

    @property
    def id(self) -> str:
        return self.passage.id if self.passage else self.place

    @property
    def size(self) -> int:
        """About how many bytes it takes."""
        own = len(f"{self.text}{self.place}{self.label}".encode()) + 9
        return own + sum(side.size for side in self.sides)


def quoted(index: Index, query: Query, pick: Pick, section: str, limit: int) -> Line:
    said = quote(index, pick.passage, query, limit)
    feature = index.feature_at(index.source_of(pick.passage).feature)
    return Line(
        section=section,
        text=said.text,
        path=pick.passage.path,
        place=said.place,
        label=said.label,
        type=pick.passage.type,
        role=pick.passage.role,
        ref=pick.passage.ref,
        feature=feature.name if feature else "",
        reason=pick.reason,
        passage=pick.passage,
    )


def ranked_list(
    index: Index, query: Query, picks: list[Pick], room: int, said: Iterable[Line] = ()
) -> list[Line]:
    """As many of the picks as fit in `room` tokens. The first matter most, so they are cut less."""
    limits = (max(SHORTEST, 2 * LONGEST // (2 + position)) for position in count())
    lines = (quoted(index, query, pick, RANKED, limit) for pick, limit in zip(picks, limits, strict=False))
    return within(distinct(lines, said), room)


def within(lines: Iterable[Line], budget: int) -> list[Line]:
    """The longest start that takes no more than about `budget` tokens."""
    kept, room = [], 4 * budget
    for line in lines:
        room -= line.size
        if room < 0:
            break
        kept.append(line)
    return kept


def distinct(lines: Iterable[Line], said: Iterable[Line] = ()) -> Iterator[Line]:
    """Without a passage that was quoted already, and without an exact copy of one."""
    seen = {mark for line in said for mark in _marks(line)}
    for line in lines:
        if seen.isdisjoint(_marks(line)):
            seen.update(_marks(line))
            yield line


def _marks(line: Line) -> tuple[str, str]:
    return line.id, line.passage.quote if line.passage else line.text


def settled(
    index: Index, lines: list[Line], claims: Iterable[Passage] = ()
) -> tuple[list[Line], list[Conflict]]:
    """The lines that no conflict contests, and the conflicts that touch the lines or the `claims`."""
    conflicts = around(index, [*claims, *(line.passage for line in lines if line.passage)])
    contested = {each.id for conflict in conflicts for each in conflict.contested}
    return [line for line in lines if line.id not in contested], conflicts


def conflict_lines(index: Index, conflicts: list[Conflict]) -> Iterator[Line]:
    """One line for each conflict, so that the budget keeps both sides or neither."""
    for conflict in conflicts:
        if conflict.kind == "superseded":  # the successor's label says all that is needed
            continue
        quotes = (quote(index, side) for side in conflict.sides)
        sides = [Line("conflicts", each.text, each.passage.path, each.place, each.label) for each in quotes]
        role = "blocking" if conflict.blocking else conflict.certainty
        yield Line("conflicts", conflict.why, role=role, ref=conflict.id, sides=sides, reason="conflict")


def titles(index: Index, sources: Iterable[Source], kept: list[Line], most: int) -> list[Line]:
    """The first sources that no line quotes, each by the name that `sdd show` takes."""
    passages = (line.passage for line in kept if line.passage)
    seen = {index.source_of(passage) for passage in passages}
    others = [source for source in dict.fromkeys(sources) if source not in seen][:most]
    return [_title(index, source) for source in others]


def _title(index: Index, source: Source) -> Line:
    """A file's name says what it is about, and a number does not."""
    is_named = source.kind == "remembered" or index.adrs.named(source.name) == [source]
    name = source.name if is_named else source.key
    title = source.short_title if (is_named and source.number) or source.is_entry else ""
    return Line(TITLES, shortened(title, TITLE), source.path, ref=name)


class Page(NamedTuple):
    text: str
    lines: list[Line]  # those that fit, then the titles
    cut: list[Line]


def budget_for(project: Project, stage: str, asked: int | None) -> int:
    budgets = project.config["budget"]
    budget: int = budgets.get(stage, budgets["default"]) if asked is None else asked
    if budget < MIN_BUDGET:
        raise SddError("budget", f"No pack fits in {budget} tokens", f"Give --budget {MIN_BUDGET} or more.")
    return budget


def render(
    index: Index,
    lines: list[Line],
    close: list[Source],
    most_titles: int,
    budget: int,
    write: Callable[[list[Line], list[Line]], str],
) -> Page:
    """The lines that fit, and the titles of the first `close` sources that none of them quotes."""
    kept = within(lines, budget)
    while True:
        shown, cut = [*kept, *titles(index, close, kept, most_titles)], lines[len(kept) :]
        text = write(shown, cut)
        over = tokens(text) - budget
        if over <= 0:
            return Page(text, shown, cut)
        if not kept:
            message = f"The frame alone needs {tokens(text):,} tokens"
            raise SddError("budget", message, "Give a larger --budget.")
        kept = within(kept[:-1], sum(line.size for line in kept) // 4 - over)


def written(project: Project, template: str, lines: list[Line], cut: list[Line], **variables: Any) -> str:
    """One of the packs' templates, filled in."""
    sections: dict[str, list[Line]] = {}
    for line in lines:
        sections.setdefault(line.section, []).append(line)
    names = [line.ref for line in cut if line.section in ("locked", "conflicts") and line.ref]
    variables |= {"sections": sections, "cut": {"count": len(cut), "binding": names, "titles": 0}}
    text = templates.render(project, f"packs/{template}.md.j2", unsynced=unsynced(project), **variables)
    return redact(text)
