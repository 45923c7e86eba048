"""A note's named values: in its frontmatter, or on `Name: value` lines near its top."""

import re

from sdd.core.knowledge.words import Words
from sdd.core.text import fold
from sdd.read.document import Document

_NEAR_THE_TOP = 12  # blocks
_FIELD = re.compile(r"^[*_]{0,2}([^\W\d_][^\n:*_]{0,40})[*_]{0,2}:[*_ ]{0,4}(.+)", re.M)


def fields(document: Document, names: Words) -> dict[str, str]:
    """The first value given under each of the names, those of the frontmatter first."""
    pairs = [
        (name, document.front[key]) for name in names.phrases for key in document.front if fold(key) == name
    ]
    for block in document.blocks[:_NEAR_THE_TOP]:
        if block.kind != "code":
            pairs += [(fold(name), value) for name, value in _FIELD.findall(block.text)]
    found: dict[str, str] = {}
    for name, value in pairs:
        if name in names and isinstance(value, str) and value.strip():
            found.setdefault(name, value.strip())
    return found


def field(document: Document, names: Words) -> str:
    return next(iter(fields(document, names).values()), "")
