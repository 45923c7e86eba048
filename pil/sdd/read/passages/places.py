"""What a piece of text inherits from the headings, tags, labels and IDs above it."""

import re
from typing import NamedTuple

from sdd.core.knowledge import table
from sdd.core.knowledge.words import Words
from sdd.core.redact import redact
from sdd.core.text import fold
from sdd.read import kits
from sdd.read.headings import ABOUT_OPTION, CONSEQUENCES, IGNORE, MEANINGS, NONE, SKIP, Meaning, read_heading
from sdd.read.model.ids import leading_id
from sdd.read.model.passage import TYPES
from sdd.read.model.source import Source
from sdd.read.passages.markup import unmarked
from sdd.read.passages.outline import Node
from sdd.read.prose import clip, sentences
from sdd.read.terms import terms

LEAD = 160  # characters of one heading or lead-in
# Under one of these, a heading or label such as "API contract" is a topic, not a new kind of text.
_CLOSED = ("decision", "risk", "option", "rejected_option", "finding", "pending")
# These sections run long and general, so they type only what lies under them directly, or one heading down.
_SHALLOW = ("goal", "metric", "contract", "pattern", "code_area", "evidence")
_TOPICS = (*_SHALLOW, "user", "requirement", "criterion", "constraint", "command", "finding")
_ID_TYPES = {prefix: Meaning(type) for type, prefixes in table("files")["ids"].items() for prefix in prefixes}
_RETIRED, _CHOSEN = Words("states.superseded"), Words("fields.chosen")
_BAD_BECAUSE = re.compile(rf"{Words('wording.bad').pattern}, {Words('wording.because').pattern} ", re.I)
_QUALIFIER = re.compile(r"[(\[]([^()\[\]]{1,60})[)\]]| [—–-] (\w+)$")
_NUMBER = re.compile(r"(\d{1,2}(?:\.\d{1,2}){0,2})[.)]? ")
_NUMBERING = re.compile(r"^(?:\d+[.)]|\d+(?:\.\d+)+\.?) ")


class Place(NamedTuple):
    """The fields from `section` on are those of a Passage."""

    source: Source
    meaning: Meaning
    depth: int = 1  # how many headings lie between the one that gave the meaning and the text
    title: str = ""  # what the nearest heading says beyond its meaning: "Lost mail" of "Risk 2: Lost mail"
    opener: str = ""  # the lead-in that a summary needs to stand alone
    is_retired: bool = False
    is_amendment: bool = False
    section: str = ""
    lead: tuple[str, ...] = ()
    part: str = ""
    around: str = ""

    @property
    def states(self) -> bool:
        """Whether text with this meaning is a statement, in this kind of source."""
        type = self.meaning.type
        return type in TYPES and type != "command" and type not in self.source.traits.never_states


def under_heading(outer: Place, name: str) -> Place:
    """`name` is a heading or a `<tag>` inside `outer`."""
    found, title = read_heading(name)
    if key := kits.headings(outer.source.kind).get(name.lower()):
        found, title = MEANINGS[key], ""
    if name in kits.tags("task"):  # a decision that a task cites is not one that it makes
        found = IGNORE
    heading = unmarked(name)
    if heading != name:  # dropping markup can put a secret back together
        heading = redact(heading)
    meaning, depth = _meaning_under(outer, found, meaning_of_id(leading_id(title)))
    is_amendment = outer.is_amendment or meaning.role == "amendment"
    if is_amendment and meaning.type == "decision":
        meaning = Meaning("decision", "amendment" if outer.source.traits.is_record else "")
    place = outer._replace(
        meaning=meaning, depth=depth, title="", is_amendment=is_amendment, section=heading[:80]
    )
    if name.startswith("<") and name.find(">") == len(name) - 1:
        return place
    return place._replace(
        title=unnumbered(unmarked(title or name) if depth or title else ""),
        is_retired=outer.is_retired or _is_retired(heading),
        lead=(*_lead_kept(outer, title), _as_lead(heading)),
        part=part_named(heading) or outer.part,
        around=" ".join([outer.around, *terms(heading, outer.source.language)]),
    )


def under_node(place: Place, node: Node) -> Place:
    """The place of the items under a lead-in. Of a long one, they keep one sentence."""
    said = [node.plain] if len(node.plain) <= LEAD else sentences(node.plain)
    return place._replace(
        lead=(*place.lead, _as_lead(said[-1 if node.leads_in else 0])),
        part=node.ref or place.part,
        around=" ".join([place.around, *terms(node.plain[-200:], place.source.language)]),
    )


def at_node(place: Place, node: Node) -> tuple[Place, str]:
    """With what a node's label, ID, columns or strike say of it; and its text without such a label."""
    meaning, own = place.meaning, node.plain
    if node.block.cells:
        meaning = _meaning_of_row(place, node)
    elif _label_holds(meaning, node):
        meaning = node.meaning
        if meaning.role != "amendment" and not _CHOSEN.opens(fold(node.label)):
            own = unmarked(node.after_label)
    if meaning is CONSEQUENCES and (bad := _BAD_BECAUSE.match(own)):
        meaning, own = MEANINGS["drawback"], own[bad.end() :]
    if node.ref and (meaning is NONE or (is_topic(meaning) and meaning.type not in ("finding", "evidence"))):
        meaning = meaning_of_id(node.ref) or meaning
    if node.text.lstrip("*").startswith("~~"):
        place = place._replace(is_retired=True)
    return place if meaning is place.meaning else place._replace(meaning=meaning), own


def meaning_of_id(ref: str) -> Meaning | None:
    """An ID such as RF-01 types its text wherever it stands."""
    return _ID_TYPES.get(ref.partition("-")[0].rstrip("0123456789."))


def is_topic(meaning: Meaning) -> bool:
    return meaning.type in _TOPICS and not meaning.role


def is_option(meaning: Meaning) -> bool:
    return meaning.type in ("option", "rejected_option") and not meaning.role


def part_named(heading: str) -> str:
    """The ID or number by which a section is cited, as in "ADR-4 D7" or "ADR-4 §3.2"."""
    numbered = _NUMBER.match(heading)
    return leading_id(heading) or (numbered[1] if numbered else "")


def unnumbered(title: str) -> str:
    return _NUMBERING.sub("", title)


def _meaning_under(outer: Place, found: Meaning | None, by_id: Meaning | None) -> tuple[Meaning, int]:
    """The meaning inside a heading, and its depth. The heading's words say `found`, and its ID `by_id`."""
    meaning, deeper = outer.meaning, outer.depth + 1
    if meaning in (IGNORE, ABOUT_OPTION):
        return meaning, deeper
    if is_option(meaning) and outer.depth:  # such as one option's pros and cons
        return ABOUT_OPTION, deeper
    if by_id:
        return meaning if meaning.type == by_id.type else by_id, 0
    if found and is_option(meaning) and found.type == "option":
        return meaning, 0
    if found and (found is IGNORE or not _holds_against(outer, found)):
        return found, 0
    return NONE if meaning.type in _SHALLOW and outer.depth else meaning, deeper


def _holds_against(outer: Place, inner: Meaning) -> bool:
    """Whether the outer meaning holds under a heading that has another."""
    if outer.meaning.role in ("spec_lock", "reference", "removed"):
        return True
    is_context = outer.meaning is SKIP and outer.source.traits.is_record
    return is_topic(inner) and (outer.meaning.type == "decision" or is_context)


def _label_holds(around: Meaning, node: Node) -> bool:
    """Whether a label such as `**Risk:**` decides what its text is."""
    label = node.meaning
    if label is NONE or around in (IGNORE, ABOUT_OPTION):
        return False
    if around is SKIP:
        return label.type in ("decision", "option", "rejected_option", "risk", "constraint")
    if around.role == "spec_lock":
        return label.role == "out_of_scope"
    if label in (SKIP, IGNORE) and node.block.kind == "item" and node.block.level == 1:
        return around is NONE or around.type in _CLOSED  # among requirements, "Status:" is a subject
    return label == around or not (is_topic(label) and around.type in _CLOSED)


def _meaning_of_row(place: Place, row: Node) -> Meaning:
    if place.meaning is NONE:
        columns = (read_heading(name)[0] or NONE for name in row.block.header[:2])
        return next((column for column in columns if column.type in ("decision", "risk")), NONE)
    is_detail = place.meaning.type in ("goal", "contract", "pattern") and place.depth
    return NONE if is_detail else place.meaning  # fields and settings mean little without their table


def _lead_kept(outer: Place, title: str) -> tuple[str, ...]:
    """The outer headings that a quote still needs under an inner one."""
    meaning = outer.meaning
    is_not_chosen = meaning in (ABOUT_OPTION, IGNORE) or meaning.type in ("option", "rejected_option")
    if is_not_chosen or outer.is_retired or meaning.role in ("prohibition", "removed", "question"):
        return outer.lead
    return outer.lead[-1:] if outer.title and not title else ()  # "Cons" needs to say of what


def _as_lead(text: str) -> str:
    return clip(unnumbered(text), LEAD).rstrip(":：")


def _is_retired(heading: str) -> bool:
    """As "Decision (v1, deprecated)" is, and "Remove deprecated calls" is not."""
    qualifiers = (match[1] or match[2] for match in _QUALIFIER.finditer(heading))
    return any(_RETIRED.opens(fold(part).strip()) for text in qualifiers for part in text.split(","))
