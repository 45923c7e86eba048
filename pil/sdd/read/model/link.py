"""What a source, or one of its statements, points to."""

from typing import Literal, NamedTuple

# The first seven point to an ADR, as it is written: by its number or its file.
# "affects" is a glob that a source declares, or leaves out with a leading `!`.
# "enforces" is a glob of a record's rule for code, or is empty for a rule without one.
# "mentions" is a path anywhere in a record.
# "names" is a file, folder or glob in a statement's text.
Relation = Literal[
    "cites",
    "supersedes",
    "superseded_by",
    "amends",
    "amended_by",
    "departs",
    "departs_in_part",
    "affects",
    "enforces",
    "mentions",
    "names",
]
BETWEEN_RECORDS: tuple[Relation, ...] = ("superseded_by", "amended_by", "supersedes", "amends")


class Link(NamedTuple):
    path: str  # of the source that it stands in
    line: int  # where it first stands
    relation: Relation
    target: str
    times: int = 1
    statement: str = ""  # the ID of the statement that holds it, if one does
