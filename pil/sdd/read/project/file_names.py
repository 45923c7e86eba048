"""What the name of a file in a feature's folder says about it."""

import posixpath
from collections.abc import Iterable

from sdd.core.knowledge.words import Phrase, Words, plain
from sdd.core.text import words

_CONTEXT = Words("files.context")
# What a file manager or a person adds to the name of a spare copy: "tasks (1).md", "old/tasks.md".
_COPY_MARK = Phrase(r" ?\(\d{1,3}\)| \d{1,3}(?=\.\w+$)|[ .-]{1,3}{copy}|^{copy}[ /-]")


def is_named_context(path: str) -> bool:
    """As `feed-context.md` and `CONTEXT-v2.md` are."""
    return any(word in _CONTEXT for word in words(posixpath.basename(path)))


def is_named_copy(path: str) -> bool:
    return bool(_COPY_MARK.search(_comparable(posixpath.basename(path))))


def spare_copies(folder: str, paths: Iterable[str]) -> dict[str, str]:
    """Each file that is named as a copy of another of these, with that other."""
    names = {path: _comparable(path.removeprefix(f"{folder}/")) for path in paths}
    by_name = {name: path for path, name in names.items()}
    copies = {}
    for path, name in names.items():
        unmarked = "".join(_COPY_MARK.split(name))
        if unmarked != name and unmarked in by_name:
            copies[path] = by_name[unmarked]
    return copies


def _comparable(name: str) -> str:
    return plain(name).replace("_", "-")
