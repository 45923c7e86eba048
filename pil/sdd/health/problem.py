"""One thing that a signal found."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from sdd.health.recurrence.model import Sighting


class Problem(NamedTuple):
    signal: str
    kind: str  # its row in templates/health/words.toml, which holds its message and its next step
    path: str
    line: int
    values: Mapping[str, object] = MappingProxyType({})  # what that row's slots take
    also: tuple[Sighting, ...] = ()  # the other places that say the same
    candidate: str | None = None  # what to give `sdd promote`
    mild: bool = False  # it stops no work, so alone it is only a warning
