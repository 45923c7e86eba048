"""The kinds of source, from `knowledge/kinds.toml`."""

from typing import NamedTuple

from sdd.core.knowledge import table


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
