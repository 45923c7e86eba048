"""Reading and writing files with clear errors, and without half-written results."""

import os
import stat
from collections.abc import Iterable
from pathlib import Path

from sdd.core.errors import SddError
from sdd.core.knowledge import table
from sdd.core.text import Saved, as_saved, normalise

MAX_BYTES = 2 * 1024 * 1024
# What was written this recently could change again within the same tick of the file system's clock.
UNSETTLED_NS = 2_000_000_000
_SECRET_FILES = {key: tuple(names) for key, names in table("secrets")["files"].items()}


def may_hold_secrets(name: str) -> bool:
    """Files of these names are never opened."""
    name = name.lower()
    if name.startswith(_SECRET_FILES["starts"]) or name.endswith(_SECRET_FILES["ends"]):
        return True
    is_document = name.endswith(_SECRET_FILES["document_ends"])
    return not is_document and name.startswith(_SECRET_FILES["starts_unless_document"])


def refuse_secrets(path: Path, shown: str) -> None:
    real = Path(os.path.realpath(path)) if path.is_symlink() else Path(path.name)
    if may_hold_secrets(real.name) or inside_git(real):
        message = f"{shown} is, or links to, a file that may hold secrets, which sdd never opens"
        raise SddError("unreadable", message, "Use a file that is not named like a key or an .env file.")


def inside_git(path: Path) -> bool:
    return ".git" in (part.lower().rstrip(". ") for part in path.parts)


def read_text(path: Path, shown: str, limit: int = MAX_BYTES) -> str:
    """A user's file as normalised text. `shown` is the name that errors call it by."""
    return normalise(read_saved(path, shown, limit).text)


def read_saved(path: Path, shown: str, limit: int = MAX_BYTES) -> Saved:
    try:
        info = path.stat()
        refuse_secrets(path, shown)
        if not stat.S_ISREG(info.st_mode):
            raise SddError("unreadable", f"{shown} is not a regular file", "Give the path of a text file.")
        if info.st_size > limit:
            message = f"{shown} is {info.st_size // 1024:,} KB, over the limit of {limit // 1024:,} KB"
            raise SddError("too_large", message, "Split it, or raise limits.file_kb in sdd.config.yaml.")
        return _saved(path.read_bytes(), shown)
    except (OSError, ValueError) as error:  # a NUL in the name is a ValueError
        message = f"{shown} cannot be read: {getattr(error, 'strerror', error)}"
        raise SddError("unreadable", message, "Check its path and permissions.") from error


def text_of(data: bytes, shown: str) -> str:
    return normalise(_saved(data, shown).text)


def _saved(data: bytes, shown: str) -> Saved:
    try:
        return as_saved(data)
    except ValueError as error:
        raise SddError("unreadable", f"{shown} cannot be read: {error}", "Save it as UTF-8 text.") from error


def write_atomic(path: Path, content: str | bytes | Iterable[str], *, durable: bool = True) -> None:
    """Write aside, then rename, so that a crash leaves the old file or the new one.

    Disposable files pass `durable=False` and skip the wait for the disk.
    """
    parts = [content] if isinstance(content, str | bytes) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    aside = path.with_name(f".sdd-{os.urandom(6).hex()}.tmp")
    try:
        with open(aside, "xb") as file:
            for part in parts:
                file.write(part.encode(errors="replace") if isinstance(part, str) else part)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if path.is_file():
            os.chmod(aside, stat.S_IMODE(path.stat().st_mode))
        os.replace(aside, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        aside.unlink(missing_ok=True)


def bundled(folder: str) -> Path:
    """A shipped folder, such as `skills`: beside the source in a checkout, else in the wheel."""
    package = Path(__file__).parent.parent
    return package.parent.parent / folder if package.parent.name == "pil" else package / "data" / folder


def change_stamp(info: os.stat_result) -> str:
    """Differs once the file is written, so that a cache can tell without reading it."""
    return f"{info.st_size} {info.st_mtime_ns} {info.st_ctime_ns}"
