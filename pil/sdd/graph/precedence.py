"""Which of two sources is believed when they disagree."""

from sdd.model.source import NEEDS_APPROVAL, Source

PROJECT_WIDE = ("adr", "rules", "semantic")
# Strongest first. A kind that is not listed, such as a raw note, has no authority.
STEPS = (
    PROJECT_WIDE,
    ("techspec", "context", "contract"),
    ("prd", "spec", "project"),
    ("idea", "roadmap"),
    ("tasks",),
    ("execution", "review", "episodic"),
    ("memory", "promoted", "procedural", "research", "note"),
    ("compacted", "map", "manifest", "events"),
)
NO_AUTHORITY = 2 * len(STEPS) + 1
_STEP = {kind: step for step, kinds in enumerate(STEPS, 1) for kind in kinds}


def is_draft(source: Source) -> bool:
    """Whether it still waits for the approval that would give it its place in the order."""
    return source.kind in NEEDS_APPROVAL and source.state != "approved"


def standing(source: Source) -> int:
    """Lower wins. Drafts keep their order among themselves, below everything else."""
    if source.kind not in _STEP or source.is_retired:
        return NO_AUTHORITY
    return _STEP[source.kind] + len(STEPS) * is_draft(source)
