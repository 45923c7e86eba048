"""Starting a stage: its pack first, then its blank artifact."""

import os
from typing import NamedTuple

from sdd.changes.edits import ABSENT, Write
from sdd.changes.proposals import commit
from sdd.checks.outline import blank_artifact
from sdd.core.events import now
from sdd.index.index import Index
from sdd.index.steps import SHORT_HASH, Step, steps, unapproved_before
from sdd.packs.build import Pack, Request, build_pack
from sdd.packs.store import is_saved, save_pack, saved_digest
from sdd.read.model.feature import Feature
from sdd.workflow.record import record, require_map


class Started(NamedTuple):
    step: Step
    pack: Pack
    pack_path: str | None
    pack_is_new: bool
    late: bool  # the artifact was written before any pack
    created: bool
    unapproved: list[Step]


def start_stage(index: Index, feature: Feature, request: Request) -> Started:
    """Call with the project's lock held since before `index` was opened."""
    project = index.project
    require_map(feature)
    found = steps(index, feature)
    step = found[request.stage]
    exists = bool(step.source) or os.path.lexists(project.root / step.path)
    recorded = step.entry.get("pack")
    late = exists and not recorded and not saved_digest(project, feature, step.stage)
    pack = build_pack(index, request)
    create = feature.is_own and not exists and not pack.checkpoint_required
    edits = [Write(step.path, blank_artifact(project, feature, step.stage), ABSENT)] if create else []
    is_new = not is_saved(project, pack)
    pack_path, _ = save_pack(project, pack)
    if feature.is_own:
        commit(project, [*edits, record(project, feature, step, pack_fields(step, pack.digest, late=late))])
    return Started(step, pack, pack_path, is_new, late, create, unapproved_before(found, step.stage))


def pack_fields(step: Step, digest: str, *, late: bool = False) -> dict[str, object]:
    """The map's note of a pack. `at` stays the time of the first, which is what had to precede the work."""
    noted: dict[str, object] = {"digest": digest[:SHORT_HASH]}
    if not step.entry.get("pack"):
        noted |= {"at": now(), "late": True} if late else {"at": now()}
    return {"pack": noted}
