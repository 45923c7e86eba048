"""A file that is asked about, and the query that its text puts to the ranker."""

import os
import posixpath
import re
from collections import Counter
from functools import cached_property

from sdd.core.knowledge import table
from sdd.core.text import spaced
from sdd.index.code.citations import code_text
from sdd.index.code.files import Files
from sdd.index.search.ranking import Query, weigh

MOST_READ = 60_000  # characters of code that are compared with the documents


class Target:
    """A file or a folder. It need not exist."""

    def __init__(self, files: Files, path: str) -> None:
        self.files, self.index, self.path = files, files.index, path
        self.is_folder = os.path.isdir(files.root / path)

    @cached_property
    def text(self) -> str:
        return code_text(self.files, self.path)

    def holds(self, path: str) -> bool:
        return self.path in (path, ".") or path.startswith(f"{self.path}/")

    def query(self, code: str) -> Query:
        """For some of its code, with the words of its path."""
        parts = posixpath.splitext(self.path)[0].split("/")
        telling = [part for part in parts if part.lower() not in table("code")["common_names"]]
        return weigh(self.index, "", counts=Counter(self.stems(code) + self.stems(" ".join(telling))))

    def stems(self, code: str) -> list[str]:
        """Without keywords and web addresses. A name counts both whole and as its words."""
        keywords = set(table("code")["keywords"].split())
        found = re.findall(r"https?://\S+|(\w+)", code[:MOST_READ])
        names = [name for name in found if name not in keywords]
        split = [spaced(name) for name in names if not name[1:].islower() and not name.isupper()]
        return self.index.stems(" ".join(names + split))
