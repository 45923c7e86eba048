"""One thing that a signal found."""

from typing import NamedTuple

from sdd.read.model.finding import Finding


class Sighting(NamedTuple):
    """One place where something is said."""

    path: str
    line: int
    text: str
    feature: str = ""  # the feature's slug, which survives a move to an archive


class Problem(NamedTuple):
    finding: Finding  # its rule is the signal; a warning under an error's rule stops no work
    also: tuple[Sighting, ...] = ()  # the other places that say the same
    candidate: str | None = None  # what to give `sdd promote`
