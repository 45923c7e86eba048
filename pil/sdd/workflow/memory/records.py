"""What the tree knows about each item, active or archived."""

import posixpath
import re
from typing import NamedTuple

from sdd.core.text import one_line
from sdd.read.hyperlinks import unlinked
from sdd.workflow.memory.personal import scrub
from sdd.workflow.memory.tree import COMPACTED, Tree, join, parent

_NUMBERED = re.compile(r"[A-Za-z]{1,12}[-_]?\d{1,8}(?![\d-]*\d)(?=$|[-_ .])")


class Entry(NamedTuple):
    """A file as an index lists it."""

    id: str
    title: str
    summary: str
    status: str


class Record(NamedTuple):
    """One archived version of a file. Its synthesis holds these facts in its frontmatter."""

    sequence: int  # among the versions of one source, the highest is the latest
    source: str
    synthesis: str
    original: str
    sha256: str
    left: str  # the hash of the text left at `source`: a distillate, a forwarding note, or none


def entry_for(tree: Tree, path: str) -> Entry:
    note = tree.head(path)
    return Entry(
        id=clean(id_of(tree, path), 60),
        title=clean(note.title or posixpath.basename(path), 120),
        summary=clean(note.summary, 160),
        status=clean(note.status, 40).strip("`* "),
    )


def id_of(tree: Tree, path: str) -> str:
    """As its frontmatter declares it; else the start of its name, such as REQ-12; else its whole name."""
    if (declared := tree.head(path).front.get("id")) and isinstance(declared, str):
        return declared
    stem = posixpath.splitext(posixpath.basename(path))[0]
    numbered = _NUMBERED.match(stem)
    return numbered[0] if numbered else stem


def records(tree: Tree) -> list[Record]:
    """Oldest first."""
    found = (record(tree, path) for path in tree.files(tree.root) if f"/{COMPACTED}/" in f"/{path}")
    return sorted(filter(None, found))


def record(tree: Tree, path: str) -> Record | None:
    front = {key: value for key, value in tree.head(path).front.items() if isinstance(value, str)}
    if not front.keys() >= {"source", "original", "sha256"}:
        return None
    sequence = int(number) if re.fullmatch(r"[0-9]{1,9}", number := front.get("sequence", "")) else 1
    original = join(parent(path), front["original"])
    return Record(sequence, front["source"], path, original, front["sha256"], front.get("left", ""))


def clean(text: str, limit: int) -> str:
    """Derived text: one short line, with no link, credential or personal data."""
    text = scrub(unlinked(one_line(text)))[0]
    if len(text) <= limit:
        return text
    cut = text[:limit].rsplit(" ", 1)[0]
    return cut + "".join(mark for mark in ("`", "**") if cut.count(mark) % 2) + " …"
