"""The files that a decision record says it governs, in our form and in other tools'."""

import re

from sdd.core.globs import expanded, listed_globs
from sdd.core.knowledge.words import Words
from sdd.read.model.document import Block, Document
from sdd.read.records.status import name_of

_APPLIES_TO = Words("code.applies_to")
_PATH = re.compile(r"`([^`\s]++)`(?: .*)?|(\S++)", re.S)


def declared_files(document: Document) -> list[tuple[str, int]]:
    """Each glob with its line. One that starts with `!` takes files away from the others."""
    found = [(glob, 1) for key in ("affects", "files") for glob in listed_globs(document.front.get(key))]
    for block in document.blocks:
        if block.kind == "item" and is_under(block, _APPLIES_TO) and (path := _path_in(block.text)):
            found += [(glob, block.line) for glob in expanded(path)]
    return found


def is_under(block: Block, heading: Words) -> bool:
    """Whether one of the headings around the block is this one, however it is numbered."""
    return any(name_of(name) in heading for name in block.scope)


def _path_in(text: str) -> str:
    """The same heading often lists teams or components, which are not paths."""
    match = _PATH.fullmatch(text)
    path = (match[1] or match[2]) if match else ""
    return path if re.search(r"/|\*\.|\.\w", path) and "](" not in path and "://" not in path else ""
