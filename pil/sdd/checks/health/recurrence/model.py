"""Something that the project keeps saying."""

from typing import NamedTuple


class Sighting(NamedTuple):
    feature: str  # the feature's slug, which survives a move to an archive; empty outside a feature
    path: str
    line: int
    text: str


class Theme(NamedTuple):
    type: str  # a statement's type, or `adr`
    text: str  # the plainest of its wordings
    evidence: tuple[Sighting, ...]  # one for each feature, oldest first
    keys: tuple[str, ...]  # see `identity`
    detail: str = ""  # a mitigation, a fix, an ADR's number or a folder's main files
    written: bool = False  # a project-wide document says it already
    folder: str | None = None  # where a command runs, if that is known; "." is the project's root
    unstated: bool = False  # an ADR that is in force, and gives no status

    @property
    def id(self) -> str:
        return f"{self.type.replace('_', '-')}-{self.keys[0][:6]}"

    @property
    def features(self) -> list[str]:
        return [sighting.feature for sighting in self.evidence if sighting.feature]
