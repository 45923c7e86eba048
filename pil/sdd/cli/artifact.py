"""`sdd artifact new` and `sdd artifact save`."""

from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple

import click

from sdd.cli.context import Result, built, only_new_option, pack_event, pack_options
from sdd.cli.shared import Run, command, name_option, stage_option, terms_option, warn
from sdd.cli.workflow import next_step
from sdd.core.errors import NEEDS_HUMAN, SddError
from sdd.core.templates import render
from sdd.index.steps import Step, command_for
from sdd.packs.build import Request
from sdd.packs.learnings.learn import learn
from sdd.packs.repeats import note_said
from sdd.read.model.feature import Feature
from sdd.read.model.stages import STAGES
from sdd.workflow.stages import saving
from sdd.workflow.stages.progress import progress
from sdd.workflow.stages.start import new_feature, start_stage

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


@command
@name_option
@stage_option()
@pack_options
def new(
    run: Run, name: str | None, stage: str, about: str, terms: str, task: str, base: str, only_new: bool
) -> int:
    """Print the stage's Context Pack, and start its artifact from the template.

    Never overwrites. A pack that is already current is not printed again.
    """
    run.event["stage"] = stage
    with run.project.lock():
        run.open_index(rehash=True)
        feature = _feature_or_new(run, name) if name and stage == "idea" else run.feature(name)
        result = started(
            run,
            feature,
            Request(stage, feature, about=about, task=task, base=base, terms=terms, only_new=only_new),
        )
    run.emit(result.data, result.text)
    return result.exit_code


@command
@name_option
@stage_option()
@next_options
def save(run: Run, name: str | None, stage: str, onward: Onward | None) -> int:
    """Validate an artifact, record its hash, and learn from it.

    Exits 1 on an error or with no pack, and 3 while an earlier approval or a conflict waits for a human.
    """
    run.event["stage"] = stage
    with run.project.lock():
        index = run.open_index(rehash=True)
        verdict = saving.judge(index, run.feature(name), stage)
        saving.save(index, verdict)
    data, text = report(run, verdict)
    if verdict.exit_code:
        run.emit(data, text)
        return verdict.exit_code
    index = run.open_index()
    feature = run.feature(verdict.feature.path)
    learn(index, feature)
    data["next"] = progress(index, feature).as_json()
    return finish_step(run, data, text, onward)


def report(run: Run, verdict: saving.Verdict, *, approving: bool = False) -> tuple[dict[str, Any], str]:
    """A verdict as JSON and as text."""
    errors = len(verdict.errors)
    data = {
        "feature": verdict.feature.path,
        "stage": verdict.step.stage,
        "artifact": verdict.step.path,
        "saved": not verdict.exit_code,
        "passed": not errors,
        "sha256": verdict.step.digest,
        "findings": [finding.as_json() for finding in verdict.findings],
        "unapproved": unapproved_rows(run, verdict.feature, verdict.unapproved),
        "conflicts": verdict.conflicts,
        "next": None,
    }
    run.event.update(
        passed=not errors, saved=data["saved"], errors=errors, conflicts=[c["id"] for c in verdict.conflicts]
    )
    had_pack = bool(verdict.pack or verdict.step.entry.get("pack"))
    run.event.update(warnings=len(verdict.findings) - errors, pack=had_pack)
    stage = verdict.step.stage
    review = (
        command_for(run.index, verdict.feature, "conflicts review", stage) if STAGES[stage].reviewed else ""
    )
    return data, render(
        run.project,
        "workflow/saved.md.j2",
        **data,
        own=verdict.feature.is_own,
        approving=approving,
        review=review,
    )


def _feature_or_new(run: Run, name: str) -> Feature:
    """An idea may come before its folder."""
    try:
        return run.feature(name)
    except SddError as error:
        if error.code != "unknown_feature":
            raise
    run.index, feature, _ = new_feature(run.project, name)
    return run.feature(feature.path)
