"""What a pack is asked for, made of, and comes out as."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sdd.model.feature import Feature
from sdd.model.statement import Statement


class Request(NamedTuple):
    stage: str
    feature: Feature | None = None
    name: str = ""  # of an idea that has no folder yet
    about: str = ""
    task: str = ""
    base: str = ""
    budget: int | None = None


@dataclass(slots=True)
class Item:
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
    sides: list["Item"] = field(default_factory=list)  # of a conflict
    reason: str = ""  # why its source is in the pack
    priority: float = 0.0  # the lowest is the last to be cut
    order: tuple[float, ...] = ()  # within its section
    own: bool = False
    learning: Statement | None = None

    @property
    def size(self) -> int:
        """About how many bytes its line takes."""
        own = len(f"{self.text}{self.place}{self.label}{self.remedy}".encode()) + 16
        return own + sum(side.size for side in self.sides)


class Pack(NamedTuple):
    text: str
    manifest: dict[str, Any]
    next_artifact: str
    checkpoint_required: bool
    digest: str  # of the sources that it stands on
    path: str  # where it is kept under .sdd/, without a suffix
