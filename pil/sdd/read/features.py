"""Features put together from their sources: names, order, and the state of each artifact."""

import posixpath
import re
from collections import defaultdict
from typing import Any

from sdd.core.knowledge.words import Words
from sdd.core.text import fold, natural_key, one_line, slugify
from sdd.read import layouts
from sdd.read.kits import OWN, Kit, archives
from sdd.read.model.feature import MAP_FILE, Feature
from sdd.read.model.source import Source, State
from sdd.read.model.stages import CHECKPOINTS, ORDER, STAGES

_TITLE_LEAD = Words("titles.lead")
_GENERIC_TITLE = Words("titles.generic")
_TEMPLATE_TITLE = Words("titles.template")
_PHASE = Words("units.phase")
_CONTEXT = Words("files.context")
_APPROVED = Words("states.recorded_approval")
_FOLDER = re.compile(r"(?:(\d{4}-\d\d-\d\d)|(\d+(?:\.\d+)*[a-z]?\d?))?(?:-|$|^)(.*)")
_NUMBERS_RESTART = 0.8  # with a smaller share of distinct numbers, each milestone counts from one again


def assemble(folders: dict[str, Kit], sources: list[Source], unreadable: dict[str, str]) -> list[Feature]:
    """The features, oldest first. Sets the state of every source."""
    held = defaultdict(list)
    for source in sources:
        held[source.feature].append(source)
        for part in (source, *source.entries):
            _set_declared_state(part)
    features = [_feature(path, kit, held[path], unreadable) for path, kit in folders.items()]
    for feature in features:
        _set_recorded_states(feature)
        _retire_deltas(feature)
    return _in_order(features)


def _set_declared_state(source: Source) -> None:
    if source.declared and (source.traits.needs_approval or source.declared in ("superseded", "rejected")):
        source.state, source.state_from = source.declared, source.declared_in
    elif source.kind == "adr" or source.traits.holds_unless_said:
        source.state = "unstated"  # in a log, each entry has its own
    elif source.traits.needs_approval:
        source.state = "unknown" if source.traits.project_wide else "draft"


def _feature(path: str, kit: Kit, sources: list[Source], unreadable: dict[str, str]) -> Feature:
    as_file = layouts.file_feature(path) if kit.file_features else None
    folder = as_file.name if as_file else posixpath.basename(path)
    date, number, rest = _name_parts(folder, path, kit)
    slug = rest if date or (kit.folder_prefix and not number) else folder
    feature = Feature(path, slug or slugify(folder), "", kit, number, sources=sources)
    feature.file_name = as_file.name if as_file else ""
    feature.archived = any(f"/{name}/" in path for name in archives())
    feature.map = next((source.map for source in feature.of_kind("map")), {})
    feature.map_error = unreadable.get(f"{path}/{MAP_FILE}", "")
    recorded = feature.recorded("orchestration")
    leading = feature.of_kind("idea", "prd", "context")
    titles = [] if kit.named_by_folder else [_name_in(source.title) for source in leading]
    names = [recorded.get("name"), *titles, re.sub("[-_]", " ", rest), folder]
    feature.name = one_line(str(next(filter(None, names))))
    dates = [source.date for source in leading or sources if source.date]
    feature.date = str(recorded.get("created_at") or date or min(dates, default=""))
    return feature


def _name_parts(folder: str, path: str, kit: Kit) -> tuple[str, str, str]:
    """The date or the number in a feature folder's name, and the rest of it."""
    if kit.folder_name and (own := re.fullmatch(kit.folder_name, folder)):
        parts = own.groupdict("")
        date = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", parts.get("date", ""))
        return date, parts.get("number", "").replace("-", "."), parts["rest"]
    match = _FOLDER.fullmatch(folder)
    if kit is OWN or not match:
        return "", "", folder
    date, number, rest = match.groups("")
    if kit.stamped and f"/{kit.stamped}/" in path:
        date = f"20{number[:2]}-{number[2:4]}-{number[4:]}" if len(number) == 6 else ""
        number = ""
    return date, number, rest.removeprefix(kit.folder_prefix)


def _name_in(title: str) -> str:
    """The feature's name in a title such as "PRD: Refunds" or "Phase 2: Refunds - Context"."""
    lead = re.match(r"([^:—–-]{1,60}?)\s*[:—–-]+\s*", title)
    if lead and _is_lead(fold(lead[1])):
        title = title[lead.end() :]
    elif _is_generic(fold(title)):
        return ""
    suffix = re.search(r" [-—–] (\w+)$", title)
    return title[: suffix.start()] if suffix and fold(suffix[1]) in _CONTEXT else title


def _is_lead(text: str) -> bool:
    return text in _TITLE_LEAD or bool(re.fullmatch(rf"{_PHASE.pattern} [\d.]+", text))


def _is_generic(title: str) -> bool:
    before = rf"(?:\w+ |{_TEMPLATE_TITLE.pattern} )?"
    return bool(re.fullmatch(rf"{before}{_GENERIC_TITLE.pattern}(?: .*)?", title))


def _set_recorded_states(feature: Feature) -> None:
    """The map's word beats the file's. Kits that record no approval imply it by moving on."""
    for source in feature.of_kind(*(STAGES[stage].kind for stage in CHECKPOINTS)):
        entry = feature.recorded("artifacts", source.stage)
        named = posixpath.basename(str(entry.get("file") or source.path).replace("\\", "/"))
        if entry.get("state") and named == posixpath.basename(source.path):
            source.state, source.state_from = _mapped_state(entry, source), "map"
        elif not feature.map and not feature.map_error and not feature.is_own:
            moved_on = feature.reached > ORDER[source.stage] or feature.archived
            if moved_on and source.state in ("draft", "unknown"):
                source.state, source.state_from = "approved", "inferred"


def _retire_deltas(feature: Feature) -> None:
    """The living specs have taken them up, and may have changed since."""
    if feature.archived and feature.kit.deltas:
        for source in feature.sources:
            if source.path.startswith(f"{feature.path}/{feature.kit.deltas}/"):
                source.state, source.state_from = "superseded", "archive"


def _mapped_state(entry: dict[str, Any], source: Source) -> State:
    state = str(entry["state"]).strip().lower()
    if state == "superseded":
        return "superseded"
    if state == "rejected":
        return "rejected"
    if state not in _APPROVED:
        return "draft"
    sealed = str(entry.get("sha256") or "").strip().lower()
    return "approved" if sealed in ("", source.hash, source.approval_hash) else "edited"


def _in_order(features: list[Feature]) -> list[Feature]:
    """By number where a kit numbers its features, and by recorded date across the rest."""
    series = defaultdict(list)
    when = {feature.path: feature.date or "~" for feature in features}
    for feature in features:
        if feature.number:
            series[feature.kit].append(feature)
    for numbered in series.values():
        latest = ""
        for position, feature in enumerate(_by_number(numbered)):
            latest = max(latest, feature.date[:10])
            when[feature.path] = f"{latest} {position:06}"
    return sorted(features, key=lambda feature: (when[feature.path], natural_key(feature.path)))


def _by_number(features: list[Feature]) -> list[Feature]:
    ordered = sorted(features, key=lambda feature: natural_key(feature.number))
    if len({feature.number for feature in features}) < _NUMBERS_RESTART * len(features):
        ordered.sort(key=lambda feature: (not feature.archived, natural_key(posixpath.dirname(feature.path))))
    return ordered
