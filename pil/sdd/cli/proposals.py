"""Showing a proposal and asking about it."""

import json
from typing import Any

from sdd.changes.overview import overview
from sdd.changes.proposals import Proposal, diff
from sdd.cli.shared import Run
from sdd.core.errors import NEEDS_HUMAN
from sdd.core.templates import BUILTIN, render, words_for
from sdd.core.text import one_line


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
    rows = overview(run.project, proposal)
    folded = set() if full else {row.change.path for row in rows if row.folded}
    rest = proposal._replace(
        changes=tuple(change for change in proposal.changes if change.path not in folded)
    )
    brief = {"diff": diff(run.project, rest)} if folded else {}
    notice = "" if proposal.made_here else _notice(run, proposal)
    return shown, notice + screen(
        run, "changes/proposal.md.j2", **shown | brief, rows=rows, folded=len(folded)
    )


def _notice(run: Run, proposal: Proposal) -> str:
    """A stranger's summary can say anything, so what would go to the ledger is shown too."""
    notice = words_for(run.project, "changes")["from_elsewhere"]
    return f"{notice} {json.dumps(proposal.data)}\n"


def offer(run: Run, proposal: Proposal | None, **extra_json: object) -> int:
    """Print the proposal with the question for the human, and return the exit code."""
    if proposal is None:
        run.emit({"proposal": None, **extra_json}, words_for(run.project, "changes")["nothing"])
        return 0
    run.event["proposal"] = proposal.id
    shown, text = describe(run, proposal)
    run.emit({"proposal": shown, **extra_json}, text + screen(run, "changes/question.md.j2", **shown))
    return NEEDS_HUMAN
