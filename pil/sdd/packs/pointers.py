"""What a pack points to rather than repeats: documents to read, commands to run, and trackers."""

import posixpath
from collections import Counter
from collections.abc import Iterator
from typing import Any

from sdd.core.text import one_line
from sdd.graph.labels import label_of
from sdd.graph.tasks import summary_of
from sdd.model.source import Source
from sdd.model.statement import Statement
from sdd.packs.ground import OWN, Ground
from sdd.packs.model import Item

READABLE = 12_000  # tokens; a longer document is never "read in full"
MOST_DOCUMENTS = 8
MOST_COMMANDS = 5
_NOT_TRACKERS = ("artifacts", "version")


def reading_list(ground: Ground) -> list[Item]:
    index, focus = ground.index, ground.focus
    sources = [s for kind in ground.recipe.read for s in ground.earlier if s.kind == kind]
    sources = (
        sources
        or [s for s in ground.earlier if s.kind in ("idea", "techspec", "prd") and not focus.task][-1:]
    )
    items = [_pointer(ground, source, OWN) for source in sources]
    if task := focus.task:
        source = index.source_of(task)
        items = [_pointer(ground, source, "holds the task")]
        if sum(other.path == task.path for other in focus.tasks) > 1:
            size = source.size * (task.end - task.line + 1) // source.lines
            items[0].place, items[0].text, items[0].role = (
                f"{task.path}:{task.line}-{task.end}",
                f"{size // 4 + 1:,}",
                "",
            )
        summaries = (index.sources.get(summary_of(other.path)) for other in focus.needs)
        items += [
            _pointer(ground, summary, "reports a task that this one needs")
            for summary in summaries
            if summary
        ]
    for position, item in enumerate(items):
        item.priority, item.order = 0.02 + 0.1 * position, (position,)
    return items[:MOST_DOCUMENTS]


def _pointer(ground: Ground, source: Source, reason: str) -> Item:
    """Its text is its size in tokens."""
    size = source.size // 4 + 1
    role = "huge" if size > READABLE else ""
    label = label_of(ground.index, source)
    return Item(
        "read", f"{size:,}", source.path, source.path, role=role, label=label, reason=reason, own=True
    )


def validation(ground: Ground) -> list[Item]:
    """The task's own commands, then the project's standing ones, then what this and like features ran."""
    index, task = ground.index, ground.focus.task
    if ground.request.stage in ("idea", "prd", "discuss", "memory"):
        return []
    near = {""} | {posixpath.dirname(path) for path in ground.focus.files}
    standing = [
        source
        for source in index.sources.values()
        if source.kind == "promoted"
        or (source.kind in ("rules", "manifest") and _applies(posixpath.dirname(source.path), near))
    ]
    closest = index.feature_at(ground.closest[0].path) if ground.closest else None
    groups = (
        ([s.path for s in standing if s.kind != "manifest"], 2),
        ([s.path for s in ground.earlier if not task or s.kind != "tasks"], 2),
        ([s.path for s in standing if s.kind == "manifest"], 2),
        ([s.path for s in closest.of_kind("review", "execution", "memory")] if closest else [], 1),
    )
    found = [(text, task.path, line) for text, line in task.commands[:4]] if task else []
    for paths, limit in groups:
        seen = {text for text, _, _ in found}
        fresh = [each for each in _most_used(index.statements(paths, ["command"])) if each.text not in seen]
        found += [(each.text, each.path, each.line) for each in fresh[:limit]]
    items = [Item("validation", text, path, f"{path}:{line}") for text, path, line in found]
    for position, item in enumerate(items):
        item.reason, item.priority, item.order = (
            "gives a command to check the work",
            0.3 + 0.2 * position,
            (position,),
        )
    return items[: MOST_COMMANDS + bool(task)]


def _applies(folder: str, near: set[str]) -> bool:
    """A nested AGENTS.md or manifest speaks for its own folder only."""
    return not folder or folder[0] == "." or any(f"{other}/".startswith(f"{folder}/") for other in near)


def _most_used(commands: list[Statement]) -> list[Statement]:
    uses = Counter(each.text for each in commands)
    first = {each.text: each for each in reversed(commands)}
    return sorted(
        first.values(), key=lambda each: (-uses[each.text], "test" not in each.text, each.path, each.line)
    )


def trackers(ground: Ground) -> list[Item]:
    """Links in the feature's map. They are pointers only: nothing is fetched."""
    maps = ground.feature.of_kind("map") if ground.feature else []
    found = [(source, pair) for source in maps for pair in _links(source.map, "", False)]
    return [
        Item(
            "pointers",
            one_line(f"{key}: {value}")[:300],
            source.path,
            source.path,
            reason="links to a tracker",
            priority=0.9,
        )
        for source, (key, value) in found[:5]
    ]


def _links(value: Any, key: str, in_tracker: bool) -> Iterator[tuple[str, str]]:
    in_tracker = in_tracker or key.startswith(("tracker", "link", "issue", "jira", "ticket"))
    if isinstance(value, dict):
        for inner, item in value.items():
            yield from _links(item, inner, in_tracker) if in_tracker or inner not in _NOT_TRACKERS else ()
    elif isinstance(value, list):
        for item in value:
            yield from _links(item, key, in_tracker)
    elif value and (in_tracker or value.startswith(("http://", "https://"))):
        yield key, value
