"""Fitting a pack to its budget, cutting between statements and never silently."""

from collections.abc import Callable

from sdd.core.errors import SddError
from sdd.core.project import Project
from sdd.core.text import tokens
from sdd.packs.model import TITLES, Line, Request

MIN_BUDGET = 500
OWN_SHARE = 0.45  # of the budget, before ADRs and other features have had their turn


def budget_for(project: Project, request: Request) -> int:
    budgets = project.config["budget"]
    budget: int = budgets.get(request.stage, budgets["default"]) if request.budget is None else request.budget
    if budget < MIN_BUDGET:
        raise SddError("budget", f"No pack fits in {budget} tokens", f"Give --budget {MIN_BUDGET} or more.")
    return budget


def fit(lines: list[Line], budget: int, write: Callable[[list[Line]], str]) -> tuple[list[Line], str]:
    """The lines that fit, and their text."""
    _shorten([line for line in lines if line.section == "locked"], budget)
    queue: list[Line] = []
    waiting: list[Line] = []
    own = 0
    for line in sorted(lines, key=lambda line: line.priority):
        own += line.size * line.own
        over_share = line.own and own > OWN_SHARE * 4 * budget and line.priority > 0.1
        (waiting if over_share else queue).append(line)
    # Locked decisions over that share go before the minor lines of other sources, and the rest after.
    turn = sum(line.priority < 1 for line in queue)
    queue[turn:turn] = [line for line in waiting if line.section == "locked"]
    queue += [line for line in waiting if line.section != "locked"]
    queue.sort(key=lambda line: line.section == TITLES)

    kept = _within(queue, 4 * budget)
    while (over := tokens(text := write(kept)) - budget) > 0:
        if not kept:
            raise SddError(
                "budget", f"The pack's frame alone needs {budget + over:,} tokens", "Give a larger --budget."
            )
        kept = _within(kept[:-1], sum(line.size for line in kept) - 4 * over)
    return kept, text


def _shorten(locked: list[Line], budget: int) -> None:
    """The opening sentences of every locked decision serve better than the whole of a few."""
    room = OWN_SHARE * 4 * budget - sum(len(line.place) for line in locked)
    if sum(len(line.text) for line in locked) > room:
        from sdd.read.prose import clip

        for line in locked:
            short = clip(line.text, max(120, int(room / len(locked))))
            line.text = short if short == line.text or short.endswith("…") else f"{short} […]"


def _within(queue: list[Line], room: int) -> list[Line]:
    for count, line in enumerate(queue):
        room -= line.size
        if room < 0:
            return queue[:count]
    return queue
