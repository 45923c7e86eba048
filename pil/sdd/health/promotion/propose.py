"""Candidates as one proposal: additions to the documents, the skill and the clients' rules."""

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import Any

from sdd.changes.blocks import block_of, with_block
from sdd.changes.edits import Write, rewrite
from sdd.changes.proposals import Proposal, propose
from sdd.core.project import Project
from sdd.core.redact import redact
from sdd.core.templates import render, words_for
from sdd.core.text import decode
from sdd.health.promotion.candidates import DOCUMENTS, HOMES, Candidate
from sdd.health.promotion.merge import merged
from sdd.health.recurrence.decided import KIND, Decided, record
from sdd.health.recurrence.model import Theme
from sdd.install.rules import rule_edits, skill_folders
from sdd.read.hyperlinks import href

RULE = "lessons"
SKILL = "project-lessons"


def promote(project: Project, chosen: list[Candidate], everything: bool = False) -> Proposal | None:
    """The first promotion of `everything` also starts the documents that have no statement yet."""
    chosen = [candidate for candidate in chosen if candidate.targets]
    if not chosen:
        return None
    edits: list[Write] = []
    start = everything and any("docs" in c.targets for c in chosen) and not Decided(project).approved
    for document in DOCUMENTS:
        themes = [c.theme for c in chosen if c.document == document and "docs" in c.targets]
        path = posixpath.normpath(f"{project.config['paths']['intelligence']}/{document}.md")
        if themes or start:
            edits.append(rewrite(project, path, _adding(project, document, themes, path)))
    if themes := [c.theme for c in chosen if "skill" in c.targets]:
        for path in (f"{folder}/{SKILL}/SKILL.md" for folder in skill_folders(project)):
            edits.append(rewrite(project, path, _adding(project, "skill", themes, path)))
    if themes := [c.theme for c in chosen if "rule" in c.targets]:
        edits += _rules(project, themes)
    summary = words_for(project, "promotion")["summary"].format(count=len(chosen))
    return propose(
        project, KIND, summary, edits, {"statements": [record(*candidate) for candidate in chosen]}
    )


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
            "name": re.sub(r"[\[\]]", "", _as_text(seen.feature or posixpath.basename(seen.path))),
            "path": seen.path,
            "line": seen.line,
            "link": href(seen.path, path) + f"#L{seen.line}" * (seen.line > 1),
        }
        for seen in theme.evidence
    ]
    literal = theme.type in ("command", "code_area")
    return {
        "id": theme.id,
        "text": _as_code(theme.text) if literal else _as_text(theme.text),
        "detail": _as_text(theme.detail),
        "sources": sources,
    }


def _as_code(text: str) -> str:
    return f"`` {text} ``" if "`" in text else f"`{text}`"


def _as_text(text: str) -> str:
    """Outside code spans, nothing may open a tag, a comment or a block of its own."""
    parts = text.split("`")
    for at in range(len(parts)):
        if at % 2 == 0 or at == len(parts) - 1:
            parts[at] = re.sub(r"<(?=[\w/!?])", "&lt;", parts[at])
    return re.sub(r"^(?=[#>]|[-+*] |\[[ xX]\]|~~~|```)", r"\\", "`".join(parts))
