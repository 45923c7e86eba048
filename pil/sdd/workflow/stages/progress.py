"""Where a feature stands, and the one command to run now."""

import shlex
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from sdd.checks.stages.order import map_problem
from sdd.core import ledger
from sdd.index.conflicts import all_conflicts
from sdd.index.conflicts.raised import RULING
from sdd.index.features.revisions import Revision, requirements_of
from sdd.index.features.steps import Step, command_for, steps, track_or_kit
from sdd.index.features.tasks import next_ready, summary_of, tasks_of
from sdd.index.index import Index
from sdd.read.model.feature import Feature
from sdd.read.model.passage import Task
from sdd.read.model.stages import ORDER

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
    "kit": ("kit", "context build"),
}


class Progress:
    """A feature's next step: its `stage`, the name of the `action`, and the `command` that takes it."""

    def __init__(self, index: Index, feature: Feature) -> None:
        self.index, self.feature = index, feature
        self.steps, self.tasks = steps(index, feature), tasks_of(index, feature)
        self.overruled: list[dict[str, str]] = []  # the stage's statements that lost a ruling
        self.unproven: list[str] = []  # criteria that lack evidence, or are not met
        self.open_findings: list[str] = []  # of the review, once no stage is left
        self.changed: list[Revision] = []  # requirements that a later artifact is behind on
        self._go_to("", "done", "")
        if map_problem(feature) or any(step.path in index.unreadable for step in self.steps.values()):
            self._go_to("", "repair", "check")
        elif not feature.archived:
            self.changed = requirements_of(index, feature).revisions()
            self._advance()
            self._heed_the_evidence()
            if feature.is_own and self.stage:  # a ruling does not reopen a finished feature
                self._heed_rulings()

    def _go_to(self, stage: str, action: str, verb: str) -> None:
        self.stage, self.action = stage, action  # the stage is empty once none is left
        self.command = verb and command_for(self.index, self.feature, verb, "" if verb == "check" else stage)
        self.task: Task | None = None
        self.optional = ""  # a command that may come first
        self.behind: list[str] = []  # the changed requirements that this step is to take up

    def _advance(self) -> None:
        """Stop at the first stage that needs work."""
        # Many people never tick a box. Once the work is reviewed, open boxes no longer hold the feature back.
        reviewed = self._is_reviewed()
        working = any(task.is_owed for task in self.tasks) and not (reviewed and not self.feature.track)
        # A plan in prose has no task to tick, so nothing says that it was carried out.
        is_prose = self.feature.kit.may_not_tick and not self.tasks and not reviewed
        for step in self.steps.values():
            is_execution = step.stage == "execution"
            if is_execution and working and (step.source or not step.required):
                self._work_on_task()
                return
            if step.is_owed or step.outdated_by or (is_execution and is_prose and not step.source):
                self._stop_at(step)
                self.task = next_ready(self.tasks) if is_execution and working else None
                return

    def _is_reviewed(self) -> bool:
        if "done" in (self.steps["review"].status, self.steps["memory"].status):
            return True
        return {plan.is_closed for plan in self.feature.of_kind("tasks")} == {True}

    def _stop_at(self, step: Step) -> None:
        index, feature = self.index, self.feature
        state = "unpacked" if step.status == "draft" and step.unpacked else step.status
        self._go_to(step.stage, *_ACTIONS[state if feature.is_own else "kit"])
        may_discuss = feature.kit.discusses and not self.steps["discuss"].source
        if may_discuss and step.stage == feature.kit.designs_in and not step.source:
            self.optional = command_for(index, feature, "context build", "discuss")
        if self.action == "look" and step.behind:
            self.behind = step.behind
            if step.needs_approval:
                self.optional = command_for(index, feature, "approve", step.stage)

    def _work_on_task(self) -> None:
        if task := next_ready(self.tasks):
            self._go_to("execution", "task", "context build")
            self.task = task
            self.command += f" --task {shlex.quote(task.id)}"
        else:
            self._go_to("execution", "blocked", "check")

    def _heed_the_evidence(self) -> None:
        """Work goes back if its review turns it down. With no review to come, it needs evidence instead."""
        if self.feature.is_quick and not self.stage:
            self.unproven = _criteria(_trace(self.index, self.feature), failed_only=False)
            if self.unproven:
                self._go_to("tasks", "evidence", "artifact save")
        elif self.feature.track and self.stage in ("review", "memory") and self.steps["review"].saved:
            trace = _trace(self.index, self.feature)
            self.unproven = _criteria(trace, failed_only=True)
            if self.unproven or trace.refusals:
                self._go_to("review", "not_ready", "artifact save")

    def _heed_rulings(self) -> None:
        """Nothing more is built on a statement that a human has ruled against."""
        for step in list(self.steps.values())[: ORDER[self.stage] + 1]:
            if overruled := _overruled(self.index).get(step.path):
                self.overruled = overruled
                self._go_to(step.stage, "overruled", "artifact save")
                return

    def as_json(self) -> dict[str, Any]:
        feature, shown = self.feature, self.stage
        if shown == "execution" and feature.is_quick and not self.steps[shown].source:
            shown = "tasks"  # the quick track records its work in its task list
        artifact = self.steps[shown].path if shown else None
        if self.task and not feature.is_own:  # where that kit marks the task done
            artifact = summary_of(self.task.path) or self.task.path
        done = sum(task.done for task in self.tasks)
        return {
            "feature": {"name": feature.name, "slug": feature.slug, "path": feature.path},
            "layout": feature.kit.name,
            "track": track_or_kit(feature) if feature.track and feature.is_own else None,
            "stage": self.stage or None,
            "action": self.action,
            "command": self.command or None,
            "optional_command": self.optional or None,
            "artifact": artifact,
            "needs_human": self.action == "approve",
            "task": self.task and {"id": self.task.id, "title": self.task.title, "path": self.task.path},
            "tasks": {"done": done, "total": len(self.tasks)},
            "unmarked": self.stage == "execution" and feature.kit.may_not_tick and not done,
            "stages": [
                {"stage": step.stage, "path": step.path, "status": step.status}
                for step in self.steps.values()
                if step.is_in_use or step.stage == shown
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
    result = Progress(index, feature)
    if result.action == "done" and not feature.archived:
        from sdd.read.artifacts.reviews import open_findings

        result.unproven = _criteria(_trace(index, feature), failed_only=False)
        for review in feature.of_kind("review"):
            result.open_findings += open_findings(index.project.read(review.path), review.path)
    return result


def _trace(index: Index, feature: Feature) -> "Trace":
    # Most runs of `next` need neither its Markdown reader nor its phrases.
    from sdd.checks.decisions.planning import Planning
    from sdd.checks.decisions.trace import Trace

    return Trace(Planning(index, feature))


def _criteria(trace: "Trace", *, failed_only: bool) -> list[str]:
    """The names of the criteria that are not met, and unless `failed_only`, of those with no evidence."""
    wanted = ("failed",) if failed_only else ("failed", "no_evidence")
    return [row["id"] or row["text"] for row in trace.criteria if row["status"] in wanted]


@lru_cache(maxsize=1)
def _overruled(index: Index) -> dict[str, list[dict[str, str]]]:
    """The statements that lost a ruling, by file."""
    lost: dict[str, list[dict[str, str]]] = {}
    conflicts = all_conflicts(index, confirmed_only=True) if ledger.entries(index.project, RULING) else []
    for conflict in conflicts:
        for loser in conflict.losers if conflict.settled_by == "ruling" else ():
            row = {"conflict": conflict.id, "place": loser.place, "text": loser.text}
            lost.setdefault(loser.path, []).append(row | {"winner": conflict.sides[0].place})
    return lost
