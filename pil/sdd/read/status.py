"""Where a document gives its status and its date."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple
from urllib.parse import unquote

from sdd.core.knowledge.words import Words
from sdd.core.text import words
from sdd.read.dates import date_in
from sdd.read.document import Block, Document
from sdd.read.model.source import State
from sdd.read.states import state_of

_FINISHED = Words("plans.finished")
STATUS_NAMES = Words("fields.status")
_STAGE_NAMES = Words("fields.stage")
_DATE_NAMES = Words("fields.date")
_FIELD = re.compile(
    r"[\W_]{0,8}([^\W\d_][\w ]{1,20}?)[*_ ]{0,4}(?:[:：]|(?<=\*\*) (?:[—–-] )?)[*_ ]{0,4}(.*)"
)
_BETWEEN_FIELDS = re.compile(
    r"\n|<br ?/?>| [|·•] (?=[^|·•\n]{0,30}[:：])|[,;.] (?=[*_]{0,2}[^\W\d_]{2,20}[*_]{0,2}:)"
)
_BOLD_TAG = re.compile(r"</?(?:b|strong)>")
_BADGE = re.compile(r"/badge/([^/()\s-]{1,30})-([^/()\s?]{1,100})-")
_TITLE_MARK = re.compile(r"^\W{0,3}[(\[](\w{1,30})[)\]]|[(\[](\w{1,30})[)\]]\W{0,3}$")
_RETIRED = ("superseded", "rejected")
HEADER_BLOCKS = 25  # a `Status:` further down belongs to something else


class Declared(NamedTuple):
    state: State | None = None
    place: str = ""  # where the status stands: frontmatter or body
    date: str = ""


class _Field(NamedTuple):
    name: str
    value: str


def declared(document: Document) -> Declared:
    """The frontmatter's status holds, unless the body or the title retires the document."""
    front = [_Field(name_of(key), value) for key, value in document.front.items() if isinstance(value, str)]
    body = list(_body_fields(document))
    dates = (date_in(field.value) for field in (*front, *body) if field.name in _DATE_NAMES)
    date = next(filter(None, dates), "")
    in_front, in_body = _state(front), _state(body)
    if (in_title := _title_state(document.title)) in _RETIRED:
        in_body = in_title
    if in_front and (in_front in _RETIRED or in_body not in _RETIRED):
        return Declared(in_front, "frontmatter", date)
    return Declared(in_body, "body" if in_body else "", date)


def says_finished(document: Document) -> bool:
    """Its status is "done", where "approved" would only let the work begin."""
    front = (_Field(name_of(key), str(value)) for key, value in document.front.items())
    statuses = (field.value for field in (*front, *_body_fields(document)) if field.name in STATUS_NAMES)
    return bool(_FINISHED.opens(name_of(next(statuses, ""))))


def _state(fields: list[_Field]) -> State | None:
    statuses = (field.value for field in fields if field.name in STATUS_NAMES and field.value.strip())
    stages = (state_of(field.value) for field in fields if field.name in _STAGE_NAMES)
    return next(map(state_of, statuses), None) or next((each for each in stages if each != "unknown"), None)


def _title_state(title: str) -> State | None:
    """As in "Use cron (deprecated)"."""
    mark = _TITLE_MARK.search(title[:300])
    return state_of(mark[1] or mark[2]) if mark else None


def _body_fields(document: Document) -> Iterator[_Field]:
    """Those at the top, then each section under its heading's name."""
    head = document.blocks[:HEADER_BLOCKS]
    for is_table, group in groupby(enumerate(head), lambda pair: pair[1].kind == "row" and pair[1].header):
        positions = [at for at, _ in group]
        if is_table:
            yield from _table_fields([head[at] for at in positions])
            continue
        for at in positions:
            yield from _block_fields(document.blocks, at)
    for scope, blocks in groupby(document.blocks, lambda block: block.scope):
        if 0 < len(scope) < 3 and _is_wanted(name := name_of(scope[-1])):
            yield _Field(name, _joined(list(blocks)))


def is_status_or_date(label: str) -> bool:
    return _is_wanted(name_of(label))


def _is_wanted(name: str) -> bool:
    return name in STATUS_NAMES or name in _DATE_NAMES


def _table_fields(rows: list[Block]) -> Iterator[_Field]:
    if len(rows) == 1:  # in a longer table, a Status column describes each row, not the document
        yield from (_Field(name_of(n), cell) for n, cell in zip(rows[0].header, rows[0].cells, strict=False))
    for row in rows:
        if len(row.cells) == 2:
            yield _Field(name_of(row.cells[0]), row.cells[1])
    if len(header := rows[0].header) == 2 and not _is_wanted(name_of(header[1])):
        yield _Field(name_of(header[0]), header[1])


def _block_fields(blocks: list[Block], at: int) -> Iterator[_Field]:
    block = blocks[at]
    if block.kind == "code":
        return
    text = _BOLD_TAG.sub("**", block.text[:2000])
    for name, value in _BADGE.findall(text):
        yield _Field(name_of(name), unquote(value))
    for line, following in pairwise([*_BETWEEN_FIELDS.split(text), ""]):
        field = _FIELD.match(line)
        if field and field[2].strip("*_ "):
            yield _Field(name_of(field[1]), field[2])
        elif block.kind != "heading" and len(line) < 40 and _is_wanted(name := name_of(line)):
            yield _Field(name, _value_below(following, blocks[at + 1 : at + 9]))
    if block.scope and block.kind != "heading" and _is_wanted(name := name_of(block.scope[-1])):
        section = [each for each in blocks[at : at + HEADER_BLOCKS] if each.scope == block.scope]
        yield _Field(name, _joined(section))


def _value_below(next_line: str, later: list[Block]) -> str:
    """Of a label that stands alone: the next line, list or paragraph, unless that is another field."""
    if not next_line and later and later[0].kind in ("item", "paragraph"):
        kind, run = next(groupby(later, lambda block: block.kind))
        next_line = _joined(list(run)) if kind == "item" else later[0].text
    field = _FIELD.match(next_line)
    return "" if field and state_of(field[1]) == "unknown" else next_line


def _joined(blocks: list[Block]) -> str:
    """A line for each block, without the boxes that are not ticked."""
    said = [block for block in blocks if block.kind not in ("heading", "code") and block.checkbox != " "]
    return "\n".join(block.text for block in said)


@lru_cache(maxsize=4096)
def name_of(label: str) -> str:
    return " ".join(word for word in words(label[:40]) if not word.isdigit())
