"""Which lines two texts share. difflib's own search takes cubic time where many lines repeat."""

from collections.abc import Hashable, Sequence
from difflib import Match, SequenceMatcher


class Lines(SequenceMatcher[Hashable]):
    """difflib's opcodes and hunks, over a faster search."""

    def __init__(self, old: Sequence[Hashable], new: Sequence[Hashable]) -> None:
        super().__init__(None, old, new)
        self._blocks = _edited_in_place(old, new)
        if self._blocks is None:
            self._blocks = _fewest_edits(old, new)
        self._end = Match(len(old), len(new), 0)

    def get_matching_blocks(self) -> list[Match]:
        return [*(self._blocks or ()), self._end]


def _edited_in_place(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Match] | None:
    """In linear time, if no line came, went or moved. That is how links are repaired."""
    if len(old) != len(new):
        return None
    edited = [at for at in range(len(old)) if old[at] != new[at]]
    if {old[at] for at in edited} & {new[at] for at in edited}:
        return None
    starts, ends = [0, *(at + 1 for at in edited)], [*edited, len(old)]
    return [Match(start, start, end - start) for start, end in zip(starts, ends, strict=True) if end > start]


def _fewest_edits(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Match]:
    from rapidfuzz.distance import Levenshtein

    # The library would compare hashes. With a number for each line, equal means equal.
    numbers = {line: number for number, line in enumerate(dict.fromkeys([*old, *new]))}
    edits = Levenshtein.editops([numbers[line] for line in old], [numbers[line] for line in new])
    return [Match(block.a, block.b, block.size) for block in edits.as_matching_blocks() if block.size]
