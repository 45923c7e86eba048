"""Candidates as one proposal: additions to the documents, the skill and the clients' rules."""

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import Any

from sdd.changes.blocks import block_of, with_block
from sdd.changes.edits import Write, rewrite
from sdd.changes.proposals import Proposal, propose
from sdd.checks.health.recurrence.decided import KIND, Decided, record
from sdd.checks.health.recurrence.model import Theme
from sdd.core.escaping import markdown_code, markdown_line, markdown_text
from sdd.core.project import Project
from sdd.core.redact import redact
from sdd.core.templates import render, words_for
from sdd.core.text import decode
from sdd.read.hyperlinks import href
from sdd.workflow.install.rules import rule_edits, skill_folders
from sdd.workflow.promotion.candidates import DOCUMENTS, HOMES, Candidate
from sdd.workflow.promotion.enforcement import Enforcement, adr_edit
from sdd.workflow.promotion.merge import merged

RULE = "lessons"
SKILL = "project-lessons"


def promote(
    project: Project, chosen: list[Candidate], everything: bool, enforcement: Enforcement | None
) -> Proposal | None:
    """The first promotion of `everything` also starts the documents that have no statement yet."""
    edits: list[Write] = []
    if enforcement:  # even of a finding that was promoted before
        theme = chosen[0].theme
        edits.append(adr_edit(project, enforcement, theme.text, _row(theme, enforcement.path)))
    else:
        chosen = [candidate for candidate in chosen if candidate.targets]
    if not chosen:
        return None
    edits += _documents(project, _bound_for("docs", chosen), everything)
    if themes := _bound_for("skill", chosen):
        for path in (f"{folder}/{SKILL}/SKILL.md" for folder in skill_folders(project)):
            edits.append(rewrite(project, path, _adding(project, "skill", themes, path)))
    if themes := _bound_for("rule", chosen):
        edits += _rules(project, themes)
    words = words_for(project, "promotion")
    summary = words["summary"].format(count=len(chosen))
    if enforcement:
        summary += " " + words["adr"]["summary"].format(path=enforcement.path)
    statements = [record(candidate.theme, candidate.targets) for candidate in chosen]
    return propose(project, KIND, summary, edits, {"statements": statements})


def _bound_for(target: str, chosen: list[Candidate]) -> list[Theme]:
    return [candidate.theme for candidate in chosen if target in candidate.targets]


def _documents(project: Project, themes: list[Theme], everything: bool) -> Iterator[Write]:
    start_all = everything and themes and not Decided(project).approved
    for document in DOCUMENTS:
        own = [theme for theme in themes if HOMES[theme.type].document == document]
        if own or start_all:
            path = posixpath.normpath(f"{project.config['paths']['intelligence']}/{document}.md")
            yield rewrite(project, path, _adding(project, document, own, path))


def _rules(project: Project, themes: list[Theme]) -> Iterator[Write]:
    """Each client's block grows by itself, since people may have reworded any one of them."""
    for place in rule_edits(project, RULE, ""):
        path = place.path
        fresh = place.content if isinstance(place.content, str) else decode(place.content)
        start = "" if project.path(path).exists() else fresh

        def change(text: str, path: str = path, start: str = start) -> str:
            body = _adding(project, "rule", themes, path)(block_of(text, RULE, path) or "")
            return with_block(text or start, RULE, body, path)

        yield rewrite(project, path, change)


def _adding(project: Project, template: str, themes: list[Theme], path: str) -> Callable[[str], str]:
    def rendered(themes: list[Theme]) -> str:
        rows = {type: [_row(theme, path) for theme in themes if theme.type == type] for type in HOMES}
        return redact(render(project, f"promotion/{template}.md.j2", statements=rows, skill=SKILL))

    return lambda text: merged(text, rendered(themes), rendered([]), path)


def _row(theme: Theme, path: str) -> dict[str, Any]:
    sources = [
        {
            "name": markdown_text(re.sub(r"[\[\]]", "", seen.feature or posixpath.basename(seen.path))),
            "path": seen.path,
            "line": seen.line,
            "link": href(seen.path, path) + (f"#L{seen.line}" if seen.line > 1 else ""),
        }
        for seen in theme.evidence
    ]
    literal = theme.type in ("command", "code_area")
    return {
        "id": theme.id,
        "text": markdown_code(theme.text) if literal else markdown_line(theme.text),
        "detail": markdown_text(theme.detail),
        "folder": theme.folder,
        "unstated": theme.unstated,
        "sources": sources,
    }
