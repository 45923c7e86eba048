"""What a piece of text inherits from the headings, tags and labels above it."""

import re
from typing import NamedTuple

from sdd.core.knowledge.words import Words
from sdd.core.redact import redact
from sdd.core.text import fold
from sdd.read import kits
from sdd.read.headings import ABOUT_OPTION, IGNORE, MEANINGS, NONE, SKIP, Meaning, read_heading
from sdd.read.model.ids import leading_id
from sdd.read.model.source import Source
from sdd.read.passages.markup import unmarked
from sdd.read.prose import clip
from sdd.read.terms import terms

LEAD = 160  # characters of one heading or lead-in
# Under "Decisions", a heading or label such as "API contract" is a topic, not a new kind of text.
_TOPICS = """goal user metric requirement criterion constraint contract pattern code_area evidence command
    finding""".split()
# These sections run long and general, so they type only what lies under them directly, or one heading down.
_SHALLOW = ("goal", "metric", "contract", "pattern", "code_area", "evidence")
_KEEP_THEIR_TOPICS = ("decision", "risk", "option", "rejected_option", "finding", "pending")
_RETIRED = Words("states.superseded")
_QUALIFIER = re.compile(r"[(\[]([^()\[\]]{1,60})[)\]]| [—–-] (\w+)$")
_NUMBER = re.compile(r"(\d{1,2}(?:\.\d{1,2}){0,2})[.)]? ")
_NUMBERING = re.compile(r"^(?:\d+[.)]|\d+(?:\.\d+)+\.?) ")


class Place(NamedTuple):
    """The fields from `section` on are those of a Passage."""

    meaning: Meaning = NONE
    depth: int = 1  # how many headings lie between the one that gave the meaning and the text
    title: str = ""  # what the nearest heading says beyond its meaning: "Lost mail" of "Risk 2: Lost mail"
    opener: str = ""  # the lead-in that a summary needs to stand alone
    is_retired: bool = False
    section: str = ""
    lead: tuple[str, ...] = ()
    amendment: str = ""
    part: str = ""
    around: str = ""


def under_heading(outer: Place, name: str, source: Source) -> Place:
    """`name` is a heading or a `<tag>` inside `outer`."""
    found, title = read_heading(name)
    if key := kits.headings(source.kind).get(name.lower()):
        found, title = MEANINGS[key], ""
    if name in kits.tags("task"):  # a decision that a task cites is not one that it makes
        found = IGNORE
    meaning, depth = _meaning_under(outer, found, source)
    if depth:
        title = title or name
    amendment = name if meaning.role == "amendment" and not depth else outer.amendment
    if amendment and meaning.type == "decision":
        meaning = Meaning("decision", "amendment" if source.traits.is_record else "")
    heading = unmarked(name)
    if heading != name:  # dropping markup can put a secret back together
        heading = redact(heading)
    place = outer._replace(meaning=meaning, depth=depth, title="", amendment=amendment, section=heading[:80])
    if is_tag(name):
        return place
    return place._replace(
        title=unnumbered(unmarked(title)),
        is_retired=outer.is_retired or _is_retired(heading),
        lead=(*_lead_kept(outer, title), clip(unnumbered(heading), LEAD).rstrip(":：")),
        part=part_named(heading) or outer.part,
        around=" ".join([outer.around, *terms(heading, source.language)]),
    )


def under_label(place: Place, label: Meaning | None, is_top_item: bool) -> Meaning:
    """What a paragraph is that opens with a label such as `**Risk:**`."""
    around = place.meaning
    if label is None or around in (IGNORE, ABOUT_OPTION):
        return around
    if around is SKIP:
        retypes = label.type in ("decision", "option", "rejected_option", "risk", "constraint")
    elif around.role == "spec_lock":
        retypes = label.role == "out_of_scope"
    elif label in (SKIP, IGNORE):  # in a list of requirements, "Status:" is a subject like any other
        retypes = not is_top_item or around is NONE or around.type in _KEEP_THEIR_TOPICS
    else:
        retypes = not (is_topic(label) and around.type in _KEEP_THEIR_TOPICS)
    return label if retypes else around


def is_topic(meaning: Meaning) -> bool:
    return meaning.type in _TOPICS and not meaning.role


def is_option(meaning: Meaning) -> bool:
    return meaning.type in ("option", "rejected_option") and not meaning.role


def is_tag(name: str) -> bool:
    return name.startswith("<") and name.find(">") == len(name) - 1


def part_named(heading: str) -> str:
    """The ID or number by which a section is cited, as in "ADR-4 D7" or "ADR-4 §3.2"."""
    numbered = _NUMBER.match(heading)
    return leading_id(heading) or (numbered[1] if numbered else "")


def unnumbered(title: str) -> str:
    return _NUMBERING.sub("", title)


def _meaning_under(outer: Place, found: Meaning | None, source: Source) -> tuple[Meaning, int]:
    """The meaning inside a heading that by itself means `found`, and its depth."""
    meaning, deeper = outer.meaning, outer.depth + 1
    if meaning in (IGNORE, ABOUT_OPTION):
        return meaning, deeper
    if is_option(meaning) and outer.depth:  # such as one option's pros and cons
        return ABOUT_OPTION, deeper
    if is_option(meaning) and found and found.type == "option":
        return meaning, 0
    if found and (found is IGNORE or not _holds_against(meaning, found, source)):
        return found, 0
    if meaning.type in _SHALLOW and outer.depth:
        return NONE, deeper
    return meaning, deeper


def _holds_against(outer: Meaning, inner: Meaning, source: Source) -> bool:
    """Whether the outer meaning holds under a heading that has another."""
    if outer.role in ("spec_lock", "reference", "removed"):
        return True
    return is_topic(inner) and (outer.type == "decision" or (outer is SKIP and source.traits.is_record))


def _lead_kept(outer: Place, title: str) -> tuple[str, ...]:
    """The outer headings that a quote still needs under an inner one."""
    meaning = outer.meaning
    is_not_chosen = meaning in (ABOUT_OPTION, IGNORE) or meaning.type in ("option", "rejected_option")
    if is_not_chosen or outer.is_retired or meaning.role in ("prohibition", "removed", "question"):
        return outer.lead
    return outer.lead[-1:] if outer.title and not title else ()  # "Cons" needs to say of what


def _is_retired(heading: str) -> bool:
    """As "Decision (v1, deprecated)" is, and "Remove deprecated calls" is not."""
    qualifiers = (match[1] or match[2] for match in _QUALIFIER.finditer(heading))
    return any(_RETIRED.opens(fold(part).strip()) for text in qualifiers for part in text.split(","))
