"""Building a Context Pack: choose, fit, write."""

from functools import cached_property
from typing import Any

from sdd.core import state
from sdd.core.errors import SddError
from sdd.core.redact import redact, redact_all
from sdd.core.templates import OVERRIDES, render
from sdd.core.text import digest, one_line, slugify, tokens
from sdd.index.index import Index
from sdd.index.tasks import summary_of
from sdd.packs import pointers, repeats, task, view
from sdd.packs.fit import budget_for, fit
from sdd.packs.learnings.learn import stale_sources
from sdd.packs.manifest import Manifest, cited_by
from sdd.packs.model import MAY_APPLY, Line, Pack, Request
from sdd.packs.select import Selection
from sdd.packs.store import pack_path
from sdd.packs.work import Work
from sdd.read.model.artifacts import artifact_path
from sdd.read.model.stages import STAGES

__all__ = ["Pack", "Request", "build_pack"]
COMPACT_BELOW = 1000  # tokens; a smaller pack drops its guidance to keep its statements


def build_pack(index: Index, request: Request) -> Pack:
    budget = budget_for(index.project, request)
    name, about = redact(one_line(request.name))[:120], redact(one_line(request.about))
    if not request.feature and not slugify(name):
        raise SddError("bad_name", f"The name {name!r} has no letter or digit", "Give --name a few words.")
    draft = _Draft(Work(index, request._replace(name=name, about=about)), budget)
    kept, text = fit(draft.lines, budget, lambda kept: draft.write(kept, budget))
    # The pack states its own size. That number only gets shorter, so this settles and cannot overflow.
    used = budget
    while tokens(text) < used:
        used = tokens(text)
        text = draft.write(kept, used)
    manifest = draft.as_json(kept, tokens(text))
    before = repeats.already_said(index.project, draft.path) if request.only_new else {}
    printed = draft.write(kept, used, before) if request.only_new else text
    said = repeats.together(before, repeats.said_by(index, kept))
    return Pack(text, manifest, draft.target, draft.checkpoint, manifest["digest"], draft.path, printed, said)


class _Draft:
    """Everything that could go in, and how to write any part of it."""

    def __init__(self, work: Work, budget: int) -> None:
        self.work, self.index, self.budget = work, work.index, budget
        request, focus = work.request, work.focus
        self.selection = selection = Selection(work, budget)
        has_criteria = any(line.own and line.type == "criterion" for line in selection.lines)
        self.lines = [
            *pointers.reading_list(work),
            *task.conflict_lines(self.index, selection.conflicts),
            *task.changed_lines(self.index, request.feature),
            *task.task_lines(focus),
            *(task.review_lines(self.index, focus, has_criteria) if request.stage == "review" else ()),
            *selection.lines,
            *pointers.trackers(work),
        ]
        self.manifest = Manifest(work, self.lines)
        self.stale = stale_sources(self.index)
        blocked = any(conflict.blocking for conflict in selection.conflicts)
        self.checkpoint = blocked and STAGES[request.stage].stops_on_conflict
        asked = focus.task.id if focus.task and request.task else ""
        self.path = pack_path(self.index.features, request.feature, request.name, request.stage, asked)
        self.target = _target(work)
        self.variables = view.about_work(work, selection.conflicts)

    def write(self, kept: list[Line], used: int, said: repeats.Said | None = None) -> str:
        """Lines that were `said` before are only counted and named."""
        new: list[Line] = []
        repeated: list[Line] = []
        for line in kept:
            if said and repeats.is_repeat(self.index, line, said, self.work.request.stage):
                repeated.append(line)
            else:
                new.append(line)
        variables = dict(
            sections=view.by_section(new),
            only_new=said is not None,
            repeated=view.repeated(self.index, repeated, state.shown(f"{self.path}.md")),
            starts_stage=said is not None and self.work.request.starts_stage,
            more=dict(self.selection.over_cap),
            cut=view.left_out(self.index, self.lines, kept),
            next_artifact=self.target,
            checkpoint_required=self.checkpoint,
            compact=self.budget < COMPACT_BELOW,
            manifest={
                "path": state.shown(f"{self.path}.manifest.json"),
                "considered": self.manifest.considered,
                "included": len(cited_by(kept)),
                "excluded": self.manifest.counts(kept),
                "stale": len(self.stale),
                "limit": self.budget,
                "used": used,
            },
            **self.variables,
        )
        project = self.index.project
        text = render(project, f"packs/{self.work.request.stage}.md.j2", **variables)
        if self._has_older_base:
            text += render(project, "packs/added.md.j2", **variables)
        return redact(text)

    @cached_property
    def _has_older_base(self) -> bool:
        """An override that was made before the second tier existed would drop it unseen."""
        project, base = self.index.project, f"{OVERRIDES}/packs/base.md.j2"
        if self.work.request.stage not in STAGES or not (project.root / base).is_file():
            return False
        text = project.read(base)
        return MAY_APPLY not in text and "extends" not in text

    def as_json(self, kept: list[Line], used: int) -> dict[str, Any]:
        work = self.work
        cited = (self.index.sources[path] for path in sorted(cited_by(kept)))
        outside = [source for source in cited if not work.is_own(source)]
        hashes = [source.path + source.approval_hash for source in outside + work.earlier]
        return {
            "version": 1,
            "feature": work.feature.path if work.feature else None,
            "stage": work.request.stage,
            "task": work.focus.task.id if work.focus.task else None,
            "terms": redact(one_line(work.request.terms)),
            "next_artifact": self.target,
            "checkpoint_required": self.checkpoint,
            "digest": digest(" ".join(hashes)),
            "budget": {"limit": self.budget, "used": used},
            "commands": [line.text for line in kept if line.section == "validation"],
            "conflicts": redact_all([conflict.as_json() for conflict in self.selection.conflicts]),
            "stale": self.stale,
            "considered": self.manifest.considered,
            "included": self.manifest.included(kept),
            "excluded": self.manifest.excluded(kept),
        }


def _target(work: Work) -> str:
    feature, task = work.feature, work.focus.task
    if feature is None:
        folder = work.index.project.config["paths"]["features"]
        return f"{folder}/{slugify(work.name)}/{STAGES['idea'].file}"
    stage = "tasks" if feature.is_quick else work.request.stage
    return (task and summary_of(task.path)) or artifact_path(feature, stage)
