"""Where a document gives its status and its date."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple
from urllib.parse import unquote

from sdd.core.knowledge.words import Words
from sdd.core.text import fold, words
from sdd.read.model.document import Block, Document
from sdd.read.model.source import State
from sdd.read.states import RETIRED, date_in, state_of

HEADER_BLOCKS = 25  # a `Status:` further down belongs to something else
STATUS_NAMES = Words("fields.status")
_STAGE_NAMES = Words("fields.stage")
_DATE_NAMES = Words("fields.date")
_FINISHED = Words("plans.finished")
_PART = Words("relations.part")
_FIELD = re.compile(
    r"[\W_]{0,8}([^\W\d_][\w ]{1,20}?)[*_ ]{0,4}(?:[:：]|(?<=\*\*) (?:[—–-] )?)[*_ ]{0,4}(.*)"
)
_BETWEEN_FIELDS = re.compile(
    r"\n|<br ?/?>| [|·•] (?=[^|·•\n]{0,30}[:：])|[,;.] (?=[*_]{0,2}[^\W\d_]{2,20}[*_]{0,2}:)"
)
_BOLD_TAG = re.compile(r"</?(?:b|strong)>")
_BADGE = re.compile(r"/badge/([^/()\s-]{1,30})-([^/()\s?]{1,100})-")
_TITLE_MARK = re.compile(r"^\W{0,3}[(\[](\w{1,30})[)\]]|[(\[](\w{1,30})[)\]]\W{0,3}$")

Field = tuple[str, str]  # its name, as `name_of` gives it, and its value


class Declared(NamedTuple):
    state: State | None = None
    place: str = ""  # where the status stands: frontmatter or body
    date: str = ""


def declared(document: Document) -> Declared:
    """A document's status. The frontmatter's holds, unless the title, a banner or the body retires it."""
    front, body = _front_fields(document), list(_body_fields(document))
    dates = (date_in(value) for name, value in front + body if name in _DATE_NAMES)
    date = next(filter(None, dates), "")
    in_front = _state(front)
    in_body = _retired_at_top(document) or _state(body)
    if in_front in RETIRED or (in_front and in_body not in RETIRED):
        return Declared(in_front, "frontmatter", date)
    return Declared(in_body, "body" if in_body else "", date)


def says_finished(document: Document) -> bool:
    """Whether its status is "done", where "approved" would only let the work begin."""
    fields = [*_front_fields(document), *_body_fields(document)]
    status = next((value for name, value in fields if name in STATUS_NAMES), "")
    return _FINISHED.opens(name_of(status))


@lru_cache(maxsize=4096)
def name_of(label: str) -> str:
    """A heading, label or key as folded words, without markup or numbers."""
    return " ".join(word for word in words(label[:40]) if not word.isdigit())


def is_status_or_date(label: str) -> bool:
    return name_of(label) in STATUS_NAMES or name_of(label) in _DATE_NAMES


def _state(fields: list[Field]) -> State | None:
    for name, value in fields:
        if name in STATUS_NAMES and value.strip():
            return state_of(value)
    for name, value in fields:
        if name in _STAGE_NAMES and state_of(value) != "unknown":
            return state_of(value)
    return None


def _retired_at_top(document: Document) -> State | None:
    """The state given by a title such as "Use cron (deprecated)", or by a banner above the first section."""
    mark = _TITLE_MARK.search(document.title[:300])
    if mark and (state := state_of(mark[1] or mark[2])) in RETIRED:
        return state
    for block in document.blocks[:HEADER_BLOCKS]:
        if block.kind == "heading" and block.level > 1:
            break
        if block.kind == "paragraph" and _is_banner(block):
            return "superseded"
    return None


def _is_banner(block: Block) -> bool:
    """Whether it says "This record is obsolete", or only "Obsolete" in a quotation or in capitals."""
    text = block.text[:300].replace("*", "")
    banner = _banner().match(fold(text))
    if not banner or _PART.search(fold(text).partition(". ")[0]):
        return False
    return bool(banner["subject"]) or block.quoted or banner["state"].upper() in text


@cache
def _banner() -> re.Pattern[str]:
    """It leaves out "superseded by ADR-2", which `relations` reads, and a field such as "Superseded: no"."""
    this, being, by, nothing = (
        Words(f"relations.{name}").pattern for name in ("this", "being", "by", "nothing")
    )
    subject = rf"{this} {Words('units.record').pattern} "
    state = Words("states.superseded").pattern
    ending = rf" ?[.!,(—–-]|$|: (?!{nothing}\b|no\b|\W|adr\b)|(?(subject) (?!{by}\W.*\d)|(?!))"
    return re.compile(
        rf"\W*+(?:{being}\W++)*(?P<subject>{subject})?(?:{being} )*(?P<state>{state})(?:{ending})"
    )


def _front_fields(document: Document) -> list[Field]:
    return [(name_of(key), value) for key, value in document.front.items() if isinstance(value, str)]


def _body_fields(document: Document) -> Iterator[Field]:
    """The fields at the top, and each section that is named for a status or a date."""
    blocks = document.blocks
    headers = [block.header for block in blocks[:HEADER_BLOCKS]]
    for at, block in enumerate(blocks):
        is_at_top = at < HEADER_BLOCKS
        if is_at_top and block.kind == "row":
            yield from _row_fields(block, is_only_row=headers.count(block.header) == 1)
        elif is_at_top and block.kind != "code":
            yield from _line_fields(block, blocks[at + 1 : at + 9])
        if block.kind == "heading" and (is_at_top or len(block.scope) < 2) and is_status_or_date(block.text):
            section = takewhile(lambda below: below.kind != "heading", blocks[at + 1 : at + HEADER_BLOCKS])
            yield name_of(block.text), _joined(list(section))


def _row_fields(row: Block, is_only_row: bool) -> Iterator[Field]:
    if is_only_row:  # in a longer table, a Status column describes each row, not the document
        yield from zip(map(name_of, row.header), row.cells, strict=False)
    if len(row.cells) == 2:
        yield name_of(row.cells[0]), row.cells[1]
    if len(row.header) == 2 and not is_status_or_date(row.header[1]):
        yield name_of(row.header[0]), row.header[1]


def _line_fields(block: Block, later: list[Block]) -> Iterator[Field]:
    text = _BOLD_TAG.sub("**", block.text[:2000])
    for name, value in _BADGE.findall(text):
        yield name_of(name), unquote(value)
    for line, next_line in pairwise([*_BETWEEN_FIELDS.split(text), ""]):
        field = _FIELD.match(line)
        if field and field[2].strip("*_ "):
            yield name_of(field[1]), field[2]
        elif block.kind != "heading" and len(line) < 40 and is_status_or_date(line):
            yield name_of(line), _value_below(next_line, later)


def _value_below(next_line: str, later: list[Block]) -> str:
    """The value of a label that stands alone: the next line, list or paragraph, unless that is a field."""
    if not next_line and later:
        kind, run = next(groupby(later, lambda block: block.kind))
        next_line = _joined(list(run) if kind == "item" else later[:1])
    field = _FIELD.match(next_line)
    if field and state_of(field[1]) == "unknown":
        return ""
    return next_line


def _joined(blocks: list[Block]) -> str:
    """A line for each block, without the boxes that are not ticked."""
    said = [block for block in blocks if block.kind not in ("heading", "code") and block.checkbox != " "]
    return "\n".join(block.text for block in said)
