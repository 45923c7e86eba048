"""What a piece of text is, given the headings and tags around it and the label before it."""

from typing import NamedTuple

from sdd.read.headings import IGNORE, SKIP, Meaning, read_heading

# Under "Decisions", a heading or label such as "API contract" is a topic, not a new kind of text.
TOPICS = frozenset(
    """goal user metric requirement criterion constraint contract pattern code_area evidence command
    finding""".split()
)
# These sections run long and general, so only what lies directly under them, or one heading down, is kept.
_SHALLOW = frozenset(("goal", "metric", "contract", "pattern", "code_area", "evidence"))
_CLOSED = frozenset(("risk", "rejected_option", "finding", "pending"))


class Scope(NamedTuple):
    meaning: Meaning | None
    title: str = ""  # the innermost heading, where it says more than its meaning
    depth: int = 1  # how many headings lie between the meaning and the text
    amendment: str = ""  # the heading of the amendment that the text belongs to


def is_topic(meaning: Meaning | None) -> bool:
    return meaning is not None and meaning.type in TOPICS and not meaning.role


def is_option(meaning: Meaning | None) -> bool:
    return meaning is not None and meaning.type == "rejected_option" and meaning.role in ("", "considered")


def read_scope(names: tuple[str, ...], default: Meaning | None, kind: str) -> Scope:
    if "<task>" in names:  # a decision that a task cites is not one that it makes
        return Scope(IGNORE)
    meaning, title, depth, amendment = default, "", 1, ""
    for name in names:
        found, title = read_heading(name)
        title = "" if name.startswith("<") else title
        if found is IGNORE or (is_option(meaning) and depth and found and not is_option(found)):
            return Scope(IGNORE)  # the second is an option's own pros and cons
        if found and not _keeps(meaning, found, kind):
            meaning, depth = meaning if is_option(meaning) and is_option(found) else found, 0
            amendment = name if found.role == "amendment" else amendment
        else:
            title, depth = title or (name if found else ""), depth + 1
    if meaning and amendment and meaning.type == "decision":
        meaning = Meaning("decision", "amendment" if kind == "adr" else "")
    if meaning and depth > 1 and (meaning.type in _SHALLOW or is_option(meaning)):
        meaning = SKIP if is_option(meaning) else None
    return Scope(meaning, title, depth, amendment)


def _keeps(outer: Meaning | None, inner: Meaning, kind: str) -> bool:
    """Whether the outer meaning holds against a heading inside it."""
    if outer is None:
        return False
    background = outer is SKIP and kind == "adr"
    return outer.role in ("spec_lock", "reference") or (
        is_topic(inner) and (outer.type == "decision" or background)
    )


def retypes(label: Meaning, around: Meaning | None, top_item: bool) -> bool:
    """Whether a label such as `**Risk:**` decides what its text is."""
    if around is None:
        return True
    if around is SKIP:
        return label.type in ("decision", "rejected_option", "risk", "constraint")
    if around.role == "spec_lock":
        return label.role == "out_of_scope"
    if label in (SKIP, IGNORE):  # in a list of requirements, "Status:" is a subject like any other
        return not top_item or around.type in ("decision", *_CLOSED)
    return not (is_topic(label) and around.type in ("decision", *_CLOSED))
