"""A memory tree, and the project's files as they would be after the edits gathered so far."""

import json
import os
import posixpath
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from sdd.changes.edits import Delete, Edit, Move, Write, bytes_of, hash_of, like
from sdd.checks.memory import root_of
from sdd.core.files import text_of
from sdd.core.templates import render
from sdd.core.text import one_line
from sdd.index.code.files import as_text
from sdd.index.index import Index
from sdd.read.artifacts.notes import Note, read_head, read_note
from sdd.read.hyperlinks import unlinked
from sdd.read.project.memory_tree import rules_folder
from sdd.workflow.memory.personal import scrub

ARCHIVE, ORIGINAL, COMPACTED = "archive", "archive/original", "archive/compacted"
INDEX = "index.md"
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


class Tree:
    def __init__(self, index: Index, near: str = "") -> None:
        """The tree that holds `near` or the working folder, else the configured one, else any that exists."""
        self.index, self.project = index, index.project
        configured = self.project.config["paths"]["memory"]
        here = self.project.cwd.relative_to(self.project.root).as_posix()
        usual = min(index.memory_roots, key=lambda root: root != configured, default=configured)
        self.root: str = root_of(index, near) or root_of(index, here) or usual
        self.edits: list[Edit] = []
        self.changed: dict[str, bytes | None] = {}
        self._read_note, self._read_head = cache(read_note), cache(read_head)
        self._on_disk = cache(self._walk)

    def content(self, path: str) -> bytes | None:
        return self.changed[path] if path in self.changed else bytes_of(self.project, path)

    def exists(self, path: str) -> bool:
        if path in self.changed:
            return self.changed[path] is not None
        return os.path.lexists(self.project.root / path)

    def text(self, path: str) -> str:
        """Empty for a file that is missing or is not text."""
        return as_text(self.content(path) or b"") or ""

    def note(self, path: str) -> Note:
        """An empty one for a file that is not Markdown."""
        return self._read_note(self.text(path) if is_markdown(path) else "")

    def head(self, path: str) -> Note:
        """The same, from the first lines alone."""
        return self._read_head(self.text(path) if is_markdown(path) else "")

    def files(self, folder: str) -> list[str]:
        """Every file below `folder`, but for hidden ones, links and remembered rules."""
        changed = {path for path in self.changed if within(path, folder) and "/." not in path[len(folder) :]}
        return sorted(self._on_disk(folder) - changed | set(filter(self.exists, changed)))

    def _walk(self, folder: str) -> set[str]:
        found, rules = set(), rules_folder(self.project.config)
        for place, inner, names in os.walk(self.project.path(folder)):
            inner[:] = (name for name in inner if not name.startswith(".") and name != "node_modules")
            for name in names:
                file = Path(place, name)
                path = file.relative_to(self.project.root).as_posix()
                if file.is_file() and not (name.startswith(".") or file.is_symlink() or within(path, rules)):
                    found.add(path)
        return found

    def write(self, path: str, text: str, model: bytes | None = None) -> None:
        """Replace a file's text, keeping the way that it, or `model`, was saved."""
        old = self.content(path)
        model = model or old or b""
        text_of(model, path)  # refuses to write text over a binary file
        if (content := like(model, text)) != old:
            self.edits.append(Write(path, content, None if path in self.changed else hash_of(old)))
            self.changed[path] = content

    def move(self, path: str, to: str) -> None:
        self.edits.append(Move(path, to))
        self.changed[to], self.changed[path] = self.content(path), None

    def delete(self, path: str) -> None:
        self.edits.append(Delete(path))
        self.changed[path] = None

    def parts(self, path: str) -> list[str]:
        """The names from the root down to `path`; none for a path outside the tree."""
        return posixpath.relpath(f"/{path}", f"/{self.root}").split("/") if within(path, self.root) else []

    def is_archived(self, path: str) -> bool:
        return ARCHIVE in self.parts(path)

    def id_of(self, path: str) -> str:
        """As its frontmatter declares it; else the start of its name, such as REQ-12; else its whole name."""
        if (declared := self.head(path).front.get("id")) and isinstance(declared, str):
            return declared
        stem = posixpath.splitext(posixpath.basename(path))[0]
        numbered = _NUMBERED.match(stem)
        return numbered[0] if numbered else stem

    def entry(self, path: str) -> Entry:
        note = self.head(path)
        title, status = note.title or posixpath.basename(path), clean(note.status, 40).strip("`* ")
        return Entry(clean(self.id_of(path), 60), clean(title, 120), clean(note.summary, 160), status)

    def records(self, folder: str) -> list[Record]:
        """The archived versions below `folder`, oldest first."""
        found = []
        for path in (path for path in self.files(folder) if lies_in(COMPACTED, path)):
            front = {key: str(value) for key, value in self.head(path).front.items()}
            if front.keys() >= {"source", "original", "sha256"}:
                number = front.get("sequence", "")[:9]
                sequence = int(number) if number.isdecimal() else 1
                original = join(parent(path), front["original"])
                found.append(
                    Record(sequence, front["source"], path, original, front["sha256"], front.get("left", ""))
                )
        return sorted(found)

    def render(self, template: str, /, **variables: Any) -> str:
        return render(self.project, f"memory/{template}.md.j2", **variables)


def is_markdown(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown", ".mdx"))


def is_index(path: str) -> bool:
    return posixpath.basename(path).lower() == INDEX


def within(path: str, folder: str) -> bool:
    return folder == "." or f"{path}/".startswith(f"{folder}/")


def lies_in(name: str, path: str) -> bool:
    """Whether `path` is, or is below, a folder of this name at any depth."""
    return f"/{name}/" in f"/{path}/"


def join(*parts: str) -> str:
    return posixpath.normpath(posixpath.join(*parts))


def parent(path: str) -> str:
    return posixpath.dirname(path) or "."


def quoted(front: Mapping[str, object]) -> dict[str, str]:
    """Frontmatter values as JSON, which YAML reads back as the same text. Empty ones are left out."""
    return {name: json.dumps(value, ensure_ascii=False) for name, value in front.items() if value}


def clean(text: str, limit: int) -> str:
    """Derived text: one short line, with no link, credential or personal data."""
    text = scrub(unlinked(one_line(text)))[0]
    if len(text) <= limit:
        return text
    cut = text[:limit].rsplit(" ", 1)[0]
    return cut + "".join(mark for mark in ("`", "**") if cut.count(mark) % 2) + " …"
