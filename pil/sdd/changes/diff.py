"""Changes as a diff that a person can read and `git apply` accepts."""

import hashlib
import re
import stat
import zlib
from base64 import b85encode
from collections.abc import Iterator, Sequence
from io import StringIO
from string import ascii_lowercase, ascii_uppercase

from sdd.changes.edits import Lines, bytes_of
from sdd.changes.plan import Change, Splice
from sdd.core.escaping import with_visible_controls, without_ci_commands
from sdd.core.project import Project
from sdd.core.redact import redact
from sdd.core.text import as_saved

_ESCAPED = re.compile(r'["\\\x00-\x1f\x7f\udc80-\udcff]')


def diff_of(project: Project, changes: Sequence[Change]) -> str:
    moved = {change.origin for change in changes if change.origin != change.path}
    removals: list[str] = []
    renames: list[str] = []
    others: list[str] = []
    for change in changes:
        if change.before and change.path not in (change.origin, *moved):
            removals.append(_patch(project, change.path, "", None, ()))
        if change.after:
            patch = _patch(project, change.origin, change.path, change.content(project), change.splices)
            (renames if change.origin not in ("", change.path) else others).append(patch)
    return "".join(removals + renames + others)  # a name is freed before it is taken again


def hunks(old: bytes | None, new: bytes | None) -> str:
    """The changed lines, for a person: decoded, redacted, and with control codes spelled out."""
    return _hunks(_readable(old), _readable(new))


def _patch(project: Project, source: str, target: str, new: bytes | None, splices: Sequence[Splice]) -> str:
    """One file's part of the diff. A new file has no `source`, and a deleted one no `target`."""
    old = bytes_of(project, source) if source else None
    header = _header(project, source, target)
    if (old or b"") == (new or b""):
        return header
    readable = _readable(old), _readable(new)
    shown = _hunks(*readable)
    exact = tuple((data or b"").decode(errors="surrogateescape") for data in (old, new))
    if readable == exact or shown == _hunks(*exact):
        return f"{header}--- {_side('a/', source)}\n+++ {_side('b/', target)}\n{shown}"
    # Another encoding, or a secret close by: the person reads a comment, and git gets the exact bytes.
    comment = "".join(f"# {line}" for line in StringIO(f"{_name('', target or source)}\n{shown}"))
    added = b"\n".join(splice.new for splice in splices).replace(b"\0", b"").decode(errors="replace")
    if redact(added) != added:
        return comment
    return comment + header + _binary_patch(old, new, splices)


def _header(project: Project, source: str, target: str) -> str:
    first = f"diff --git {_name('a/', source or target)} {_name('b/', target or source)}\n"
    if not source:
        return f"{first}new file mode 100644\n"
    if not target:
        is_executable = project.path(source).stat().st_mode & stat.S_IXUSR
        return f"{first}deleted file mode {100755 if is_executable else 100644}\n"
    if source != target:
        return f"{first}rename from {_name('', source)}\nrename to {_name('', target)}\n"
    return first


def _side(prefix: str, path: str) -> str:
    if not path:
        return "/dev/null"
    return _name(prefix, path) + ("\t" if " " in path else "")  # git's way to end a name that holds a space


def _name(prefix: str, path: str) -> str:
    escaped = _ESCAPED.sub(lambda match: f"\\{ord(match[0]) & 0xFF:03o}", path)
    return prefix + path if escaped == path else f'"{prefix}{escaped}"'


def _readable(data: bytes | None) -> str:
    try:
        saved = as_saved(data or b"")
    except ValueError:
        return f"({len(data or b'')} bytes, not text)\n"
    return without_ci_commands(with_visible_controls(redact(saved.text)))


def _hunks(old: str, new: str) -> str:
    was, now = StringIO(old).readlines(), StringIO(new).readlines()
    lines = []
    for hunk in Lines(was, now).get_grouped_opcodes():
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = hunk[0], hunk[-1]
        lines.append(f"@@ -{_range(old_start, old_end)} +{_range(new_start, new_end)} @@\n")
        for tag, first, last, start, end in hunk:
            if tag == "equal":
                lines += [f" {line}" for line in was[first:last]]
            else:
                lines += [f"-{line}" for line in was[first:last]] + [f"+{line}" for line in now[start:end]]
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )


def _range(start: int, end: int) -> str:
    """A hunk's lines as git counts them. An empty range names the line before it."""
    if end - start == 1:
        return str(end)
    return f"{start + 1 if end > start else start},{end - start}"


def _binary_patch(old: bytes | None, new: bytes | None, splices: Sequence[Splice]) -> str:
    """Git's binary patch. An edit goes as a delta, which repeats none of the file's other bytes."""
    kind, data = "literal", new or b""
    if old and new:
        kind, data = "delta", _delta(len(old), len(new), splices)
    lengths = ascii_uppercase + ascii_lowercase  # each line opens with a letter for its length
    pieces = _pieces(zlib.compress(data), len(lengths))
    lines = "".join(f"{lengths[len(piece) - 1]}{b85encode(piece, pad=True).decode()}\n" for piece in pieces)
    return f"index {_blob(old)}..{_blob(new)}\nGIT binary patch\n{kind} {len(data)}\n{lines}\n"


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


def _pieces(data: bytes, size: int) -> list[bytes]:
    return [data[at : at + size] for at in range(0, len(data), size)]
