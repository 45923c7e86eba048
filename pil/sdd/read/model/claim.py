"""What the index keeps of a sentence, so that the conflict rules need read only those that may clash."""

from typing import NamedTuple


class ClaimKey(NamedTuple):
    """A sentence has one as it stands, and one more for each value in which a twin may differ."""

    path: str
    statement: str  # its ID
    skeleton: str  # the sentence but for its negation and that value; empty if too little is left
    way: str  # the negation and the value
    stems: str  # joined by spaces
    has_values: bool
