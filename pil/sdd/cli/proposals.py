"""Showing a proposal and asking about it."""

import json
from typing import Any, NamedTuple

from sdd.changes.edits import bytes_of
from sdd.changes.plan import Change
from sdd.changes.proposals import Proposal, diff
from sdd.cli.shared import Run
from sdd.core.errors import NEEDS_HUMAN
from sdd.core.project import Project
from sdd.core.templates import BUILTIN, render, words_for
from sdd.core.text import one_line

LONG = 15  # lines
# These add or remove text that comes with sdd. In any other proposal, new text is what the person judges.
_SHIPPED_KINDS = ("install", "uninstall")
_SHIPPED_FILES = (".md", ".mdc", "/installed.json")  # a client's settings grant things, so they stay in full


class Row(NamedTuple):
    change: Change
    effect: str  # new, copy, changed, moved or removed
    path: str
    other: str  # the file that it copies, or moves from
    lines: int
    folded: bool  # this line stands in for its diff


def screen(run: Run, template: str, **variables: object) -> str:
    """What a human decides on. An override may add to the built-in text, but cannot take from it."""
    built_in = render(run.project, BUILTIN + template, **variables)
    text = render(run.project, template, **variables)
    if built_in in text:
        return text
    return f"{text}\n{words_for(run.project, 'changes')['overridden'].format(name=template)}\n{built_in}"


def describe(run: Run, proposal: Proposal, *, full: bool = False) -> tuple[dict[str, Any], str]:
    """A proposal as JSON, and as its summary, files and diff. Only the text ever leaves a file's diff out."""
    shown = {
        "id": proposal.id,
        "kind": proposal.kind,
        "summary": "\n".join(map(one_line, proposal.summary.split("\n"))),
        "files": proposal.files,
        "diff": diff(run.project, proposal),
        "question": words_for(run.project, "changes")["question"].format(id=proposal.id),
    }
    rows = _rows(run.project, proposal, fold=not full)
    folded = {row.change.path for row in rows if row.folded}
    rest = proposal._replace(changes=tuple(each for each in proposal.changes if each.path not in folded))
    brief = {"diff": diff(run.project, rest)} if folded else {}
    text = screen(run, "changes/proposal.md.j2", **shown | brief, rows=rows, folded=len(folded))
    if not proposal.made_here:  # a stranger's summary can say anything, so the ledger's data is shown too
        text = f"{words_for(run.project, 'changes')['from_elsewhere']} {json.dumps(proposal.data)}\n{text}"
    return shown, text


def offer(run: Run, proposal: Proposal | None, **extra_json: object) -> int:
    """Print the proposal with the question for the human, and return the exit code."""
    if proposal is None:
        run.emit({"proposal": None, **extra_json}, words_for(run.project, "changes")["nothing"])
        return 0
    shown, text = describe(run, proposal)
    run.emit({"proposal": shown, **extra_json}, text + screen(run, "changes/question.md.j2", **shown))
    return NEEDS_HUMAN


def _rows(project: Project, proposal: Proposal, *, fold: bool) -> list[Row]:
    """A line for each file. With `fold`, a long copy or shipped file needs no diff besides."""
    moved = {change.origin for change in proposal.changes if change.origin != change.path}
    first: dict[str, str] = {}  # the first new file of each content
    installs = proposal.made_here and proposal.kind in _SHIPPED_KINDS
    rows = []
    for change in sorted(proposal.changes, key=lambda change: change.path):
        if not change.after and change.path in moved:
            continue
        effect, other = _effect(change, first)
        lines = len((change.content(project) or bytes_of(project, change.path) or b"").splitlines())
        shipped = installs and change.path.endswith(_SHIPPED_FILES)
        folded = fold and lines > LONG and (effect == "copy" or (shipped and effect in ("new", "removed")))
        rows.append(Row(change, effect, one_line(change.path), one_line(other), lines, folded))
    return rows


def _effect(change: Change, first: dict[str, str]) -> tuple[str, str]:
    """What happens to the file, and the other file that is involved."""
    if not change.after:
        return "removed", ""
    if change.before:
        return "changed", ""
    if change.origin:
        return "moved", change.origin
    original = first.setdefault(change.after, change.path)
    return ("new", "") if original == change.path else ("copy", original)
