"""One short statement from a source."""

from typing import Any, NamedTuple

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
# The kinds of source whose term counts the index keeps, for ranking.
PROFILED = ("adr", "idea", "prd", "spec", "context", "techspec")


class Statement(NamedTuple):
    id: str  # from the path and the text, so it survives a move within the file
    path: str
    line: int
    type: str
    text: str  # one redacted line, cut between sentences
    ref: str  # the document's own ID for it, such as D-01, RF-02 or T003; or empty
    # A finer meaning: locked, discretion, deferred, out_of_scope, question, amendment, deviation, reference,
    # specific, spec_lock, prohibition, done_when, consequence, completed,
    # superseded or informational; or empty.
    role: str
    section: str  # the nearest heading
    terms: str  # its stems, joined by spaces
    # A key is absent when there is nothing to say.
    #   paths: files and globs that it names      cites: IDs that it names      done: a ticked box
    #   remedy: a risk's mitigation               guessed: typed by its wording, not its section
    #   for a task: end (line), depends, dod, prompt, commands
    extra: dict[str, Any]

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"
