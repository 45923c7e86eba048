"""`sdd approve`, `reject` and `recover`: putting what waits to a human, and recording each answer."""

import getpass
import re
import shlex
import sys
from contextlib import suppress
from typing import Any

import click

from sdd.changes import journal, proposals
from sdd.changes.proposals import Decision, Proposal
from sdd.cli.artifact import Onward, finish_step, learn_from, next_options, report
from sdd.cli.proposals import describe, offer, screen
from sdd.cli.shared import Run, command, only_option, say, stage_option
from sdd.core.errors import FAILED, NEEDS_HUMAN, SddError
from sdd.core.git import git_line
from sdd.core.knowledge.words import Words
from sdd.core.templates import words_for
from sdd.core.text import fold, one_line
from sdd.index.features.revisions import requirements_of
from sdd.read.model.formats import SUFFIX_PATTERN
from sdd.read.model.stages import CHECKPOINTS
from sdd.workflow.stages import approvals
from sdd.workflow.stages.approvals import Checkpoint
from sdd.workflow.stages.saving import judge

Approvable = Proposal | Checkpoint
_YES, _REJECT = Words("answers.approve"), Words("answers.reject")
_AN_ADR = re.compile(rf".*{SUFFIX_PATTERN}|(?:adr[-_ ]?)?\d{{1,5}}")
by_option = click.option("--by", metavar="WHO", help="Who decided. Default: the git user.")
ref_option = click.option(
    "--ref", default="", metavar="URL", help="Where it was agreed, such as a pull request."
)


@command
@click.argument("id", required=False)
@only_option
@stage_option(required=False)
@click.option(
    "--yes", is_flag=True, help="The human has seen it and said yes in a chat. Never add it unasked."
)
@click.option("--full", is_flag=True, help="Show a proposal's whole diff, with no file cut to one line.")
@by_option
@ref_option
@next_options
def approve(run: Run, yes: bool, full: bool, by: str, ref: str, onward: Onward | None, **which: Any) -> int:
    """Approve a proposal, an Idea, a PRD or a Tech Spec.

    At a terminal it shows each thing that waits, and asks. Elsewhere it shows them and exits 3.
    """
    prompt = _Prompt(run, Decision(decider(run, by), "chat" if yes else "terminal", one_line(ref)))
    if item := _chosen(run, **which):
        prompt.ask(item, yes=yes, full=full)
        return prompt.finish(onward)
    if yes:
        raise click.UsageError("--yes answers one question: give an ID, or --name and --stage")
    for item in _all_waiting(run, which["name"]):
        try:
            prompt.ask(item, yes=False, full=full)
        except SddError as error:  # one item's fault should not end the walk
            prompt.hold(item, f"{error.message}\n{error.hint}\n", FAILED, [])
    return prompt.finish(onward)


@command
@click.argument("id", required=False)
@only_option
@stage_option(required=False)
@click.option("--reason", default="", metavar="TEXT", help="Why, for the ledger.")
@by_option
@ref_option
def reject(run: Run, reason: str, by: str | None, ref: str, **which: Any) -> int:
    """Turn down a proposal, or send an Idea, a PRD or a Tech Spec back for revision."""
    if not (item := _chosen(run, **which)):
        raise click.UsageError("give an ID, or --name and --stage")
    prompt = _Prompt(run, Decision(decider(run, by), "terminal" if at_terminal() else "chat", one_line(ref)))
    prompt.record(item, "rejected", one_line(reason))
    return prompt.finish(None)


@command
def recover(run: Run) -> int:
    """Propose undoing an interrupted change whose journal came from elsewhere.

    The journal is set aside, whole. No other file changes until the proposal is approved.
    """
    project = run.project
    words = words_for(project, "changes")
    with project.lock():
        journal.recover(project)  # one of our own needs no decision
        if (edits := journal.undoing(project)) is None:
            return offer(run, None, kept=None)
        proposal = proposals.propose(project, "recover", words["undo"], edits)
        kept = journal.set_aside(project)
    say(words["set_aside"].format(path=kept))
    return offer(run, proposal, kept=kept)


def decider(run: Run, by: str | None) -> str:
    """The name that the ledger records."""
    if who := one_line(by or "") or git_line(run.project.root, "config", "user.name"):
        return who
    with suppress(OSError, KeyError):
        return getpass.getuser()
    raise SddError("no_user", "sdd cannot tell who is deciding", "Add --by NAME, or set git's user.name.")


def at_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def _chosen(run: Run, id: str | None, name: str | None, stage: str | None) -> Approvable | None:
    """The one thing that the arguments name, if they do."""
    if stage and not id:
        return approvals.checkpoint_of(run.open_index(rehash=True), run.feature(name), stage)
    if not id:
        return None
    if name or stage:
        raise click.UsageError("give an ID, or --name and --stage, but not both")
    typed = id.strip().lower()
    if _AN_ADR.fullmatch(typed):
        hint = f"For an ADR, run `sdd adr accept {shlex.quote(id)}`. For a stage, give --name and --stage."
        raise SddError("unknown_proposal", f"{id!r} is not the ID of a proposal", hint)
    if typed.partition("-")[0] not in CHECKPOINTS:
        return proposals.load(run.project, id)
    for item in approvals.checkpoints(run.open_index(rehash=True), run.index.features):
        if item.id == typed:
            return item
    message = f"No artifact matches {id!r}; an ID lapses when its text changes"
    raise SddError("unknown_checkpoint", message, "Run `sdd approve` to see what waits now.")


def _all_waiting(run: Run, name: str | None) -> list[Approvable]:
    index = run.open_index(rehash=True)
    written = approvals.checkpoints(index, [run.feature(name)] if name else index.features)
    items: list[Approvable] = [item for item in written if item.step.status in ("waiting", "edited")]
    if not name:
        items += proposals.pending(run.project)
    if not items:
        say(words_for(run.project, "workflow")["nothing_waits"])
    return items


class _Prompt:
    """One person's run of decisions, and what is left waiting after it."""

    def __init__(self, run: Run, decision: Decision) -> None:
        self.run, self.decision = run, decision
        self.words = words_for(run.project, "workflow")
        self.data: dict[str, Any] = {"decided": [], "waiting": [], "held": [], "next": None}
        self.text, self.exit_code = "", 0

    def ask(self, item: Approvable, *, yes: bool, full: bool) -> None:
        run = self.run
        if isinstance(item, Checkpoint):
            if self.data["decided"]:  # an earlier answer may have opened this stage, or changed its file
                index, stage = run.open_index(), item.step.stage
                item = approvals.checkpoint_of(index, run.feature(item.feature.path), stage)
            if item.is_approved:
                return self._show(self.words["already"].format(what=item.step.path) + "\n")
            if (verdict := judge(run.index, item.feature, item.step.stage)).exit_code:
                data, text = report(run, verdict, approving=True)
                return self.hold(item, text, verdict.exit_code, data["findings"])
        if yes:
            return self.record(item, "approved")
        shown, text = describe(run, item, full=full) if isinstance(item, Proposal) else self._describe(item)
        answer = self._answer(shown, text)
        if answer in _YES or answer in _REJECT:
            return self.record(item, "approved" if answer in _YES else "rejected")
        self.data["waiting"].append(shown)
        self.exit_code = NEEDS_HUMAN
        return None

    def _answer(self, shown: dict[str, Any], text: str) -> str:
        """Empty where there is no terminal to answer at."""
        if not at_terminal():
            self._show(text + screen(self.run, "changes/question.md.j2", **shown) + "\n")
            return ""
        say(f"{text}\n{shown['question']} {self.words['answers']}", end=" ")
        return fold(sys.stdin.readline()).strip()

    def _describe(self, item: Checkpoint) -> tuple[dict[str, Any], str]:
        step = item.step
        shown = {
            "id": item.id,
            "kind": "stage",
            "summary": f"{self.words['stages'][step.stage]}: {item.feature.name}",
            "files": item.files,
            "diff": approvals.since_approval(self.run.project, step) if step.void else "",
            "question": self.words["question"].format(path=step.path),
        }
        revisions = requirements_of(self.run.index, item.feature).revisions()
        changed = [each.as_json() for each in revisions if each.id in step.behind]
        more = {"again": step.void, "lines": self.run.index.sources[step.path].lines, "changed": changed}
        return shown, screen(self.run, "workflow/checkpoint.md.j2", **shown, **more)

    def hold(self, item: Approvable, message: str, exit_code: int, findings: list[Any]) -> None:
        """Say why the item cannot be approved now."""
        held = {"id": item.id, "files": item.files, "findings": findings, "message": message}
        self.data["held"].append(held)
        self.exit_code = max(self.exit_code, exit_code)
        self._show(message)

    def record(self, item: Approvable, outcome: str, reason: str = "") -> None:
        run, decision = self.run, self.decision
        if isinstance(item, Checkpoint):
            approvals.decide(run.project, item, outcome, decision, reason)
            self.data["next"] = learn_from(run, item.feature)
            run.event["stage"], kind, what = item.step.stage, "stage", item.step.path
        else:
            decide = proposals.apply if outcome == "approved" else proposals.reject
            noted = item._replace(data=item.data | {"reason": reason}) if reason else item
            decide(run.project, noted, decision)
            kind, what = item.kind, item.id
        decided = {"id": item.id, "kind": kind, "outcome": outcome, "files": item.files}
        self.data["decided"].append(decided | decision._asdict())
        self._show(self.words[outcome].format(what=what) + "\n")

    def _show(self, text: str) -> None:
        """At a terminal, each answer gets its reply before the next question."""
        if at_terminal() and not self.run.json:
            self.run.emit({}, text)
        else:
            self.text += text

    def finish(self, onward: Onward | None) -> int:
        if waiting := self.data["waiting"]:
            self.text += self.words["still_waiting"].format(count=len(waiting))
        elif self.data["next"]:
            return max(self.exit_code, finish_step(self.run, self.data, self.text, onward))
        self.run.emit(self.data, self.text)
        return self.exit_code
