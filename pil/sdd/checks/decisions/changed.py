"""The requirements and criteria that differ from a commit, and what rests on each."""

from collections.abc import Iterator
from functools import cache

from sdd.checks.decisions.trace import Row, shared_requirements
from sdd.index.code.versions import Diff
from sdd.index.features.revisions import Change, Dependent, Revision, requirements_of
from sdd.index.features.tasks import tasks_of
from sdd.index.index import Index
from sdd.read.artifacts.entries import Entry, entries
from sdd.read.model.feature import Feature
from sdd.read.model.ids import id_key, id_prefix


def changed_since(index: Index, feature: Feature, rows: list[Row], commit: str) -> Iterator[Revision]:
    diff = Diff(index.project.root, commit)
    now = cache(lambda path: entries(path, index.project.read(path), every=True))
    then = cache(lambda path: entries(path, diff.text_before(path), every=True))
    for row in rows:
        path, line = row["path"], row["line"]
        if row["id"] and not index.feature_at(path) and (shared := shared_requirements(index).get(row["id"])):
            path, line = shared.path, shared.line  # a roadmap only lists the ID
        holding = [entry for entry in now(path) if entry.line <= line]
        if holding and (change := _change(holding[-1], then(path))):
            others = [each for each in _dependents(index, feature, row) if each[1:] != (path, holding[-1])]
            yield Revision(row["id"], change, path, line, row["text"], others)
    prefixes = {id_prefix(row["id"]) for row in rows} - {""}
    known = {id_key(row["id"]) for row in rows}
    for path in filter(index.feature_at, dict.fromkeys(row["path"] for row in rows)):
        known.update(id_key(entry.id) for entry in now(path))
        for entry in then(path):
            if id_prefix(entry.id) in prefixes and id_key(entry.id) not in known:
                known.add(id_key(entry.id))
                left = requirements_of(index, feature).dependents(entry.id)
                yield Revision(entry.id, "removed", path, 1, entry.lead, left)


def _change(entry: Entry, old: list[Entry]) -> Change | None:
    """Without an ID, only a heading or a lead that stays tells an edit from an addition."""
    if any(each.text == entry.text for each in old):
        return None
    return "edited" if any((each.id or each.lead) == (entry.id or entry.lead) for each in old) else "added"


def _dependents(index: Index, feature: Feature, row: Row) -> Iterator[Dependent]:
    """What cites its ID, and then what the trace ties to it in a kit's own way."""
    citing = requirements_of(index, feature).dependents(row["id"]) if row["id"] else []
    yield from citing
    tasks = tasks_of(index, feature)
    for tied in (*row["tasks"], *row.get("evidence", ())):
        path, line = tied["path"], tied["line"]
        if any(each.path == path and each.entry.line <= line <= each.entry.end for each in citing):
            continue
        id, text = tied.get("task", ""), tied.get("text", "")
        for task in tasks:  # the last that holds the line is the innermost
            if task.path == path and line in task.lines:
                id, text = task.id, task.title
        yield Dependent(index.sources[path].stage, path, Entry(id, line, line, (), text, text, frozenset()))
