"""The one record for a piece of text: a paragraph, a list item, a table row, a task or a command."""

from typing import NamedTuple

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
