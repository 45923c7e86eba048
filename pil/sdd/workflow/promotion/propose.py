"""Candidates as one proposal: remembered rules, and additions to the documents, a skill or clients' rules."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import dropwhile, pairwise
from typing import Any, NamedTuple

from sdd.changes.blocks import block_of, with_block
from sdd.changes.edits import Write, rewrite
from sdd.changes.proposals import Proposal, propose
from sdd.checks.health.decided import LEDGER_KIND
from sdd.checks.health.themes import Sighting, Theme
from sdd.core.errors import SddError
from sdd.core.escaping import markdown_code, markdown_line, markdown_text
from sdd.core.project import Project
from sdd.core.redact import redact
from sdd.core.templates import render, words_for
from sdd.core.text import words
from sdd.index.index import Index
from sdd.read.artifacts.notes import read_note
from sdd.read.hyperlinks import href
from sdd.read.model.record_names import own_name
from sdd.read.text.prose import clip
from sdd.workflow.install.rules import files_for_block, skill_folders
from sdd.workflow.promotion.candidates import DOCUMENT_OF, DOCUMENTS, Candidate
from sdd.workflow.rules.remember import describe, plan_rules
from sdd.workflow.rules.rule import NewRule, new_rule

BLOCK = "lessons"  # in the clients' rule files
SKILL = "project-lessons"
_LITERAL = ("command", "code_area")


def promote(index: Index, chosen: list[Candidate], given: Mapping[str, Any]) -> Proposal | None:
    """`given` holds the scope and the checks for a rule."""
    project, t = index.project, words_for(index.project, "promotion")
    lessons = [candidate for candidate in chosen if "rule" in candidate.targets]
    rules = plan_rules(index, [_as_rule(project, candidate, given) for candidate in lessons])
    rule_paths = iter(rules.paths)
    bound_for: dict[str, list[Theme]] = defaultdict(list)  # a target, or one of the documents
    statements = []
    for theme, targets, _ in chosen:
        row = {"id": theme.id, "type": theme.type, "text": theme.text, "targets": sorted(targets)}
        row |= {"features": theme.features, "evidence": [seen.path for seen in theme.evidence]}
        statements.append(row | {"keys": list(theme.keys)})
        for target in targets:
            bound_for[target].append(theme)
        if "rule" in targets:  # it is written once. Its document gets a link, which no brief quotes
            path = next(rule_paths)
            pointer = Sighting(path, 1, "", own_name(path))
            theme = theme._replace(text=t["pointer"], detail="", evidence=(pointer,))
        if "docs" in targets:
            bound_for[DOCUMENT_OF[theme.type]].append(theme)
    described, data = describe(index, rules)
    summary = f"{t['summary'].format(count=len(chosen))}\n{described}"
    edits = [*rules.edits, *_additions(project, bound_for)]
    return propose(project, LEDGER_KIND, summary, edits, data | {"statements": statements})


def _as_rule(project: Project, candidate: Candidate, given: Mapping[str, Any]) -> NewRule:
    """A fault in its reviewer's words says what went wrong, not what to do, so it gets a lead-in."""
    theme, t = candidate.theme, words_for(project, "promotion")
    text, why = theme.text, t["said_by"].format(count=len(theme.evidence))
    if not candidate.is_reworded:
        text = markdown_code(text) if theme.type in _LITERAL else clip(text, 250)
        text = t["as_rule"].get(theme.type, "{text}").format(text=text)
    if theme.detail and theme.type in ("finding", "risk"):
        why += f" {t['details'][theme.type]} {clip(theme.detail, 250)}"
    sources = [f"{seen.path}:{seen.line}" for seen in theme.evidence[-3:]]
    return new_rule({"text": text, "why": why, "source": sources, **given})


def _additions(project: Project, bound_for: dict[str, list[Theme]]) -> Iterator[Write]:
    home = project.config["paths"]["intelligence"]
    files = [(document, posixpath.normpath(f"{home}/{document}.md")) for document in DOCUMENTS]
    files += [("skill", f"{folder}/{SKILL}/SKILL.md") for folder in skill_folders(project)]
    for template, path in files:
        if bound_for[template]:
            yield rewrite(project, path, partial(_added, project, template, bound_for[template], path))
    if themes := bound_for["clients"]:
        for path, start in files_for_block(project, BLOCK).items():
            yield rewrite(project, path, partial(_added_to_block, project, themes, path, start))


def _added_to_block(project: Project, themes: list[Theme], path: str, start: str, text: str) -> str:
    """Today's block grows, and keeps people's edits. A new file begins with `start`."""
    body = _added(project, "rule", themes, path, block_of(text, BLOCK, path) or "")
    return with_block(text or start, BLOCK, body, path)


def _added(project: Project, template: str, themes: list[Theme], path: str, text: str) -> str:
    """`text`, of the file at `path`, with what the template writes for these themes."""

    def rendered(themes: list[Theme]) -> str:
        rows = {type: [_row(theme, path) for theme in themes if theme.type == type] for type in DOCUMENT_OF}
        return redact(render(project, f"promotion/{template}.md.j2", statements=rows, skill=SKILL))

    if not text.strip():
        return rendered(themes)
    if read_note(text).has_open_fence:
        raise SddError("open_fence", f"{path} ends inside a code fence", "Close the fence, then try again.")
    frame = set(rendered([]).split("\n"))
    for section in _sections(rendered(themes)):
        text = _with_section(text, section, frame)
    return text


def _row(theme: Theme, path: str) -> dict[str, Any]:
    """The variables of one statement."""
    sources = []
    for seen in theme.evidence:
        name = markdown_text(seen.feature or posixpath.basename(seen.path)).replace("[", "").replace("]", "")
        link = href(seen.path, path) + (f"#L{seen.line}" if seen.line > 1 else "")
        sources.append({"name": name, "path": seen.path, "line": seen.line, "link": link})
    return {
        "id": theme.id,
        "text": markdown_code(theme.text) if theme.type in _LITERAL else markdown_line(theme.text),
        "detail": markdown_text(theme.detail),
        "folder": theme.folder,
        "unstated": theme.unstated,
        "sources": sources,
    }


class Section(NamedTuple):
    name: list[str]  # its heading's words; none for all that comes before the first subheading
    lines: list[str]  # from its heading to its last line that is not blank
    end: int  # the number of that last line


def _sections(text: str) -> list[Section]:
    lines = text.split("\n")
    starts = [("", 0), *((each.text, each.line - 1) for each in read_note(text).headings if each.level > 1)]
    sections = []
    for (heading, start), (_, end) in pairwise([*starts, ("", len(lines))]):
        while end > start and not lines[end - 1].strip():
            end -= 1
        sections.append(Section(words(heading), lines[start:end], end))
    return sections


def _with_section(text: str, new: Section, frame: set[str]) -> str:
    """`text` with the statements of `new` under its heading. Lines are only inserted, never changed.

    `frame` holds the lines that the template writes even with no statement.
    """
    lines, sections = text.split("\n"), _sections(text)
    home = next((own for own in sections if own.name == new.name), None)
    added = new.lines
    if home:  # it has the heading, and any table's header, already
        added = list(dropwhile({*frame, *home.lines, ""}.__contains__, added[1 if new.name else 0 :]))
    while added and added[-1] in frame:
        added = added[:-1]
    if not added:
        return text
    at = (home or sections[-1]).end
    if not _continues(lines[at - 1], added[0]):
        added = ["", *added]
    if at == len(lines) or lines[at].strip():
        added = [*added, ""]
    return "\n".join([*lines[:at], *added, *lines[at:]])


def _continues(last: str, first: str) -> bool:
    """Whether `first` goes on the list or table that `last` belongs to."""
    return (first[:2] == "- " and last[:2] in ("- ", "  ")) or first[:1] == last[:1] == "|"
