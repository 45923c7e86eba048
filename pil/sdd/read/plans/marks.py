"""Reading the marks by which a section or a task says that it will not be done.

A mark is a field of its own: a whole heading, a label, a bracket, a status cell. The same word inside a
phrase, as in "Deferred loading" or "List the cancelled orders", names a subject.
"""

import re
from functools import lru_cache

from sdd.core.knowledge.phrases import Phrase, plain
from sdd.read.document import Block

MAX_TITLE = 600
_FILLER = r"(?:{status_filler}|[a-z]?-?\d[\d.-]{0,8}+)"
_GIVEN_UP = r"(?:{cancelled}|{put_off}|{out})"
_ANY_STATE = rf"(?:{_GIVEN_UP}|{{someday}})"
# "Cancelled tasks", "Deferred to phase 5", "Tarefas canceladas", "Future work"
_STATE_FIELD = Phrase(rf"(?:{_FILLER} ){{0,2}}{_ANY_STATE}(?:[ /&]{{1,3}}(?:{_FILLER}|{_ANY_STATE})){{0,6}}")
_NAMES_STATE = Phrase(_ANY_STATE)
_GIVES_UP = Phrase(_GIVEN_UP)
_STATUS_NAME = Phrase("{fields.status}")
_STATUS_LINE = Phrase(r"\W{0,4}{fields.status} ?[:=]\W{0,6}(.*)")
_STATUS_VALUE = Phrase(rf"\W{{0,6}}{_ANY_STATE}(?! ?(?:→|->))")
_BETWEEN_FIELDS = re.compile(r"[()\[\]|—–]| - |[.;](?: |$)")
_REASON = re.compile(r":|, (?=\S+ [^,]*$)")  # "cancelled: too slow", but not "cancelled, paid, shipped"


@lru_cache(maxsize=1000)
def heading_cancels(heading: str) -> bool:
    """`Won't do`, `Future work` or `Wave 3 (cancelled)`."""
    name = _fields(heading)[:1]
    return any(map(_STATE_FIELD.fullmatch, name)) or title_cancels(heading)


def title_cancels(title: str) -> bool:
    """`DEFERRED: Add paging`, `Add paging (cancelled)` or `~~Add paging~~`. The title is without its ID."""
    if re.match(r"\W{0,6}~~[^~]{1,500}~~(?![ *]{0,4}\w)", title):
        return True
    if not _NAMES_STATE.search(plain(title[:MAX_TITLE]).replace("_", " ")):
        return False
    for field in _fields(title):
        if _STATE_FIELD.fullmatch(field) and _GIVES_UP.search(field):
            return True
    return any(map(status_cancels, _BETWEEN_FIELDS.split(title[:MAX_TITLE])))


def status_cancels(text: str) -> bool:
    """A line such as `Status: cancelled`."""
    return any(map(is_cancelled_status, _declared_statuses(text)))


def row_cancels(row: Block) -> bool:
    """A table row's status column. Without one, its last cell may be the mark."""
    for name, cell in zip(row.header, row.cells, strict=False):
        if _STATUS_NAME.fullmatch(plain(name)):
            return is_cancelled_status(cell)
    return any(map(title_cancels, row.cells))


def is_cancelled_status(value: str) -> bool:
    return bool(_STATUS_VALUE.match(plain(value[:100]).replace("_", " ")))


def _declared_statuses(text: str) -> list[str]:
    lines = (line for line in text.split("\n") if ":" in line[:20])
    found = (_STATUS_LINE.match(plain(line[:100])) for line in lines)
    return [match[1] for match in found if match]


def _fields(title: str) -> list[str]:
    """The parts of a title, each without its ornaments and the reason that follows it."""
    parts = _BETWEEN_FIELDS.split(plain(re.sub(r"`[^`]*`", "code", title[:MAX_TITLE])))
    fields = (re.sub(r"^\W+", "", _REASON.split(part.lstrip(": "))[0]) for part in parts)
    return [re.sub(r"[^\w']{1,8}$", "", field) for field in fields if re.search(r"[^\W\d]", field)]
