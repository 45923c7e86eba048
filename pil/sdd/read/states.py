"""The state and the date that the text of a status gives, however it is written."""

import re
from functools import cache
from typing import NamedTuple, cast

from sdd.core.knowledge.words import Words
from sdd.core.text import words
from sdd.read.model.source import State

RETIRED = ("superseded", "rejected")
LONGEST = 1500  # characters of a status that are read
MENU = 3  # this many states side by side are a template's choices
_LIFE = ("draft", "approved", *RETIRED)  # the order in which a record goes through them
_STRUCK = re.compile(r"~~.{0,300}?~~|<(s|del|strike)>.{0,300}?</\1>", re.S)
_UNTICKED_OR_TARGET = re.compile(r"(?:\[ \]|☐)[^\n\[☐☑☒]{0,100}|(?<=\])\([^()\s]{0,300}\)")
_YEAR_FIRST = re.compile(r"(?<!\d)((?:19|20)\d\d)[-/.]?(0[1-9]|1[0-2])[-/.]?([0-3]\d)(?!\d)")
_YEAR = re.compile(r"(?<![\w#-])20\d\d\b")
_DAY_FIRST = re.compile(r"\b([0-3]\d)[-/.](0[1-9]|1[0-2])[-/.](20\d\d)\b")


class _Step(NamedTuple):
    """One line of a status, which may be a history."""

    state: State
    when: str  # a date, or only a year if the date is spelled out
    leads: bool  # the word for the state opens the line, which is then no remark about something else


def date_in(text: str) -> str:
    """The first date in the text, as YYYY-MM-DD; or nothing."""
    if match := _YEAR_FIRST.search(text):
        return "-".join(match.groups())
    if match := _DAY_FIRST.search(text):
        return "-".join(reversed(match.groups()))
    return ""


def state_of(status: str) -> State:
    """The latest state of a history; else the first, so that "Accepted (was proposed)" is approved."""
    status = status[:LONGEST]
    text = _UNTICKED_OR_TARGET.sub("", _STRUCK.sub("", status))
    if _STRUCK.search(status) and not words(text):
        return "superseded"
    steps = list(filter(None, map(_step, re.split(r"\n|;|<br ?/?>", text))))
    if not steps or _is_menu(text):
        return "unknown"
    history = [steps[0], *(step for step in steps[1:] if step.leads)]
    if all(step.when for step in history):
        return max(history, key=lambda step: (step.when, _LIFE.index(step.state))).state
    for step in reversed(history):
        if step.when or step.state in RETIRED:
            return step.state
    return steps[0].state


def _is_menu(text: str) -> bool:
    choices = filter(None, map(_first_state, re.split(r"[|/]", text.partition("\n")[0])))
    return len({choice.lastgroup for choice in choices if choice.start() == 0}) >= MENU


def _step(line: str) -> _Step | None:
    """The state that one line gives. Of "Proposed → Accepted", that is the last."""
    match, *after_arrows = map(_first_state, re.split(r"→|⇒|-{1,3}>|=>", line))
    for later in filter(None, after_arrows):
        if later.start() == 0:
            match = later
    if not match:
        return None
    when = date_in(line) or "".join(_YEAR.findall(line)[:1])
    return _Step(cast(State, match.lastgroup), when, match.start() == 0)


def _first_state(text: str) -> re.Match[str] | None:
    return _states().search(" ".join(word for word in words(text[:300]) if not word.isdigit()))


@cache
def _states() -> re.Pattern[str]:
    """A pattern for folded words, with a group named for each state."""
    draft, superseded, rejected, approved, not_yet, no_longer, partly = (
        Words(f"states.{name}").pattern
        for name in ("draft", "superseded", "rejected", "approved", "not_yet", "no_longer", "partly")
    )
    in_part = rf"{partly} {superseded}|{superseded}(?: \w+){{0,3}} {partly}"
    # In some languages one word says both "replaced" and "replaces", which an object follows.
    by = Words("relations.by").pattern
    replaces = rf"{Words('relations.supersedes').pattern} (?!(?:\w+ ){{0,6}}{by}\b)"
    return re.compile(
        rf"\b(?!{replaces})(?:(?P<draft>{not_yet} {approved}|{draft})|(?P<approved>{approved}|{in_part})"
        rf"|(?P<superseded>{superseded}|{no_longer} \w+)|(?P<rejected>{rejected}))\b"
    )
