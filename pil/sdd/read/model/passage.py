"""What a file's text is read into: passages, tasks and links."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

UNTYPED = "passage"  # the type of text that no heading, label or ID gives one
TYPES = (
    "goal",
    "user",
    "metric",
    "requirement",
    "criterion",
    "decision",
    "option",
    "rejected_option",
    "constraint",
    "contract",
    "code_area",
    "pattern",
    "risk",
    "task",
    "command",
    "evidence",
    "finding",
    "pending",
)
# The roles of untyped text. They order a list, and are never printed.
BACKGROUND = "background"  # context, reasons and references
ASIDE = "aside"  # copies and boilerplate
CONSIDERED = "considered"  # about an option, which may or may not have been chosen


class Passage(NamedTuple):
    """All its text is plain and redacted.

    A passage that has one of TYPES is a statement, and has a summary. An ordinary document, such as a page
    of the manual, gives no statements: there a type only helps to rank.
    """

    type: str  # one of TYPES, or UNTYPED
    text: str  # all of it, on one line. A row's cells stand behind their column names
    line: int
    ref: str = ""  # the document's own ID for it, such as D-01, RF-02 or T003
    role: str = ""  # a finer meaning, such as locked, deferred or superseded; see `headings.MEANINGS`
    section: str = ""  # the nearest heading
    lead: str = ""  # the headings and lead-ins that a quote of it needs, joined by " > "
    summary: str = ""  # a statement in short, standing alone
    remedy: str = ""  # a risk's mitigation, or a finding's fix
    end: int = 0  # its last line
    part: str = ""  # its `ref`, or else the ID or number of the heading or item that it stands under
    around: str = ""  # the stems of its headings and lead-ins, joined by spaces
    path: str = ""
    id: str = ""  # a hash of its path and its summary, or else its quote
    terms: str = ""  # its own stems in order, joined by spaces
    guessed: bool = False  # typed by its wording or its position, since no heading says what it is
    paths: tuple[str, ...] = ()  # the files, folders and globs that a statement names
    cites: tuple[str, ...] = ()  # the IDs that a task names

    @property
    def is_statement(self) -> bool:
        return bool(self.summary)

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"

    @property
    def stems(self) -> set[str]:
        return set(self.terms.split())

    @property
    def quote(self) -> str:
        return f"{self.lead}: {self.text}" if self.lead else self.text


TaskState = Literal["open", "done", "cancelled"]


class Task(NamedTuple):
    statement: Passage
    end: int  # its last line
    state: TaskState = "open"
    name: str = ""  # as its title gives it, such as "T-01" or "Task 2"
    depends: Sequence[str] = ()  # other tasks' IDs, as written
    files: Sequence[str] = ()  # those that it says it changes
    done_when: Sequence[str] = ()
    steps: Sequence[str] = ()
    prompt: str = ""  # written for the agent that will do it
    commands: Sequence[tuple[str, int]] = ()  # each with its line
    adrs: Sequence[str] = ()  # the numbers of those that it cites
    own_file: bool = False  # its file details it alone, and a list may name it too
    optional: bool = False  # nothing waits for it

    @property
    def id(self) -> str:
        return self.statement.ref

    @property
    def title(self) -> str:
        return self.statement.summary

    @property
    def path(self) -> str:
        return self.statement.path

    @property
    def line(self) -> int:
        return self.statement.line

    @property
    def lines(self) -> range:
        return range(self.line, self.end + 1)

    @property
    def done(self) -> bool:
        return self.state == "done"

    @property
    def is_owed(self) -> bool:
        return not self.done and not self.optional


# The first seven point to an ADR, as it is written: by its number or its file.
# "affects" is a glob that a source declares, or leaves out with a leading `!`.
# "enforces" is a glob of a record's rule for code, or is empty for a rule without one.
# "mentions" is a path anywhere in a record.
# "names" is a file, folder or glob in a statement's text.
Relation = Literal[
    "cites",
    "supersedes",
    "superseded_by",
    "amends",
    "amended_by",
    "departs",
    "departs_in_part",
    "affects",
    "enforces",
    "mentions",
    "names",
]
BETWEEN_RECORDS: tuple[Relation, ...] = ("superseded_by", "amended_by", "supersedes", "amends")


class Link(NamedTuple):
    path: str  # of the source that it stands in
    line: int  # where it first stands
    relation: Relation
    target: str
    times: int = 1
    statement: str = ""  # the ID of the statement that holds it, if one does
