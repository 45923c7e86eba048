"""A user's project: its root, its settings and its private `.sdd/` folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sdd.core.config import CONFIG_FILE, default_config, parse_config
from sdd.core.errors import SddError
from sdd.core.files import inside_git, read_text, refuse_secrets
from sdd.core.knowledge import tables
from sdd.core.state import State, shown

LOCK_SECONDS = 120


def find_root(start: Path) -> Path:
    """The nearest folder with a config or a git checkout, else one that a known kit marks, else `start`.

    Never one that only holds `.sdd`, which a single stray run leaves behind.
    """
    return marked_root(start) or start


def marked_root(start: Path) -> Path | None:
    above = (start, *start.parents)
    marked = (each for each in above if any(os.path.exists(each / name) for name in (CONFIG_FILE, ".git")))
    return next(marked, None) or next(filter(_holds_a_kit, above), None)


def _holds_a_kit(folder: Path) -> bool:
    """A clone that only has a kit's name, such as the kit's own source, does not count."""
    kits = [kit for kit in tables("kits").values() if "home" in kit and "writes" in kit]
    homes = [folder / kit.get("marker", kit["home"]) for kit in kits]
    return any(os.path.exists(home) and not os.path.exists(home / ".git") for home in homes)


class Project:
    def __init__(self, start: Path) -> None:
        self.cwd = start.resolve()
        self.root = find_root(self.cwd)
        self.state = State(self.root)
        self.config = default_config()
        self.warnings: list[str] = []
        if os.path.lexists(self.root / CONFIG_FILE):
            self.config, self.warnings = parse_config(self.read(CONFIG_FILE))

    def path(self, relative: str) -> Path:
        """The real location of a project path. Refuses one that `..` or a link takes outside."""
        real = Path(os.path.realpath(self.root / relative))
        if not real.is_relative_to(self.root):
            raise SddError("outside_project", f"{relative} leads outside the project", "Use a path in it.")
        return real

    def relative(self, typed: str) -> str:
        """A path as the user typed it, from the current folder or else the root, as a project path."""
        typed = typed.replace("\\", "/")
        from_root = not os.path.lexists(self.cwd / typed) and os.path.lexists(self.root / typed)
        base = self.root if from_root else self.cwd
        return self.path(str(base / typed)).relative_to(self.root).as_posix()

    def readable(self, relative: str) -> Path:
        """The real location of a file to open. Refuses git's own folder, and what may hold secrets."""
        real = self.path(relative)
        if inside_git(real.relative_to(self.root)):
            raise SddError("unreadable", f"{relative} leads into git's own folder", "Use a project file.")
        refuse_secrets(real, relative)
        return real

    def read(self, relative: str) -> str:
        return read_text(self.readable(relative), relative, self.config["limits"]["file_kb"] * 1024)

    def text(self, relative: str) -> str:
        """Empty for a file that is absent or cannot be read."""
        with suppress(SddError):
            return self.read(relative)
        return ""

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Hold the project's write lock. The thread that holds it may take it again."""
        from filelock import FileLock, Timeout

        try:
            with FileLock(self.state.in_place("lock"), timeout=LOCK_SECONDS, is_singleton=True):
                yield
        except Timeout as error:
            message = f"Another sdd process holds {shown('lock')}"
            raise SddError("locked", message, "Wait for it to end, then try again.") from error
