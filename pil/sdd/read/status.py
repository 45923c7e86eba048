"""What a document says about itself: its state and its date."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple, cast

from sdd.core.text import words
from sdd.knowledge.words import Words
from sdd.model.source import State
from sdd.read.document import Block, Document

STATUS_NAMES = Words("fields.status")
_DATE_NAMES = Words("fields.date")
_FIELD = re.compile(r"[\W_]{0,8}([^\W\d_][\w ]{1,20}?)[*_ ]{0,4}:[*_ ]{0,4}(.*)")
_ISO_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)[-/]?(0[1-9]|1[0-2])[-/]?([0-3]\d)(?!\d)")
_DAY_FIRST = re.compile(r"\b([0-3]\d)/(0[1-9]|1[0-2])/(20\d\d)\b")
HEADER_BLOCKS = 25  # a `Status:` further down belongs to something else


class Declared(NamedTuple):
    state: State | None = None
    place: str = ""  # where the status stands: frontmatter or body
    date: str = ""


def state_of(status: str) -> State:
    """The earliest word of a state wins, so "Accepted (was proposed)" is approved."""
    match = _states().search(" ".join(words(status[:300])))
    return cast(State, match.lastgroup) if match else "unknown"


@cache
def _states() -> re.Pattern[str]:
    draft, superseded, rejected, approved, not_yet, partly = (
        Words(f"states.{name}").pattern
        for name in ("draft", "superseded", "rejected", "approved", "not_yet", "partly")
    )
    return re.compile(
        rf"\b(?:(?P<draft>{not_yet} {approved}|{draft})|(?P<superseded>{superseded})"
        rf"|(?P<rejected>{rejected})|(?P<approved>{approved}|{partly} {superseded}))\b"
    )


def date_in(text: str) -> str:
    if match := _ISO_DATE.search(text):
        return "-".join(match.groups())
    match = _DAY_FIRST.search(text)
    return "-".join(reversed(match.groups())) if match else ""


def declared(document: Document) -> Declared:
    """The state and date, from the frontmatter or else the top of the body."""
    found = Declared()
    for name, value, place in _fields(document):
        if not found.state and name in STATUS_NAMES and value.strip():
            found = found._replace(state=state_of(value), place=place)
        elif not found.date and name in _DATE_NAMES:
            found = found._replace(date=date_in(value))
    return found


def _fields(document: Document) -> Iterator[tuple[str, str, str]]:
    """Each name, its value, and where it stands."""
    for key, value in document.front.items():
        if isinstance(value, str):
            yield name_of(key), value, "frontmatter"
    head = document.blocks[:HEADER_BLOCKS]
    rows = [block for block in head if block.kind == "row"]
    for block in head:
        for name, value in _pairs(block, len(rows) == 1):
            yield name_of(name), value, "body"
    for block in document.blocks:
        if 0 < len(block.scope) < 3 and block.kind in ("paragraph", "item"):
            yield name_of(block.scope[-1]), block.text, "body"


def _pairs(block: Block, only_row: bool) -> Iterator[tuple[str, ...]]:
    if block.kind == "row":
        if only_row:  # in a longer table, a Status column describes each row, not the document
            yield from zip(block.header, block.cells, strict=False)
        if len(block.cells) == 2:
            yield from (block.cells, block.header)
    elif block.kind != "code":
        lines = re.split(r"\n| [|·] ", block.text[:2000]) if ":" in block.text else ()
        yield from (match.groups() for line in lines if (match := _FIELD.match(line)))
        if block.scope and block.kind != "heading":
            yield block.scope[-1], block.text


@lru_cache(maxsize=4096)
def name_of(label: str) -> str:
    return " ".join(word for word in words(label[:40]) if not word.isdigit())
