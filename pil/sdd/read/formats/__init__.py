"""The formats of documents: each is a row of `knowledge/formats.toml`, and a module here with its name."""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from sdd.knowledge import table
from sdd.model.formats import format_name

if TYPE_CHECKING:
    from sdd.read.formats.builder import Builder


@dataclass(frozen=True)
class Format:
    name: str
    suffixes: tuple[str, ...]

    def parse(self, lines: list[str], out: "Builder") -> None:
        """Tell `out` each block of `lines`. A format's parser is imported only when a file needs it."""
        import_module(f"{__name__}.{self.name}").parse(lines, out)


FORMATS = {name: Format(name, tuple(row["suffixes"])) for name, row in table("formats").items()}


def format_of(path: str) -> Format:
    return FORMATS[format_name(path)]
