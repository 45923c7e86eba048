"""A brief: a pack for everyday work, with no name, stage or folder."""

from typing import Any, NamedTuple

from sdd.core.errors import SddError
from sdd.core.redact import redact
from sdd.core.templates import render
from sdd.core.text import one_line, tokens
from sdd.index.index import Index
from sdd.index.lookup import unread_hints
from sdd.index.passages import rarity
from sdd.index.ranking import UNWRITTEN
from sdd.index.related import Reason
from sdd.packs import task, view
from sdd.packs.fit import budget_for, fit
from sdd.packs.model import MAY_APPLY, OTHER_DECISIONS, TITLES, Line, Request
from sdd.packs.recipes import BRIEF
from sdd.packs.repeats import Said, said_by
from sdd.packs.select import Selection
from sdd.packs.tiers import USUAL_BUDGET
from sdd.packs.work import Work
from sdd.read.prose import clip

RARE = 2  # the shared words must tell as much as one that only this many sources hold
TITLE = 100  # characters of the task that head the brief


class Brief(NamedTuple):
    text: str
    data: dict[str, Any]
    said: Said


def build_brief(index: Index, request: Request) -> Brief:
    """The task is `request.about`."""
    budget = budget_for(index.project, request)
    about = redact(one_line(request.about))
    if not about and not request.paths and not request.base:
        raise SddError(
            "empty_query", "The task is empty", 'Say it in a sentence: sdd brief "Add a refund button".'
        )
    work = Work(index, request._replace(about=about))
    selection = Selection(work, budget)
    lines = [*task.conflict_lines(index, selection.conflicts), *selection.lines]

    unread = [] if any(line.statements for line in lines) else unread_hints(index)

    def write(kept: list[Line]) -> str:
        text = render(
            index.project,
            "packs/brief.md.j2",
            title=clip(about or ", ".join(map(one_line, work.focus.files[:3])), TITLE)[: 2 * TITLE],
            has_terms=bool(request.terms.strip()),
            sections=view.by_section(kept),
            unread=unread,
            more={},
            cut=view.left_out(index, lines, kept),
        )
        return redact(text)

    kept, text = fit(lines, budget, write)
    data = {
        "task": about,
        "paths": work.focus.all_files,
        "quotes": [_as_json(line) for line in kept if line.statements],
        "titles": [
            {"id": line.ref, "path": line.path, "title": line.text} for line in kept if line.section == TITLES
        ],
        "commands": [line.text for line in kept if line.section == "validation"],
        "conflicts": [conflict.as_json() for conflict in selection.conflicts],
        "budget": {"limit": budget, "used": tokens(text)},
        "text": text,
    }
    return Brief(text, data, said_by(index, kept))


def surest_lines(index: Index, text: str) -> list[Line]:
    """For a brief that nobody asked for: the first tier, where it shares words too rare to be chance."""
    request = Request(BRIEF, about=redact(one_line(text)))
    work = Work(index, request)
    least = rarity(RARE, work.ranker.corpus.size + UNWRITTEN)
    lines = [
        line
        for line in Selection(work, USUAL_BUDGET).lines
        if line.statements
        and not line.is_precedent
        and line.section not in (MAY_APPLY, OTHER_DECISIONS)
        and (line.reason == Reason("always") or work.ranker.worth(line.text) >= least)
    ]
    return sorted(lines, key=lambda line: line.priority)


def _as_json(line: Line) -> dict[str, Any]:
    statement = line.statements[0]
    return {
        "id": statement.id,
        "section": line.section,
        "is_precedent": line.is_precedent,
        "type": line.type,
        "role": statement.role,
        "text": line.text,
        "path": line.path,
        "line": statement.line,
        "authority": line.label,
    }
