"""Adding statements to a file that people also write. Lines are only inserted, never changed."""

from typing import NamedTuple

from sdd.core.errors import SddError
from sdd.core.text import words
from sdd.read.notes import read_note


class Section(NamedTuple):
    name: str  # empty for the title and all that comes before the first subheading
    start: int
    body: int
    end: int  # after its last line that is not blank


def merged(text: str, rendered: str, empty: str, shown: str) -> str:
    """`text` with the statements of `rendered`. `empty` is the same template rendered with no statement."""
    if not text.strip():
        return rendered
    if read_note(text).has_open_fence:
        raise SddError("open_fence", f"{shown} ends inside a code fence", "Close the fence, then try again.")
    new, frame = rendered.split("\n"), set(empty.split("\n"))
    for section in _sections(rendered):
        lines, sections = text.split("\n"), _sections(text)
        home = next((own for own in sections if own.name == section.name), None)
        present = set(lines[home.body : home.end]) if home else set()
        added = _trimmed(new[section.body : section.end], frame | present, frame)
        if not added:
            continue
        if home:
            at = home.end
            joins = at > 0 and _continues(lines[at - 1], added[0])
            added = added if joins else ["", *added]
        else:
            at, added = sections[-1].end, ["", *new[section.start : section.end]]
        gap = [""] if at == len(lines) or lines[at].strip() else []
        text = "\n".join([*lines[:at], *added, *gap, *lines[at:]])
    return text


def _sections(text: str) -> list[Section]:
    lines = text.split("\n")
    headings = [heading for heading in read_note(text).headings if heading.level > 1]
    starts = [("", 0, 0), *((" ".join(words(h.text)), h.line - 1, h.end) for h in headings)]
    sections = []
    for (name, start, body), end in zip(starts, [*(s[1] for s in starts[1:]), len(lines)], strict=True):
        while end > body and not lines[end - 1].strip():
            end -= 1
        sections.append(Section(name, start, body, end))
    return sections


def _trimmed(lines: list[str], before: set[str], after: set[str]) -> list[str]:
    """Without the introduction, table header and footer that the file has had since it was first written."""
    first = next((at for at, line in enumerate(lines) if line.strip() and line not in before), len(lines))
    last = max((at for at, line in enumerate(lines) if line.strip() and line not in after), default=0)
    return lines[first : last + 1]


def _continues(last: str, first: str) -> bool:
    """Whether `first` goes on the list or table that `last` belongs to."""
    return (first[:2] == "- " and last[:2] in ("- ", "  ")) or first[:1] == last[:1] == "|"
