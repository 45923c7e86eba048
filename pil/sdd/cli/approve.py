"""`sdd approve` and `sdd reject`: a human's decision on a proposal or on a stage's artifact."""

import getpass
import re
import shlex
import sys
from contextlib import suppress
from typing import Any

import click

from sdd.analysis.learn import learn
from sdd.changes import proposals
from sdd.changes.proposals import Decision, Proposal
from sdd.cli.artifact import report
from sdd.cli.proposals import describe
from sdd.cli.shared import Run, command, only_option, say, stage_option
from sdd.cli.workflow import next_step
from sdd.core.errors import FAILED, NEEDS_HUMAN, SddError
from sdd.core.git import git_line
from sdd.core.stages import CHECKPOINTS
from sdd.core.templates import render, words_for
from sdd.core.text import fold, one_line
from sdd.workflow import approvals
from sdd.workflow.approvals import Checkpoint
from sdd.workflow.progress import progress
from sdd.workflow.saving import judge

Item = Proposal | Checkpoint
_YES, _REJECT = ("y", "yes", "s", "sim"), ("r", "reject", "rejeitar")
_AN_ADR = re.compile(r".*\.md|(?:adr[-_ ]?)?\d{1,5}")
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
def approve(
    run: Run,
    id: str | None,
    name: str | None,
    stage: str | None,
    yes: bool,
    full: bool,
    by: str | None,
    ref: str,
) -> int:
    """Approve a proposal, an Idea, a PRD or a Tech Spec.

    At a terminal it shows each thing that waits, and asks. Elsewhere it shows them and exits 3.
    """
    sitting = _Sitting(run, Decision(_who(run, by), "chat" if yes else "terminal", one_line(ref)), full=full)
    if id or stage:
        sitting.consider(_chosen(run, id, name, stage), yes=yes)
        return sitting.close()
    if yes:
        raise click.UsageError("--yes answers one question: give an ID, or --name and --stage")
    for item in _all_waiting(run, name):
        try:
            sitting.consider(item, yes=False)
        except SddError as error:  # one item's fault should not end the walk
            sitting.hold(item, f"{error.message}\n{error.hint}\n", FAILED, [])
    return sitting.close()


@command
@click.argument("id", required=False)
@only_option
@stage_option(required=False)
@click.option("--reason", default="", metavar="TEXT", help="Why, for the ledger.")
@by_option
@ref_option
def reject(
    run: Run, id: str | None, name: str | None, stage: str | None, reason: str, by: str | None, ref: str
) -> int:
    """Turn down a proposal, or send an Idea, a PRD or a Tech Spec back for revision."""
    if not id and not stage:
        raise click.UsageError("give an ID, or --name and --stage")
    sitting = _Sitting(run, Decision(_who(run, by), "terminal" if _at_terminal() else "chat", one_line(ref)))
    sitting.settle(_chosen(run, id, name, stage), "rejected", one_line(reason))
    return sitting.close()


class _Sitting:
    """One person's run of decisions, and what is left waiting after it."""

    def __init__(self, run: Run, decision: Decision, *, full: bool = False) -> None:
        self.run, self.decision, self.full = run, decision, full
        self.words = words_for(run.project, "workflow")
        self.data: dict[str, Any] = {"decided": [], "waiting": [], "held": [], "next": None}
        self.text = ""
        self.exit_code = 0

    def consider(self, item: Item, *, yes: bool) -> None:
        run = self.run
        if isinstance(item, Checkpoint):
            if self.data["decided"]:  # an earlier answer may have opened this stage, or changed its file
                item = approvals.checkpoint_of(
                    run.open_index(), run.feature(item.feature.path), item.step.stage
                )
            if item.step.status == "done":
                self.tell(self.words["already"].format(what=item.step.path) + "\n")
                return
            if (verdict := judge(run.index, item.feature, item.step.stage)).exit_code:
                data, text = report(run, verdict, approving=True)
                self.hold(item, text, verdict.exit_code, data["findings"])
                return
        if yes:
            self.settle(item, "approved")
            return
        shown, text = (
            describe(run, item, full=self.full) if isinstance(item, Proposal) else self.describe(item)
        )
        answer = ""
        if _at_terminal():
            say(text)
            click.echo(f"{shown['question']} {self.words['answers']} ", err=True, nl=False)
            answer = fold(sys.stdin.readline()).strip()
        else:
            self.tell(text + render(run.project, "changes/question.md.j2", **shown) + "\n")
        if answer in _YES + _REJECT:
            self.settle(item, "approved" if answer in _YES else "rejected")
        else:
            self.data["waiting"].append(shown)
            self.exit_code = NEEDS_HUMAN

    def describe(self, item: Checkpoint) -> tuple[dict[str, Any], str]:
        project, step = self.run.project, item.step
        shown = {
            "id": item.id,
            "kind": "stage",
            "summary": f"{self.words['stages'][step.stage]}: {item.feature.name}",
            "files": item.files,
            "diff": approvals.since_approval(project, step) if step.void else "",
            "question": self.words["question"].format(path=step.path),
        }
        lines = step.source.lines if step.source else 0
        return shown, render(project, "workflow/checkpoint.md.j2", **shown, again=step.void, lines=lines)

    def hold(self, item: Item, message: str, exit_code: int, findings: list[Any]) -> None:
        self.data["held"].append(
            {"id": item.id, "files": item.files, "findings": findings, "message": message}
        )
        self.exit_code = max(self.exit_code, exit_code)
        self.tell(message)

    def settle(self, item: Item, outcome: str, reason: str = "") -> None:
        run, decision = self.run, self.decision
        if isinstance(item, Checkpoint):
            approvals.decide(run.project, item, outcome, decision, reason)
            index, feature = run.open_index(), run.feature(item.feature.path)
            learn(index, feature)
            self.data["next"] = progress(index, feature).as_json()
            run.event["stage"], kind, what = item.step.stage, "stage", item.step.path
        else:
            noted = item._replace(data=item.data | {"reason": reason}) if reason else item
            (proposals.apply if outcome == "approved" else proposals.reject)(run.project, noted, decision)
            run.event["proposal"], kind, what = item.id, item.kind, item.id
        decided = self.data["decided"]
        decided.append(
            {"id": item.id, "kind": kind, "outcome": outcome, "files": item.files, **decision._asdict()}
        )
        run.event.update({outcome: sum(row["outcome"] == outcome for row in decided), "via": decision.via})
        self.tell(self.words[outcome].format(what=what) + "\n")

    def tell(self, text: str) -> None:
        """At a terminal, each answer gets its reply before the next question."""
        if _at_terminal() and not self.run.json:
            self.run.emit({}, text)
        else:
            self.text += text

    def close(self) -> int:
        if waiting := self.data["waiting"]:
            self.text += self.words["still_waiting"].format(count=len(waiting))
        elif self.data["next"]:
            self.text += next_step(self.run, self.data["next"])
        self.run.emit(self.data, self.text)
        return self.exit_code


def _chosen(run: Run, id: str | None, name: str | None, stage: str | None) -> Item:
    if id and (name or stage):
        raise click.UsageError("give an ID, or --name and --stage, but not both")
    typed = (id or "").strip().lower()
    if id and _AN_ADR.fullmatch(typed):
        hint = f"For an ADR, run `sdd adr accept {shlex.quote(id)}`. For a stage, give --name and --stage."
        raise SddError("unknown_proposal", f"{id!r} is not the ID of a proposal", hint)
    if id and typed.partition("-")[0] not in CHECKPOINTS:
        return proposals.load(run.project, id)
    index = run.open_index(rehash=True)
    if stage:
        return approvals.checkpoint_of(index, run.feature(name), stage)
    if item := next((c for c in approvals.checkpoints(index, index.features) if c.id == typed), None):
        return item
    message = f"No artifact matches {id!r}; an ID lapses when its text changes"
    raise SddError("unknown_checkpoint", message, "Run `sdd approve` to see what waits now.")


def _all_waiting(run: Run, name: str | None) -> list[Item]:
    index = run.open_index(rehash=True)
    written = approvals.checkpoints(index, [run.feature(name)] if name else index.features)
    waiting = [item for item in written if item.step.status in ("waiting", "edited")]
    items: list[Item] = [*waiting, *([] if name else proposals.pending(run.project))]
    if not items:
        say(words_for(run.project, "workflow")["nothing_waits"])
    return items


def _at_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stderr.isatty())


def _who(run: Run, by: str | None) -> str:
    if who := one_line(by or "") or git_line(run.project.root, "config", "user.name"):
        return who
    with suppress(OSError, KeyError):
        return getpass.getuser()
    raise SddError("no_user", "sdd cannot tell who is deciding", "Add --by NAME, or set git's user.name.")
