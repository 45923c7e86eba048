"""Reading the marks by which a section or a task says that it will not be done.

A mark is a field of its own: a whole heading, a label, a bracket, a status cell. The same word inside a
phrase, as in "Deferred loading" or "List the cancelled orders", names a subject.
"""

import re
from functools import lru_cache

from sdd.core.knowledge.phrases import Phrase, plain
from sdd.read.model.document import Block
from sdd.read.plans.entries import NAME

MAX_TITLE = 600
_FILLER = r"(?:{status_filler}|[a-z]?-?\d[\d.-]{0,8}+)"
_GIVEN_UP = r"(?:{cancelled}|{put_off}|{out})"
_STATE = rf"(?:{_GIVEN_UP}|{{someday}})"
# "Cancelled tasks", "Deferred to phase 5", "Tarefas canceladas", "Future work"
_MARK = Phrase(rf"\W*+(?:{_FILLER} ){{0,2}}{_STATE}(?:[ /&]{{1,3}}(?:{_FILLER}|{_STATE})){{0,6}}\W{{0,8}}")
_STATUS = Phrase(
    rf"(?m:(?:^|[(\[|—–;.]|\w\")\W{{0,4}}{{fields.status}} ?[:=]\W{{0,6}}{_STATE}(?! ?(?:→|->)))"
)
_STRUCK = re.compile(r"\W{0,6}~~[^~]{1,500}~~(?![ *]{0,4}\w)")
_BETWEEN_FIELDS = re.compile(r"[()\[\]|—–]| - |[.;](?: |$)")
_REASON = re.compile(r":|, (?=\S+ [^,]*$)")  # "cancelled: too slow", but not "cancelled, paid, shipped"


@lru_cache(maxsize=4096)
def gives_up(heading: str) -> bool:
    """`Won't do`, `Future work` or `Wave 3 (cancelled)`. "Task 3: Backlog" is work like any other."""
    if NAME.match(heading):
        return _has_mark(heading)
    name = heading.strip("<>").replace("_", " ")
    return any(map(_MARK.fullmatch, _fields(name)[:1])) or _has_mark(name)


def is_marked(block: Block) -> bool:
    """Whether the title of a task, or its row, says that it is cancelled."""
    for column, cell in zip(block.header, block.cells, strict=False):
        if Phrase("{fields.status}").fullmatch(plain(column)):
            return has_cancelled_status(f"{column}: {cell}")
    return any(map(_has_mark, block.cells or [block.text]))


def has_cancelled_status(text: str) -> bool:
    """Whether it holds a field such as `Status: cancelled`."""
    lines = (plain(line[:MAX_TITLE]).replace("_", " ") for line in text.split("\n"))
    return any(map(_STATUS.search, lines))


def _has_mark(text: str) -> bool:
    """`DEFERRED: Add paging`, `T2 Add paging (cancelled)` or `~~Add paging~~`."""
    name = NAME.match(text)
    title = text[name.end() :].lstrip("*_]:. ") if name else text
    if _STRUCK.match(text) or _STRUCK.match(title):
        return True
    return any(_MARK.fullmatch(field) and Phrase(_GIVEN_UP).search(field) for field in _fields(title))


def _fields(title: str) -> list[str]:
    """The parts of a title that hold words, each without the reason that follows it."""
    parts = _BETWEEN_FIELDS.split(plain(re.sub(r"`[^`]*`", "code", title[:MAX_TITLE])))
    fields = (_REASON.split(part.lstrip(": "))[0] for part in parts)
    return [field for field in fields if any(map(str.isalpha, field))]
