"""What a pack is asked for, made of, and comes out as."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sdd.index.related import Reason
from sdd.read.model.feature import Feature
from sdd.read.model.statement import Statement

# The sections of the second and third tiers. Every other section is of the first, but for its precedent.
MAY_APPLY = "may_apply"
OTHER_DECISIONS = "other_decisions"
TITLES = "titles"


class Request(NamedTuple):
    stage: str
    feature: Feature | None = None
    name: str = ""  # of an idea that has no folder yet
    about: str = ""
    task: str = ""
    base: str = ""
    budget: int | None = None
    terms: str = ""
    paths: Sequence[str] = ()  # the files that a brief is for
    only_new: bool = False  # print only what the feature's earlier packs have not said
    starts_stage: bool = False  # the command that asks says the next step itself


@dataclass(slots=True)
class Line:
    """One line of a pack. Templates read the fields down to `sides`."""

    section: str
    text: str
    path: str
    place: str  # path:line, a range, or the path alone
    type: str = ""
    role: str = ""
    ref: str = ""
    label: str = ""  # its authority, in the pack's language
    feature: str = ""  # the other feature that it comes from
    remedy: str = ""
    is_precedent: bool = False  # only shared words tie it to this work, so it is of the second tier
    sides: list["Line"] = field(default_factory=list)  # of a conflict
    reason: Reason | None = None  # why its source is in the pack
    priority: float = 0.0  # the lowest is the last to be cut
    order: tuple[float, ...] = ()  # within its section
    own: bool = False
    statements: list[Statement] = field(default_factory=list)  # what it quotes

    @property
    def size(self) -> int:
        """About how many bytes it takes."""
        own = len(f"{self.text}{self.place}{self.label}{self.remedy}".encode()) + 10
        return own + sum(side.size for side in self.sides)


class Pack(NamedTuple):
    text: str
    manifest: dict[str, Any]
    next_artifact: str
    checkpoint_required: bool
    digest: str  # of the sources that it stands on
    path: str  # where it is kept under .sdd/, without a suffix
    printed: str  # the text, or only what is new in it
    said: dict[str, str]  # the lines that its reader then has; see `repeats`
