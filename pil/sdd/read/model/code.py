"""What a record asks of code, and what a source file holds that bears on it."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from sdd.core.globs import covers, matches

RuleKind = Literal["forbid_import", "forbid_pattern", "require_pattern", "forbid_command", "forbid_path"]
CHECK_KINDS = ("forbid_import", "forbid_pattern", "require_pattern", "forbid_command")  # sdd's own
EVERY_FILE = ("**",)


class Reach(NamedTuple):
    """The files that a rule covers."""

    globs: tuple[str, ...] = ()  # with none, the project's own files
    excluded: tuple[str, ...] = ()
    within: tuple[str, ...] = ()  # the scope of its record, which may hold `!` globs
    spared: tuple[str, ...] = ()  # what the config excludes, and nested projects

    @property
    def named(self) -> tuple[str, ...]:
        """The narrowest globs under which all of its files lie; none if they may lie anywhere."""
        if self.globs and self.globs != EVERY_FILE:
            return self.globs
        return tuple(glob for glob in self.within if not glob.startswith("!"))

    def covers(self, path: str) -> bool:
        if self.within and not covers(self.within, path):
            return False
        if any(_glob_covers(glob, path) for glob in self.excluded):
            return False
        if self.globs:
            return any(_glob_covers(glob, path) for glob in self.globs)
        return not any(matches(glob, path) for glob in self.spared)


class CodeRule(NamedTuple):
    """One explicit rule. Whatever form it was written in, `pattern` is a regular expression."""

    path: str  # of its record
    line: int
    kind: RuleKind
    pattern: str
    written: str  # the pattern, name or glob as its author wrote it
    reach: Reach = Reach()
    message: str = ""

    # What the index knows of its record.
    name: str = ""  # such as ADR-0007
    quote: str = ""  # the decision that the rule enforces
    quote_line: int = 1
    is_remembered: bool = False

    @property
    def globs(self) -> tuple[str, ...]:
        return self.reach.named


@dataclass
class Rules:
    rules: list[CodeRule] = field(default_factory=list)
    problems: list[tuple[int, str]] = field(default_factory=list)  # what was meant as a rule, by line


class Import(NamedTuple):
    name: str  # as written
    line: int
    first_line: int  # of its statement
    names: tuple[str, ...]  # it, and the packages that hold it: `a`, `a.b` and `a.b.c`
    resolved: tuple[str, ...] = ()  # the absolute names that a relative one may have
    shared: tuple[str, ...] = ()  # the names of the package that holds both it and the importing file


class Waiver(NamedTuple):
    ref: str  # the record, as written
    reason: str  # empty if it gives no real one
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


def _glob_covers(glob: str, path: str) -> bool:
    """A plain folder covers all that it holds, but `src/*` does not."""
    return matches(glob, path, below="*" not in glob.rstrip("/").rpartition("/")[2])
