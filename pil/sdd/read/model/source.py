"""One file that sdd reads, or one entry of a log of decisions; and the kinds of `knowledge/kinds.toml`."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from sdd.core.knowledge import table
from sdd.read.model.kits import NONE, Kit
from sdd.read.model.record_names import ADR, own_name, series_folder, without_id


class Kind(NamedTuple):
    name: str
    about: str
    authority: int = 0  # its step in the order of precedence, from 1, the strongest; 0 is none
    needs_approval: bool = False  # it has that authority only once approved
    holds_unless_said: bool = False  # with no status, it counts as approved
    project_wide: bool = False  # it binds every feature
    is_record: bool = False  # it records one decision, has a status of its own, and can be superseded
    enforced: bool = False  # `check` holds code to the rules in its Enforcement block
    guides: bool = False  # outside a feature, it says how work is done in this project
    describes_work: bool = False  # its words tell what a feature or a decision is about
    lasting: bool = False  # what it says of a file still holds after its feature is done
    holds_lessons: bool = False  # a lesson that stands here is already written down for everyone
    history: bool = False  # a record of what happened
    memory_layer: bool = False  # one of the memory tree's four layers
    unedited: bool = False  # nobody goes back to correct it
    left_as_is: bool = False  # another tool's file, or a preserved original: `check` asks for no edit in it

    # How it is read.
    quoted: bool = True  # otherwise it is only pointed to
    ordinary: bool = False  # its passages can be found, but it gives no statements and nothing checks it
    rule_book: bool = False  # under any heading, a sentence that is worded as a rule is one
    opens_with: str = ""  # the type of its opening text, when no heading gives one
    never_states: tuple[str, ...] = ()  # types that it only repeats from elsewhere, or means in another sense


KINDS = {
    name: Kind(name, **keys | {"never_states": tuple(keys.get("never_states", ()))})
    for name, keys in table("kinds").items()
}
WEAKEST = max(kind.authority for kind in KINDS.values())
NO_AUTHORITY = 2 * WEAKEST + 1  # the `standing` of a source that never wins


# "edited" was approved and has changed since; "recorded" is a source that needs no approval.
# "unstated" is a decision record that gives no status, and is in force.
State = Literal["approved", "draft", "edited", "superseded", "rejected", "unknown", "unstated", "recorded"]
# What a file among decision records turned out to be. A plain one has none of a record's usual parts.
Shape = Literal["record", "plain", "log", "template", "index", "include"]
NO_RECORD = ("template", "index", "include")

READ_FROM_TEXT = (
    "hash", "unticked_hash", "title", "language", "lines", "size", "is_unicode", "date",
    "declared", "declared_in", "has_references", "problems", "map", "always",
    "shape", "prefix", "number", "first_line", "last_line", "changes", "is_closed", "why", "title_line",
)  # fmt: skip


@dataclass(slots=True, eq=False, repr=False)
class Source:
    """It is filled in three steps: from its path, from its text, and from the whole project."""

    # From its path.
    path: str
    kind: str  # a key of KINDS
    stage: str = ""  # the stage that writes it; empty for a project-wide source
    kit: Kit = NONE  # its feature's
    feature: str = ""  # the path of its feature's folder
    origin: str = ""  # the name of the shared source that it was copied from
    loaded_by: tuple[str, ...] = ()  # the rules files that import it with `@path`, directly or not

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
    changes: list[str] = field(default_factory=list)  # the living spec's headings that it changes
    is_closed: bool = False  # a plan says that its work is over
    problems: list[tuple[int, str]] = field(default_factory=list)  # what could not be read, by line
    map: dict[str, Any] = field(default_factory=dict)  # what a traceability map holds

    # Of a decision record.
    shape: Shape = "record"
    prefix: str = ""  # of its ID, such as ADR, DEC or RFC; empty if nothing says
    number: str = ""  # as written
    entries: list["Source"] = field(default_factory=list)  # a log's
    first_line: int = 0  # an entry's; 0 for a whole file
    last_line: int = 0

    # Of a remembered rule, whose `title` is its whole text.
    why: str = ""
    title_line: int = 0

    # From the whole project: its feature's map, and the records that replace it.
    state: State = "recorded"
    state_from: str = ""  # map, frontmatter, body, inferred, successor or archive

    @property
    def traits(self) -> Kind:
        return KINDS[self.kind]

    @property
    def is_entry(self) -> bool:
        return self.first_line > 0

    @property
    def key(self) -> str:
        """What tells it from every other source."""
        return f"{self.path}:{self.first_line}" if self.is_entry else self.path

    @property
    def name(self) -> str:
        """What a record is cited as."""
        if self.number:
            name = f"{self.prefix or ADR}-{self.number}"
        else:
            name = self.key.rpartition("/")[2] if self.is_entry else own_name(self.path)
        return f"{self.origin}:{name}" if self.origin else name

    @property
    def short_title(self) -> str:
        """A record's title without its ID. One with no title goes by its file's name."""
        return without_id(self.title, self.number) or own_name(self.path)

    @property
    def series(self) -> str:
        """The folder or the log that a record is numbered in."""
        return self.path if self.is_entry else series_folder(self.path)

    def declares_change(self, section: str, living: "Source") -> bool:
        """Whether it says that it changes this section of that specification."""
        return living.kind == "spec" and not living.feature and section in self.changes

    def holds(self, line: int) -> bool:
        return not self.is_entry or self.first_line <= line <= self.last_line

    def part_at(self, line: int) -> "Source":
        """The entry that holds this line; else the file itself."""
        at = bisect_right(self.entries, line, key=lambda entry: entry.first_line)
        return self.entries[at - 1] if at and self.entries[at - 1].holds(line) else self

    @property
    def is_in_force(self) -> bool:
        return self.state in ("approved", "unstated")

    @property
    def approval_hash(self) -> str:
        """The hash that an approval is tied to. Ticking a box is progress, not an edit."""
        return self.unticked_hash or self.hash

    @property
    def is_retired(self) -> bool:
        return self.state in ("superseded", "rejected")


def is_draft(source: Source) -> bool:
    """Whether it still waits for the approval that would give it its place in the order."""
    return source.traits.needs_approval and not source.is_in_force


def standing(source: Source) -> int:
    """Of two sources that disagree, the lower wins. Drafts keep their order, below everything else."""
    authority = source.traits.authority
    if not authority or source.is_retired:
        return NO_AUTHORITY
    return authority + WEAKEST if is_draft(source) else authority
