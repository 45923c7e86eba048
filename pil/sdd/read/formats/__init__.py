"""The formats of documents: each is a row of `knowledge/formats.toml`, and a module here with its name."""

import re
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from sdd.core.knowledge import table
from sdd.read.model.formats import format_name

if TYPE_CHECKING:
    from sdd.read.formats.builder import Builder


@dataclass(frozen=True)
class Format:
    name: str
    suffixes: tuple[str, ...]
    links: tuple[re.Pattern[str], ...]  # these two are empty where the syntax is Markdown's
    code_span: re.Pattern[str] | None

    def parse(self, lines: list[str], out: "Builder") -> None:
        """Tell `out` each block of `lines`. A format's parser is imported only when a file needs it."""
        import_module(f"{__name__}.{self.name}").parse(lines, out)


def format_of(path: str) -> Format:
    return _named(format_name(path))


@cache
def _named(name: str) -> Format:
    row = table("formats")[name]
    links = tuple(re.compile(pattern, re.M) for pattern in row.get("links", ()))
    code_span = re.compile(row["code_span"]) if "code_span" in row else None
    return Format(name, tuple(row["suffixes"]), links, code_span)
