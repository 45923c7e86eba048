"""What a piece of text is, given the headings and tags around it and the label before it."""

from functools import lru_cache
from typing import NamedTuple

from sdd.read import kits
from sdd.read.headings import IGNORE, MEANINGS, SKIP, Meaning, read_heading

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


@lru_cache(maxsize=4096)
def read_scope(names: tuple[str, ...], default: Meaning | None, kind: str) -> Scope:
    if not kits.tags("task").isdisjoint(names):  # a decision that a task cites is not one that it makes
        return Scope(IGNORE)
    scope = Scope(default)
    for name in names:
        scope = _one_level_down(scope, name, kind)
        if scope.meaning is IGNORE and scope.depth == 0:
            return Scope(IGNORE)
    meaning = scope.meaning
    if meaning and scope.amendment and meaning.type == "decision":
        meaning = Meaning("decision", "amendment" if kind == "adr" else "")
    if scope.depth > 1 and is_option(meaning):
        meaning = SKIP
    elif scope.depth > 1 and meaning and meaning.type in _SHALLOW:
        meaning = None
    return scope._replace(meaning=meaning)


def _one_level_down(outer: Scope, name: str, kind: str) -> Scope:
    found, title = read_heading(name)
    if key := kits.headings(kind).get(name.lower()):
        found, title = MEANINGS[key], ""
    elif name.startswith("<"):
        title = ""
    is_about_option = is_option(outer.meaning) and outer.depth and found and not is_option(found)
    if found is IGNORE or is_about_option:  # such as its pros and cons
        return Scope(IGNORE, depth=0)
    if not found:
        return outer._replace(title=title, depth=outer.depth + 1)
    if _keeps(outer.meaning, found, kind):
        return outer._replace(title=title or name, depth=outer.depth + 1)
    amendment = name if found.role == "amendment" else outer.amendment
    if is_option(outer.meaning) and is_option(found):
        found = outer.meaning
    return Scope(found, title, 0, amendment)


def _keeps(outer: Meaning | None, inner: Meaning, kind: str) -> bool:
    """Whether the outer meaning holds against a heading inside it."""
    if outer is None:
        return False
    background = outer is SKIP and kind == "adr"
    return outer.role in ("spec_lock", "reference", "removed") or (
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
