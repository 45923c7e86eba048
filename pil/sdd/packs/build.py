"""Building a Context Pack: choose, fit, write."""

import re
import shlex
from collections import defaultdict
from typing import Any

from sdd.analysis.learn import stale_sources
from sdd.analysis.tasks import summary_of
from sdd.core.errors import SddError
from sdd.core.project import STATE
from sdd.core.redact import redact, redact_all
from sdd.core.stages import STAGES
from sdd.core.templates import render
from sdd.core.text import digest, one_line, slugify, tokens
from sdd.learnings.index import Index
from sdd.learnings.terms import terms
from sdd.packs import pointers, work
from sdd.packs.fit import fit
from sdd.packs.focus import focus_of
from sdd.packs.manifest import Exclusions, included_rows
from sdd.packs.model import Item, Pack, Request
from sdd.packs.origins import OWN, Origins
from sdd.packs.select import Selection
from sdd.packs.store import pack_path
from sdd.packs.targets import artifact_path
from sdd.sources.names import short_name

__all__ = ["Pack", "Request", "build_pack"]
MIN_BUDGET = 500


def build_pack(index: Index, request: Request) -> Pack:
    budgets = index.project.config["budget"]
    budget = budgets.get(request.stage, budgets["default"]) if request.budget is None else request.budget
    if budget < MIN_BUDGET:
        raise SddError(
            "budget", f"A pack cannot fit in {budget} tokens", f"Give --budget {MIN_BUDGET} or more."
        )
    request = request._replace(
        name=redact(one_line(request.name))[:120], about=redact(one_line(request.about))
    )
    if not request.feature and not slugify(request.name):
        raise SddError(
            "bad_name", f"The name {request.name!r} has no letter or digit", "Give --name a few words."
        )
    draft = _Draft(index, request, budget)
    kept, text = fit(draft.items, budget, lambda kept: draft.write(kept, budget))
    # The pack states its own size, and a number no longer than the budget cannot make it overflow.
    used = tokens(text.replace(f"{budget:,}", f"{tokens(text):,}", 1))
    text = draft.write(kept, used)
    manifest = draft.manifest(kept, tokens(text))
    return Pack(text, manifest, draft.target, draft.checkpoint, manifest["digest"], draft.path)


class _Draft:
    """Everything that could go in, and how to write any part of it."""

    def __init__(self, index: Index, request: Request, budget: int) -> None:
        self.index, self.request, self.budget = index, request, budget
        self.focus = focus = focus_of(index, request)
        self.origins = origins = Origins(index, request, focus)
        self.selection = selection = Selection(origins)
        has_criteria = any(item.type == "criterion" for item in selection.items)
        self.items = [
            *_goal(selection),
            *pointers.reading_list(origins),
            *work.conflict_items(index, selection.conflicts),
            *work.task_items(focus),
            *(work.review_items(focus, has_criteria) if request.stage == "review" else ()),
            *selection.items,
            *pointers.validation(origins),
            *pointers.trackers(origins),
        ]
        self.exclusions = Exclusions(origins, [side for item in self.items for side in item.sides or [item]])
        self.stale = stale_sources(index)
        self.checkpoint = STAGES[request.stage].stops_on_conflict and any(
            c.blocking for c in selection.conflicts
        )
        asked = focus.task.id if focus.task and request.task else ""
        self.path = pack_path(index.features, request.feature, request.name, request.stage, asked)
        self.target = self._target()
        self.variables = self._variables()

    def _target(self) -> str:
        feature, task = self.request.feature, self.focus.task
        if feature is None:
            return f"{self.index.project.config['paths']['features']}/{slugify(self.request.name)}/{STAGES['idea'].file}"
        stage = "tasks" if feature.is_quick else self.request.stage
        return (task and summary_of(task.path)) or artifact_path(feature, stage)

    def _variables(self) -> dict[str, Any]:
        feature, focus, conflicts = self.request.feature, self.focus, self.selection.conflicts
        contexts = [source.path for source in self.origins.earlier if source.kind == "context"]
        has_references = any(each.role == "reference" for each in self.origins.own)
        return {
            "stage": self.request.stage,
            "title": self.origins.name[:100],
            "name": shlex.quote(short_name(self.index.features, feature) if feature else self.request.name),
            "layout": feature.layout if feature else "",
            "quick": bool(feature and feature.is_quick),
            "next_artifact": self.target,
            "needs_approval": STAGES[self.request.stage].needs_approval,
            "checkpoint_required": self.checkpoint,
            "task": {"id": focus.task.id if focus.task else "", "chosen": focus.chosen},
            "progress": {"done": sum(task.done for task in focus.tasks), "total": len(focus.tasks)},
            "diff": focus.diff and {
                "base": one_line(focus.diff.base),
                "files": len(focus.diff.files),
                "added": sum(row[1] for row in focus.diff.files),
                "removed": sum(row[2] for row in focus.diff.files),
            },
            "without_references": "" if has_references else "".join(contexts[:1]),
            "nothing_on": self._nothing_on(),
            "conflicts": {c: sum(each.certainty == c for each in conflicts) for c in ("confirmed", "possible")},
            "manifest_path": f"{STATE}/{self.path}.manifest.json",
            "compact": self.budget < 1000,
        }  # fmt: skip

    def _nothing_on(self) -> list[str]:
        """Words of the name and --about that no statement outside the feature holds."""
        typed = re.findall(r"[^\W_]{4,}", f"{self.origins.name} {self.request.about}".lower())
        elsewhere = self.origins.relevance.elsewhere
        unknown = {stem: word for word in typed for stem in terms(word) if elsewhere.get(stem) == 0}
        return list(unknown.values())[:5]

    def _shown(self, kept: list[Item]) -> dict[str, str]:
        shown: dict[str, str] = {}
        for item in sorted(kept, key=lambda item: item.section == "conflicts"):
            for part in item.sides or [item]:
                if part.path:
                    shown.setdefault(part.path, part.reason)
        return shown

    def write(self, kept: list[Item], used: int) -> str:
        sections = defaultdict(list)
        for item in sorted(kept, key=lambda item: item.order):
            sections[item.section].append(item)
        held, shown = set(map(id, kept)), self._shown(kept)
        cut = [item for item in self.items if id(item) not in held]
        binding = [
            item.ref if item.role == "locked" else f"ADR {self.index.adrs.number(item.path)}"
            for item in cut
            if (item.section == "locked" and item.ref)
            or (item.section == "binding" and item.path not in shown and self.index.adrs.number(item.path))
        ]
        summary = {
            "considered": len(self.index.sources) + len(self.index.skipped),
            "included": len(shown),
            "excluded": self.exclusions.counts(shown),
            "stale": len(self.stale),
            "limit": self.budget,
            "used": used,
        }
        return redact(
            render(
                self.index.project,
                f"packs/{self.request.stage}.md.j2",
                sections=dict(sections),
                more=dict(self.selection.over_cap),
                cut={"count": len(cut), "binding": list(dict.fromkeys(binding))},
                manifest=summary,
                **self.variables,
            )
        )

    def manifest(self, kept: list[Item], used: int) -> dict[str, Any]:
        shown, feature = self._shown(kept), self.request.feature
        ground = [
            self.index.sources[path] for path in sorted(shown) if not self.origins.is_own(path)
        ] + self.origins.earlier
        return {
            "version": 1,
            "feature": feature.path if feature else None,
            "stage": self.request.stage,
            "task": self.focus.task.id if self.focus.task else None,
            "next_artifact": self.target,
            "checkpoint_required": self.checkpoint,
            "digest": digest(" ".join(s.path + s.facts.get("approval_hash", s.hash) for s in ground)),
            "budget": {"limit": self.budget, "used": used},
            "commands": [item.text for item in kept if item.section == "validation"],
            "conflicts": redact_all([conflict.as_json() for conflict in self.selection.conflicts]),
            "stale": self.stale,
            "considered": len(self.index.sources) + len(self.index.skipped),
            "included": included_rows(self.origins, shown),
            "excluded": self.exclusions.rows(shown),
        }


def _goal(selection: Selection) -> list[Item]:
    goal = selection.goal
    return (
        [Item("goal", goal.text, goal.path, goal.place, "goal", reason=OWN, priority=0.05, own=True)]
        if goal
        else []
    )
