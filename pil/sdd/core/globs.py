"""Path globs: `*` stays within a folder, `**` crosses folders, and a folder matches all that it holds."""

import re
from fnmatch import fnmatchcase
from typing import Any

_RULE_KEYS = ("globs", "applyto", "paths", "filematchpattern")  # of Cursor, Copilot, Claude Code and Kiro
_LISTED = re.compile(r"(?:[^,{]|\{[^{}]*+\})++")  # a comma inside braces ends nothing
_ALTERNATIVES = re.compile(r"\{([^{}]*+)\}")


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


def rule_globs(front: dict[str, Any]) -> list[str]:
    """The files that a client's rule is limited to by its frontmatter; none if it always applies."""
    if front.get("alwaysapply") == "true":
        return []
    written: Any = next((front[key] for key in _RULE_KEYS if front.get(key)), [])
    globs = []
    for glob in _LISTED.findall(",".join(map(str, written)) if isinstance(written, list) else str(written)):
        glob = glob.strip(" \"'")
        if group := _ALTERNATIVES.search(glob):
            rest = _ALTERNATIVES.sub("*", glob[group.end() :])
            globs += [glob[: group.start()] + each + rest for each in group[1].split(",")]
        elif glob:
            globs.append(glob)
    return globs
