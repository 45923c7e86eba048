"""A proposal's files, one line each, and which of them a person need not read in its diff."""

from typing import NamedTuple

from sdd.changes.edits import bytes_of
from sdd.changes.plan import Change
from sdd.changes.proposals import Proposal
from sdd.core.project import Project
from sdd.core.text import one_line

LONG = 15  # lines
# These add or remove text that comes with sdd. In any other proposal, new text is what the person judges.
_SHIPPED_KINDS = ("install", "uninstall")
_SHIPPED_FILES = (".md", ".mdc", "/installed.json")  # a client's settings grant things, so they stay in full


class Row(NamedTuple):
    change: Change
    effect: str  # new, copy, changed, moved or removed
    path: str
    other: str  # the file that it copies, or moves from
    lines: int
    folded: bool  # this line stands in for its diff


def overview(project: Project, proposal: Proposal) -> list[Row]:
    moved = {change.origin for change in proposal.changes if change.origin != change.path}
    first: dict[str, str] = {}  # the first new file of each content
    installs = proposal.made_here and proposal.kind in _SHIPPED_KINDS
    rows = []
    for change in sorted(proposal.changes, key=lambda change: change.path):
        if not change.after and change.path in moved:
            continue
        effect, other = _effect(change, first)
        lines = len((change.content(project) or bytes_of(project, change.path) or b"").splitlines())
        shipped = installs and change.path.endswith(_SHIPPED_FILES)
        folded = lines > LONG and (effect == "copy" or (shipped and effect in ("new", "removed")))
        rows.append(Row(change, effect, one_line(change.path), one_line(other), lines, folded))
    return rows


def _effect(change: Change, first: dict[str, str]) -> tuple[str, str]:
    """What happens to the file, and the other file that is involved."""
    if not change.after:
        return "removed", ""
    if change.before:
        return "changed", ""
    if change.origin:
        return "moved", change.origin
    original = first.setdefault(change.after, change.path)
    return ("new", "") if original == change.path else ("copy", original)
