"""Signals about the state of the documents themselves: unread, at odds, oversized or stale."""

from collections.abc import Iterator

from sdd.checks import memory
from sdd.checks.health.problem import Problem, Sighting
from sdd.index.conflicts import all_conflicts
from sdd.index.index import Index
from sdd.packs.learnings.learn import stale_sources
from sdd.read.model.feature import MAP_FILE
from sdd.read.model.finding import report

_CAPS = ("memory-ceiling", "memory-alert", "memory-window")


def problems(index: Index) -> Iterator[Problem]:
    for path, cause in index.unreadable.items():
        if not path.endswith(MAP_FILE):
            yield Problem(report("unread_source", path, 1, "unread", cause=cause))
    for row in stale_sources(index):
        yield Problem(report("stale_source", row["path"], 1, "changed"))
    yield from _memory(index)
    yield from _conflicts(index)


def _memory(index: Index) -> Iterator[Problem]:
    for found in memory.check(index, []):
        if found.rule in _CAPS:
            cap = found.in_language(index.project.config["language"])
            yield Problem(
                report("memory_over_cap", cap.path, cap.line, "found", text=cap.message, fix=cap.fix)
            )
        elif found.rule == "ledger-damaged":
            yield Problem(report("unread_source", found.path, found.line, "ledger"))


def _conflicts(index: Index) -> Iterator[Problem]:
    """Confirmed ones that no human has settled, those that stop work first."""
    for conflict in sorted(all_conflicts(index, confirmed_only=True), key=lambda each: not each.blocking):
        if conflict.settled_by not in ("", "precedence"):
            continue
        one, other = conflict.sides
        case = "blocking" if conflict.blocking else "outranked"
        values = {"id": conflict.id, "text": other.text, "other": one.place}
        finding = report("open_conflict", other.path, other.line, case, **values)
        also = (Sighting(one.path, one.line, one.text),)
        yield Problem(finding if conflict.blocking else finding.as_warning(), also)
