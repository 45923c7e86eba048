"""A document's status and date: where they stand, and what their words mean."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise, takewhile
from typing import NamedTuple, cast

from sdd.core.knowledge.words import Words
from sdd.core.text import fold, words
from sdd.read.model.document import Block, Document
from sdd.read.model.source import State

RETIRED = ("superseded", "rejected")
HEADER_BLOCKS = 25  # a `Status:` further down belongs to something else
STATUS_NAMES = Words("fields.status")
_STAGE_NAMES = Words("fields.stage")
_DATE_NAMES = Words("fields.date")
_FINISHED = Words("plans.finished")
_PART = Words("relations.part")
_FIELD = re.compile(r"[\W_]{0,8}([^\W\d_][\w ]{1,20}?)[*_ ]{0,4}(?:[:：]|(?<=\*\*) (?:[—–-] )?)[*_ ]*+(.+)")
_NEXT_FIELD = r" (?=[*_]{0,2}[^\W\d_]{2,20}[*_]{0,2}:)"
_BETWEEN_FIELDS = re.compile(
    rf"\n|<br ?/?>| [|·•] (?=[^|·•\n]{{0,30}}[:：])|,{_NEXT_FIELD}|;{_NEXT_FIELD}|\.{_NEXT_FIELD}"
)
_BADGE = re.compile(r"/badge/([^/()\s-]{1,30})-([^/()\s?]{1,100})-")
_TITLE_MARK = re.compile(r"(?:^\W{0,3}[(\[]|[(\[](?=\w{1,30}\W{1,4}$))(\w{1,30})[)\]]")
_STRUCK = re.compile(r"~~.{0,300}?~~|<(s|del|strike)>.{0,300}?</\1>", re.S)
_UNTICKED_OR_TARGET = re.compile(r"(?:\[ \]|☐)[^\n\[☐☑☒]{0,100}|(?<=\])\([^()\s]{0,300}\)")
_ARROWS = ("→", "⇒", "->", "=>")
_BETWEEN_STEPS = re.compile(rf"\n|;|<br ?/?>|(?={'|'.join(_ARROWS)})")
_LIFE: tuple[State, ...] = ("draft", "approved", "superseded", "rejected")  # in the order of a record's life
_YEAR_FIRST = re.compile(r"(?<!\d)((?:19|20)\d\d)[-/.]?(0[1-9]|1[0-2])[-/.]?([0-3]\d)(?!\d)")
_DAY_FIRST = re.compile(r"\b([0-3]\d)[-/.](0[1-9]|1[0-2])[-/.](20\d\d)\b")
_YEAR = re.compile(r"(?<![\w#-])20\d\d\b")

Field = tuple[str, str]  # its name, as `name_of` gives it, and its value


class Declared(NamedTuple):
    state: State | None = None
    place: str = ""  # where the status stands: frontmatter or body
    date: str = ""
    is_finished: bool = False  # its status is "done", where "approved" would only let the work begin


def declared(document: Document) -> Declared:
    """A document's status. The frontmatter's holds, unless the title, a banner or the body retires it."""
    front = [(name_of(key), value) for key, value in document.front.items() if isinstance(value, str)]
    body = list(_body_fields(document))
    date = date_in(" ".join(value for name, value in front + body if name in _DATE_NAMES))
    written = next((value for name, value in front + body if name in STATUS_NAMES), "")
    is_finished = _FINISHED.opens(name_of(written))
    in_front = _state_among(front)
    in_body = _retired_at_top(document) or _state_among(body)
    if in_front in RETIRED or (in_front and in_body not in RETIRED):
        return Declared(in_front, "frontmatter", date, is_finished)
    return Declared(in_body, "body", date, is_finished)


@lru_cache(maxsize=4096)
def name_of(label: str) -> str:
    """A heading, label or key as folded words, without markup or numbers."""
    return " ".join(word for word in words(label[:40]) if not word.isdigit())


def is_under(block: Block, heading: Words) -> bool:
    """Whether one of the headings around the block is this one, however it is numbered."""
    return any(name_of(name) in heading for name in block.scope)


@lru_cache(maxsize=4096)
def is_status_or_date(label: str) -> bool:
    return name_of(label) in STATUS_NAMES or name_of(label) in _DATE_NAMES


def date_in(text: str) -> str:
    """The first date in the text, as YYYY-MM-DD; or nothing."""
    if match := _YEAR_FIRST.search(text):
        return "-".join(match.groups())
    if match := _DAY_FIRST.search(text):
        return "-".join(reversed(match.groups()))
    return ""


def state_of(status: str) -> State:
    """The latest state of a history; else the first, so that "Accepted (was proposed)" is approved."""
    text = _UNTICKED_OR_TARGET.sub("", _STRUCK.sub("", status[:1500]))
    if _STRUCK.match(status) and not words(text):
        return "superseded"
    choices = filter(None, map(_first_state, re.split(r"[|/]", text.partition("\n")[0])))
    is_menu = len({choice.lastgroup for choice in choices if choice.start() == 0}) > 2  # from a template
    history = _history(text)
    if is_menu or not history:
        return "unknown"
    dates, states = zip(*history, strict=True)
    return _LIFE[int(max(history)[1] if all(dates) else states[-1])]


def _history(status: str) -> list[tuple[str, int]]:
    """The date or year of each step, and its state's position in `_LIFE`. Remarks are no steps."""
    steps: list[tuple[str, int]] = []
    for line in _BETWEEN_STEPS.split(status):
        if match := _first_state(line):
            when = date_in(line) or "".join(_YEAR.findall(line)[:1])
            is_change = when or match.lastgroup in RETIRED or line.startswith(_ARROWS)
            if not steps or (is_change and match.start() == 0):
                steps.append((when, _LIFE.index(cast(State, match.lastgroup))))
    return steps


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
    replaces = rf"{relation_words('supersedes')} (?!(?:\w+ ){{0,6}}{relation_words('by')}\b)"
    return re.compile(
        rf"\b(?!{replaces})(?:(?P<draft>{not_yet} {approved}|{draft})|(?P<approved>{approved}|{in_part})"
        rf"|(?P<superseded>{superseded}|{no_longer} \w+)|(?P<rejected>{rejected}))\b"
    )


def relation_words(concept: str, language: str | None = None) -> str:
    """A pattern for one of the language files' [relations]."""
    return Words(f"relations.{concept}", language).pattern


def _state_among(fields: list[Field]) -> State | None:
    for name, value in fields:
        if value.strip() and (name in STATUS_NAMES or (name in _STAGE_NAMES and _first_state(value))):
            return state_of(value)
    return None


def _retired_at_top(document: Document) -> State | None:
    """The state given by a title such as "Use cron (deprecated)", or by a banner above the first section."""
    mark = _TITLE_MARK.search(document.title[:300])
    if mark and state_of(mark[1]) in RETIRED:
        return state_of(mark[1])
    top = takewhile(
        lambda block: block.kind != "heading" or block.level == 1, document.blocks[:HEADER_BLOCKS]
    )
    return "superseded" if any(map(_is_banner, top)) else None


def _is_banner(block: Block) -> bool:
    """Whether it says "This record is obsolete", or only "Obsolete" in a quotation or in capitals."""
    text = block.text[:300].replace("*", "")
    banner = block.kind == "paragraph" and _banner().match(fold(text))
    if not banner or _PART.search(fold(text).partition(". ")[0]):
        return False
    return bool(banner["subject"]) or block.quoted or banner["state"].upper() in text


@cache
def _banner() -> re.Pattern[str]:
    """It leaves out "superseded by ADR-2", which `relations` reads, and a field such as "Superseded: no"."""
    this, being, by, nothing = map(relation_words, ("this", "being", "by", "nothing"))
    subject = rf"{this} {Words('units.record').pattern} "
    state = Words("states.superseded").pattern
    ending = rf" ?[.!,(—–-]|$|: (?!{nothing}\b|no\b|\W|adr\b)|(?(subject) (?!{by}\W.*\d)|(?!))"
    opening = rf"^\W*+(?:{being}\W++){{0,9}}(?P<subject>{subject})?(?:{being} ){{0,9}}"
    return re.compile(rf"{opening}(?P<state>{state})(?:{ending})")


def _body_fields(document: Document) -> Iterator[Field]:
    """The fields at the top, and each section that is named for a status or a date."""
    blocks = document.blocks
    headers = [block.header for block in blocks[:HEADER_BLOCKS]]
    for at, block in enumerate(blocks):
        is_at_top = at < HEADER_BLOCKS
        if is_at_top and block.kind == "row":
            yield from _row_fields(block, is_only_row=headers.count(block.header) == 1)
        elif is_at_top and block.kind != "code":
            yield from _line_fields(block.text, blocks[at + 1 : at + 9])
        if block.kind == "heading" and (is_at_top or len(block.scope) < 2) and is_status_or_date(block.text):
            yield name_of(block.text), _text_of(blocks[at + 1 : at + HEADER_BLOCKS])


def _row_fields(row: Block, is_only_row: bool) -> Iterator[Field]:
    if is_only_row:  # in a longer table, a Status column describes each row, not the document
        yield from zip(map(name_of, row.header), row.cells, strict=False)
    if len(row.cells) == 2:
        yield name_of(row.cells[0]), row.cells[1]
    if len(row.header) == 2 and not is_status_or_date(row.header[1]):
        yield name_of(row.header[0]), row.header[1]


def _line_fields(text: str, later: list[Block]) -> Iterator[Field]:
    """A label that stands alone has its value on the next line, or in the `later` blocks."""
    text = re.sub(r"</?(?:b|strong)>", "**", text[:2000])
    for name, value in _BADGE.findall(text):
        yield name_of(name), value.replace("%20", " ")
    for line, next_line in pairwise([*_BETWEEN_FIELDS.split(text), ""]):
        if field := _FIELD.match(line):
            yield name_of(field[1]), field[2]
        elif len(line) < 40 and is_status_or_date(line):
            value = next_line or _text_of(later)
            other_field = _FIELD.match(value)
            if not other_field or _first_state(other_field[1]):
                yield name_of(line), value


def _text_of(blocks: list[Block]) -> str:
    """A line for each block up to the next heading, without the boxes that are not ticked."""
    section = takewhile(lambda block: block.kind != "heading", blocks)
    return "\n".join(block.text for block in section if block.kind != "code" and block.checkbox != " ")
