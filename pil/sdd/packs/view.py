"""The variables that a pack's template is given. docs/templates.md lists them."""

import re
import shlex
from collections import defaultdict
from typing import Any

from sdd.conflicts import Conflict
from sdd.core.text import one_line
from sdd.index.index import Index
from sdd.index.lookup import name_argument
from sdd.kits import OWN
from sdd.model.artifacts import has_file_for
from sdd.model.stages import STAGES
from sdd.packs.focus import Diff
from sdd.packs.ground import Ground
from sdd.packs.model import Item


def about_work(ground: Ground, conflicts: list[Conflict]) -> dict[str, Any]:
    """What does not depend on the budget."""
    feature, focus, features = ground.feature, ground.focus, ground.index.features
    unreferenced = [s.path for s in ground.earlier if s.kind == "context" and not s.has_references]
    certainties = [conflict.certainty for conflict in conflicts]
    stage, kit = ground.request.stage, (feature or features[-1]).kit if features else OWN
    has_file = bool(feature and (has_file_for(kit, stage) or feature.of_kind(STAGES[stage].kind)))
    return {
        "stage": stage,
        "title": ground.name[:100],
        "name": name_argument(features, feature) if feature else shlex.quote(ground.name),
        "exists": feature is not None,
        "layout": kit.name,
        "writes": kit is OWN or has_file,
        "quick": bool(feature and feature.is_quick),
        "needs_approval": STAGES[stage].needs_approval,
        "task": {"id": focus.task.id if focus.task else "", "chosen": focus.chosen},
        "progress": {"done": sum(task.done for task in focus.tasks), "total": len(focus.tasks)},
        "diff": focus.diff and _diff(focus.diff),
        "without_references": "".join(unreferenced[:1]),
        "nothing_on": _nothing_on(ground),
        "conflicts": {certainty: certainties.count(certainty) for certainty in ("confirmed", "possible")},
    }


def _diff(diff: Diff) -> dict[str, Any]:
    return {
        "base": one_line(diff.base),
        "files": len(diff.files),
        "added": sum(added for _, added, _ in diff.files),
        "removed": sum(removed for _, _, removed in diff.files),
    }


def _nothing_on(ground: Ground) -> list[str]:
    """Words of the name that no statement outside the feature holds."""
    typed = re.findall(r"[^\W_]{4,}", ground.name.lower())
    elsewhere = ground.relevance.elsewhere
    stems = {word: ground.index.stems(word) for word in typed}
    return [word for word in stems if {elsewhere.get(stem) for stem in stems[word]} == {0}][:5]


def by_section(kept: list[Item]) -> dict[str, list[Item]]:
    sections = defaultdict(list)
    for item in sorted(kept, key=lambda item: item.order):
        sections[item.section].append(item)
    return dict(sections)


def left_out(index: Index, items: list[Item], kept: list[Item]) -> dict[str, Any]:
    """How many lines the budget cut, and the names of those that bind."""
    held, quoted = set(map(id, kept)), {item.path for item in kept}
    cut = [item for item in items if id(item) not in held]
    names = []
    for item in cut:
        if item.section in ("locked", "conflicts") and item.ref:
            names.append(item.ref)
        elif item.section == "binding" and item.path not in quoted and index.sources[item.path].kind == "adr":
            names.append(f"ADR {index.adrs.number(item.path) or item.path}")
    return {"count": len(cut), "binding": list(dict.fromkeys(names))}
