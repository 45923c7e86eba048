"""Features put together from their sources: names, order, and the state of each artifact."""

import posixpath
import re
from collections import defaultdict
from functools import cache
from typing import Any

from sdd.core.knowledge.words import Words
from sdd.core.text import natural_key, one_line, slugify
from sdd.read.model.feature import MAP_FILE, Feature
from sdd.read.model.kits import OWN, Kit, archives
from sdd.read.model.source import Source, State
from sdd.read.model.stages import CHECKPOINTS, ORDER, STAGES
from sdd.read.project import layouts

_APPROVED = Words("states.recorded_approval")
_RETIRED: dict[str, State] = {"superseded": "superseded", "rejected": "rejected"}
_FOLDER = r"(?:(?P<date>\d{4}-\d\d-\d\d)|(?P<number>\d+(?:\.\d+)*[a-z]?\d?))?(?:-|$|^)(?P<rest>.*)"
_NUMBERS_RESTART = 0.8  # with a smaller share of distinct numbers, each milestone counts from one again


def assemble(folders: dict[str, Kit], sources: list[Source], unreadable: dict[str, str]) -> list[Feature]:
    """The features, oldest first. Sets the state of every source."""
    held = defaultdict(list)
    for source in sources:
        held[source.feature].append(source)
        for part in (source, *source.entries):
            _set_declared_state(part)
    features = [_feature(path, kit, held[path]) for path, kit in folders.items()]
    for feature in features:
        feature.map_error = unreadable.get(f"{feature.path}/{MAP_FILE}", "")
        _set_recorded_states(feature)
    return _in_order(features)


def _set_declared_state(source: Source) -> None:
    traits = source.traits
    if source.declared and (traits.needs_approval or source.declared in _RETIRED):
        source.state, source.state_from = source.declared, source.declared_in
    elif traits.is_record or traits.holds_unless_said:
        source.state = "unstated"
    elif traits.needs_approval:
        source.state = "unknown" if traits.project_wide else "draft"


def _feature(path: str, kit: Kit, sources: list[Source]) -> Feature:
    file_name = layouts.file_feature(path).name if kit.file_features else ""
    folder = file_name or posixpath.basename(path)
    date, number, rest = _name_parts(folder, path, kit)
    slug = rest if date or (kit.folder_prefix and not number) else folder
    feature = Feature(path, slug or slugify(folder), "", kit, number, file_name=file_name, sources=sources)
    feature.archived = not archives().isdisjoint(path.split("/")[1:-1])
    feature.map = next((source.map for source in feature.of_kind("map")), {})
    recorded = feature.recorded("orchestration")
    leading = feature.of_kind("idea", "prd", "context")
    titles = [_kind_in_title().sub("", source.title) for source in leading if not kit.named_by_folder]
    names = [recorded.get("name"), *titles, rest.replace("-", " ").replace("_", " "), folder]
    feature.name = one_line(str(next(filter(None, names))))
    dates = filter(None, (source.date for source in leading or sources))
    feature.date = str(recorded.get("created_at") or date or min(dates, default=""))
    return feature


def _name_parts(folder: str, path: str, kit: Kit) -> tuple[str, str, str]:
    """The date or the number in a feature folder's name, and the rest of it."""
    match = re.fullmatch(kit.folder_name, folder) or re.fullmatch(_FOLDER, folder)
    if kit is OWN or not match:
        return "", "", folder
    parts = match.groupdict("")
    date, number = parts.get("date", "").replace("-", ""), parts.get("number", "").replace("-", ".")
    if kit.stamped and f"/{kit.stamped}/" in path:
        date, number = f"20{number}", ""
    date = f"{date[:4]}-{date[4:6]}-{date[6:]}" if len(date) == 8 else ""
    return date, number, parts["rest"].removeprefix(kit.folder_prefix)


@cache
def _kind_in_title() -> re.Pattern[str]:
    """Matches what is no part of the feature's name in "PRD: Refunds" or "Phase 2: Refunds - Context"."""
    kind, filler, phase = (Words(name).as_written for name in ("titles.kind", "titles.filler", "units.phase"))
    kind = rf"(?:(?:{filler}|{phase} [\d.]+) ){{0,3}}(?:{kind}|{phase} [\d.]+)(?: {kind}| {filler}){{0,4}}"
    dash = "(?:: ?| [—–-]+ |[—–])"
    return re.compile(rf"^{kind}(?:{dash}|$| \(.*)|{dash}{kind}$", re.I)


def _set_recorded_states(feature: Feature) -> None:
    """The map's word beats the file's. Kits that record no approval imply it by moving on."""
    records_approval = feature.map or feature.map_error or feature.is_own
    for source in feature.of_kind(*(STAGES[stage].kind for stage in CHECKPOINTS)):
        entry = feature.recorded("artifacts", source.stage)
        named = posixpath.basename(str(entry.get("file") or source.path).replace("\\", "/"))
        moved_on = feature.archived or feature.reached > ORDER[source.stage]
        if entry.get("state") and named == posixpath.basename(source.path):
            source.state, source.state_from = _mapped_state(entry, source), "map"
        elif not records_approval and moved_on and source.state in ("draft", "unknown"):
            source.state, source.state_from = "approved", "inferred"
    if feature.archived and feature.kit.deltas:  # the living specs have taken them up, and may have changed
        for source in feature.sources:
            if source.path.startswith(f"{feature.path}/{feature.kit.deltas}/"):
                source.state, source.state_from = "superseded", "archive"


def _mapped_state(entry: dict[str, Any], source: Source) -> State:
    state = str(entry["state"]).strip().lower()
    if state not in _APPROVED:
        return _RETIRED.get(state, "draft")
    sealed = str(entry.get("sha256") or "").strip().lower()
    return "approved" if sealed in ("", source.hash, source.approval_hash) else "edited"


def _in_order(features: list[Feature]) -> list[Feature]:
    """By number where a kit numbers its features, and by recorded date across the rest."""
    series = defaultdict(list)
    when = {feature.path: feature.date or "~" for feature in features}
    for feature in sorted(features, key=lambda feature: natural_key(feature.number)):
        if feature.number:
            series[feature.kit].append(feature)
    for numbered in series.values():
        if len({feature.number for feature in numbered}) < _NUMBERS_RESTART * len(numbered):
            numbered.sort(key=lambda each: (not each.archived, natural_key(posixpath.dirname(each.path))))
        latest = ""
        for position, feature in enumerate(numbered):
            latest = max(latest, feature.date[:10])
            when[feature.path] = f"{latest} {position:06}"
    return sorted(features, key=lambda feature: (when[feature.path], natural_key(feature.path)))
