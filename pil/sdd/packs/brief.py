"""A brief: one ranked list for any task, then a few titles and the commands that check the work."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sdd.core.errors import SddError
from sdd.core.redact import redact
from sdd.core.templates import render
from sdd.core.text import one_line, tokens
from sdd.index.citations import cited_records
from sdd.index.conflicts import Conflict
from sdd.index.index import Index
from sdd.index.lookup import unread_hints
from sdd.index.quoting import Quote
from sdd.index.ranking import Hit, rank, weigh
from sdd.packs.change import Change, change_since, tied_to
from sdd.packs.choice import ROOM, choose, close_sources, decided, may_be_quoted, parts_cited
from sdd.packs.lines import Line, conflict_lines, ranked_list, settled, shortened, titles
from sdd.packs.rendering import budget_for, by_section, cut_from, fit
from sdd.packs.validation import validation
from sdd.read.model.shared import unsynced

HEADING = 100  # characters of the task that head the brief
TOKENS_A_TITLE = 300  # a brief names one more source for each so many tokens of its budget
MOST_TITLES = 20


class Task(NamedTuple):
    text: str
    terms: str = ""
    paths: Sequence[str] = ()
    base: str = ""
    budget: int | None = None


class Brief(NamedTuple):
    text: str
    lines: list[Line]
    data: dict[str, Any]


def build_brief(index: Index, task: Task) -> Brief:
    budget = budget_for(index.project, "brief", task.budget)
    task = task._replace(text=redact(one_line(task.text)))
    if not task.text and not task.paths and not task.base:
        hint = 'Say it in a sentence: sdd brief "Add a refund button".'
        raise SddError("empty_query", "The task is empty", hint)
    change = change_since(index, task.base, task.paths)
    among = may_be_quoted(index, change.files)

    query = weigh(index, task.text, task.terms)
    hits = rank(index, query, among)
    asked = f"{task.text} {task.terms}"
    cited = [pick for record in cited_records(index, asked) for pick in decided(index, record, "cited")]
    picks = choose(index, hits, [*parts_cited(index, asked), *cited], tied_to(index, change, among), budget)
    lines, conflicts = settled(index, ranked_list(index, query, picks, budget))
    return _render(index, task, change, budget, lines, conflicts, hits)


def _render(
    index: Index,
    task: Task,
    change: Change,
    budget: int,
    quotes: list[Line],
    conflicts: list[Conflict],
    hits: list[Hit],
) -> Brief:
    lines = [*conflict_lines(index, conflicts), *quotes[:1], *validation(index, change.files), *quotes[1:]]
    close = close_sources(hits) if quotes else []
    most_titles = min(budget // TOKENS_A_TITLE, MOST_TITLES)
    heading = task.text or one_line(", ".join(change.files[:3]) or task.base)
    variables = {
        "title": shortened(heading, HEADING),
        "has_terms": bool(task.terms.strip()) or not task.text,
        "has_records": any(
            not source.traits.ordinary and source.kind not in ("manifest", "config")
            for source in index.sources.values()
        ),
        "unread": [] if quotes else unread_hints(index),
        "unsynced": unsynced(index.project),
        "more": {},
    }

    def write(kept: list[Line]) -> str:
        sections = by_section([*kept, *titles(index, close, kept, most_titles)])
        cut = cut_from(lines, kept)
        return redact(render(index.project, "packs/brief.md.j2", sections=sections, cut=cut, **variables))

    kept, text = fit(lines, budget, write)
    data = {
        "task": task.text,
        "paths": change.files,
        "quotes": [_as_json(line) for line in kept if line.passage],
        "titles": [
            {"id": line.ref, "path": line.path, "title": line.text}
            for line in titles(index, close, kept, most_titles)
        ],
        "commands": [line.text for line in kept if line.section == "validation"],
        "conflicts": [conflict.as_json() for conflict in conflicts],
        "budget": {"limit": budget, "used": tokens(text)},
        "text": text,
    }
    return Brief(text, kept, data)


def _as_json(line: Line) -> dict[str, Any]:
    assert line.passage
    return {
        "id": line.passage.id,
        "section": line.section,
        "is_precedent": bool(line.feature),
        "type": line.type,
        "role": line.role,
        "text": line.text,
        "path": line.path,
        "line": line.passage.line,
        "authority": line.label,
    }


def surest(index: Index, prompt: str) -> list[Quote]:
    """For a brief that nobody asked for: the lines that plainly bear on a prompt, often none."""
    query = weigh(index, prompt)
    hits = rank(index, query, may_be_quoted(index, []))
    picks = choose(index, [hit for hit in hits if hit.share >= 0.25], [], [], ROOM)
    lines, _ = settled(index, ranked_list(index, query, picks, ROOM))
    return [Quote(line.passage, line.text, line.label) for line in lines if line.passage]
