"""A memory tree, and the project's files as they would be after the edits gathered so far."""

import json
import os
import posixpath
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from sdd.changes.edits import Delete, Edit, Move, Write, bytes_of, hash_of, like
from sdd.checks.memory import root_of
from sdd.core.files import text_of
from sdd.core.templates import render
from sdd.core.text import decode
from sdd.index.index import Index
from sdd.read.memory_tree import rules_folder
from sdd.read.notes import Note, read_head, read_note

ARCHIVE, ORIGINAL, COMPACTED = "archive", "archive/original", "archive/compacted"
INDEX = "index.md"
MARKDOWN = (".md", ".markdown", ".mdx")


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN)


def is_index(path: str) -> bool:
    return posixpath.basename(path).lower() == INDEX


def within(path: str, folder: str) -> bool:
    return folder == "." or f"{path}/".startswith(f"{folder}/")


def join(*parts: str) -> str:
    return posixpath.normpath(posixpath.join(*parts))


def parent(path: str) -> str:
    return posixpath.dirname(path) or "."


class Tree:
    def __init__(self, index: Index, near: str = "") -> None:
        """The tree that holds `near`, else the configured one, else the only one that the project has."""
        self.index, self.project = index, index.project
        configured = self.project.config["paths"]["memory"]
        here = self.project.cwd.relative_to(self.project.root).as_posix()
        roots = [root_of(index, near) if near else None, root_of(index, here)]
        if configured not in index.memory_roots:
            roots += index.memory_roots
        self.root = next((root for root in roots if root is not None), configured)
        self.edits: list[Edit] = []
        self.changed: dict[str, bytes | None] = {}
        self._read_note, self._read_head = cache(read_note), cache(read_head)
        self._on_disk: dict[str, set[str]] = {}

    def content(self, path: str) -> bytes | None:
        return self.changed[path] if path in self.changed else bytes_of(self.project, path)

    def exists(self, path: str) -> bool:
        if path in self.changed:
            return self.changed[path] is not None
        return os.path.lexists(self.project.root / path)

    def text(self, path: str) -> str:
        """Empty for a file that is missing or is not text."""
        with suppress(ValueError):
            return decode(self.content(path) or b"")
        return ""

    def note(self, path: str) -> Note:
        """An empty one for a file that is not Markdown."""
        return self._read_note(self.text(path) if is_markdown(path) else "")

    def head(self, path: str) -> Note:
        """The same, from the first lines alone."""
        return self._read_head(self.text(path) if is_markdown(path) else "")

    def files(self, folder: str) -> list[str]:
        """Every file below `folder`, but for hidden ones, links and remembered rules."""
        if folder not in self._on_disk:
            rules = rules_folder(self.project.config)
            self._on_disk[folder] = {path for path in self._walk(folder) if not within(path, rules)}
        changed = {path for path in self.changed if within(path, folder) and "/." not in path[len(folder) :]}
        return sorted(self._on_disk[folder] - changed | set(filter(self.exists, changed)))

    def write(self, path: str, text: str, model: bytes | None = None) -> None:
        """Replace a file's text, keeping the way that it, or `model`, was saved."""
        old = self.content(path)
        text_of(model or old or b"", path)  # refuses to write text over a binary file
        if (content := like(model or old, text)) != old:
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

    def archive_place(self, path: str) -> tuple[str, str]:
        """The folder whose `archive/` takes `path`, and the name that it has there."""
        parts = self.parts(path)
        if len(parts) < 2:
            return self.root, posixpath.basename(path)
        if ARCHIVE in parts[:-1]:
            at = parts.index(ARCHIVE)
            return join(self.root, *parts[:at]), "/".join(parts[at + 1 :])
        return join(self.root, parts[0]), "/".join(parts[1:]).removeprefix("active/")

    def render(self, template: str, /, **variables: Any) -> str:
        return render(self.project, f"memory/{template}.md.j2", **variables)

    def _walk(self, folder: str) -> Iterator[str]:
        for place, inner, names in os.walk(self.project.path(folder)):
            inner[:] = (name for name in inner if not name.startswith(".") and name != "node_modules")
            above = os.path.relpath(place, self.project.root).replace(os.sep, "/")
            for name in names:
                real = os.path.join(place, name)
                if not name.startswith(".") and os.path.isfile(real) and not os.path.islink(real):
                    yield join(above, name)


def quoted(front: Mapping[str, object]) -> dict[str, str]:
    """Frontmatter values as JSON, which YAML reads back as the same text. Empty ones are left out."""
    return {name: json.dumps(value, ensure_ascii=False) for name, value in front.items() if value}
