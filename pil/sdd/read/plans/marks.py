"""What a task's title says of it: its name, and the marks of work that will not be done.

A mark is a field of its own: a whole heading, a label, a bracket, a status cell. The same word inside a
phrase, as in "Deferred loading" or "List the cancelled orders", names a subject.
"""

import re
from functools import lru_cache

from sdd.core.knowledge.words import Phrase, as_written, plain
from sdd.read.model.document import Block
from sdd.read.model.ids import TASK_ID, TASK_NUMBER

MAX_TITLE = 600
# What opens a task's title, such as "T-01:", "Task 2 —" or "Step 3."
NAME = re.compile(
    r"(?:\[[ xX]\] )?[\W_]{0,8}?"
    rf"(?P<name>(?P<id>{TASK_ID})|(?:{as_written('units.task')}|(?P<step>{as_written('step')}))[ -]?#?"
    rf"(?P<number>{TASK_NUMBER}|{TASK_ID}))(?![^\W_])[\]`]?(?:\*\*|__)?[ :.—–-]*"
)
_FILLER = r"(?:{status_filler}|[a-z]?-?\d[\d.-]{0,8}+)"
_GIVEN_UP = r"(?:{cancelled}|{put_off}|{out})"
_STATE = rf"(?:{_GIVEN_UP}|{{someday}})"
# "Cancelled tasks", "Deferred to phase 5", "Tarefas canceladas", "Future work"
_MARK = Phrase(rf"\W*+(?:{_FILLER} ){{0,2}}{_STATE}(?:[ /&]{{1,3}}(?:{_FILLER}|{_STATE})){{0,6}}\W{{0,8}}")
_STATUS = Phrase(rf"(?:^|[(\[|—–;.]|\w\")\W{{0,4}}{{fields.status}} ?[:=]\W{{0,6}}{_STATE}(?! ?(?:→|->))")
_STRUCK = re.compile(r"\W{0,6}~~[^~]{1,500}~~(?![ *]{0,4}\w)")
_BETWEEN_FIELDS = re.compile(r"[()\[\]|—–]| - |[.;](?: |$)")
_REASON = re.compile(r":|, (?=\S+ [^,]*$)")  # "cancelled: too slow", but not "cancelled, paid, shipped"


def without_name(title: str) -> str:
    name = NAME.match(title)
    return title[name.end() :] if name else title


@lru_cache(maxsize=4096)
def giving_up(scope: tuple[str, ...], title: str) -> str:
    """The heading or tag that gives up all under it, as "Won't do" and "Wave 3 (cancelled)" do; or empty."""
    for heading in scope:
        name = heading.strip("<>").replace("_", " ")
        is_mark = not NAME.match(name) and any(map(_MARK.fullmatch, _fields(name)[:1]))
        if heading != title and (is_mark or _has_mark(name)):
            return name
    return ""


def is_marked(block: Block) -> bool:
    """Whether the title of a task, or its row, says that it is cancelled."""
    for column, cell in zip(block.header, block.cells, strict=False):
        if Phrase("{fields.status}").fullmatch(plain(column)):
            return has_cancelled_status(f"{column}: {cell}")
    return any(map(_has_mark, block.cells or [block.text]))


def has_cancelled_status(text: str) -> bool:
    """Whether it holds a field such as `Status: cancelled`."""
    return any(_STATUS.search(plain(line[:MAX_TITLE]).replace("_", " ")) for line in text.split("\n"))


def _has_mark(text: str) -> bool:
    """`DEFERRED: Add paging`, `T2 Add paging (cancelled)` or `~~Add paging~~`."""
    title = without_name(text).lstrip("*_]:. ")
    if _STRUCK.match(text) or _STRUCK.match(title):
        return True
    return any(map(Phrase(_GIVEN_UP).search, filter(_MARK.fullmatch, _fields(title))))


def _fields(title: str) -> list[str]:
    """The parts of a title that hold words, each without the reason that follows it."""
    parts = _BETWEEN_FIELDS.split(plain(re.sub(r"`[^`]*`", "code", title[:MAX_TITLE])))
    fields = (_REASON.split(part.lstrip(": "))[0] for part in parts)
    return [field for field in fields if any(map(str.isalpha, field))]
