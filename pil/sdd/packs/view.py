"""The variables that a pack's template is given. docs/templates.md lists them."""

import re
import shlex
from collections import defaultdict
from typing import Any

from sdd.core.text import one_line
from sdd.index.conflicts import Conflict
from sdd.index.index import Index
from sdd.index.lookup import name_argument, unread_hints
from sdd.packs.focus import Diff
from sdd.packs.model import TITLES, Line
from sdd.packs.work import Work
from sdd.read.kits import OWN
from sdd.read.model.artifacts import has_file_for
from sdd.read.model.stages import STAGES


def about_work(work: Work, conflicts: list[Conflict]) -> dict[str, Any]:
    """What does not depend on the budget."""
    feature, focus, features = work.feature, work.focus, work.index.features
    unreferenced = [s.path for s in work.earlier if s.kind == "context" and not s.has_references]
    certainties = [conflict.certainty for conflict in conflicts]
    stage, kit = work.request.stage, (feature or features[-1]).kit if features else OWN
    has_file = bool(feature and (has_file_for(feature, stage) or feature.of_kind(STAGES[stage].kind)))
    return {
        "stage": stage,
        "title": work.name[:100],
        "name": name_argument(features, feature) if feature else shlex.quote(work.name),
        "exists": feature is not None,
        "layout": kit.name,
        "writes": kit is OWN or has_file,
        "quick": bool(feature and feature.is_quick),
        "needs_approval": STAGES[stage].needs_approval,
        "task": {"id": focus.task.id if focus.task else "", "chosen": focus.chosen},
        "progress": {"done": sum(task.done for task in focus.tasks), "total": len(focus.tasks)},
        "diff": focus.diff and _diff(focus.diff),
        "without_references": "".join(unreferenced[:1]),
        "unread": [] if work.index.adrs.all else unread_hints(work.index),
        "nothing_on": _nothing_on(work),
        "conflicts": {certainty: certainties.count(certainty) for certainty in ("confirmed", "possible")},
    }


def _diff(diff: Diff) -> dict[str, Any]:
    return {
        "base": one_line(diff.base),
        "files": len(diff.files),
        "added": sum(added for _, added, _ in diff.files),
        "removed": sum(removed for _, _, removed in diff.files),
    }


def _nothing_on(work: Work) -> list[str]:
    """Words of the name that no source outside the feature holds."""
    stems = {word: work.index.stems(word) for word in re.findall(r"[^\W_]{4,}", work.name.lower())}
    own = [source.path for source in work.feature.sources] if work.feature else []
    known = work.index.corpus(own).rarities(stem for each in stems.values() for stem in each)
    return [word for word in stems if stems[word] and known.keys().isdisjoint(stems[word])][:5]


def by_section(kept: list[Line]) -> dict[str, list[Line]]:
    sections = defaultdict(list)
    for line in sorted(kept, key=lambda line: line.order):
        sections[line.section].append(line)
    return dict(sections)


def left_out(index: Index, lines: list[Line], kept: list[Line]) -> dict[str, Any]:
    """How many lines the budget cut, and the names of those that bind. Titles only fill spare room."""
    held, quoted = set(map(id, kept)), {line.path for line in kept}
    cut = [line for line in lines if id(line) not in held and line.section != TITLES]
    names = []
    for line in cut:
        if line.section in ("locked", "conflicts") and line.ref:
            names.append(line.ref)
        elif line.section == "binding" and line.path not in quoted:
            source = index.source_of(line.statements[0])
            names.append(source.name if source.kind == "adr" else line.place)
    titles = sum(id(line) not in held for line in lines) - len(cut)
    return {"count": len(cut), "binding": list(dict.fromkeys(names)), "titles": titles}


def repeated(index: Index, lines: list[Line], whole: str) -> dict[str, Any]:
    """How many lines are not printed again, the names of those that bind this step, and the whole pack."""
    names = []
    for line in lines:
        if line.section in ("binding", "do_not", "locked", "criteria") and line.statements:
            source = index.source_of(line.statements[0])
            if source.kind == "adr":
                names.append(source.name)
            elif line.own and line.ref:
                names.append(line.ref)
    return {
        "count": sum(line.section != TITLES for line in lines),
        "names": list(dict.fromkeys(names)),
        "pack": whole,
    }
