"""The state that the text of a status gives, however it is written."""

import re
from functools import cache
from typing import NamedTuple, cast

from sdd.core.knowledge.words import Words
from sdd.core.text import words
from sdd.read.dates import date_in
from sdd.read.model.source import State

_STRUCK = re.compile(r"~~.{0,300}?~~|<(s|del|strike)>.{0,300}?</\1>", re.S)
_UNTICKED = re.compile(r"(?:\[ \]|☐)[^\n\[☐☑☒]{0,100}")
_ARROW = re.compile(r"→|⇒|-{1,3}>|=>")
_LINK_TARGET = re.compile(r"\]\([^()\s]{0,300}\)")
_STEP_END = re.compile(r"\n|;|<br ?/?>")
_RETIRED = ("superseded", "rejected")
LONGEST = 1500  # characters that are read
MENU = 3  # this many states side by side are a template's choices


class _Step(NamedTuple):
    state: State
    date: str
    leads: bool  # the word for the state opens it, so that it is no remark about something else


def state_of(status: str) -> State:
    """Of a history, the latest; else the first, so "Accepted (was proposed)" is approved."""
    text = _LINK_TARGET.sub("]", _UNTICKED.sub("", _STRUCK.sub("", status[:LONGEST])))
    if _is_menu(text):
        return "unknown"
    steps = [step for line in _STEP_END.split(text) if (step := _step(line))]
    if not steps:
        return "superseded" if _STRUCK.search(status[:LONGEST]) and not words(text) else "unknown"
    history = [steps[0], *(step for step in steps[1:] if step.leads)]
    if all(step.date for step in history):
        return max(reversed(history), key=lambda step: step.date).state
    later = [step.state for step in history[1:] if step.state in _RETIRED or step.date]
    return later[-1] if later else steps[0].state


def _is_menu(text: str) -> bool:
    choices = [_first_state(choice) for choice in re.split(r"[|/]", text.partition("\n")[0])]
    return len({choice.lastgroup for choice in choices if choice and not choice.start()}) >= MENU


def _step(line: str) -> _Step | None:
    """Of "Proposed → Accepted", the last."""
    first, *others = _ARROW.split(line)
    match = _first_state(first)
    for other in others:
        if (later := _first_state(other)) and not later.start():
            match = later
    if not match:
        return None
    return _Step(cast(State, match.lastgroup), date_in(line), not match.start())


def _first_state(text: str) -> re.Match[str] | None:
    return _states().search(" ".join(word for word in words(text[:300]) if not word.isdigit()))


@cache
def _states() -> re.Pattern[str]:
    draft, superseded, rejected, approved, not_yet, no_longer, partly = (
        Words(f"states.{name}").pattern
        for name in ("draft", "superseded", "rejected", "approved", "not_yet", "no_longer", "partly")
    )
    in_part = rf"{partly} {superseded}|{superseded}(?: \w+){{0,3}} {partly}"
    # In some languages one word says both "replaced" and "replaces", which an object follows.
    replaces = (
        rf"{Words('relations.supersedes').pattern} (?!(?:\w+ ){{0,6}}{Words('relations.by').pattern}\b)"
    )
    return re.compile(
        rf"\b(?!{replaces})(?:(?P<draft>{not_yet} {approved}|{draft})|(?P<approved>{approved}|{in_part})"
        rf"|(?P<superseded>{superseded}|{no_longer} \w+)|(?P<rejected>{rejected}))\b"
    )
