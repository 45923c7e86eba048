"""The file that each stage writes, as the feature's own kit names it."""

from sdd.core.text import natural_key
from sdd.model.source import Feature
from sdd.model.stages import STAGES

_NAMES = {
    "gsd": {
        "idea": "{n}-IDEA.md",
        "prd": "{n}-SPEC.md",
        "discuss": "{n}-CONTEXT.md",
        "techspec": "{n}-RESEARCH.md",
        "tasks": "{n}-01-PLAN.md",
        "execution": "{n}-01-SUMMARY.md",
        "review": "{n}-VERIFICATION.md",
        "memory": "{n}-LEARNINGS.md",
    },
    "speckit": {"prd": "spec.md", "techspec": "plan.md"},
    "kiro": {"idea": "brief.md", "prd": "requirements.md", "techspec": "design.md"},
    "openspec": {"idea": "proposal.md", "prd": "proposal.md", "techspec": "design.md"},
    "tasks": {"prd": "prd.md", "techspec": "techspec.md"},
}
# These kits record progress by ticking the task list.
_TICKED = {"tasks": "tasks.md", "execution": "tasks.md", "discuss": "CONTEXT.md"}


def has_file_for(layout: str, stage: str) -> bool:
    """False where the kit's own step leaves no document, as OpenSpec's verify does."""
    return layout not in _NAMES or stage in _NAMES[layout] or stage in ("tasks", "execution")


def artifact_path(feature: Feature, stage: str) -> str:
    """The stage's file if it exists, else where it belongs."""
    if feature.layout in _NAMES:
        name = _NAMES[feature.layout].get(stage) or _TICKED.get(stage, f"{stage}.md")
        name = name.format(n=feature.number or feature.slug.partition("-")[0])
    else:
        name = STAGES[stage].file
    usual = f"{feature.path}/{name}"
    existing = [source.path for source in feature.of_kind(STAGES[stage].kind)]
    mapped = str(feature.recorded("artifacts", stage).get("file", "")).replace("\\", "/")
    known = {source.path for source in feature.sources}
    for path in (mapped, f"{feature.path}/{mapped}", usual):
        if path in known:
            return path
    return min(existing, key=natural_key, default=usual)
