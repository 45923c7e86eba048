"""The remembered rules that are in force."""

from typing import NamedTuple

from sdd.index.index import Index
from sdd.read.model.source import Source


class Remembered(NamedTuple):
    id: str  # its file's name, without `.md`
    path: str
    line: int  # of its text
    text: str
    why: str
    globs: tuple[str, ...]  # with none, it holds for the whole project
    has_checks: bool

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"


def remembered(index: Index) -> list[Remembered]:
    """In order of path. No file is opened: all of it comes from the cache."""
    sources = [source for source in index.sources.values() if source.kind == "remembered"]
    return [_rule(index, source) for source in sources if source.is_in_force and source.title]


def _rule(index: Index, source: Source) -> Remembered:
    return Remembered(
        id=source.name,
        path=source.path,
        line=source.title_line,
        text=source.title,
        why=source.why,
        globs=tuple(link.target for link in index.links(source, "affects")),
        has_checks=bool(index.links(source, "enforces")),
    )
