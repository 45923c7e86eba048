"""What the tree knows about each item, active or archived."""

import posixpath
import re
from typing import NamedTuple

from sdd.core.knowledge.words import Words
from sdd.core.redact import redact
from sdd.core.text import one_line
from sdd.read.document import Document
from sdd.read.fields import field
from sdd.read.hyperlinks import unlinked
from sdd.read.prose import sentences
from sdd.read.status import STATUS_NAMES
from sdd.workflow.memory.personal import without_personal_data
from sdd.workflow.memory.tree import COMPACTED, Tree, is_markdown, join, parent

_SUMMARY = Words("memory.summary")
_NUMBERED = re.compile(r"[A-Za-z]{1,12}[-_]?\d{1,8}(?![\d-]*\d)(?=$|[-_ .])")
_LABELLED = re.compile(r"[*_]{0,2}[^\W\d_][\w ]{0,25}[*_]{0,2}:")


class Entry(NamedTuple):
    """A file as an index lists it."""

    path: str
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
    document = tree.head(path)
    return Entry(
        path,
        clean(id_of(path, document), 60),
        clean(document.title or posixpath.basename(path), 120),
        clean(field(document, _SUMMARY) or _opening(document), 160),
        clean(field(document, STATUS_NAMES), 40).strip("`* "),
    )


def id_of(path: str, document: Document) -> str:
    stem = posixpath.splitext(posixpath.basename(path))[0]
    declared, numbered = document.front.get("id"), _NUMBERED.match(stem)
    return declared if isinstance(declared, str) and declared else numbered[0] if numbered else stem


def records(tree: Tree) -> list[Record]:
    """Oldest first."""
    found = (record(tree, path) for path in tree.files(tree.root) if f"/{COMPACTED}/" in f"/{path}")
    return sorted(filter(None, found))


def record(tree: Tree, path: str) -> Record | None:
    if not is_markdown(path):
        return None
    front = {key: value for key, value in tree.head(path).front.items() if isinstance(value, str)}
    if not front.keys() >= {"source", "original", "sha256"}:
        return None
    sequence = int(number) if re.fullmatch(r"[0-9]{1,9}", number := front.get("sequence", "")) else 1
    original = join(parent(path), front["original"])
    return Record(sequence, front["source"], path, original, front["sha256"], front.get("left", ""))


def clean(text: str, limit: int) -> str:
    """Derived text: one short line, with no link, credential or personal data."""
    text = without_personal_data(redact(unlinked(one_line(text))))[0]
    if len(text) <= limit:
        return text
    cut = " ".join(sentences(text[:limit])[:-1])
    if len(cut) <= limit // 2:
        cut = text[:limit].rsplit(" ", 1)[0]
    return cut + "".join(mark for mark in ("`", "**") if cut.count(mark) % 2) + " …"


def _opening(document: Document) -> str:
    """The first prose that is not a run of fields such as `Status: done`."""
    prose = [block.text for block in document.blocks if block.kind in ("paragraph", "item") and block.text]
    return next((text for text in prose if not _LABELLED.match(text) or len(text.split("\n")[0]) > 120), "")
