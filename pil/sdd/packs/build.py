"""Building a Context Pack: choose, fit, write."""

from typing import Any

from sdd.core import state
from sdd.core.errors import SddError
from sdd.core.redact import redact, redact_all
from sdd.core.templates import render
from sdd.core.text import digest, one_line, slugify, tokens
from sdd.graph.tasks import summary_of
from sdd.index.index import Index
from sdd.learnings.learn import stale_sources
from sdd.model.artifacts import artifact_path
from sdd.model.stages import STAGES
from sdd.packs import pointers, view, work
from sdd.packs.fit import fit
from sdd.packs.ground import Ground
from sdd.packs.manifest import Exclusions, included_rows, reasons_of
from sdd.packs.model import Item, Pack, Request
from sdd.packs.select import Selection
from sdd.packs.store import pack_path

__all__ = ["Pack", "Request", "build_pack"]
MIN_BUDGET = 500
COMPACT_BELOW = 1000  # tokens; a smaller pack drops its guidance to keep its statements


def build_pack(index: Index, request: Request) -> Pack:
    budgets = index.project.config["budget"]
    budget = budgets.get(request.stage, budgets["default"]) if request.budget is None else request.budget
    name, about = redact(one_line(request.name))[:120], redact(one_line(request.about))
    if budget < MIN_BUDGET:
        raise SddError("budget", f"No pack fits in {budget} tokens", f"Give --budget {MIN_BUDGET} or more.")
    if not request.feature and not slugify(name):
        raise SddError("bad_name", f"The name {name!r} has no letter or digit", "Give --name a few words.")
    draft = _Draft(Ground(index, request._replace(name=name, about=about)), budget)
    kept, text = fit(draft.items, budget, lambda kept: draft.write(kept, budget))
    # The pack states its own size. That number only gets shorter, so this settles and cannot overflow.
    used = budget
    while tokens(text) < used:
        used = tokens(text)
        text = draft.write(kept, used)
    manifest = draft.manifest(kept, tokens(text))
    return Pack(text, manifest, draft.target, draft.checkpoint, manifest["digest"], draft.path)


class _Draft:
    """Everything that could go in, and how to write any part of it."""

    def __init__(self, ground: Ground, budget: int) -> None:
        self.ground, self.index, self.budget = ground, ground.index, budget
        request, focus = ground.request, ground.focus
        self.selection = selection = Selection(ground)
        has_criteria = any(item.type == "criterion" for item in selection.items)
        self.items = [
            *pointers.reading_list(ground),
            *work.conflict_items(self.index, selection.conflicts),
            *work.task_items(focus),
            *(work.review_items(focus, has_criteria) if request.stage == "review" else ()),
            *selection.items,
            *pointers.validation(ground),
            *pointers.trackers(ground),
        ]
        self.exclusions = Exclusions(ground, reasons_of(self.items))
        self.considered = len(self.index.sources) + len(self.index.skipped)
        self.stale = stale_sources(self.index)
        blocked = any(conflict.blocking for conflict in selection.conflicts)
        self.checkpoint = blocked and STAGES[request.stage].stops_on_conflict
        asked = focus.task.id if focus.task and request.task else ""
        self.path = pack_path(self.index.features, request.feature, request.name, request.stage, asked)
        self.target = _target(ground)
        self.variables = view.about_work(ground, selection.conflicts)

    def write(self, kept: list[Item], used: int) -> str:
        shown = reasons_of(kept)
        text = render(
            self.index.project,
            f"packs/{self.ground.request.stage}.md.j2",
            sections=view.by_section(kept),
            more=dict(self.selection.over_cap),
            cut=view.left_out(self.index, self.items, kept),
            next_artifact=self.target,
            checkpoint_required=self.checkpoint,
            compact=self.budget < COMPACT_BELOW,
            manifest={
                "path": state.shown(f"{self.path}.manifest.json"),
                "considered": self.considered,
                "included": len(shown),
                "excluded": self.exclusions.counts(shown),
                "stale": len(self.stale),
                "limit": self.budget,
                "used": used,
            },
            **self.variables,
        )
        return redact(text)

    def manifest(self, kept: list[Item], used: int) -> dict[str, Any]:
        ground, shown = self.ground, reasons_of(kept)
        outside = [self.index.sources[path] for path in sorted(shown) if not ground.is_own(path)]
        hashes = [s.path + s.approval_hash for s in outside + ground.earlier]
        return {
            "version": 1,
            "feature": ground.feature.path if ground.feature else None,
            "stage": ground.request.stage,
            "task": ground.focus.task.id if ground.focus.task else None,
            "next_artifact": self.target,
            "checkpoint_required": self.checkpoint,
            "digest": digest(" ".join(hashes)),
            "budget": {"limit": self.budget, "used": used},
            "commands": [item.text for item in kept if item.section == "validation"],
            "conflicts": redact_all([conflict.as_json() for conflict in self.selection.conflicts]),
            "stale": self.stale,
            "considered": self.considered,
            "included": included_rows(ground, shown),
            "excluded": self.exclusions.rows(shown),
        }


def _target(ground: Ground) -> str:
    feature, task = ground.feature, ground.focus.task
    if feature is None:
        folder = ground.index.project.config["paths"]["features"]
        return f"{folder}/{slugify(ground.name)}/{STAGES['idea'].file}"
    stage = "tasks" if feature.is_quick else ground.request.stage
    return (task and summary_of(task.path)) or artifact_path(feature, stage)
