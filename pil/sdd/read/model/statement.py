"""One short statement from a source."""

from typing import NamedTuple

TYPES = (
    "goal",
    "user",
    "metric",
    "requirement",
    "criterion",
    "decision",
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


class Statement(NamedTuple):
    id: str  # see `identity.statement_id`
    path: str
    line: int
    type: str  # one of TYPES
    text: str  # one redacted line, cut between sentences
    ref: str = ""  # the document's own ID for it, such as D-01, RF-02 or T003
    # A finer meaning: locked, discretion, deferred, out_of_scope, question, amendment, deviation, reference,
    # specific, spec_lock, prohibition, done_when, consequence, completed, removed,
    # superseded or informational.
    role: str = ""
    section: str = ""  # the nearest heading
    terms: str = ""  # its stems, joined by spaces
    remedy: str = ""  # a risk's mitigation, or a finding's fix
    amendment: str = ""  # tells one amendment of a record from another
    guessed: bool = False  # typed by its wording, not by its section
    paths: tuple[str, ...] = ()  # the files, folders and globs that it names
    cites: tuple[str, ...] = ()  # the IDs that it names

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"

    @property
    def stems(self) -> set[str]:
        return set(self.terms.split())
