"""Something that the project keeps saying."""

from collections.abc import Iterable
from typing import NamedTuple

from sdd.core.text import digest, words


class Sighting(NamedTuple):
    feature: str  # the feature's slug, which survives a move to an archive; empty outside a feature
    path: str
    line: int
    text: str


class Theme(NamedTuple):
    type: str  # a learning's type, or `adr`
    text: str  # the plainest of its wordings
    evidence: tuple[Sighting, ...]  # one for each feature, oldest first
    keys: tuple[str, ...]  # a hash of each wording, oldest first: how the ledger knows it again
    detail: str = ""  # a mitigation, a fix, an ADR's decision or a folder's main files
    written: bool = False  # a project-wide document says it already

    @property
    def id(self) -> str:
        return f"{self.type.replace('_', '-')}-{self.keys[0][:6]}"

    @property
    def features(self) -> list[str]:
        return [sighting.feature for sighting in self.evidence if sighting.feature]


def keys_of(type: str, wordings: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(digest(" ".join([type, *words(text)]))[:12] for text in wordings))
