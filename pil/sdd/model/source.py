"""One file that sdd reads."""

from dataclasses import dataclass, field
from typing import Any, Literal

from sdd.kits import NONE, Kit
from sdd.model.kinds import KINDS, Kind

# "edited" was approved and has changed since; "recorded" is a source that needs no approval.
State = Literal["approved", "draft", "edited", "superseded", "rejected", "unknown", "recorded"]

READ_FROM_TEXT = (
    "hash", "unticked_hash", "title", "language", "lines", "size", "is_unicode", "date",
    "declared", "declared_in", "has_references", "problems", "map", "always", "has_secrets",
)  # fmt: skip


@dataclass(slots=True)
class Source:
    # From its path.
    path: str
    kind: str  # a key of KINDS
    stage: str = ""  # the stage that writes it; empty for a project-wide source
    kit: Kit = NONE  # its feature's
    feature: str = ""  # the path of its feature's folder

    # From its text. The cache keeps these, which READ_FROM_TEXT lists.
    hash: str = ""
    unticked_hash: str = ""  # of its text with every box empty, if any is ticked
    title: str = ""
    language: str = "en"
    lines: int = 0
    size: int = 0
    is_unicode: bool = True  # else its encoding is a guess
    date: str = ""  # YYYY-MM-DD
    declared: State | None = None  # its status, as it says itself
    declared_in: str = ""  # frontmatter or body
    has_references: bool = False  # a CONTEXT.md says which documents to read, or that there are none
    always: bool = False  # its frontmatter asks for a place in every pack
    has_secrets: bool = False  # redaction changes its text
    problems: list[tuple[int, str]] = field(default_factory=list)  # what could not be read, by line
    map: dict[str, Any] = field(default_factory=dict)  # what a traceability map holds

    # From the whole project: its feature's map, and the records that replace it.
    state: State = "recorded"
    state_from: str = ""  # map, frontmatter, body, inferred or successor

    @property
    def traits(self) -> Kind:
        return KINDS[self.kind]

    @property
    def approval_hash(self) -> str:
        """The hash that an approval is tied to. Ticking a box is progress, not an edit."""
        return self.unticked_hash or self.hash

    @property
    def is_retired(self) -> bool:
        return self.state in ("superseded", "rejected")
