"""A learning as search, why, the hooks and the pull request summary show it."""

from typing import Any

from sdd.index.index import Index
from sdd.index.labels import label_of
from sdd.packs.learnings.learn import statuses
from sdd.packs.why.why import Place, governing
from sdd.read.model.statement import Statement

Answer = dict[str, Any]


def statement(index: Index, learning: Statement, status: str) -> Answer:
    source = index.source_of(learning)
    successor = index.adrs.successor(source.key) if source.kind == "adr" else None
    amenders = index.adrs.amenders(source.key) if source.kind == "adr" else []
    return {
        "id": learning.id,
        "type": learning.type,
        "role": learning.role,
        "ref": learning.ref,
        "text": learning.text,
        "path": learning.path,
        "line": learning.line,
        "feature": source.feature or None,
        "authority": label_of(index, source),
        "status": status,
        "superseded_by": successor.path if successor else None,
        "amended_by": [amender.path for amender in amenders],
    }


def reasons(index: Index, places: list[Place], limit: int, *, once: bool = False) -> tuple[list[Answer], int]:
    """The best statements that govern these files, and how many more there are."""
    rows, more = governing(index, places, limit, once=once)
    known = statuses(index, [row.statement for row in rows])
    shown = [
        statement(index, row.statement, known[row.statement.id])
        | {
            "governs": row.path,
            "via": row.via,
            "guess": row.is_guess,
            "cited_at": row.line or None,
            "wide": row.wide,
        }
        for row in rows
    ]
    return shown, more
