"""Writing lines within a budget. Their order is their priority, so the longest start that fits is kept."""

from collections.abc import Callable
from typing import Any, NamedTuple

from sdd.core import templates
from sdd.core.errors import SddError
from sdd.core.project import Project
from sdd.core.redact import redact
from sdd.core.text import tokens
from sdd.index.index import Index
from sdd.packs.lines import Line, titles, within
from sdd.read.model.shared import unsynced
from sdd.read.model.source import Source

MIN_BUDGET = 500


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
            raise SddError(
                "budget", f"The frame alone needs {tokens(text):,} tokens", "Give a larger --budget."
            )
        kept = within(kept[:-1], sum(line.size for line in kept) // 4 - over)


def written(project: Project, template: str, lines: list[Line], cut: list[Line], **variables: Any) -> str:
    """One of the packs' templates, filled in."""
    sections: dict[str, list[Line]] = {}
    for line in lines:
        sections.setdefault(line.section, []).append(line)
    names = [line.ref for line in cut if line.section in ("locked", "conflicts") and line.ref]
    variables |= {"sections": sections, "cut": {"count": len(cut), "binding": names, "titles": 0}}
    return redact(
        templates.render(project, f"packs/{template}.md.j2", unsynced=unsynced(project), **variables)
    )
