"""Where a feature stands, and the one command to run now."""

import shlex
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from sdd.checks.stages.order import map_problem
from sdd.core import ledger
from sdd.index.conflicts import Conflict, all_conflicts
from sdd.index.conflicts.raised import RULING
from sdd.index.index import Index
from sdd.index.lookup import name_argument
from sdd.index.revisions import Revision, requirements_of
from sdd.index.steps import Step, command_for, steps, track_or_kit
from sdd.index.tasks import next_ready, summary_of, tasks_of
from sdd.read.model.feature import Feature
from sdd.read.model.stages import ORDER, STAGES
from sdd.read.model.task import Task

if TYPE_CHECKING:
    from sdd.checks.decisions.trace import Trace

# For each state of the current stage: the action's name, and the command that takes it.
_ACTIONS = {
    "missing": ("start", "artifact new"),
    "unpacked": ("catch_up", "artifact new"),
    "draft": ("write", "artifact save"),
    "edited": ("save_again", "artifact save"),
    "rejected": ("revise", "artifact save"),
    "waiting": ("approve", "approve"),
    "done": ("look", "artifact save"),
}


@dataclass(slots=True)
class Progress:
    feature: Feature
    steps: dict[str, Step]
    tasks: list[Task]
    stage: str = ""  # empty once no stage is left
    action: str = "done"
    command: str = ""
    task: Task | None = None
    optional: str = ""  # a command that may come first
    overruled: list[dict[str, str]] = field(default_factory=list)  # the stage's statements that lost a ruling
    unproven: list[str] = field(default_factory=list)  # criteria that lack evidence, or are not met
    open_findings: list[str] = field(default_factory=list)  # of the review, once no stage is left
    changed: list[Revision] = field(default_factory=list)  # requirements that a later artifact is behind on
    behind: list[str] = field(default_factory=list)  # those of them that the next step is to take up

    def _shown_stage(self) -> str:
        """The quick track works, and records its work, in its task list."""
        no_log = self.feature.is_quick and not self.steps["execution"].source
        return "tasks" if no_log and self.stage == "execution" else self.stage

    def _artifact(self) -> str | None:
        if self.task and not self.feature.is_own:  # where that kit marks the task done
            return summary_of(self.task.path) or self.task.path
        return self.steps[self._shown_stage()].path if self.stage else None

    def _is_unmarked(self) -> bool:
        """Whether the work may be further on than its plan shows."""
        is_untouched = not any(task.done for task in self.tasks)
        return self.stage == "execution" and self.feature.kit.may_not_tick and is_untouched

    def as_json(self) -> dict[str, Any]:
        feature = self.feature
        return {
            "feature": {"name": feature.name, "slug": feature.slug, "path": feature.path},
            "layout": feature.kit.name,
            "track": track_or_kit(feature) if feature.track and feature.is_own else None,
            "stage": self.stage or None,
            "action": self.action,
            "command": self.command or None,
            "optional_command": self.optional or None,
            "artifact": self._artifact(),
            "needs_human": self.action == "approve",
            "task": self.task and {"id": self.task.id, "title": self.task.title, "path": self.task.path},
            "tasks": {"done": sum(task.done for task in self.tasks), "total": len(self.tasks)},
            "unmarked": self._is_unmarked(),
            "stages": [
                {"stage": step.stage, "path": step.path, "status": step.status}
                for step in self.steps.values()
                if step.required or step.source or step.stage == self._shown_stage()
            ],
            "overruled": self.overruled,
            "unproven": self.unproven,
            "open_findings": self.open_findings,
            "changed": [revision.as_json() for revision in self.changed],
            "behind": self.behind,
            "needs_look": [
                {"stage": step.stage, "path": step.path, "changed": step.outdated_by}
                for step in self.steps.values()
                if step.outdated_by
            ],
        }


def progress(index: Index, feature: Feature) -> Progress:
    """Where a feature stands. Once no stage is left, this includes what is still unverified or open."""
    result = _next_step(index, feature)
    if result.action == "done" and not feature.archived:
        from sdd.read.reviews import open_findings

        result.unproven = _unproven(index, feature)
        for review in feature.of_kind("review"):
            result.open_findings += open_findings(index.project.read(review.path), review.path)
    return result


def in_progress(index: Index) -> list[Progress]:
    """The features that have a step left."""
    every = [_next_step(index, feature) for feature in index.features if not feature.archived]
    return [each for each in every if each.action != "done"]


def _next_step(index: Index, feature: Feature) -> Progress:
    result = Progress(feature, steps(index, feature), tasks_of(index, feature))
    if map_problem(feature) or any(step.path in index.unreadable for step in result.steps.values()):
        _ask_for_check(index, result, "repair")
    elif not feature.archived:
        result.changed = requirements_of(index, feature).revisions()
        _advance(index, result)
        if feature.is_quick and not result.stage:
            _ask_for_evidence(index, result)
        elif feature.track and result.stage in ("review", "memory") and result.steps["review"].saved:
            _heed_the_review(index, result)
        if feature.is_own and result.stage:  # a ruling does not reopen a finished feature
            _point_at_overruled(index, result)
    return result


def _advance(index: Index, result: Progress) -> None:
    feature, found = result.feature, result.steps
    # Many people never tick a box. Once the work is reviewed, open boxes no longer hold the feature back.
    reviewed = _is_reviewed(result)
    working = any(task.is_owed for task in result.tasks) and not (reviewed and not feature.track)
    # A plan in prose has no task to tick, so nothing says that it was carried out.
    is_prose = feature.kit.may_not_tick and not result.tasks and not reviewed
    for step in found.values():
        if step.stage == "execution" and is_prose and not step.source:
            _stop_at(index, result, step)
            return
        if step.stage == "execution" and working and (step.source or not step.required):
            _work_on_task(index, result)
            return
        if _needs_work(step):
            _stop_at(index, result, step)
            if step.stage == "execution" and working:
                result.task = next_ready(result.tasks)
            return


def _is_reviewed(result: Progress) -> bool:
    if any(result.steps[stage].status == "done" for stage in ("review", "memory")):
        return True
    plans = result.feature.of_kind("tasks")
    return bool(plans) and all(plan.is_closed for plan in plans)


def _needs_work(step: Step) -> bool:
    return bool(step.outdated_by or (step.status != "done" and (step.required or step.source)))


def _stop_at(index: Index, result: Progress, step: Step) -> None:
    feature = result.feature
    result.stage = step.stage
    result.action, verb = _ACTIONS[_state(feature, step)] if feature.is_own else ("kit", "context build")
    result.command = command_for(index, feature, verb, step.stage)
    may_discuss = feature.kit.discusses and not result.steps["discuss"].source
    if may_discuss and step.stage == feature.kit.designs_in and not step.source:
        result.optional = command_for(index, feature, "context build", "discuss")
    if result.action == "look" and step.behind:
        result.behind = step.behind
        if STAGES[step.stage].needs_approval:
            result.optional = command_for(index, feature, "approve", step.stage)


def _state(feature: Feature, step: Step) -> str:
    return "unpacked" if step.status == "draft" and step.unpacked and feature.is_own else step.status


def _work_on_task(index: Index, result: Progress) -> None:
    result.stage, result.task = "execution", next_ready(result.tasks)
    if result.task:
        pack = command_for(index, result.feature, "context build", "execution")
        result.action, result.command = "task", f"{pack} --task {shlex.quote(result.task.id)}"
    else:
        _ask_for_check(index, result, "blocked")


def _ask_for_check(index: Index, result: Progress, action: str) -> None:
    result.action = action
    result.command = f"sdd check --name {name_argument(index.features, result.feature)}"


def _trace(index: Index, feature: Feature) -> "Trace":
    # Most runs of `next` need neither its Markdown reader nor its phrases.
    from sdd.checks.decisions.planning import Planning
    from sdd.checks.decisions.trace import Trace

    return Trace(Planning(index, feature))


def _heed_the_review(index: Index, result: Progress) -> None:
    """Work that its review turns down goes back. Saving a memory all the same closes it as it is."""
    trace = _trace(index, result.feature)
    result.unproven = [row["id"] or row["text"] for row in trace.criteria if row["status"] == "failed"]
    if result.unproven or trace.refusals:
        _send_back(index, result, "review", "not_ready")


def _ask_for_evidence(index: Index, result: Progress) -> None:
    """With no review to come, a ticked box is not enough."""
    result.unproven = _unproven(index, result.feature)
    if result.unproven:
        _send_back(index, result, "tasks", "evidence")


def _unproven(index: Index, feature: Feature) -> list[str]:
    criteria = _trace(index, feature).criteria
    return [row["id"] or row["text"] for row in criteria if row["status"] != "evidenced"]


def _point_at_overruled(index: Index, result: Progress) -> None:
    """Nothing more is built on a statement that a human has ruled against."""
    for step in list(result.steps.values())[: ORDER[result.stage] + 1]:
        result.overruled = [
            {
                "conflict": conflict.id,
                "place": loser.place,
                "text": loser.text,
                "winner": conflict.sides[0].place,
            }
            for conflict in _ruled(index)
            for loser in conflict.losers
            if loser.path == step.path
        ]
        if result.overruled:
            _send_back(index, result, step.stage, "overruled")
            return


@lru_cache(maxsize=1)
def _ruled(index: Index) -> list[Conflict]:
    conflicts = all_conflicts(index, confirmed_only=True) if ledger.entries(index.project, RULING) else []
    return [conflict for conflict in conflicts if conflict.settled_by == "ruling"]


def _send_back(index: Index, result: Progress, stage: str, action: str) -> None:
    result.stage, result.action, result.task, result.optional = stage, action, None, ""
    result.behind = []
    result.command = command_for(index, result.feature, "artifact save", stage)
