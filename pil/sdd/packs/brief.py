"""A brief: one ranked list for any task, then a few titles and the commands that check the work."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from sdd.core.errors import SddError
from sdd.core.redact import redact
from sdd.core.text import one_line, shortened, tokens
from sdd.index.conflicts import Conflict
from sdd.index.features.lookup import unread_hints
from sdd.index.index import Index
from sdd.index.search.citations import cited_parts, cited_records
from sdd.index.search.quoting import Quote, quote
from sdd.index.search.ranking import rank, weigh
from sdd.packs.change import change_since, tied_to
from sdd.packs.choice import Pick, choose, close_sources, decided, may_be_quoted, plainly_bearing
from sdd.packs.lines import TITLES, Page, budget_for, conflict_lines, ranked_list, render, settled, written
from sdd.packs.validation import validation

HEADING = 100  # characters of the task that head the brief
TOKENS_A_TITLE = 200  # a brief names one more source for each so many tokens of its budget
UNASKED = 500  # tokens; the room of a brief that nobody asked for


class Task(NamedTuple):
    text: str
    terms: str = ""
    paths: Sequence[str] = ()
    base: str = ""
    budget: int | None = None


def build_brief(index: Index, task: Task) -> tuple[Page, dict[str, Any]]:
    """The brief, and the same as `--json` gives it."""
    budget = budget_for(index.project, "brief", task.budget)
    text = redact(one_line(task.text))
    if not text and not task.paths and not task.base:
        hint = 'Say it in a sentence: sdd brief "Add a refund button".'
        raise SddError("empty_query", "The task is empty", hint)
    change = change_since(index, task.base, task.paths)
    among = may_be_quoted(index, change.files)

    query = weigh(index, text, task.terms)
    hits = rank(index, query, among)
    cited = [Pick(each, "cited") for each in cited_parts(index, f"{text} {task.terms}")]
    for record in cited_records(index, f"{text} {task.terms}"):
        cited += decided(index, record, "cited")
    picks = choose(index, hits, cited, tied_to(index, change, among), budget)
    quotes, conflicts = settled(index, ranked_list(index, query, picks, budget))

    # The commands are kept at the cost of any quote but the first.
    lines = [*conflict_lines(index, conflicts), *quotes[:1], *validation(index, change.files), *quotes[1:]]
    variables: dict[str, Any] = {
        "title": shortened(text or one_line(", ".join(task.paths) or f"--base {task.base}"), HEADING),
        "has_terms": bool(task.terms.strip()) or not text,
        "has_records": any(source.kind in ("adr", "remembered") for source in index.sources.values()),
        "unread": [] if quotes else unread_hints(index),
        "more": {},
    }
    write = partial(written, index.project, "brief", **variables)
    page = render(
        index, lines, close_sources(hits) if quotes else [], budget // TOKENS_A_TITLE, budget, write
    )
    return page, {"task": text, "paths": change.files, **_as_json(page, conflicts, budget)}


def surest(index: Index, prompt: str) -> list[Quote]:
    """For a brief that nobody asked for: the rules that plainly bear on a prompt, often none."""
    query = weigh(index, prompt)
    picks = plainly_bearing(index, rank(index, query, may_be_quoted(index, [])), query)
    lines, _ = settled(index, ranked_list(index, query, choose(index, [], picks, [], UNASKED), UNASKED))
    return [quote(index, line.passage, query) for line in lines if line.passage]


def _as_json(page: Page, conflicts: list[Conflict], budget: int) -> dict[str, Any]:
    quotes = [
        {
            "id": line.id,
            "section": line.section,
            "is_precedent": bool(line.feature),
            "type": line.type,
            "role": line.role,
            "text": line.text,
            "path": line.path,
            "line": line.passage.line,
            "authority": line.label,
        }
        for line in page.lines
        if line.passage
    ]
    titled = (line for line in page.lines if line.section == TITLES)
    return {
        "quotes": quotes,
        "titles": [{"id": line.ref, "path": line.path, "title": line.text} for line in titled],
        "commands": [line.text for line in page.lines if line.section == "validation"],
        "conflicts": [conflict.as_json() for conflict in conflicts],
        "budget": {"limit": budget, "used": tokens(page.text)},
        "text": page.text,
    }
