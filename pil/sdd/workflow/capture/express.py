"""The express paths: a PRD or ADRs stand in for the discussion."""

import posixpath
from typing import Any

from sdd.core.errors import SddError
from sdd.core.redact import redact
from sdd.index.index import Index
from sdd.index.lookup import find_adr
from sdd.read.document import parse
from sdd.read.draft import Draft
from sdd.read.model.feature import Feature
from sdd.read.model.source import Source
from sdd.read.prose import plain
from sdd.read.statements.extract import extract
from sdd.read.terms import language_of

_PUT_OFF = ("deferred", "out_of_scope")


def from_prd(index: Index, typed: str) -> dict[str, Any]:
    """Its requirements and decisions are locked, and what it leaves out is deferred."""
    path = index.project.relative(typed)
    if path in index.sources and index.sources[path].is_retired:
        raise SddError(
            "not_in_force", f"{path} is {index.sources[path].state}", "Give the PRD that is in force."
        )
    return _record(index, path, "prd", ("requirement", "decision", "constraint"))


def from_adr(index: Index, feature: Feature, typed: str) -> dict[str, Any]:
    """`typed` is the ADR's path or number. Only an accepted ADR can lock anything."""
    source = find_adr(index.project, index.adrs, typed, feature)
    path = source.path
    if successor := index.adrs.successor(path):
        raise SddError("not_in_force", f"{path} is superseded", f"Use its successor, {successor.path}.")
    if source.state != "approved":
        hint = "Have the human accept it first, or record the decision in a capture file."
        raise SddError("not_in_force", f"{path} is not accepted (its state is {source.state})", hint)
    return _record(index, path, "adr", ("decision", "constraint"))


def _record(index: Index, path: str, kind: str, locked: tuple[str, ...]) -> dict[str, Any]:
    document = parse(redact(index.project.read(path)), path=path)
    statements = extract(document, Source(path, kind, language=language_of(document.text)))
    title = plain(document.title) or posixpath.basename(path)
    decisions = [
        {
            "text": f"{_in_full(found)} (`{path}`)",
            "category": title if kind == "adr" else found.section or title,
            "stated": found.text,
        }
        for found in statements
        if found.type in locked and found.role not in (*_PUT_OFF, "consequence", "question", "discretion")
    ]
    if not decisions:
        wanted = "Decision" if kind == "adr" else "Requirements"
        hint = f"Put them under a {wanted} heading, or record the decisions in a capture file."
        raise SddError("nothing_to_capture", f"{path} states no {locked[0]}s that sdd can find", hint)
    return {
        "goals": [found.text for found in statements if found.type == "goal"],
        "decisions": decisions,
        "deferred": [_in_full(found) for found in statements if found.role in _PUT_OFF],
        "references": [{"path": path, "description": title, "topic": "ADRs" if kind == "adr" else "PRD"}],
    }


def _in_full(statement: Draft) -> str:
    """A pack may shorten a statement; a locked decision may not."""
    whole = plain(statement.whole)
    at = statement.text.find(whole[:40])
    return (
        statement.text[:at] + whole if at >= 0 and len(whole) > len(statement.text) - at else statement.text
    )
