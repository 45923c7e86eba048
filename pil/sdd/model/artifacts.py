"""The file that each stage writes, as the feature's own kit names it."""

from sdd.core.text import natural_key
from sdd.kits import Kit
from sdd.model.feature import Feature
from sdd.model.stages import STAGES


def has_file_for(kit: Kit, stage: str) -> bool:
    """False where the kit's own step leaves no document."""
    return not kit.writes or stage in kit.writes


def artifact_path(feature: Feature, stage: str) -> str:
    """The stage's file if it exists, else where it belongs."""
    usual = f"{feature.path}/{_file_name(feature, stage)}"
    mapped = str(feature.recorded("artifacts", stage).get("file", "")).replace("\\", "/")
    known = {source.path for source in feature.sources}
    for path in (mapped, f"{feature.path}/{mapped}", usual):
        if path in known:
            return path
    existing = [source.path for source in feature.of_kind(STAGES[stage].kind)]
    return min(existing, key=natural_key, default=usual)


def _file_name(feature: Feature, stage: str) -> str:
    if name := feature.kit.writes.get(stage):
        return name.format(n=feature.number or feature.slug.partition("-")[0])
    if feature.kit.writes and stage != "discuss":
        return f"{stage}.md"
    return STAGES[stage].file
