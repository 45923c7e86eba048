"""`sdd artifact new` and `save`, and `--next`, which goes straight on to the stage that a step opened."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from sdd.cli.context import Result, built, only_new_option, pack_event, pack_options
from sdd.cli.shared import Run, command, name_option, stage_option, terms_option, warn
from sdd.cli.workflow import next_step
from sdd.core.errors import NEEDS_HUMAN, SddError
from sdd.core.templates import render
from sdd.index.features.steps import Step, command_for
from sdd.packs.learnings.learn import learn
from sdd.packs.repeats import note_said
from sdd.packs.stage.build import Request
from sdd.read.model.feature import Feature
from sdd.read.model.stages import STAGES
from sdd.workflow.stages import saving
from sdd.workflow.stages.progress import progress
from sdd.workflow.stages.start import new_feature, start_stage

# The actions of `next` that need no human and no edit: those that start a stage, and those that are a pack.
_STARTS, _PACKS = ("start", "catch_up"), ("task", "kit")
Onward = dict[str, Any]  # what --next passes on to the pack, as fields of its Request


def next_options(function: Callable[..., int]) -> Callable[..., int]:
    """--next and its options, which the command gets as `onward`."""

    @click.option("--next", is_flag=True, help="Then start the next stage or task, if nothing blocks it.")
    @terms_option
    @only_new_option
    @click.option("--base", default="", metavar="REF", help="With --next: what a review diffs against.")
    @wraps(function)
    def with_onward(run: Run, next: bool, terms: str, base: str, only_new: bool, **options: Any) -> int:
        onward = {"terms": terms, "base": base, "only_new": only_new}
        if any(onward.values()) and not next:
            raise click.UsageError("these options are for the next pack: add --next")
        return function(run, onward=onward if next else None, **options)

    return with_onward


@command
@name_option
@stage_option()
@pack_options
def new(run: Run, name: str | None, stage: str, **wishes: Any) -> int:
    """Print the stage's Context Pack, and start its artifact from the template.

    Never overwrites. A pack that is already current is not printed again.
    """
    run.event["stage"] = stage
    with run.project.lock():
        run.open_index(rehash=True)
        try:
            feature = run.feature(name)
        except SddError as error:
            if not name or stage != "idea" or error.code != "unknown_feature":
                raise
            run.index, feature, _ = new_feature(run.project, name)  # an idea may come before its folder
            run.event["feature"] = feature.path
        result = _started(run, feature, Request(stage, feature, **wishes))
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
        verdict = saving.judge(run.open_index(rehash=True), run.feature(name), stage)
        saving.save(run.index, verdict)
    data, text = report(run, verdict)
    if verdict.exit_code:
        run.emit(data, text)
        return verdict.exit_code
    return finish_step(run, data | {"next": learn_from(run, verdict.feature)}, text, onward)


def report(run: Run, verdict: saving.Verdict, *, approving: bool = False) -> tuple[dict[str, Any], str]:
    """A verdict as JSON and as text."""
    feature, stage = verdict.feature, verdict.step.stage
    data = {
        "feature": feature.path,
        "stage": stage,
        "artifact": verdict.step.path,
        "saved": not verdict.exit_code,
        "passed": not verdict.errors,
        "sha256": verdict.step.digest,
        "findings": [finding.as_json() for finding in verdict.findings],
        "unapproved": _unapproved_rows(run, feature, verdict.unapproved),
        "conflicts": verdict.conflicts,
        "next": None,
    }
    run.event["conflicts"] = [conflict["id"] for conflict in verdict.conflicts]
    review = command_for(run.index, feature, "conflicts review", stage) if STAGES[stage].reviewed else ""
    more = {"own": feature.is_own, "approving": approving, "review": review}
    return data, render(run.project, "workflow/saved.md.j2", **data, **more)


def learn_from(run: Run, feature: Feature) -> dict[str, Any]:
    """Learn from a feature that has just changed, and return where it now stands."""
    index, feature = run.open_index(), run.feature(feature.path)
    learn(index, feature)
    return progress(index, feature).as_json()


def finish_step(run: Run, data: dict[str, Any], text: str, onward: Onward | None) -> int:
    """Print a step's result, and then its next step: taken if that is asked and possible, else named."""
    standing = data["next"]
    if onward is None or standing["action"] not in _STARTS + _PACKS:
        run.emit(data, text + next_step(run, standing))
        return 0
    try:
        result = _take(run, standing, onward)
    except SddError as error:
        error.message = f"{text.strip()}\nThe next stage did not start: {error.message}".strip()
        error.hint += f"\nThen run `{standing['command']}`."
        raise
    text += render(run.project, "workflow/left_behind.md.j2", **standing)
    run.emit(data | {"started": result.data | {"text": result.text}}, f"{text}\n{result.text}")
    return result.exit_code


def _take(run: Run, standing: dict[str, Any], onward: Onward) -> Result:
    """Take the next step as a run of its own, so that the events show both commands."""
    inner, stage, starts = Run(), standing["stage"], standing["action"] in _STARTS
    inner.project = run.project
    inner.event["command"] = "artifact new" if starts else "context build"
    wishes = onward if stage == "review" else onward | {"base": ""}
    with run.project.lock():
        inner.open_index(rehash=True)
        feature = inner.feature(standing["feature"]["path"])
        request = Request(stage, feature, **wishes)
        result = _started(inner, feature, request) if starts else built(inner, request)
    inner.log(result.exit_code)
    return result


def _started(run: Run, feature: Feature, request: Request) -> Result:
    """Call with the project's lock held since before the index was opened."""
    begun = start_stage(run.index, feature, request._replace(starts_stage=True))
    warn(run.index.warnings)
    pack = begun.pack
    if show := begun.pack_is_new or pack.checkpoint_required:
        note_said(run.project, pack.path, pack.said)
    run.event |= pack_event(pack)
    data: dict[str, object] = {
        "feature": feature.path,
        "stage": request.stage,
        "artifact": begun.step.path,
        "created": begun.created,
        "pack": begun.pack_path,
        "pack_text": pack.printed if show else None,
        "checkpoint_required": pack.checkpoint_required,
        "unapproved": _unapproved_rows(run, feature, begun.unapproved),
        "command": command_for(run.index, feature, "artifact save", request.stage),
    }
    text = render(run.project, "workflow/started.md.j2", **data, own=feature.is_own, late=begun.late)
    return Result(data, text, NEEDS_HUMAN if pack.checkpoint_required else 0)


def _unapproved_rows(run: Run, feature: Feature, unapproved: list[Step]) -> list[dict[str, str]]:
    verbs = {"missing": "artifact new", "draft": "artifact save", "rejected": "artifact save"}
    rows = []
    for step in unapproved:
        remedy = command_for(run.index, feature, verbs.get(step.status, "approve"), step.stage)
        rows.append({"stage": step.stage, "path": step.path, "status": step.status, "command": remedy})
    return rows
