"""What each stage's pack holds, from `knowledge/packs.toml`."""

from collections.abc import Sequence
from typing import NamedTuple

from sdd.core.knowledge import table
from sdd.read.model.passage import Passage
from sdd.read.model.statement import Statement

BRIEF = "brief"  # asked for like a stage, though it is none
_TABLE = table("packs")
KINDS_FOR: dict[str, list[str]] = _TABLE["kinds"]


class Slot(NamedTuple):
    """What a stage asks for by type."""

    section: str
    origin: str  # a key of `origins.ORIGINS`
    wanted: str  # `type`, or `type:role`, separated by spaces
    limit: int  # ranked passages may add more to the section
    urgency: float = 1.0  # when the budget is short, lower is kept longer

    @property
    def types(self) -> set[str]:
        return {wanted.partition(":")[0] for wanted in self.wanted.split()}

    def takes(self, text: Statement | Passage) -> bool:
        return (f"{text.type}:{text.role}" if text.role else text.type) in self.wanted.split()


class Recipe(NamedTuple):
    slots: list[Slot]
    read: Sequence[str] = ()  # kinds of the feature's own documents to point to
    adrs: int = 0  # how many related ADRs to quote, whatever the rank of their passages
    features: int = 0  # how many other features count as the closest
    validates: bool = False  # it lists commands


def recipe_for(stage: str) -> Recipe:
    row = dict(_TABLE[stage])
    shared = [slot for name in row.pop("with", ()) for slot in _TABLE["shared"][name]]
    return Recipe([Slot(*slot) for slot in (*row.pop("slots", ()), *shared)], **row)
