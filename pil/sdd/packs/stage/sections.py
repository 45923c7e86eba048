"""A pack's own sections: those that `knowledge/packs.toml` lists by type, and those of the step in hand."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from sdd.core.escaping import markdown_code
from sdd.core.globs import matches
from sdd.core.knowledge import table
from sdd.core.knowledge.words import Words
from sdd.core.redact import redact
from sdd.core.text import fold, one_line
from sdd.index.features.revisions import requirements_of
from sdd.index.features.tasks import summary_of
from sdd.index.search.quoting import QUOTE, label_of
from sdd.index.search.ranking import closest_first
from sdd.packs.choice import Pick
from sdd.packs.lines import Line, distinct, quoted
from sdd.packs.stage.work import Work, files_of
from sdd.read.model.ids import id_key
from sdd.read.model.passage import Passage, Task
from sdd.read.model.source import Source
from sdd.read.text.prose import clip

RECIPES = table("packs")
NEAR, BEARS = 0.1, 0.3  # the share of the query that a statement needs: the feature's own, and another's
SHORTEST_LOCKED = 120  # characters
READABLE = 12_000  # tokens; a longer document is never to be read whole
MOST = 8  # documents, steps, or conditions for being done
MOST_FILES = 15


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
    return Pick(statement, slot.origin)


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


def reading_list(work: Work) -> list[Line]:
    """An execution pack names its task and the reports of those before it; others, the earlier documents."""
    if task := work.task:
        plan = work.index.source_of(task)
        lines = [_to_read(work, plan, plan.size, plan.path)]
        if sum(other.path == task.path for other in work.tasks) > 1:
            size = plan.size * (task.end - task.line + 1) // plan.lines
            lines = [_to_read(work, plan, size, f"{task.path}:{task.line}-{task.end}")]
        sources = list(filter(None, (work.index.sources.get(summary_of(each.path)) for each in work.needs)))
    else:
        kinds, instead = RECIPES[work.stage].get("read", ()), RECIPES["kinds"]["read_instead"]
        sources = [source for kind in kinds for source in work.earlier if source.kind == kind]
        lines, sources = [], sources or [source for source in work.earlier if source.kind in instead][-1:]
    return [*lines, *(_to_read(work, source, source.size, source.path) for source in sources)][:MOST]


def _to_read(work: Work, source: Source, size: int, place: str) -> Line:
    """Its text is its size in tokens."""
    tokens, label = size // 4 + 1, label_of(work.index, source)
    return Line(
        "read", f"{tokens:,}", source.path, place, label, role="huge" * (tokens > READABLE), reason="own"
    )


def changed_lines(work: Work) -> Iterator[Line]:
    """The requirements that later artifacts are behind on."""
    for each in requirements_of(work.index, work.feature).revisions() if work.feature else ():
        text, label = clip(redact(each.text)) or each.id, label_of(work.index, work.index.sources[each.path])
        place = f"{each.path}:{each.line}"
        yield Line(
            "changed", text, each.path, place, label, "requirement", each.change, each.id, reason="changed"
        )


def task_lines(work: Work) -> list[Line]:
    """Each has a role that says which part of the task it is."""
    if not (task := work.task):
        return []
    parts = [
        ("title", task.title),
        ("prompt", task.prompt),
        ("needs", ", ".join(other.id for other in work.needs if other.done)),
        ("waits", ", ".join(other.id for other in work.needs if not other.done)),
        ("files", _listed(list(files_of(task)))),
        *(("step", text) for text in task.steps[:MOST]),
        *(("done_when", text) for text in task.done_when[:MOST]),
    ]
    return [_of_task("task", task, role, text) for role, text in parts if text]


def promise_lines(work: Work) -> list[Line]:
    """What the tasks say must be true when they are done, for a feature that has no criteria."""
    promises = ((task, text) for task in work.tasks for text in task.done_when[:3])
    return [_of_task("criteria", task, "done_when", f"{task.id}: {text}") for task, text in promises][
        :MOST_FILES
    ]


def diff_lines(work: Work) -> list[Line]:
    """Files that no task names come first, and a feature's own documents last."""
    named = [name for task in work.tasks for name in files_of(task)]
    by_role: dict[str, list[Line]] = {"unplanned": [], "": [], "artifact": []}
    for path, added, removed in work.change.diff:
        role = ""
        if path in work.index.sources and work.index.sources[path].feature:
            role = "artifact"
        elif named and not any(_is_named(path, name) for name in named):
            role = "unplanned"
        text = f"+{added} -{removed}" if added or removed else ""
        by_role[role].append(Line("diff", text, place=one_line(path), role=role))
    return [line for lines in by_role.values() for line in lines][:MOST_FILES]


def idle_lines(work: Work) -> Iterator[Line]:
    """Tasks that are done, although files that they were to change are as they were."""
    changed = work.change.files
    for task in work.tasks if work.change.base else ():
        untouched = [name for name in files_of(task) if not any(_is_named(path, name) for path in changed)]
        # A path in a title may be only something to read, so it counts if nothing at all changed.
        if task.done and untouched and (task.files or len(untouched) == len(files_of(task))):
            yield _of_task("idle", task, "idle", _listed(untouched))


def tracker_lines(work: Work) -> list[Line]:
    """Links in the feature's map. They are pointers only: nothing is fetched."""
    maps = work.feature.of_kind("map") if work.feature else []
    links = [(each.path, one_line(link)[:300]) for each in maps for link in _links(each.map, "", False)]
    return [Line("pointers", link, path, path, reason="tracker") for path, link in links[:5]]


def _links(value: Any, key: str, in_tracker: bool) -> Iterator[str]:
    in_tracker = in_tracker or key.startswith(("tracker", "link", "issue", "jira", "ticket"))
    if isinstance(value, dict):
        for inner, item in value.items():
            if in_tracker or inner != "artifacts":
                yield from _links(item, inner, in_tracker)
    elif isinstance(value, list):
        for item in value:
            yield from _links(item, key, in_tracker)
    elif value and (in_tracker or value.startswith(("http://", "https://"))):
        yield f"{key}: {value}"


def _is_named(path: str, name: str) -> bool:
    """A task may give a folder or a glob, and may leave out the folders above."""
    return f"/{path}".endswith(f"/{name}") or matches(f"**/{name}", path)


def _listed(files: list[str]) -> str:
    return ", ".join(map(markdown_code, files[:MOST_FILES]))


def _of_task(section: str, task: Task, role: str, text: str) -> Line:
    return Line(section, text, task.path, task.statement.place, "", "task", role, task.id, reason="task")
