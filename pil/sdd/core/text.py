"""Decoding, hashing and comparing text, so that a file reads the same however it was saved."""

import hashlib
import re
import unicodedata
from typing import Literal, NamedTuple

_ACCENTS = re.compile("[\u0300-\u036f]")
_MARK_RUN = r"([^\w\x00-\x7f]{100})"
_WORD = re.compile(r"[^\W_]+")
TICKED_BOX = re.compile(r"\[[xX~-]\]")
_TICK = rf"(?m)^([ \t>]*(?:[-*+]|\d+[.)])[ \t]+){TICKED_BOX.pattern}"
COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}[A-Za-z]")
_CONTROL = rf"{COLOUR.pattern}|[\x00-\x08\x0e-\x1f\x7f-\x84\u202a-\u202e\u2066-\u2069]"
_NOT_TEXT = r"[\x00-\x08\x0e-\x19]"
_RESERVED_ON_WINDOWS = r"con|prn|aux|nul|com\d|lpt\d"


class Saved(NamedTuple):
    """A file's text as it was saved, and its encoding."""

    text: str
    encoding: str

    @property
    def is_unicode(self) -> bool:
        return self.encoding.startswith("utf")


def as_saved(data: bytes) -> Saved:
    """Raises ValueError for a binary file."""
    try:
        saved = Saved(data.decode(), "utf-8")  # ftfy's answer too, but importing it takes as long as a pack
    except UnicodeDecodeError:
        from ftfy import guess_bytes

        saved = Saved(*guess_bytes(data))
    # A stray NUL is a typing accident. A binary file has other control codes, all through it.
    if "\0" in saved.text and len(re.findall(_NOT_TEXT, saved.text)) > 1 + len(saved.text) // 100:
        raise ValueError("it is binary, not text")
    return saved


def decode(data: bytes) -> str:
    """Bytes as normalised text: no BOM, no NUL, LF line ends, NFC."""
    return normalise(as_saved(data).text)


def normalise(text: str) -> str:
    text = text.lstrip("\ufeff").replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")
    return _in_form("NFC", text)


def _in_form(form: Literal["NFC", "NFKD"], text: str) -> str:
    """Python sorts a run of accents in quadratic time, so a very long run goes in pieces."""
    if len(text) < 1000 or unicodedata.is_normalized(form, text):
        return unicodedata.normalize(form, text)
    return "".join(unicodedata.normalize(form, piece) for piece in re.split(_MARK_RUN, text))


def digest(text: str) -> str:
    """SHA-256 of text that is already normalised."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def approval_digest(text: str) -> str:
    """The hash that an approval is tied to. Ticking a box is progress, not an edit."""
    return digest(re.sub(_TICK, r"\1[ ]", text))


def fold(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    return _in_form("NFC", _ACCENTS.sub("", _in_form("NFKD", text))).casefold()


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def spaced(text: str) -> str:
    """`retryPolicy` as `retry Policy`, so that a name's words can be found."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", text)


def is_unspaced(text: str) -> bool:
    """Whether it holds Japanese or Chinese, which put no spaces between words."""
    return not text.isascii() and any("\u3040" <= char <= "\u9fff" for char in text)


def one_line(text: str) -> str:
    """Text on one line, without the control codes that could drive a terminal."""
    if text.isprintable() and "  " not in text:  # most text, and far quicker
        return text.strip()
    return " ".join((text if text.replace("\n", "").isprintable() else re.sub(_CONTROL, "", text)).split())


def slugify(name: str) -> str:
    """A folder name that is safe on every system; empty if `name` has no letter or digit."""
    slug = "-".join(words(name))[:60].strip("-")
    return f"{slug}-feature" if re.fullmatch(_RESERVED_ON_WINDOWS, slug) else slug


def natural_key(text: str) -> tuple[tuple[int, int, str], ...]:
    """Orders 05 < 05.2 < 05.2.1 < 05.10, whatever follows the number."""
    return tuple(map(_rank, re.findall(r"\d{1,18}|\.(?=\d)|[^\d.]+", text)))


def _rank(part: str) -> tuple[int, int, str]:
    """Words come first, then numbers, then the dot that opens a further number."""
    if part.isdecimal():
        return 1, int(part), ""
    if part == ".":
        return 2, 0, ""
    return 0, 0, part


def tokens(text: str) -> int:
    """The budget's unit: UTF-8 bytes / 4, rounded up."""
    return (len(text.encode(errors="replace")) + 3) // 4


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit].rsplit(' ', 1)[0]}…"


def split_place(typed: str) -> tuple[str, int, int]:
    """The path, first line and last line of `a.py:12`, `a.py:12-20` or `a.py:12:3`. A missing line is 0."""
    place = re.search(r":(\d{1,9})(?:-(\d{1,9})|:\d{1,9})?$", typed)
    return (typed[: place.start()], int(place[1]), int(place[2] or 0)) if place else (typed, 0, 0)
