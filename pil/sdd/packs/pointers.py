"""What a pack points to rather than repeats: documents to read, commands to run, and trackers."""

import posixpath
from collections import Counter
from collections.abc import Iterator
from typing import Any

from sdd.core.text import one_line
from sdd.index.labels import label_of
from sdd.index.related import Reason
from sdd.index.tasks import summary_of
from sdd.packs.model import Line
from sdd.packs.origins import OWN
from sdd.packs.recipes import KINDS_FOR
from sdd.packs.work import Work
from sdd.read.model.source import Source
from sdd.read.model.statement import Statement

READABLE = 12_000  # tokens; a longer document is never "read in full"
MOST_DOCUMENTS = 8
MOST_COMMANDS = 5
_NOT_TRACKERS = ("artifacts", "version")


def reading_list(work: Work) -> list[Line]:
    index, focus = work.index, work.focus
    sources = [s for kind in work.recipe.read for s in work.earlier if s.kind == kind]
    sources = (
        sources or [s for s in work.earlier if s.kind in KINDS_FOR["read_instead"] and not focus.task][-1:]
    )
    lines = [pointer(work, source, OWN) for source in sources]
    if task := focus.task:
        source = index.source_of(task)
        lines = [pointer(work, source, Reason("task"))]
        if sum(other.path == task.path for other in focus.tasks) > 1:
            size = source.size * (task.end - task.line + 1) // source.lines
            lines[0].place, lines[0].text, lines[0].role = (
                f"{task.path}:{task.line}-{task.end}",
                f"{size // 4 + 1:,}",
                "",
            )
        summaries = (index.sources.get(summary_of(other.path)) for other in focus.needs)
        lines += [pointer(work, summary, Reason("needed")) for summary in summaries if summary]
    for position, line in enumerate(lines):
        line.priority, line.order = 0.02 + 0.1 * position, (position,)
    return lines[:MOST_DOCUMENTS]


def pointer(work: Work, source: Source, reason: Reason) -> Line:
    """Its text is its size in tokens."""
    size = source.size // 4 + 1
    role = "huge" if size > READABLE else ""
    label = label_of(work.index, source)
    return Line(
        "read", f"{size:,}", source.path, source.path, role=role, label=label, reason=reason, own=True
    )


def validation(work: Work) -> list[Line]:
    """The task's own commands, then the project's standing ones, then what this and like features ran."""
    index, task = work.index, work.focus.task
    if not work.recipe.validates:
        return []
    found = [(text, task.path, line) for text, line in task.commands[:4]] if task else []
    for sources, limit in _giving_commands(work):
        seen = {text for text, _, _ in found}
        commands = index.statements([source.path for source in sources], ["command"])
        fresh = [each for each in _most_used(commands) if each.text not in seen]
        found += [(each.text, each.path, each.line) for each in fresh[:limit]]
    lines = [Line("validation", text, path, f"{path}:{line}") for text, path, line in found]
    for position, line in enumerate(lines):
        line.reason = Reason("command")
        line.priority, line.order = 0.3 + 0.2 * position, (position,)
    return lines[: MOST_COMMANDS + bool(task)]


def _giving_commands(work: Work) -> list[tuple[list[Source], int]]:
    """Groups of sources in the order that they are asked, each with how many commands it may give."""
    index = work.index
    near = {""} | {posixpath.dirname(path) for path in work.focus.files}
    documents, manifests = [], []
    for source in index.sources.values():
        if source.kind == "manifest" and _applies(posixpath.dirname(source.path), near):
            manifests.append(source)
        elif source.kind == "promoted" or (
            source.kind == "rules" and _applies(posixpath.dirname(source.path), near)
        ):
            documents.append(source)
    own = [source for source in work.earlier if not work.focus.task or source.kind != "tasks"]
    groups = [(documents, 2), (own, 2), (manifests, 2)]
    # What a like feature ran checks that feature, so it serves only where the project names no command.
    if work.closest and not index.statements([source.path for source in documents + manifests], ["command"]):
        closest = index.feature_at(work.closest[0].path)
        groups.append((closest.of_kind(*KINDS_FOR["ran_commands"]) if closest else [], 1))
    return groups


def _applies(folder: str, near: set[str]) -> bool:
    """A nested AGENTS.md or manifest speaks for its own folder only."""
    return not folder or folder[0] == "." or any(f"{other}/".startswith(f"{folder}/") for other in near)


def _most_used(commands: list[Statement]) -> list[Statement]:
    uses = Counter(each.text for each in commands)
    first = {each.text: each for each in reversed(commands)}
    return sorted(
        first.values(), key=lambda each: (-uses[each.text], "test" not in each.text, each.path, each.line)
    )


def trackers(work: Work) -> list[Line]:
    """Links in the feature's map. They are pointers only: nothing is fetched."""
    maps = work.feature.of_kind("map") if work.feature else []
    found = [(source, pair) for source in maps for pair in _links(source.map, "", False)]
    return [
        Line(
            "pointers",
            one_line(f"{key}: {value}")[:300],
            source.path,
            source.path,
            reason=Reason("tracker"),
            priority=0.9,
        )
        for source, (key, value) in found[:5]
    ]


def _links(value: Any, key: str, in_tracker: bool) -> Iterator[tuple[str, str]]:
    in_tracker = in_tracker or key.startswith(("tracker", "link", "issue", "jira", "ticket"))
    if isinstance(value, dict):
        for inner, line in value.items():
            yield from _links(line, inner, in_tracker) if in_tracker or inner not in _NOT_TRACKERS else ()
    elif isinstance(value, list):
        for line in value:
            yield from _links(line, key, in_tracker)
    elif value and (in_tracker or value.startswith(("http://", "https://"))):
        yield key, value
