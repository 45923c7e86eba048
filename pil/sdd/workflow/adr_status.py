"""Changing a record's status, or adding a field beside it, in the record's own style.

Styles are many, so each edit is tried in turn until the reader understands the result as it was meant.
"""

import json
import re
import time
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from sdd.core.knowledge.words import Words
from sdd.read.document import Document, parse
from sdd.read.model.formats import is_markdown
from sdd.read.model.source import Source
from sdd.read.reader import Reading, read
from sdd.read.states import date_in, state_of
from sdd.read.status import STATUS_NAMES, name_of

# The word after a status label, whether the label leads a line, fills a cell or is a heading.
_STATUS = re.compile(
    rf"(?:^|[|·])[ \t>*_#=:+\d.-]{{0,10}}+(?P<label>{STATUS_NAMES.as_written})"
    r"(?:[*_ ]{0,20}+[:：|\n]|\*\* )"
    r"(?:[^\w#<|]|(?<=\[)[xX](?=\])|\d){0,200}+_{0,2}+"
    rf"(?P<word>(?:{Words('artifacts.status_lead').as_written} ){{0,2}}[^\W\d_]++)",
    re.I | re.M,
)
_CELL = re.compile(r"\|(?P<label>)[^\w|]{0,20}+(?P<word>[^\W\d_]++)")
_BOX = re.compile(r"\[[ xX]\]")
MOST = 50  # labels or cells that are looked at


class Wording(NamedTuple):
    """One text, as the body and as the frontmatter would have it."""

    body: str
    front: str


class _Status(NamedTuple):
    match: re.Match[str]
    in_front: bool

    @property
    def line_start(self) -> int:
        return self.match.string.rfind("\n", 0, self.match.start("word")) + 1

    @property
    def line_end(self) -> int:
        return (self.match.string + "\n").find("\n", self.match.end("word"))

    @property
    def before(self) -> str:
        return self.match.string[self.line_start : self.match.start("word")]

    @property
    def after(self) -> str:
        return self.match.string[self.match.end("word") : self.line_end]

    @property
    def is_section(self) -> bool:
        return self.match.start("label") < self.line_start


class Record:
    """A record within the text of its file, as that text is edited."""

    def __init__(self, file: Source, record: Source) -> None:
        self.path = file.path
        self._has_status = record.declared is not None
        self._position = file.entries.index(record) if record.is_entry else None

    def within(self, reading: Reading) -> Source | None:
        if self._position is None:
            return reading.source
        return next(iter(reading.source.entries[self._position :]), None)

    def first_understood(
        self, attempts: Iterator[str], is_meant: Callable[[Source, Reading], bool]
    ) -> str | None:
        for text in attempts:
            reading = read(self.path, "adr", text)
            if (record := self.within(reading)) and is_meant(record, reading):
                return text
        return None

    def with_status(self, text: str, status: Wording) -> Iterator[str]:
        """A note beside the status stays. Where both give one, the body follows the frontmatter."""
        found = self._statuses(text)
        front = next((each for each in found if each.in_front), None)
        body = [each for each in found if not each.in_front]
        for place in body:
            for edited in _restated(place, status.body):
                yield _replaced(front, status.front, edited) if front else edited
        if front:
            yield _replaced(front, status.front, text)
        elif not self._has_status:
            yield from self._under_title(text, f"Status: {status.body}")

    def with_field(self, text: str, label: str, key: str, value: Wording) -> Iterator[str]:
        """Beside the status, and written like it."""
        for place in sorted(self._statuses(text), key=lambda each: each.in_front):
            if place.in_front and text.startswith("---"):
                yield from _in_frontmatter(place, key, value.front)
            else:
                yield from _beside(place, label, value.body)
        yield from self._under_title(text, f"{label}: {value.body}")

    def _statuses(self, text: str) -> list[_Status]:
        record = self.within(read(self.path, "adr", text))
        if record is None:
            return []
        document = parse(text, path=self.path)
        blocks = [block for block in document.blocks if block.kind != "code" and record.holds(block.line)]
        prose = {line for block in blocks for line in range(block.line, block.end + 1)}
        rows = {block.line for block in blocks if any(name_of(name) in STATUS_NAMES for name in block.header)}
        header_end = 0 if record.is_entry else _header_end(document, self.path)
        found = []
        for match in _candidates(text, record.first_line):
            line = text.count("\n", 0, match.end()) + 1
            is_state = state_of(match["word"]) != "unknown"
            if not match["label"]:
                is_status = is_state and line in rows
            else:  # in a table's header, the next word may name another column
                is_status = line < header_end or line in prose or (is_state and line + 2 in rows)
            if is_status:
                found.append(_Status(match, line < header_end))
        return found

    def _under_title(self, text: str, line: str) -> Iterator[str]:
        record = self.within(read(self.path, "adr", text))
        document = parse(text, path=self.path)
        if record and record.is_entry:
            at = next(block.end for block in document.blocks if block.line >= record.first_line)
        else:
            titles = (block.end for block in document.blocks if block.kind == "heading" and block.level == 1)
            at = next(titles, document.body_line - 1)
        lines = text.split("\n")
        if not is_markdown(self.path):  # an underline or a header's fields follow the title closely
            at = next((n for n in range(at, len(lines)) if not lines[n].strip()), len(lines))
        gap = [""] if any(lines[at : at + 1]) else []
        yield "\n".join([*lines[:at], "", line, *gap, *lines[at:]])


def _header_end(document: Document, path: str) -> int:
    """The line after the frontmatter; in another format, after the fields around the title."""
    if is_markdown(path):
        return document.body_line
    return next((block.line for block in document.blocks if block.scope), document.text.count("\n") + 2)


def _candidates(text: str, first_line: int) -> list[re.Match[str]]:
    start = sum(len(line) + 1 for line in text.split("\n")[: max(first_line - 1, 0)])
    return [match for pattern in (_STATUS, _CELL) for match in islice(pattern.finditer(text, start), MOST)]


def _restated(place: _Status, status: str) -> Iterator[str]:
    text = place.match.string
    if _BOX.search(place.before):
        yield from _ticked(place, status)
    elif place.is_section and (date := re.search(r"\d[\d./-]{7,9}", place.before)) and date_in(date[0]):
        yield from _added_to_history(place, place.before.replace(date[0], time.strftime("%Y-%m-%d")), status)
    yield _replaced(place, status, text)


def _replaced(place: _Status, status: str, text: str) -> str:
    """`text` is the same as the place's own, up to that place."""
    word = place.match["word"]
    if word.islower():
        status = status[0].lower() + status[1:]
    note = re.split(r" ?[|·]|[\"']?(?<!\s)\s*+$", place.after)[0]
    if state_of(status) == "superseded" and date_in(note) and ":" not in note and not place.in_front:
        # That date is when it was accepted, so the two stay together.
        end = place.match.end("word") + len(note)
        return f"{text[:end]} → {status}{text[end:]}"
    return text[: place.match.start("word")] + status + text[place.match.end("word") :]


def _run_of_lines(place: _Status, belongs: Callable[[str], object]) -> tuple[list[str], str]:
    """The lines from the status on that are like it, and the text after them."""
    lines = place.match.string[place.line_start :].split("\n")
    count = 1
    for at, line in enumerate(lines):
        if line.strip() and not belongs(line):
            break
        if line.strip():
            count = at + 1
    return lines[:count], "\n".join(["", *lines[count:]])


def _added_to_history(place: _Status, lead: str, status: str) -> Iterator[str]:
    lines, rest = _run_of_lines(place, lambda line: date_in(line) and not line.startswith("#"))
    gap = [] if lead.lstrip().startswith(("-", "*")) else [""]
    yield place.match.string[: place.line_start] + "\n".join([*lines, *gap, lead + status]) + rest


def _ticked(place: _Status, status: str) -> Iterator[str]:
    lines, rest = _run_of_lines(place, _BOX.search)
    lead = _BOX.sub("[x]", place.before)
    lines = [_BOX.sub("[ ]", line) for line in lines]
    same = [at for at, line in enumerate(lines) if state_of(_BOX.sub("", line)) == state_of(status)]
    at = same[0] if same else len(lines)
    lines[at : at + 1] = [lead + status]
    yield place.match.string[: place.line_start] + "\n".join(lines) + rest


def _in_frontmatter(place: _Status, key: str, value: str) -> Iterator[str]:
    text = place.match.string
    head, fence, body = text.partition("\n---")
    if not re.fullmatch(r"[\w .-]+", value):
        value = json.dumps(value, ensure_ascii=False)
    spelled = key.replace("_", "[-_ ]?")
    if empty := re.search(rf"(?im)^({spelled}:) *+(?:\[\]|\"\"|''|null|~|-)? *+$(?!\n +-|\n-)", head):
        yield f"{head[: empty.start()]}{empty[1]} {value}{head[empty.end() :]}{fence}{body}"
    elif not re.search(rf"(?im)^{spelled}:", head):
        yield f"{text[: place.line_end]}\n{key}: {value}{text[place.line_end :]}"


def _beside(place: _Status, label: str, value: str) -> Iterator[str]:
    text, end = place.match.string, place.line_end
    own_label = place.match["label"]
    if not own_label:  # a cell under a column of statuses
        at = place.match.end("word") + len(place.after.partition("|")[0].rstrip())
        yield f"{text[:at]}; {label.lower()} {value}{text[at:]}"
        return
    if not place.is_section and not re.search(r"\w", place.before.replace(own_label, "")):
        label = label.lower() if own_label.islower() else label
        lead = place.before.replace(own_label, label)
        lead = re.sub(r"([:|][*_]{0,2} *).*", r"\1", lead) if not lead.startswith(("|", ":")) else lead
        closing = " |" if lead.startswith("|") else ""
        is_paragraph = not lead.lstrip().startswith(("-", "* ", "+", "|", ":"))
        if is_paragraph and not text[end + 1 : end + 2].strip():
            lead = f"\n{lead}"
        yield f"{text[:end]}\n{lead}{value}{closing}{text[end:]}"
    end = (text + "\n\n").find("\n\n", end)
    yield f"{text[:end].rstrip()}\n\n{label} {value}{text[end:] or chr(10)}"
