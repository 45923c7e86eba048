"""Starting a feature, and each of its stages. No file is ever overwritten."""

import os
import posixpath
import re
from typing import NamedTuple

from sdd.changes.edits import ABSENT, Write
from sdd.changes.maps import edit_map
from sdd.changes.proposals import commit
from sdd.checks.stages.artifacts import blank_artifact
from sdd.core.errors import SddError
from sdd.core.events import now
from sdd.core.project import Project
from sdd.core.text import one_line, slugify, words
from sdd.index.features.steps import TRACKS, Step, steps, unapproved_before
from sdd.index.index import Index
from sdd.packs.stage.build import Pack, Request, build_pack
from sdd.packs.stage.store import is_saved, save_pack, saved_digest
from sdd.read.model.feature import MAP_FILE, Feature
from sdd.read.model.stages import STAGES
from sdd.workflow.stages.saving import pack_fields, record, require_map


def new_feature(project: Project, name: str, *, quick: bool = False) -> tuple[Index, Feature, bool]:
    """The feature of this name, and whether it had to be made. Its first artifact waits for its pack."""
    name, slug = one_line(name), slug_of(name)
    path = posixpath.normpath(f"{project.config['paths']['features']}/{slug}")
    with project.lock():
        index = Index(project)
        alike = [f for f in index.features if f.path == path or (f.slug == slug and not f.archived)]
        if same := [f for f in alike if not f.map or _spelling(name) in map(_spelling, (f.name, f.slug))]:
            return index, same[0], False
        taken = project.path(path).exists() and any(os.scandir(project.path(path)))
        if alike or taken or path in project.config["paths"].values():
            holds = f'holds the feature "{alike[0].name}"' if alike else "is in use, and is not a feature"
            place = alike[0].path if alike else path
            raise SddError("name_taken", f"{place} {holds}", "Choose another name.")
        track = "quick" if quick else "full"
        about = {"name": name, "slug": slug, "created_at": now(), "state": "active", "track": track}
        # With every entry there from the start, work on two stages never touches neighbouring lines.
        stages = TRACKS[track] if quick else STAGES
        artifacts = {stage: {"file": STAGES[stage].file, "state": "draft"} for stage in stages}
        content = {"version": 1, "orchestration": about, "artifacts": artifacts}
        commit(project, [edit_map(project, path, lambda data: data.update(content))])
        index = Index(project)
        if feature := next((feature for feature in index.features if feature.path == path), None):
            return index, feature, True
        message = f"{path}/{MAP_FILE} is written, but sdd does not read that folder"
        hint = f"Take {path} out of .gitignore and sources.exclude, or choose another name."
        raise SddError("feature_hidden", message, hint)


def _spelling(name: str) -> list[str]:
    """Tells "C++ API" from "C API", which share a slug."""
    return words(name) + re.findall(r"[+#]", name)


def slug_of(name: str) -> str:
    if re.search(r"[\ud800-\udfff\ufffe\uffff]", name):  # bytes that the terminal's encoding could not decode
        raise SddError("bad_name", f"{name!a} is not valid text", "Use a UTF-8 locale, or set PYTHONUTF8=1.")
    if slug := slugify(name):
        return slug
    raise SddError("bad_name", f"{name!r} has no letter or digit", 'Give one such as "Refund API".')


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
        fields = pack_fields(step, pack.digest, late=late)
        commit(project, [*edits, record(project, feature, step, fields, {})])
    return Started(step, pack, pack_path, is_new, late, create, unapproved_before(found, step.stage))
