"""One decision of a CONTEXT.md."""

from typing import NamedTuple


class Decision(NamedTuple):
    id: str
    text: str
    path: str
    line: int
    end: int
    # Why no task need cite it: discretion, informational, folded, deferred or superseded. Empty if locked.
    exempt: str
    detail: str = ""  # its text with everything nested under it
