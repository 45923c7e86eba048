"""The files that a decision record says it governs, in our form and in other tools'."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from sdd.core.knowledge.words import Words
from sdd.core.text import words
from sdd.read.document import Block, Document

MOST_GLOBS = 256  # from one glob's braces
_APPLIES_TO = Words("code.applies_to")
_INNERMOST_BRACES = re.compile(r"\{([^{},]*+,[^{}]*+)\}")
_COMMA_OUTSIDE_BRACES = re.compile(r"(?:\{[^{}]*+\}|[^,])++")
_PATH = re.compile(r"`([^`\s]++)`(?: .*)?|(\S++)", re.S)


def declared_files(document: Document) -> list[tuple[str, int]]:
    """Each glob with its line. One that starts with `!` takes files away from the others."""
    written = [(glob, 1) for key in ("affects", "files") for glob in _listed(document.front.get(key))]
    for block in document.blocks:
        if block.kind == "item" and is_under(block, _APPLIES_TO) and (path := _path_in(block.text)):
            written.append((path, block.line))
    return [(each, line) for glob, line in written for each in expanded(glob)]


def is_under(block: Block, heading: Words) -> bool:
    """Whether one of the headings around the block is this one, however it is numbered."""
    return any(_unnumbered(name) in heading for name in block.scope)


@lru_cache(maxsize=1024)  # each block under a heading asks again
def _unnumbered(name: str) -> str:
    return " ".join(word for word in words(name) if not word.isdecimal())


def expanded(glob: str) -> list[str]:
    """`src/*.{c,h}` as `src/*.c` and `src/*.h`. Braces that give too many stay as they are."""
    done: dict[str, None] = {}
    waiting = [glob]
    for _ in range(2 * MOST_GLOBS):
        text = waiting.pop()
        if braces := _INNERMOST_BRACES.search(text):
            choices = reversed(braces[1].split(","))
            waiting += [text[: braces.start()] + choice.strip() + text[braces.end() :] for choice in choices]
        else:
            done[text] = None
        if not waiting:
            return list(done)
        if len(waiting) > MOST_GLOBS:
            break
    return [glob]


def _listed(value: Any) -> Iterator[str]:
    entries = _COMMA_OUTSIDE_BRACES.findall(value) if isinstance(value, str) else value
    for entry in entries if isinstance(entries, list) else ():
        if isinstance(entry, str) and entry.strip():
            yield entry.strip()
        elif isinstance(entry, dict) and entry.get("type") == "path" and entry.get("pattern"):
            negated = str(entry.get("negate")).lower() == "true"
            yield f"!{entry['pattern']}" if negated else str(entry["pattern"])


def _path_in(text: str) -> str:
    """The same heading often lists teams or components, which are not paths."""
    match = _PATH.fullmatch(text)
    path = (match[1] or match[2]) if match else ""
    return path if re.search(r"/|\*\.|\.\w", path) and "](" not in path and "://" not in path else ""
