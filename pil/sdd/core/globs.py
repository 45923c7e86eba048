"""Path globs: `*` stays within a folder, `**` crosses folders, and a folder matches all that it holds."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any

MOST_GLOBS = 256  # from one glob's braces
_RULE_KEYS = ("globs", "applyto", "paths", "filematchpattern")  # of Cursor, Copilot, Claude Code and Kiro
_BETWEEN_COMMAS = r"(?>(?:\{[^{}]*+\}|[^,])+)"  # a comma inside braces ends nothing
_INNERMOST_BRACES = re.compile(r"\{([^{},]*+,[^{}]*+)\}")


def matches(glob: str, path: str, *, below: bool = True) -> bool:
    """With `below` off, only the path itself may match, not a folder above it.

    `[id]` is a set of letters, and also a folder of that very name.
    """
    names = path.split("/")
    reached = {0}
    for part in glob.replace("\\", "/").split("/"):
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        elif part not in ("", "."):
            reached = {at + 1 for at in reached if at < len(names) and _is_named(names[at], part)}
        if not reached:
            return False
    return below or len(names) in reached


def _is_named(name: str, pattern: str) -> bool:
    return fnmatchcase(name, pattern) or ("[" in pattern and fnmatchcase(name, pattern.replace("[", "[[]")))


def covers(globs: Iterable[str], path: str) -> bool:
    """Whether a rule with these globs holds for a file. With none, it holds for every file."""
    return bool(covering(globs, path))


def covering(globs: Iterable[str], path: str) -> str:
    """The first of a rule's globs that covers a file, or lies in a folder; empty if the rule does not hold.

    A glob that starts with `!` takes files away. One such as `*.sql` holds at any depth.
    """
    wanted, excluded = _sorted_out(tuple(globs))
    if any(matches(glob, path) for glob in excluded):
        return ""
    return next((glob for glob in wanted if matches(glob, path) or glob.startswith(f"{path}/")), "")


@lru_cache(maxsize=1024)  # each file asks again
def _sorted_out(globs: tuple[str, ...]) -> tuple[list[str], list[str]]:
    """The globs that add files, and those that take files away."""
    wanted: list[str] = []
    excluded: list[str] = []
    for written in globs:
        for glob in expanded(written.removeprefix("!")):
            at_any_depth = glob.startswith("*") and "/" not in glob
            group = excluded if written.startswith("!") else wanted
            group.append(f"**/{glob}" if at_any_depth else glob)
    return wanted or ["**"], excluded


def expanded(glob: str) -> list[str]:
    """`src/*.{c,h}` as `src/*.c` and `src/*.h`. Braces that give too many stay as they are."""
    done: dict[str, None] = {}
    waiting = [glob]
    for _ in range(2 * MOST_GLOBS):
        text = waiting.pop()
        if braces := _INNERMOST_BRACES.search(text):
            choices = reversed(braces[1].split(","))
            waiting += [text[: braces.start()] + choice.strip() + text[braces.end() :] for choice in choices]
        else:
            done[text] = None
        if not waiting:
            return list(done)
        if len(waiting) > MOST_GLOBS:
            break
    return [glob]


def listed_globs(written: Any) -> list[str]:
    """The globs of a frontmatter value: a text with commas, or a list of texts or of `type: path` entries."""
    globs = []
    for entry in written if isinstance(written, list) else [written]:
        if isinstance(entry, str):
            globs += [glob.strip(" \"'") for glob in re.findall(_BETWEEN_COMMAS, entry)]
        elif isinstance(entry, dict) and entry.get("type") == "path" and entry.get("pattern"):
            mark = "!" if str(entry.get("negate")).lower() == "true" else ""
            globs.append(f"{mark}{entry['pattern']}")
    return [each for glob in globs for each in expanded(glob) if each]


def rule_globs(front: dict[str, Any]) -> list[str]:
    """The files that a client's rule is limited to by its frontmatter; none if it always applies."""
    if front.get("alwaysapply") == "true":
        return []
    return listed_globs(next((front[key] for key in _RULE_KEYS if front.get(key)), []))
