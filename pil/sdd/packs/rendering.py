"""Fitting lines to a budget. Their order is their priority, so the longest start that fits is kept."""

from collections.abc import Callable
from typing import Any

from sdd.core.errors import SddError
from sdd.core.project import Project
from sdd.core.text import tokens
from sdd.packs.lines import Line, within

MIN_BUDGET = 500


def budget_for(project: Project, stage: str, asked: int | None) -> int:
    budgets = project.config["budget"]
    budget: int = budgets.get(stage, budgets["default"]) if asked is None else asked
    if budget < MIN_BUDGET:
        raise SddError("budget", f"No pack fits in {budget} tokens", f"Give --budget {MIN_BUDGET} or more.")
    return budget


def fit(lines: list[Line], budget: int, write: Callable[[list[Line]], str]) -> tuple[list[Line], str]:
    """The lines that fit in `budget` tokens, and their text."""
    kept = within(lines, budget)
    while (over := tokens(text := write(kept)) - budget) > 0:
        if not kept:
            message = f"The frame alone needs {budget + over:,} tokens"
            raise SddError("budget", message, "Give a larger --budget.")
        kept = within(kept[:-1], sum(line.size for line in kept) // 4 - over)
    return kept, text


def by_section(lines: list[Line]) -> dict[str, list[Line]]:
    sections: dict[str, list[Line]] = {}
    for line in lines:
        sections.setdefault(line.section, []).append(line)
    return sections


def cut_from(lines: list[Line], kept: list[Line]) -> dict[str, Any]:
    """How many lines did not fit, and the IDs of the locked decisions and conflicts among them."""
    cut = lines[len(kept) :]
    names = [line.ref for line in cut if line.section in ("locked", "conflicts") and line.ref]
    return {"count": len(cut), "binding": names, "titles": 0}
