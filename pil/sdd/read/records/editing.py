"""Changing a record's status, or adding a field beside it: in the frontmatter, a field or a section.

An edit may come out wrong in any other style, so the caller reads the result back.
"""

import json
import re
from typing import NamedTuple

from sdd.core.knowledge.words import Words
from sdd.read.model.formats import is_markdown
from sdd.read.model.source import Source
from sdd.read.parsing import parse
from sdd.read.status import STATUS_NAMES, date_in, name_of, state_of

_WORD = rf"(?P<word>(?:{Words('artifacts.status_lead').as_written} ){{0,2}}[^\W\d_]++)"
_MARKS = r"(?:[^\w\[#<|]|_){0,20}?"  # emphasis, quotes or an emoji
# `Status: Proposed`, also in a list, a table's row or the frontmatter.
_FIELD = re.compile(
    rf"(?:^|(?=[|·]))(?P<lead>[ >*_:+|·-]{{0,10}}+)(?P<label>{STATUS_NAMES.as_written})"
    rf"(?P<colon>[*_ ]{{0,9}}+[:：|](?:[*_]{{1,2}}(?= ))? *+){_MARKS}{_WORD}",
    re.I,
)
_OPENING = re.compile(_MARKS + _WORD, re.I)


class Wording(NamedTuple):
    """One text, as the body and as the frontmatter would have it."""

    body: str
    front: str


class _Place(NamedTuple):
    at: int  # the line's position
    match: re.Match[str]
    style: str  # frontmatter, field or section


def with_status(text: str, record: Source, status: Wording) -> str:
    """A note beside the status stays. Where the frontmatter and the body both give one, both change."""
    lines = text.split("\n")
    places = _places(lines, record)
    if not places and not record.declared:
        return _under_title(lines, record, f"Status: {status.body}")
    for at, match, style in places:
        new = status.front if style == "frontmatter" else status.body
        if match["word"].islower():
            new = new[0].lower() + new[1:]
        before, after = lines[at][: match.start("word")], lines[at][match.end("word") :]
        if state_of(new) == "superseded" and date_in(after) and set(after).isdisjoint(":|\"'"):
            lines[at] += f" → {new}"  # that date is when it was accepted, so the two stay together
        else:
            lines[at] = before + new + after
    return "\n".join(lines)


def with_field(text: str, record: Source, label: str, key: str, value: Wording) -> str:
    """Add a field below the status, written like it. `key` is its name in the frontmatter."""
    lines = text.split("\n")
    places = _places(lines, record)
    if not places:
        return _under_title(lines, record, f"{label}: {value.body}")
    at, match, style = places[-1]
    if style == "frontmatter":
        return _in_frontmatter(lines, at, key, value.front)
    if style == "section":
        lines.insert(_next_blank(lines, at), f"\n{label} {value.body}")
        return "\n".join(lines)
    lead = match["lead"] if match.start() == 0 else ""
    field = lead + (label.lower() if match["label"].islower() else label) + match["colon"] + value.body
    if lead.startswith("|"):
        field += " |"
    elif not lead.strip("*_") and _next_blank(lines, at) == at + 1:  # a paragraph of its own
        field = f"\n{field}"
    lines.insert(at + 1, field)
    return "\n".join(lines)


def _places(lines: list[str], record: Source) -> list[_Place]:
    """The status in the frontmatter, then the first one in the body."""
    document = parse("\n".join(lines), path=record.path)
    in_code = {
        n for block in document.blocks if block.kind == "code" for n in range(block.line, block.end + 1)
    }
    openings = {block.line for block in document.blocks if name_of("".join(block.scope[-1:])) in STATUS_NAMES}
    places: dict[bool, _Place] = {}
    for at, line in enumerate(lines):
        if at + 1 in in_code or not record.holds(at + 1):
            continue
        in_front = at + 1 < document.body_line
        if (match := _FIELD.search(line)) and not lines[min(at + 1, len(lines) - 1)].startswith("|-"):
            places.setdefault(in_front, _Place(at, match, "frontmatter" if in_front else "field"))
        elif at + 1 in openings and (match := _OPENING.match(line)) and state_of(match["word"]) != "unknown":
            places.setdefault(in_front, _Place(at, match, "section"))
    return list(places.values())


def _in_frontmatter(lines: list[str], status_at: int, key: str, value: str) -> str:
    """An empty key is filled in, and one that has a value becomes a list."""
    written = json.dumps(value, ensure_ascii=False) if set(value) & set(":#\"'(),%") else value
    for at, line in enumerate(lines[: lines.index("---", status_at) if "---" in lines[status_at:] else 0]):
        name, _, old = line.partition(":")
        if name_of(name) != name_of(key):
            continue
        old = old.strip().removeprefix("[").removesuffix("]")
        if lines[at + 1].lstrip().startswith("- "):
            lines.insert(at + 1, f"{lines[at + 1].partition('-')[0]}- {written}")
        elif old in ("", '""', "''", "null", "~", "-"):
            lines[at] = f"{name}: {written}"
        else:
            lines[at] = f"{name}: [{old}, {written}]"
        return "\n".join(lines)
    lines.insert(status_at + 1, f"{key}: {written}")
    return "\n".join(lines)


def _under_title(lines: list[str], record: Source, field: str) -> str:
    document = parse("\n".join(lines), path=record.path)
    first = next((block for block in document.blocks if block.line >= record.first_line), None)
    at = document.body_line - 1
    if first and (record.is_entry or first.kind == "heading"):
        # In other formats an underline or a header's fields follow the title closely.
        at = first.end if is_markdown(record.path) else _next_blank(lines, first.line)
    lines.insert(at, f"\n{field}\n" if any(lines[at : at + 1]) else f"\n{field}")
    return "\n".join(lines)


def _next_blank(lines: list[str], start: int) -> int:
    return next((at for at in range(start, len(lines)) if not lines[at].strip()), len(lines))
