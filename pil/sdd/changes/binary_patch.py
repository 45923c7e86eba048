"""Git's binary patch, for a change whose exact lines cannot be shown."""

import hashlib
import zlib
from base64 import b85encode
from collections.abc import Iterator, Sequence

from sdd.changes.plan import Splice


def binary_patch(old: bytes | None, new: bytes | None, splices: Sequence[Splice]) -> str:
    if old and new:
        kind, data = "delta", _delta(len(old), len(new), splices)
    else:
        kind, data = "literal", new or b""
    return f"index {_blob(old)}..{_blob(new)}\nGIT binary patch\n{kind} {len(data)}\n{_b85(data)}\n"


def _blob(data: bytes | None) -> str:
    if data is None:
        return "0" * 40
    return hashlib.sha1(b"blob %d\0%s" % (len(data), data), usedforsecurity=False).hexdigest()


def _delta(old_size: int, new_size: int, splices: Sequence[Splice]) -> bytes:
    """Git's delta format: both sizes, then orders to copy from the old file or to insert."""
    orders, at = [bytes(_varint(old_size)), bytes(_varint(new_size))], 0
    for start, end, new in (*splices, (old_size, old_size, b"")):
        for offset in range(at, start, 0xFFFFFF):
            size = min(start - offset, 0xFFFFFF)
            orders.append(b"\xff" + offset.to_bytes(4, "little") + size.to_bytes(3, "little"))
        orders += [bytes([len(piece)]) + piece for piece in _pieces(new, 127)]
        at = end
    return b"".join(orders)


def _varint(number: int) -> Iterator[int]:
    while number > 0x7F:
        yield number & 0x7F | 0x80
        number >>= 7
    yield number


def _b85(data: bytes) -> str:
    """Git's binary lines: a letter for the length, then base 85."""
    lengths = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
    pieces = _pieces(zlib.compress(data), len(lengths))
    return "".join(f"{lengths[len(piece) - 1]}{b85encode(piece, pad=True).decode()}\n" for piece in pieces)


def _pieces(data: bytes, size: int) -> list[bytes]:
    return [data[at : at + size] for at in range(0, len(data), size)]
