"""`sdd artifact new` and `sdd artifact save`."""

from typing import Any

from sdd.cli.context import pack_options
from sdd.cli.onward import Onward, finish_step, next_options, started, unapproved_rows
from sdd.cli.shared import Run, command, name_option, stage_option
from sdd.core.errors import SddError
from sdd.core.templates import render
from sdd.index.steps import command_for
from sdd.packs.build import Request
from sdd.packs.learnings.learn import learn
from sdd.read.model.feature import Feature
from sdd.read.model.stages import STAGES
from sdd.workflow import saving
from sdd.workflow.progress import progress
from sdd.workflow.start import new_feature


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
