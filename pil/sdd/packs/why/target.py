"""A file that is asked about, and the question that its text puts to the ranker."""

import os
import posixpath
import re
from collections import Counter
from contextlib import suppress
from functools import cached_property

from sdd.core.errors import SddError
from sdd.core.knowledge import table
from sdd.core.text import spaced
from sdd.index.code.citations import MAX_BYTES
from sdd.index.code.files import Files
from sdd.index.history import history
from sdd.index.index import Index
from sdd.index.ranking import Ranker
from sdd.read.model.code import Citation, Mention
from sdd.read.source_code import citations, mentions

MOST_READ = 60_000  # characters of a file that are compared with the decisions
NEAR = 12  # lines on each side of the one that is asked about


class Target:
    """A file or a folder. It need not exist."""

    def __init__(self, files: Files, path: str, line: int = 0) -> None:
        self.files, self.index = files, files.index
        self.path, self.line = path, line
        self.is_folder = os.path.isdir(files.root / path)

    @cached_property
    def text(self) -> str:
        with suppress(SddError, OSError, ValueError):
            if os.path.getsize(self.files.root / self.path) <= MAX_BYTES:
                return self.files.text(self.path) or ""
        return ""

    @cached_property
    def citations(self) -> list[Citation]:
        return list(citations(self.text, self.files.prefixes))

    @cached_property
    def mentions(self) -> list[Mention]:
        return list(mentions(self.text))

    @cached_property
    def commits(self) -> list[tuple[list[str], list[str]]]:
        """Those that changed it, as `History` has them."""
        commits = history(self.index).commits
        if self.is_folder:
            return [(refs, paths) for refs, paths in commits if any(map(self.holds, paths))]
        return [(refs, paths) for refs, paths in commits if self.path in paths]

    @property
    def name(self) -> str:
        """The parts of its path that tell it from other files."""
        parts = posixpath.splitext(self.path)[0].split("/")
        return " ".join(part for part in parts if part.lower() not in table("code")["common_names"])

    def holds(self, path: str) -> bool:
        return path == self.path or (
            self.is_folder and (self.path == "." or path.startswith(f"{self.path}/"))
        )

    def distance(self, line: int) -> int:
        """From the line that is asked about. A comment speaks of the code below it."""
        return self.line - line if line <= self.line else 3 * (line - self.line)

    @cached_property
    def ranker(self) -> Ranker:
        """Its words and those of its path. Those around the line that is asked about weigh most."""
        text = f"{self.name} {self.text[:MOST_READ]}"
        near = self.text.split("\n")[max(self.line - 1 - NEAR, 0) : self.line + NEAR] if self.line else []
        return ranker_for(self.index, text, spaced(" ".join(near)[:MOST_READ]))


def ranker_for(index: Index, text: str, stressed: str = "") -> Ranker:
    """A name counts both whole, as a document may quote it, and as its words."""
    names = " ".join(
        name for name in re.findall(r"\w+", text) if not name[1:].islower() and not name.isupper()
    )
    counts = Counter(index.stems(f"{text} {spaced(names)}"))
    return Ranker(index, stressed, counts=counts, within=[adr.key for adr in index.adrs.all])
