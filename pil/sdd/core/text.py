"""Decoding, hashing and comparing text, so that a file reads the same however it was saved."""

import codecs
import hashlib
import re
import unicodedata
from typing import Literal

BOMS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_ACCENTS = re.compile("[\u0300-\u036f]")
_MARK_RUN = re.compile(r"([^\w\x00-\x7f]{100})")
_WORD = re.compile(r"[^\W_]+")
TICKED_BOX = re.compile(r"\[[xX~-]\]")
_TICK = re.compile(rf"^([ \t>]*(?:[-*+]|\d+[.)])[ \t]+){TICKED_BOX.pattern}", re.M)
COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}[A-Za-z]")
_CONTROL = re.compile(rf"{COLOUR.pattern}|[\x00-\x08\x0e-\x1f\x7f-\x84\u202a-\u202e\u2066-\u2069]")
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


def encoding_of(data: bytes) -> str:
    """The codec that a text file was saved with. Raises ValueError for a binary file."""
    for bom, name in BOMS.items():
        if data.startswith(bom):
            return name
    if b"\0" in data:
        even, odd = data[0::2].count(0), data[1::2].count(0)
        if max(even, odd) > len(data) / 4 and min(even, odd) < len(data) / 40:
            return "utf-16-be" if even > odd else "utf-16-le"
        raise ValueError("it is binary, not text")
    try:
        data.decode()
    except UnicodeDecodeError:
        # A stray byte in a UTF-8 file should not garble every other accent in it.
        lenient = data.decode(errors="replace")
        broken = lenient.count("\ufffd")
        return "utf-8" if sum(char > "\x7f" for char in lenient) > 2 * broken else "cp1252"
    return "utf-8"


def decode(data: bytes) -> str:
    """Bytes as normalised text: no BOM, LF line ends, NFC."""
    return normalise(data.decode(encoding_of(data), errors="replace"))


def normalise(text: str) -> str:
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return _in_form("NFC", text)


def _in_form(form: Literal["NFC", "NFKD"], text: str) -> str:
    """Python sorts a run of accents in quadratic time, so a very long run goes in pieces."""
    if len(text) < 1000 or unicodedata.is_normalized(form, text):
        return unicodedata.normalize(form, text)
    return "".join(unicodedata.normalize(form, piece) for piece in _MARK_RUN.split(text))


def digest(text: str) -> str:
    """SHA-256 of text that is already normalised."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def approval_digest(text: str) -> str:
    """The hash that an approval is tied to. Ticking a box is progress, not an edit."""
    return digest(_TICK.sub(r"\1[ ]", text))


def fold(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    return _in_form("NFC", _ACCENTS.sub("", _in_form("NFKD", text))).casefold()


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def one_line(text: str) -> str:
    """Text on one line, without the control codes that could drive a terminal."""
    return " ".join((text if text.replace("\n", "").isprintable() else _CONTROL.sub("", text)).split())


def slugify(name: str) -> str:
    """A folder name that is safe on every system; empty if `name` has no letter or digit."""
    slug = "-".join(words(name))[:60].strip("-")
    return f"{slug}-feature" if _RESERVED_ON_WINDOWS.fullmatch(slug) else slug


def natural_key(text: str) -> tuple[tuple[int, int, str], ...]:
    """Orders 05 < 05.2 < 05.2.1 < 05.10, whatever follows the number."""
    return tuple(
        (1, int(part), "") if part.isdecimal() else (2, 0, "") if part == "." else (0, 0, part)
        for part in re.findall(r"\d{1,18}|\.(?=\d)|[^\d.]+", text)
    )


def tokens(text: str) -> int:
    """The budget's unit: UTF-8 bytes / 4, rounded up."""
    return -(-len(text.encode(errors="replace")) // 4)
