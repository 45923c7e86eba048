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
    in_force = [source for source in sources if source.is_in_force]
    return [_rule(index, source) for source in in_force if source.title or index.links(source, "enforces")]


def _rule(index: Index, source: Source) -> Remembered:
    return Remembered(
        id=source.name,
        path=source.path,
        line=source.title_line or 1,
        text=source.title or source.name,
        why=source.why,
        globs=tuple(link.target for link in index.links(source, "affects")),
        has_checks=bool(index.links(source, "enforces")),
    )
