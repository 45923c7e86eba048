"""Changing a record's status in the frontmatter, a field or a section, and adding a line beside it.

An edit may come out wrong in any other style, so the caller reads the result back.
"""

import re
from itertools import pairwise

from sdd.core.knowledge.words import Words
from sdd.read.model.source import Source
from sdd.read.parsing import parse
from sdd.read.records.status import STATUS_NAMES, date_in, name_of, state_of

_WORD = rf"(?P<word>(?:{Words('artifacts.status_lead').as_written} ){{0,2}}[^\W\d_]++)"
_MARKS = r"(?:[^\w\[#<|]|_){0,20}?"  # emphasis, quotes or an emoji
# `Status: Proposed`, also in a list, a table's row or the frontmatter.
_FIELD = re.compile(
    rf"(?:^|(?=[|·]))[ >*_:+|·-]{{0,10}}+{STATUS_NAMES.as_written}[*_ ]{{0,9}}+[:：|] *+{_MARKS}{_WORD}", re.I
)
_OPENING = re.compile(_MARKS + _WORD, re.I)


def with_status(text: str, record: Source, in_body: str, in_front: str) -> str:
    """A note beside the status stays. Where the frontmatter and the body both give one, both change."""
    lines, places = text.split("\n"), _places(text, record)
    if not places and not record.declared:
        return with_line(text, record, f"Status: {in_body}")
    for is_in_front, (at, match) in places.items():
        new = in_front if is_in_front else in_body
        if match["word"].islower():
            new = new[0].lower() + new[1:]
        before, after = lines[at][: match.start("word")], lines[at][match.end("word") :]
        if state_of(new) == "superseded" and date_in(after) and set(after).isdisjoint(":|\"'"):
            lines[at] += f" → {new}"  # that date is when it was accepted, so the two stay together
        else:
            lines[at] = before + new + after
    return "\n".join(lines)


def with_line(text: str, record: Source, line: str) -> str:
    """The text with a new paragraph below the status; or below the title, if the body gives no status."""
    lines, document = text.split("\n"), parse(text, path=record.path)
    first = next((block for block in document.blocks if block.line >= record.first_line), None)
    at = document.body_line - 1
    if in_body := _places(text, record).get(False):
        at = _end_of_paragraph(lines, in_body[0], record)
    elif first and (record.is_entry or first.kind == "heading"):
        at = _end_of_paragraph(lines, first.line - 1, record)
    lines.insert(at, f"\n{line}\n" if any(lines[at : at + 1]) else f"\n{line}")
    return "\n".join(lines)


def _places(text: str, record: Source) -> dict[bool, tuple[int, re.Match[str]]]:
    """The position and the match of the first status line, by whether it is in the frontmatter."""
    lines, document = text.split("\n"), parse(text, path=record.path)
    code = [range(block.line, block.end + 1) for block in document.blocks if block.kind == "code"]
    in_code = set[int]().union(*code)
    openings = {block.line for block in document.blocks if name_of(block.section) in STATUS_NAMES}
    places: dict[bool, tuple[int, re.Match[str]]] = {}
    for number, (line, next_line) in enumerate(pairwise([*lines, ""]), 1):
        match = _FIELD.search(line)
        if number in openings and (word := _OPENING.match(line)) and state_of(word["word"]) != "unknown":
            match = word
        is_table_header = next_line.startswith("|-")
        if match and record.holds(number) and number not in in_code and not is_table_header:
            places.setdefault(number < document.body_line, (number - 1, match))
    return places


def _end_of_paragraph(lines: list[str], start: int, record: Source) -> int:
    """The position of the next blank line or heading, or of the line after the log's entry."""
    end = record.last_line or len(lines)
    return next((at for at in range(start + 1, end) if re.match(r"\s*$|#+ ", lines[at])), end)
