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
_LONGEST_PATH = 1024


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
        raise SddError("not_a_file", f"{path} is not a regular file", "Move it out of the way.")
    return None


def rewrite(project: Project, path: str, change: Callable[[str], str]) -> Write:
    """Pass a file's normalised text (empty if it is new) through `change`, and keep the way it was saved."""
    original = bytes_of(project, path)
    return Write(path, like(original, change(text_of(original or b"", path))), hash_of(original))


def like(original: bytes | None, text: str) -> bytes:
    """`text` in the encoding, BOM and line ends of `original`. Lines that did not change keep their bytes."""
    original = original or b""
    bom, codec = _form_of(original)
    parts = re.split(r"(\r\n?|\n)", original[len(bom) :].decode(codec, "surrogateescape"))
    saved, endings = [line.encode(codec, "surrogateescape") for line in parts[::2]], parts[1::2]
    usual = max(("\n", "\r\n", "\r"), key=endings.count)
    kept = list(zip(saved, [*endings, usual], strict=True))
    old = [normalise(line.decode(codec, "replace")) for line in saved]
    new = text.replace("\r\n", "\n").split("\n")
    # A character that the encoding lacks becomes a reference, which Markdown shows as that character.
    lines = [(line.encode(codec, "xmlcharrefreplace"), usual) for line in new]
    for was, now, count in Lines(old, new).get_matching_blocks():
        lines[now : now + count] = kept[was : was + count]
    ended = [line + ending.encode(codec) for line, ending in lines[:-1]]
    return bom + b"".join(ended) + lines[-1][0]


def _form_of(data: bytes) -> tuple[bytes, str]:
    """A file's BOM, and the codec that writes the rest of it line by line."""
    encoding = as_saved(data).encoding
    if encoding == "utf-16":
        return data[:2], "utf-16-le" if data.startswith(codecs.BOM_UTF16_LE) else "utf-16-be"
    if encoding.startswith("utf-8"):
        return codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b"", "utf-8"
    return b"", encoding


class Lines(SequenceMatcher[Hashable]):
    """difflib's opcodes and hunks. Its own search takes cubic time where many lines repeat."""

    def __init__(self, old: Sequence[Hashable], new: Sequence[Hashable]) -> None:
        from rapidfuzz.distance import Levenshtein

        super().__init__(None, old, new)
        # The library would compare hashes. With a number for each line, equal means equal.
        number = {line: at for at, line in enumerate([*old, *new])}.get
        self._edits = Levenshtein.editops(list(map(number, old)), list(map(number, new)), score_hint=32)

    def get_matching_blocks(self) -> list[Match]:
        return [Match(block.a, block.b, block.size) for block in self._edits.as_matching_blocks()]


def link_target(project: Project, path: str) -> str | None:
    """Where a link leads that git checked out as a one-line file, as on Windows. None for any other file."""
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
