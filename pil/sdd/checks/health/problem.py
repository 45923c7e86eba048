"""One thing that a signal found."""

from typing import NamedTuple

from sdd.checks.health.recurrence.model import Sighting
from sdd.read.model.finding import Finding


class Problem(NamedTuple):
    finding: Finding  # its rule is the signal; a warning under an error's rule stops no work
    also: tuple[Sighting, ...] = ()  # the other places that say the same
    candidate: str | None = None  # what to give `sdd promote`
