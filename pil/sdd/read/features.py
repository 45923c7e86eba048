"""Features put together from their sources: names, order, and the state of each artifact."""

import posixpath
import re
from collections import defaultdict
from typing import Any

from sdd.core.text import natural_key, one_line, slugify
from sdd.model.source import MAP_FILE, NEEDS_APPROVAL, Feature, Source, State
from sdd.model.stages import ORDER

_TITLE_LEAD = re.compile(
    r"(?:feature specification|implementation plan|prd|idei?a|tech ?spec|phase [\d.]+|change|proposal|design"
    r"|requirements(?: document)?|brief|tasks)\s*[:—–-]+\s*",
    re.I,
)
_GENERIC_TITLE = re.compile(
    r"(?:\w+ |template de )?(?:requirements|design|proposal|tasks|prd|documento?|context)(?: .*)?", re.I
)
_FOLDER = re.compile(r"(?:(\d{4}-\d\d-\d\d)|(\d+(?:\.\d+)*[a-z]?\d?))?(?:-|$|^)(?:prd-)?(.*)")


def assemble(folders: dict[str, str], sources: list[Source], unreadable: dict[str, str]) -> list[Feature]:
    """The features, oldest first. Sets the state of every source."""
    held = defaultdict(list)
    for source in sources:
        held[source.feature].append(source)
        _declared_state(source)
    features = [_feature(path, layout, held[path], unreadable) for path, layout in folders.items()]
    for feature in features:
        _recorded_states(feature)
    return _in_order(features)


def _declared_state(source: Source) -> None:
    status = source.facts.get("status")
    if source.kind in NEEDS_APPROVAL:
        source.state = status or ("unknown" if source.kind in ("adr", "semantic") else "draft")
        source.state_from = source.facts.get("status_from", "")
    elif status in ("superseded", "rejected"):
        source.state, source.state_from = status, source.facts["status_from"]


def _feature(path: str, layout: str, sources: list[Source], unreadable: dict[str, str]) -> Feature:
    folder = posixpath.basename(path)
    match = _FOLDER.fullmatch(folder) if layout != "sdd" else None
    date, number, rest = match.groups("") if match else ("", "", folder)
    if "/quick/" in path:  # GSD stamps these with YYMMDD
        date, number = (f"20{number[:2]}-{number[2:4]}-{number[4:]}", "") if len(number) == 6 else ("", "")
    feature = Feature(
        path, rest if date or layout == "tasks" else folder, "", layout, number, sources=sources
    )
    feature.archived = "/archive/" in path or "/milestones/" in path
    feature.map = next((source.facts.get("map", {}) for source in feature.of_kind("map")), {})
    feature.map_error = unreadable.get(f"{path}/{MAP_FILE}", "")
    recorded = feature.recorded("orchestration")
    leading = feature.of_kind("idea", "prd", "context")
    titles = (_title(source.title) for source in leading if layout != "openspec")
    feature.name = one_line(
        str(recorded.get("name") or next(filter(None, titles), "") or rest.replace("-", " ") or folder)
    )
    dates = [source.facts["date"] for source in leading or sources if "date" in source.facts]
    feature.date = str(recorded.get("created_at") or date or min(dates, default=""))
    feature.slug = feature.slug or slugify(folder)
    return feature


def _title(title: str) -> str:
    lead = _TITLE_LEAD.match(title)
    title = title[lead.end() :] if lead else "" if _GENERIC_TITLE.fullmatch(title) else title
    return re.sub(r" [-—–] (?:Context|Contexto)$", "", title)


def _recorded_states(feature: Feature) -> None:
    """The map's word beats the file's. Kits that record no approval imply it by moving on."""
    for source in feature.of_kind("idea", "prd", "techspec"):
        entry = feature.recorded("artifacts", source.stage)
        named = posixpath.basename(str(entry.get("file") or source.path).replace("\\", "/"))
        if entry.get("state") and named == posixpath.basename(source.path):
            source.state, source.state_from = _mapped_state(entry, source), "map"
        elif not feature.map and not feature.map_error and not feature.is_own:
            moved_on = feature.reached > ORDER[source.stage] or feature.archived
            if moved_on and source.state in ("draft", "unknown"):
                source.state, source.state_from = "approved", "inferred"


def _mapped_state(entry: dict[str, Any], source: Source) -> State:
    state = str(entry["state"]).strip().lower()
    if state in ("superseded", "rejected"):
        return "superseded" if state == "superseded" else "rejected"
    if state not in ("approved", "accepted", "aprovado", "aprovada"):
        return "draft"
    sealed = str(entry.get("sha256") or "").strip().lower()
    return "approved" if sealed in ("", source.hash, source.approval_hash) else "edited"


def _in_order(features: list[Feature]) -> list[Feature]:
    """By number where a kit numbers its features, and by recorded date across the rest."""
    series = defaultdict(list)
    when = {feature.path: feature.date or "~" for feature in features}
    for feature in features:
        if feature.number:
            series[feature.layout].append(feature)
    for numbered in series.values():
        restarts = len({f.number for f in numbered}) < 0.8 * len(numbered)
        numbered.sort(
            key=lambda f: (
                (not f.archived, natural_key(posixpath.dirname(f.path))) if restarts else (),
                natural_key(f.number),
            )
        )
        latest = ""
        for position, feature in enumerate(numbered):
            latest = max(latest, feature.date[:10])
            when[feature.path] = f"{latest} {position:06}"
    return sorted(features, key=lambda feature: (when[feature.path], natural_key(feature.path)))
