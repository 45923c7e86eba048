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
_NAMES = {
    "adr": "ADR",
    "prd": "PRD",
    "techspec": "tech spec",
    "context": "locked decisions",
    "rules": "project rules",
    "semantic": "semantic memory",
    "episodic": "episodic memory",
    "procedural": "procedural memory",
    "raw": "raw note",
}


def is_draft(source: Source) -> bool:
    """Whether it still waits for the approval that would give it its place in the order."""
    if source.kind in _NEEDS_APPROVAL:
        return source.state != "approved"
    return source.kind == "semantic" and source.state in ("draft", "edited", "unknown")


def standing(source: Source) -> int:
    """Lower wins. Drafts keep their order among themselves, below everything else."""
    if source.kind not in _STEP or source.state in ("superseded", "rejected"):
        return NO_AUTHORITY
    return _STEP[source.kind] + len(STEPS) * is_draft(source)


def label(source: Source) -> str:
    """The kind and state that a source's standing comes from, such as "ADR, approved"."""
    name = _NAMES.get(source.kind, source.kind)
    if source.state == "recorded":
        return name
    return f"{name}, {source.state}" + (" (inferred)" if source.state_from == "inferred" else "")
