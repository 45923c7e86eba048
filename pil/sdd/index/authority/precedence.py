"""Which of two sources is believed when they disagree."""

from sdd.read.model.source import WEAKEST, Source

NO_AUTHORITY = 2 * WEAKEST + 1


def is_draft(source: Source) -> bool:
    """Whether it still waits for the approval that would give it its place in the order."""
    return source.traits.needs_approval and not source.is_in_force


def standing(source: Source) -> int:
    """Lower wins. Drafts keep their order among themselves, below everything else."""
    authority = source.traits.authority
    if not authority or source.is_retired:
        return NO_AUTHORITY
    return authority + WEAKEST if is_draft(source) else authority
