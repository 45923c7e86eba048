"""`sdd artifact new` and `sdd artifact save`."""

from typing import Any

from sdd.cli.context import pack_event, pack_options
from sdd.cli.shared import Run, command, name_option, stage_option, warn
from sdd.cli.workflow import next_step
from sdd.core.errors import NEEDS_HUMAN, SddError
from sdd.core.templates import render
from sdd.graph.steps import Step, command_for
from sdd.learnings.learn import learn
from sdd.model.feature import Feature
from sdd.packs.build import Request
from sdd.workflow import saving
from sdd.workflow.progress import progress
from sdd.workflow.scaffold import start_stage
from sdd.workflow.start import new_feature


@command
@name_option
@stage_option()
@pack_options
def new(run: Run, name: str | None, stage: str, about: str, terms: str, task: str, base: str) -> int:
    """Print the stage's Context Pack, and start its artifact from the template.

    Never overwrites. A pack that is already current is not printed again.
    """
    run.event["stage"] = stage
    with run.project.lock():
        run.open_index(rehash=True)
        feature = _feature_or_new(run, name) if name and stage == "idea" else run.feature(name)
        request = Request(stage, feature, about=about, task=task, base=base, terms=terms)
        started = start_stage(run.index, feature, request)
    warn(run.index.warnings)
    pack = started.pack
    show = started.pack_is_new or pack.checkpoint_required
    run.event.update(pack_event(pack), created=started.created, pack_printed=show, pack_late=started.late)
    data = {
        "feature": feature.path,
        "stage": stage,
        "artifact": started.step.path,
        "created": started.created,
        "pack": started.pack_path,
        "pack_text": pack.text if show else None,
        "checkpoint_required": pack.checkpoint_required,
        "unapproved": _waiting(run, feature, started.unapproved),
        "command": command_for(run.index, feature, "artifact save", stage),
    }
    text = render(run.project, "workflow/started.md.j2", **data, own=feature.is_own, late=started.late)
    run.emit(data, text)
    return NEEDS_HUMAN if pack.checkpoint_required else 0


@command
@name_option
@stage_option()
def save(run: Run, name: str | None, stage: str) -> int:
    """Validate an artifact, record its hash, and learn from it.

    Exits 1 on an error or with no pack, and 3 while an earlier approval or a conflict waits for a human.
    """
    run.event["stage"] = stage
    with run.project.lock():
        index = run.open_index(rehash=True)
        verdict = saving.judge(index, run.feature(name), stage)
        saving.save(index, verdict)
    data, text = report(run, verdict)
    if not verdict.exit_code:
        index = run.open_index()
        feature = run.feature(verdict.feature.path)
        learn(index, feature)
        data["next"] = progress(index, feature).as_json()
        text += next_step(run, data["next"])
    run.emit(data, text)
    return verdict.exit_code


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
        "unapproved": _waiting(run, verdict.feature, verdict.unapproved),
        "conflicts": verdict.conflicts,
        "next": None,
    }
    run.event.update(
        passed=not errors, saved=data["saved"], errors=errors, conflicts=[c["id"] for c in verdict.conflicts]
    )
    had_pack = bool(verdict.pack or verdict.step.entry.get("pack"))
    run.event.update(warnings=len(verdict.findings) - errors, pack=had_pack)
    return data, render(
        run.project, "workflow/saved.md.j2", **data, own=verdict.feature.is_own, approving=approving
    )


def _waiting(run: Run, feature: Feature, unapproved: list[Step]) -> list[dict[str, str]]:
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


def _feature_or_new(run: Run, name: str) -> Feature:
    """An idea may come before its folder."""
    try:
        return run.feature(name)
    except SddError as error:
        if error.code != "unknown_feature":
            raise
    run.index, feature, _ = new_feature(run.project, name)
    return run.feature(feature.path)
