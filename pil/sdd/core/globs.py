"""Path globs: `*` stays within a folder, `**` crosses folders, and a folder matches all that it holds."""

from fnmatch import fnmatchcase


def matches(glob: str, path: str, *, below: bool = True) -> bool:
    """With `below` off, only the path itself may match, not a folder above it."""
    names = path.split("/")
    reached = {0}
    for part in glob.replace("\\", "/").split("/"):
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        elif part not in ("", "."):
            reached = {at + 1 for at in reached if at < len(names) and fnmatchcase(names[at], part)}
        if not reached:
            return False
    return below or len(names) in reached
