"""Showing a proposal and asking about it."""

from typing import Any

from sdd.changes.overview import overview
from sdd.changes.proposals import Proposal, diff
from sdd.cli.shared import Run
from sdd.core.errors import NEEDS_HUMAN
from sdd.core.templates import render, words_for
from sdd.core.text import one_line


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
    rows = overview(run.project, proposal)
    folded = set() if full else {row.change.path for row in rows if row.folded}
    rest = proposal._replace(
        changes=tuple(change for change in proposal.changes if change.path not in folded)
    )
    brief = {"diff": diff(run.project, rest)} if folded else {}
    return shown, render(
        run.project, "changes/proposal.md.j2", **shown | brief, rows=rows, folded=len(folded)
    )


def offer(run: Run, proposal: Proposal | None, **extra_json: object) -> int:
    """Print the proposal with the question for the human, and return the exit code."""
    if proposal is None:
        run.emit({"proposal": None, **extra_json}, words_for(run.project, "changes")["nothing"])
        return 0
    run.event["proposal"] = proposal.id
    shown, text = describe(run, proposal)
    run.emit({"proposal": shown, **extra_json}, text + render(run.project, "changes/question.md.j2", **shown))
    return NEEDS_HUMAN
