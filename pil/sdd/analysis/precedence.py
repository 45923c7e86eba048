"""Which of two sources is believed when they disagree."""

from sdd.sources.model import Source

# Strongest first. A kind that is not listed, such as a raw note, has no authority.
STEPS = (
    ("adr", "rules", "semantic"),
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
_NEEDS_APPROVAL = ("adr", "idea", "prd", "techspec")


def is_draft(source: Source) -> bool:
    """Whether it still waits for the approval that would give it its place in the order."""
    if source.kind in _NEEDS_APPROVAL:
        return source.state != "approved"
    return source.kind == "semantic" and source.state in ("draft", "edited", "unknown")


def standing(source: Source) -> int:
    """Lower wins. Drafts keep their order among themselves, below everything else."""
    if source.kind not in _STEP or source.is_retired:
        return NO_AUTHORITY
    return _STEP[source.kind] + len(STEPS) * is_draft(source)
