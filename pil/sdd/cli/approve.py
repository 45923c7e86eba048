"""`sdd approve` and `sdd reject`: a human's decision on a proposal or on a stage's artifact."""

import getpass
import re
import shlex
from contextlib import suppress

import click

from sdd.changes import proposals
from sdd.changes.ledger import Decision
from sdd.cli.approval_prompt import Approvable, ApprovalPrompt, at_terminal
from sdd.cli.onward import Onward, next_options
from sdd.cli.shared import Run, command, only_option, say, stage_option
from sdd.core.errors import FAILED, SddError
from sdd.core.git import git_line
from sdd.core.templates import words_for
from sdd.core.text import one_line
from sdd.read.model.formats import SUFFIX_PATTERN
from sdd.read.model.stages import CHECKPOINTS
from sdd.workflow import approvals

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
def approve(
    run: Run,
    id: str | None,
    name: str | None,
    stage: str | None,
    yes: bool,
    full: bool,
    by: str | None,
    ref: str,
    onward: Onward | None,
) -> int:
    """Approve a proposal, an Idea, a PRD or a Tech Spec.

    At a terminal it shows each thing that waits, and asks. Elsewhere it shows them and exits 3.
    """
    prompt = ApprovalPrompt(
        run, Decision(decider(run, by), "chat" if yes else "terminal", one_line(ref)), full=full
    )
    if id or stage:
        prompt.ask(_chosen(run, id, name, stage), yes=yes)
        return prompt.finish(onward)
    if yes:
        raise click.UsageError("--yes answers one question: give an ID, or --name and --stage")
    for item in _all_waiting(run, name):
        try:
            prompt.ask(item, yes=False)
        except SddError as error:  # one item's fault should not end the walk
            prompt.refuse(item, f"{error.message}\n{error.hint}\n", FAILED, [])
    return prompt.finish(onward)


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
    prompt = ApprovalPrompt(
        run, Decision(decider(run, by), "terminal" if at_terminal() else "chat", one_line(ref))
    )
    prompt.record(_chosen(run, id, name, stage), "rejected", one_line(reason))
    return prompt.finish()


def _chosen(run: Run, id: str | None, name: str | None, stage: str | None) -> Approvable:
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


def _all_waiting(run: Run, name: str | None) -> list[Approvable]:
    index = run.open_index(rehash=True)
    written = approvals.checkpoints(index, [run.feature(name)] if name else index.features)
    waiting = [item for item in written if item.step.status in ("waiting", "edited")]
    items: list[Approvable] = [*waiting, *([] if name else proposals.pending(run.project))]
    if not items:
        say(words_for(run.project, "workflow")["nothing_waits"])
    return items


def decider(run: Run, by: str | None) -> str:
    """The name that the ledger records."""
    if who := one_line(by or "") or git_line(run.project.root, "config", "user.name"):
        return who
    with suppress(OSError, KeyError):
        return getpass.getuser()
    raise SddError("no_user", "sdd cannot tell who is deciding", "Add --by NAME, or set git's user.name.")
