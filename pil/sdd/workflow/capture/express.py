"""The express paths: a PRD or ADRs stand in for the discussion."""

import posixpath

from sdd.core.errors import SddError
from sdd.index.index import Index
from sdd.index.lookup import find_adr
from sdd.read.model.feature import Feature
from sdd.read.model.passage import Passage
from sdd.read.reader import read
from sdd.workflow.capture.input import Record

_PUT_OFF = ("deferred", "out_of_scope")


def from_prd(index: Index, typed: str) -> Record:
    """Its requirements and decisions are locked, and what it leaves out is deferred."""
    path = index.project.relative(typed)
    source = index.sources.get(path)
    if source and source.is_retired:
        raise SddError("not_in_force", f"{path} is {source.state}", "Give the PRD that is in force.")
    return _record(index, path, "prd", ("requirement", "decision", "constraint"))


def from_adr(index: Index, feature: Feature, typed: str) -> Record:
    """`typed` is the ADR's path or number. Only an accepted ADR can lock anything."""
    source = find_adr(index.project, index.adrs, typed, feature)
    path = source.path
    if successor := index.adrs.successor(path):
        raise SddError("not_in_force", f"{path} is superseded", f"Use its successor, {successor.path}.")
    if source.state != "approved":
        hint = "Have the human accept it first, or record the decision in a capture file."
        raise SddError("not_in_force", f"{path} is not accepted (its state is {source.state})", hint)
    return _record(index, path, "adr", ("decision", "constraint"))


def _record(index: Index, path: str, kind: str, locked: tuple[str, ...]) -> Record:
    reading = read(path, kind, index.project.read(path))
    statements = [each for each in reading.passages if each.is_statement and each.role != "superseded"]
    title = reading.source.title or posixpath.basename(path)
    decisions = [
        {
            "text": f"{_in_full(found)} (`{path}`)",
            "category": title if kind == "adr" else found.section or title,
            "stated": found.summary,
        }
        for found in statements
        if found.type in locked and found.role not in (*_PUT_OFF, "consequence", "question", "discretion")
    ]
    if not decisions:
        wanted = "Decision" if kind == "adr" else "Requirements"
        hint = f"Put them under a {wanted} heading, or record the decisions in a capture file."
        raise SddError("nothing_to_capture", f"{path} states no {locked[0]}s that sdd can find", hint)
    return {
        "goals": [found.summary for found in statements if found.type == "goal"],
        "decisions": decisions,
        "deferred": [_in_full(found) for found in statements if found.role in _PUT_OFF],
        "references": [{"path": path, "description": title, "topic": "ADRs" if kind == "adr" else "PRD"}],
    }


def _in_full(statement: Passage) -> str:
    """A summary may be cut short; a locked decision may not."""
    at = statement.summary.find(statement.text[:40])
    is_cut = len(statement.text) > len(statement.summary) - at
    return statement.summary[:at] + statement.text if at >= 0 and is_cut else statement.summary
