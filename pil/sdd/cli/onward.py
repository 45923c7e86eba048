"""Starting a stage, by itself or straight after the save or the approval that opened it."""

from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple

import click

from sdd.cli.context import Result, built, only_new_option, pack_event
from sdd.cli.shared import Run, terms_option, warn
from sdd.cli.workflow import next_step
from sdd.core.errors import NEEDS_HUMAN, SddError
from sdd.core.templates import render
from sdd.index.steps import Step, command_for
from sdd.packs.build import Request
from sdd.packs.repeats import note_said
from sdd.read.model.feature import Feature
from sdd.workflow.scaffold import start_stage

# For each action of `next` that needs no human and no edit: the command that --next runs.
_COMMANDS = {
    "start": "artifact new",
    "catch_up": "artifact new",
    "task": "context build",
    "kit": "context build",
}


class Onward(NamedTuple):
    """What --next passes on to the pack."""

    terms: str
    base: str
    only_new: bool


def next_options(function: Callable[..., int]) -> Callable[..., int]:
    """--next and its options, which the command gets as `onward`."""

    @click.option(
        "--next",
        "go_on",
        is_flag=True,
        help="Then start the next stage or task, if nothing stands before it.",
    )
    @terms_option
    @only_new_option
    @click.option(
        "--base", default="", metavar="REF", help="With --next: what a review's pack diffs against."
    )
    @wraps(function)
    def with_onward(run: Run, go_on: bool, terms: str, base: str, only_new: bool, **options: Any) -> int:
        onward = Onward(terms, base, only_new)
        if any(onward) and not go_on:
            raise click.UsageError("these options are for the next pack: add --next")
        return function(run, onward=onward if go_on else None, **options)

    return with_onward


def finish_step(run: Run, data: dict[str, Any], text: str, onward: Onward | None) -> int:
    """Print a step's result, and then its next step: taken if that is asked and possible, else named."""
    standing = data["next"]
    if onward is None or standing["action"] not in _COMMANDS:
        run.emit(data, text + next_step(run, standing))
        return 0
    try:
        result = _take(run, standing, onward)
    except SddError as error:
        message = f"{text.strip()}\nThe next stage did not start: {error.message}".strip()
        raise SddError(
            error.code, message, f"{error.hint}\nThen run `{standing['command']}`.", error.exit_code
        ) from error
    text += render(run.project, "workflow/left_behind.md.j2", **standing)
    run.emit(data | {"started": result.data | {"text": result.text}}, f"{text}\n{result.text}")
    return result.exit_code


def _take(run: Run, standing: dict[str, Any], onward: Onward) -> Result:
    """As a run of its own, so that the events show both commands."""
    inner, stage = Run(), standing["stage"]
    inner.project = run.project
    command = inner.event["command"] = _COMMANDS[standing["action"]]
    base = onward.base if stage == "review" else ""
    with run.project.lock():
        inner.open_index(rehash=True)
        feature = inner.feature(standing["feature"]["path"])
        request = Request(stage, feature, base=base, terms=onward.terms, only_new=onward.only_new)
        result = started(inner, feature, request) if command == "artifact new" else built(inner, request)
    inner.log(result.exit_code)
    return result


def started(run: Run, feature: Feature, request: Request) -> Result:
    """Call with the project's lock held since before the index was opened."""
    begun, stage = start_stage(run.index, feature, request._replace(starts_stage=True)), request.stage
    warn(run.index.warnings)
    pack = begun.pack
    show = begun.pack_is_new or pack.checkpoint_required
    if show:
        note_said(run.project, pack.path, pack.said)
    run.event.update(pack_event(pack), created=begun.created, pack_printed=show, pack_late=begun.late)
    data: dict[str, object] = {
        "feature": feature.path,
        "stage": stage,
        "artifact": begun.step.path,
        "created": begun.created,
        "pack": begun.pack_path,
        "pack_text": pack.printed if show else None,
        "checkpoint_required": pack.checkpoint_required,
        "unapproved": unapproved_rows(run, feature, begun.unapproved),
        "command": command_for(run.index, feature, "artifact save", stage),
    }
    text = render(run.project, "workflow/started.md.j2", **data, own=feature.is_own, late=begun.late)
    return Result(data, text, NEEDS_HUMAN if pack.checkpoint_required else 0)


def unapproved_rows(run: Run, feature: Feature, unapproved: list[Step]) -> list[dict[str, str]]:
    verbs = {"missing": "artifact new", "draft": "artifact save", "rejected": "artifact save"}
    return [
        {
            "stage": step.stage,
            "path": step.path,
            "status": step.status,
            "command": command_for(run.index, feature, verbs.get(step.status, "approve"), step.stage),
        }
        for step in unapproved
    ]
