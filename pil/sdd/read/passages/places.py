"""What a piece of text inherits from the headings, tags, labels and IDs above it."""

import re
from functools import lru_cache
from typing import NamedTuple

from sdd.core.knowledge import table
from sdd.core.knowledge.words import Words
from sdd.core.redact import redact
from sdd.core.text import fold
from sdd.read.model import kits
from sdd.read.model.ids import leading_id, part_named
from sdd.read.model.source import Kind
from sdd.read.passages.outline import Node, unmarked
from sdd.read.text.headings import (
    ABOUT_OPTION,
    CONSEQUENCES,
    IGNORE,
    MEANINGS,
    NONE,
    SKIP,
    Meaning,
    read_heading,
)
from sdd.read.text.prose import clip, sentences
from sdd.read.text.terms import joined_terms

LEAD = 160  # characters of one heading or lead-in
OPTIONS = (Meaning("option"), Meaning("rejected_option"))
# These sections run long and general, so they type only what lies under them directly, or one heading down.
_SHALLOW = ("goal", "metric", "contract", "pattern", "code_area", "evidence")
# Under a decision or a risk, a heading or label such as "API contract" is a topic, not a new kind of text.
TOPICS = set(
    map(Meaning, (*_SHALLOW, "user", "requirement", "criterion", "constraint", "command", "finding"))
)
_CLOSED = ("decision", "risk", "option", "rejected_option", "finding", "pending")
# An inner heading that only says less than the outer one, as "Option 2" does under "Rejected options".
_STAYS = {(OPTIONS[1], OPTIONS[0]), (MEANINGS["amendment"], MEANINGS["decision"])}
_ID_TYPES = {prefix: Meaning(type) for type, prefixes in table("files")["ids"].items() for prefix in prefixes}
_RETIRED = Words("states.superseded")
_BAD_BECAUSE = re.compile(rf"{Words('wording.bad').pattern}, {Words('wording.because').pattern} ", re.I)
_QUALIFIER = re.compile(r"[(\[]([^()\[\]]{1,60})[)\]]| [—–-] (\w+)$")
_NUMBERING = re.compile(r"^(?:\d+[.)]|\d+(?:\.\d+)+\.?) ")


class Place(NamedTuple):
    """The fields from `section` on are those of a Passage."""

    kind: Kind  # of the source
    language: str
    meaning: Meaning
    depth: int = 1  # how many headings lie between the one that gave the meaning and the text
    title: str = ""  # what a summary opens with: "Lost mail" under "Risk 2: Lost mail", or a lead-in
    is_retired: bool = False
    section: str = ""
    lead: tuple[str, ...] = ()
    part: str = ""
    around: str = ""


@lru_cache(maxsize=4096)  # the files of one kit have the same headings
def under_heading(outer: Place, name: str) -> Place:
    """`name` is a heading or a `<tag>` inside `outer`."""
    found, title = read_heading(name)
    if key := kits.headings(outer.kind.name).get(name.lower()):
        found, title = MEANINGS[key], ""
    if name in kits.tags("task"):  # a decision that a task cites is not one that it makes
        found = IGNORE
    if found is MEANINGS["amendment"] and not outer.kind.is_record:
        found = MEANINGS["decision"]
    meaning, depth = _meaning_under(outer, found, meaning_of_id(leading_id(title)))
    heading = unmarked(name)
    if heading != name:  # dropping markup can put a secret back together
        heading = redact(heading)
    if name.startswith("<") and name.find(">") == len(name) - 1:
        return outer._replace(meaning=meaning, depth=depth, title="", section=heading[:80])
    return Place(
        outer.kind,
        outer.language,
        meaning,
        depth,
        title=unnumbered(unmarked(title or name) if depth else unmarked(title)),
        is_retired=outer.is_retired or _is_retired(heading),
        section=heading[:80],
        lead=(*_lead_kept(outer, title), _as_lead(heading)),
        part=part_named(heading) or outer.part,
        around=f"{outer.around} {joined_terms(heading, outer.language)}",
    )


def under_node(place: Place, node: Node, title: str = "") -> Place:
    """The place of the items under a lead-in. Of a long one, they keep one sentence."""
    said = [node.plain] if len(node.plain) <= LEAD else sentences(node.plain)
    return place._replace(
        title=title,
        lead=(*place.lead, _as_lead(said[-1 if node.leads_in else 0])),
        part=node.ref or place.part,
        around=f"{place.around} {joined_terms(node.plain[-200:], place.language)}",
    )


def at_node(place: Place, node: Node) -> tuple[Place, str]:
    """With what a node's label, ID, columns or strike say of it; and its text without such a label."""
    meaning, own = place.meaning, node.plain
    if node.block.cells:
        meaning = _meaning_of_row(place, node)
    elif node.meaning is not NONE and _label_holds(meaning, node):
        meaning, own = node.meaning, unmarked(node.after_label)
    if meaning is CONSEQUENCES and _BAD_BECAUSE.match(own):
        meaning = MEANINGS["drawback"]
    if node.ref and (meaning is NONE or (meaning in TOPICS and meaning.type not in ("finding", "evidence"))):
        meaning = meaning_of_id(node.ref) or meaning
    if node.text.lstrip("*").startswith("~~"):
        place = place._replace(is_retired=True)
    return place if meaning is place.meaning else place._replace(meaning=meaning), own


def meaning_of_id(ref: str) -> Meaning | None:
    """An ID such as RF-01 types its text wherever it stands."""
    return _ID_TYPES.get(ref.partition("-")[0].rstrip("0123456789."))


def unnumbered(title: str) -> str:
    return _NUMBERING.sub("", title)


def _meaning_under(outer: Place, found: Meaning | None, by_id: Meaning | None) -> tuple[Meaning, int]:
    """The meaning inside a heading, and its depth. The heading's words say `found`, and its ID `by_id`."""
    meaning, deeper = outer.meaning, outer.depth + 1
    if meaning in (IGNORE, ABOUT_OPTION):
        return meaning, deeper
    if meaning in OPTIONS and outer.depth:  # such as one option's pros and cons
        return ABOUT_OPTION, deeper
    if by_id:
        return meaning if meaning.type == by_id.type else by_id, 0
    if (meaning, found) in _STAYS:
        return meaning, 0
    if found and not _holds_against(outer, found):
        return found, 0
    return NONE if meaning.type in _SHALLOW and outer.depth else meaning, deeper


def _holds_against(outer: Place, inner: Meaning) -> bool:
    """Whether the outer meaning holds under a heading that has another."""
    if outer.meaning.role in ("spec_lock", "reference", "removed"):
        return inner is not IGNORE
    is_context = outer.meaning is SKIP and outer.kind.is_record
    return inner in TOPICS and (outer.meaning.type == "decision" or is_context)


def _label_holds(around: Meaning, node: Node) -> bool:
    """Whether a label such as `**Risk:**` decides what its text is."""
    label = node.meaning
    if around in (IGNORE, ABOUT_OPTION):
        return False
    if around is SKIP:
        return label.type in ("decision", "option", "rejected_option", "risk", "constraint")
    if around.role == "spec_lock":
        return label.role == "out_of_scope"
    if label in (SKIP, IGNORE) and node.block.kind == "item" and node.block.level == 1:
        return around is NONE or around.type in _CLOSED  # among requirements, "Status:" is a subject
    return label == around or not (label in TOPICS and around.type in _CLOSED)


def _meaning_of_row(place: Place, row: Node) -> Meaning:
    if place.meaning is NONE:
        columns = (read_heading(name)[0] or NONE for name in row.block.header[:2])
        return next((column for column in columns if column.type in ("decision", "risk")), NONE)
    is_detail = place.meaning.type in ("goal", "contract", "pattern") and place.depth
    return NONE if is_detail else place.meaning  # fields and settings mean little without their table


def _lead_kept(outer: Place, title: str) -> tuple[str, ...]:
    """The outer headings that a quote still needs under an inner one."""
    meaning = outer.meaning
    is_not_chosen = meaning.type in (ABOUT_OPTION.type, IGNORE.type, "option", "rejected_option")
    if is_not_chosen or outer.is_retired or meaning.role in ("prohibition", "removed", "question"):
        return outer.lead
    return outer.lead[-1:] if outer.title and not title else ()  # "Cons" needs to say of what


def _as_lead(text: str) -> str:
    return clip(unnumbered(text), LEAD).rstrip(":：")


def _is_retired(heading: str) -> bool:
    """As "Decision (v1, deprecated)" is, and "Remove deprecated calls" is not."""
    qualifiers = ",".join(map("".join, _QUALIFIER.findall(heading)))
    return any(_RETIRED.opens(part.strip()) for part in fold(qualifiers).split(","))
