"""Fitting a pack to its budget, cutting between statements and never silently."""

from collections.abc import Callable

from sdd.core.errors import SddError
from sdd.core.text import tokens
from sdd.packs.model import Item

OWN_SHARE = 0.45  # of the budget, before ADRs and other features have had their turn
FRAME = 1500  # bytes that the headings and the manifest usually take


def fit(items: list[Item], budget: int, write: Callable[[list[Item]], str]) -> tuple[list[Item], str]:
    """The items that fit, and their text."""
    _shorten([item for item in items if item.section == "locked"], budget)
    queue: list[Item] = []
    waiting: list[Item] = []
    own = 0
    for item in sorted(items, key=lambda item: item.priority):
        own += item.size * item.own
        over_share = item.own and own > OWN_SHARE * 4 * budget and item.priority > 0.1
        (waiting if over_share else queue).append(item)
    # What was locked returns ahead of the outside's minor statements; the rest only if there is room.
    turn = sum(item.priority < 1 for item in queue)
    queue[turn:turn] = [item for item in waiting if item.section == "locked"]
    queue += [item for item in waiting if item.section != "locked"]

    kept = _within(queue, 4 * budget - FRAME // 2)
    while (over := tokens(text := write(kept)) - budget) > 0:
        if not kept:
            raise SddError(
                "budget", f"The pack's frame alone needs {budget + over:,} tokens", "Give a larger --budget."
            )
        kept = _within(kept[:-1], sum(item.size for item in kept) - 4 * over)
    return kept, text


def _shorten(locked: list[Item], budget: int) -> None:
    """The opening sentences of every locked decision serve better than the whole of a few."""
    room = OWN_SHARE * 4 * budget - sum(len(item.place) for item in locked)
    if sum(len(item.text) for item in locked) > room:
        from sdd.read.prose import clip

        for item in locked:
            short = clip(item.text, max(120, int(room / len(locked))))
            item.text = short if short == item.text or short.endswith("…") else f"{short} […]"


def _within(queue: list[Item], room: int) -> list[Item]:
    for count, item in enumerate(queue):
        room -= item.size
        if room < 0:
            return queue[:count]
    return queue
