"""What a decision record asks of code, and what a source file holds that bears on it."""

import re
from dataclasses import dataclass, field
from functools import cache
from typing import Literal, NamedTuple

from sdd.core.globs import matches

RuleKind = Literal["forbid_import", "forbid_pattern", "require_pattern", "forbid_path"]


class CodeRule(NamedTuple):
    """One explicit rule. Whatever form it was written in, `pattern` is a regular expression."""

    path: str  # of its record
    line: int
    kind: RuleKind
    pattern: str
    written: str  # the pattern, name or glob as its author wrote it
    globs: tuple[str, ...] = ()  # with none, it covers every file
    excluded: tuple[str, ...] = ()
    message: str = ""
    within: tuple[str, ...] = ()  # the folders that its record is limited to

    def covers(self, path: str) -> bool:
        if self.within and not any(matches(folder, path) for folder in self.within):
            return False
        if path == self.path or any(glob_covers(glob, path) for glob in self.excluded):
            return False
        return not self.globs or any(glob_covers(glob, path) for glob in self.globs)


@dataclass
class Rules:
    rules: list[CodeRule] = field(default_factory=list)
    problems: list[tuple[int, str]] = field(default_factory=list)  # what was meant as a rule, by line


class Import(NamedTuple):
    name: str
    line: int
    first_line: int  # of its statement
    parents: tuple[str, ...] = ()  # the packages that hold it: `a` and `a.b` for `a.b.c`


class Waiver(NamedTuple):
    ref: str  # the record, as written
    reason: str
    line: int
    alone: bool  # no code stands before it on its line


class Citation(NamedTuple):
    ref: str  # an ADR's number or file
    line: int
    parts: tuple[str, ...] = ()  # the IDs beside it, such as D2


class Mention(NamedTuple):
    line: int
    names: tuple[str, ...]  # what may be the path of a document, or of a feature's folder
    ids: tuple[str, ...]  # such as FR-012


def glob_covers(glob: str, path: str) -> bool:
    """A plain folder covers all that it holds, but `src/*` does not. `[id]` may be a folder's own name."""
    if not path.startswith(_fixed_start(glob)):
        return False
    below = "*" not in glob.rstrip("/").rpartition("/")[2]
    if matches(glob, path, below=below):
        return True
    return "[" in glob and matches(glob.replace("[", "[[]"), path, below=below)


@cache
def _fixed_start(glob: str) -> str:
    """What every path under the glob starts with. It rules most files out at once."""
    return re.split(r"[*?[\\]|/\.?/", re.sub(r"^(?:\.?/)++", "", glob))[0].rstrip("/.")
