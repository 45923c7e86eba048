"""Candidates as one proposal: remembered rules, and additions to the documents, a skill or clients' rules."""

import posixpath
from collections.abc import Mapping
from functools import partial
from typing import Any

from sdd.changes.blocks import block_of, with_block
from sdd.changes.edits import Write, rewrite
from sdd.changes.proposals import Proposal, propose
from sdd.checks.health.decided import KIND, record
from sdd.checks.health.problem import Sighting
from sdd.checks.health.themes import Theme
from sdd.core.escaping import markdown_code, markdown_line, markdown_text
from sdd.core.project import Project
from sdd.core.redact import redact
from sdd.core.templates import render, words_for
from sdd.core.text import decode
from sdd.index.index import Index
from sdd.read.hyperlinks import href
from sdd.read.model.record_names import own_name
from sdd.read.prose import clip
from sdd.workflow.install.rules import rule_edits, skill_folders
from sdd.workflow.promotion.candidates import DOCUMENT_OF, DOCUMENTS, Candidate
from sdd.workflow.promotion.merge import merged
from sdd.workflow.rules.remember import describe, plan_rules
from sdd.workflow.rules.rule import NewRule, new_rule

BLOCK = "lessons"  # in the clients' rule files
SKILL = "project-lessons"
_LITERAL = ("command", "code_area")


def promote(index: Index, chosen: list[Candidate], given: Mapping[str, Any]) -> Proposal | None:
    """`given` holds the scope and the checks for a rule."""
    project = index.project
    if not (chosen := [candidate for candidate in chosen if candidate.targets]):
        return None
    lessons = [candidate for candidate in chosen if "rule" in candidate.targets]
    rules = plan_rules(index, [_as_rule(project, candidate, given) for candidate in lessons])
    pointers = {
        lesson.theme.id: _pointer(project, lesson.theme, path)
        for lesson, path in zip(lessons, rules.paths, strict=True)
    }
    listed = [pointers.get(theme.id, theme) for theme in _bound_for("docs", chosen)]
    edits = list(rules.edits)
    for document in DOCUMENTS:
        if themes := [theme for theme in listed if DOCUMENT_OF[theme.type] == document]:
            path = posixpath.normpath(f"{project.config['paths']['intelligence']}/{document}.md")
            edits.append(rewrite(project, path, partial(_added, project, document, themes, path)))
    if themes := _bound_for("skill", chosen):
        for path in (f"{folder}/{SKILL}/SKILL.md" for folder in skill_folders(project)):
            edits.append(rewrite(project, path, partial(_added, project, "skill", themes, path)))
    if themes := _bound_for("clients", chosen):
        edits += [_in_client_rules(project, themes, blank) for blank in rule_edits(project, BLOCK, "")]
    described, data = describe(index, rules)
    summary = words_for(project, "promotion")["summary"].format(count=len(chosen))
    statements = [record(candidate.theme, candidate.targets) for candidate in chosen]
    return propose(project, KIND, f"{summary}\n{described}", edits, data | {"statements": statements})


def _bound_for(target: str, chosen: list[Candidate]) -> list[Theme]:
    return [candidate.theme for candidate in chosen if target in candidate.targets]


def _as_rule(project: Project, candidate: Candidate, given: Mapping[str, Any]) -> NewRule:
    """A fault in its reviewer's words says what went wrong, not what to do, so it gets a lead-in."""
    theme, words = candidate.theme, words_for(project, "promotion")
    text, why = theme.text, words["said_by"].format(count=len(theme.evidence))
    if not candidate.is_reworded:
        text = markdown_code(text) if theme.type in _LITERAL else clip(text, 250)
        text = words["as_rule"].get(theme.type, "{text}").format(text=text)
    if theme.detail and theme.type in ("finding", "risk"):
        why += f" {words['details'][theme.type]} {clip(theme.detail, 250)}"
    sources = [f"{seen.path}:{seen.line}" for seen in theme.evidence[-3:]]
    return new_rule({"text": text, "why": why, "source": sources, **given})


def _pointer(project: Project, theme: Theme, path: str) -> Theme:
    """A lesson is written once, in its rule. Its document gets a link, which no brief quotes."""
    rule = Sighting(path, 1, "", own_name(path))
    return theme._replace(text=words_for(project, "promotion")["pointer"], detail="", evidence=(rule,))


def _in_client_rules(project: Project, themes: list[Theme], blank: Write) -> Write:
    """`blank` is the client's file with an empty block. Today's block grows, and keeps people's edits."""
    start = blank.content if isinstance(blank.content, str) else decode(blank.content)

    def change(text: str) -> str:
        body = _added(project, "rule", themes, blank.path, block_of(text, BLOCK, blank.path) or "")
        return with_block(text or start, BLOCK, body, blank.path)

    return rewrite(project, blank.path, change)


def _added(project: Project, template: str, themes: list[Theme], path: str, text: str) -> str:
    """`text`, of the file at `path`, with what the template writes for these themes."""

    def rendered(themes: list[Theme]) -> str:
        rows = {type: [_row(theme, path) for theme in themes if theme.type == type] for type in DOCUMENT_OF}
        return redact(render(project, f"promotion/{template}.md.j2", statements=rows, skill=SKILL))

    return merged(text, rendered(themes), rendered([]), path)


def _row(theme: Theme, path: str) -> dict[str, Any]:
    sources = [
        {
            "name": markdown_text(seen.feature or posixpath.basename(seen.path))
            .replace("[", "")
            .replace("]", ""),
            "path": seen.path,
            "line": seen.line,
            "link": href(seen.path, path) + (f"#L{seen.line}" if seen.line > 1 else ""),
        }
        for seen in theme.evidence
    ]
    return {
        "id": theme.id,
        "text": markdown_code(theme.text) if theme.type in _LITERAL else markdown_line(theme.text),
        "detail": markdown_text(theme.detail),
        "folder": theme.folder,
        "unstated": theme.unstated,
        "sources": sources,
    }
