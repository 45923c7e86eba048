"""What a command asks to change, and how new text takes the form of the file that it replaces."""

import codecs
import hashlib
import os
import posixpath
import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from difflib import Match, SequenceMatcher

from sdd.core.errors import SddError
from sdd.core.files import text_of
from sdd.core.git import git
from sdd.core.project import Project
from sdd.core.text import as_saved, normalise

ABSENT = ""  # the hash of a file that is not there
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")


@dataclass(frozen=True)
class Write:
    """Bytes are written as they are, and text as UTF-8. To keep a file's form, use `rewrite` or `like`."""

    path: str
    content: str | bytes
    # The hash of the file that `content` was made from. If the file has changed since, nothing is written.
    base: str | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Delete:
    path: str


@dataclass(frozen=True)
class Move:
    path: str
    to: str


Edit = Write | Delete | Move


def hash_of(data: bytes | None) -> str:
    return ABSENT if data is None else hashlib.sha256(data).hexdigest()


def bytes_of(project: Project, path: str) -> bytes | None:
    """A file's bytes, or None if there is no such file."""
    real = project.path(path)
    if real.is_file():
        return project.readable(path).read_bytes()
    if real.exists():
        raise SddError(
            "not_a_file", f"{path} is not a regular file", "Move it out of the way, then try again."
        )
    return None


def rewrite(project: Project, path: str, change: Callable[[str], str]) -> Write:
    """Pass a file's normalised text (empty if it is new) through `change`, and keep the way it was saved."""
    original = bytes_of(project, path)
    return Write(path, like(original, change(text_of(original or b"", path))), hash_of(original))


def like(original: bytes | None, text: str) -> bytes:
    """`text` in the encoding, BOM and line ends of `original`. Lines that did not change keep their bytes."""
    original = original or b""
    bom, codec = _form_of(original)
    saved = _LINE.findall(original[len(bom) :].decode(codec, "surrogateescape"))
    endings = [line[len(line.rstrip("\r\n")) :] for line in saved]
    ending = max(("\n", "\r\n", "\r"), key=endings.count)
    new = _LINE.findall(text.replace("\r\n", "\n"))
    # A character that the encoding lacks becomes a reference, which Markdown shows as that character.
    lines = [line.replace("\n", ending).encode(codec, "xmlcharrefreplace") for line in new]
    kept = [line.encode(codec, "surrogateescape") for line in saved]
    old = [normalise(line.decode(codec, "replace")) for line in kept]
    if kept != [line.replace("\n", ending).encode(codec, "replace") for line in old]:  # an uneven file
        bare_old, bare_new = ([line.rstrip("\n") for line in side] for side in (old, new))
        matcher = Lines(bare_old, bare_new)
        for at_old, at_new, count in matcher.get_matching_blocks():
            for was, now in zip(range(at_old, at_old + count), range(at_new, at_new + count), strict=True):
                line = saved[was]
                if old[was] != new[now]:  # the last line has gained or lost its line break
                    line = line.rstrip("\r\n")
                    if new[now].endswith("\n"):
                        line += ending
                lines[now] = line.encode(codec, "surrogateescape")
    return bom + b"".join(lines)


def _form_of(data: bytes) -> tuple[bytes, str]:
    """A file's BOM, and the codec that writes the rest of it line by line."""
    encoding = as_saved(data).encoding
    if encoding == "utf-16":
        return data[:2], "utf-16-le" if data.startswith(codecs.BOM_UTF16_LE) else "utf-16-be"
    if encoding.startswith("utf-8"):
        return codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b"", "utf-8"
    return b"", encoding


class Lines(SequenceMatcher[Hashable]):
    """difflib's opcodes and hunks, over a faster search."""

    def __init__(self, old: Sequence[Hashable], new: Sequence[Hashable]) -> None:
        super().__init__(None, old, new)
        self._blocks = _edited_in_place(old, new)
        if self._blocks is None:
            self._blocks = _fewest_edits(old, new)
        self._end = Match(len(old), len(new), 0)

    def get_matching_blocks(self) -> list[Match]:
        return [*(self._blocks or ()), self._end]


def _edited_in_place(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Match] | None:
    """In linear time, if no line came, went or moved. That is how links are repaired."""
    if len(old) != len(new):
        return None
    edited = [at for at in range(len(old)) if old[at] != new[at]]
    if {old[at] for at in edited} & {new[at] for at in edited}:
        return None
    starts, ends = [0, *(at + 1 for at in edited)], [*edited, len(old)]
    return [Match(start, start, end - start) for start, end in zip(starts, ends, strict=True) if end > start]


def _fewest_edits(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Match]:
    from rapidfuzz.distance import Levenshtein

    # The library would compare hashes. With a number for each line, equal means equal.
    numbers = {line: number for number, line in enumerate(dict.fromkeys([*old, *new]))}
    edits = Levenshtein.editops([numbers[line] for line in old], [numbers[line] for line in new])
    return [Match(block.a, block.b, block.size) for block in edits.as_matching_blocks() if block.size]


_LONGEST_PATH = 1024


def link_target(project: Project, path: str) -> str | None:
    """The path that such a file stands for, or None for an ordinary file."""
    file = project.path(path)
    if not file.is_file() or not 0 < file.stat().st_size < _LONGEST_PATH:
        return None
    written = os.fsdecode(project.readable(path).read_bytes())
    if not written.isprintable():  # a link has no line break
        return None
    staged = git(project.root, "--literal-pathspecs", "ls-files", "--stage", "--", path)
    # A download has no git to ask, so there it is enough that the line names something.
    is_link = staged.startswith("120000") if staged else os.path.lexists(file.parent / written)
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), written)) if is_link else None
