"""The blocks of a CONTEXT.md, known by their tags or else by their headings."""

import re
from functools import lru_cache

from sdd.core.knowledge.phrases import Phrase
from sdd.core.text import fold, words

# In their written order, each with the headings that stand for it in a file without tags.
BLOCKS = {
    "domain": Phrase("{domain_heading}"),
    "spec_lock": Phrase(".*{spec_lock_heading} spec md"),
    "decisions": Phrase(r"(?:\w+ ){0,3}{decision}(?: .*)?"),
    "canonical_refs": Phrase("{references_heading}"),
    "code_context": Phrase("{code_heading}"),
    "specifics": Phrase("{specifics_heading}"),
    "deferred": Phrase("{deferred_heading}", "{deferred} (?:{to}|{in}) .*"),
}
# Only the agent's discretion exempts: "Manager's discretion" is a subject like any other.
DISCRETION = (
    "(?:{left_to} )?(?:(?:{the} )?(?:(?:{agent}(?: s)?|{agents}) )?{discretion}|{discretion_of} {of} {agent})"
)
_NOTHING = Phrase(
    r"[\W_]{0,4}(?:{empty}(?: ?[^\w\s]|$)|{empty_opening}"
    r"|(?:{none}|{without}) (?:\w+ ){0,2}(?:{decision}|{idea}))"
)


def block_name(tag: str) -> str:
    return tag.strip("<>").replace("-", "_")


@lru_cache(maxsize=4096)
def heading_words(heading: str) -> str:
    """A heading without its numbering, emoji, accents or a remark that follows it."""
    for part in re.split(r" [(—–-]", heading[:200]):
        if said := [word for word in words(part) if not word.isdigit()]:
            return " ".join(said)
    return ""


def is_discretion(heading: str) -> bool:
    return bool(Phrase(DISCRETION).fullmatch(heading_words(heading)))


def is_deferred(heading: str) -> bool:
    return bool(BLOCKS["deferred"].fullmatch(heading_words(heading)))


def says_nothing(text: str) -> bool:
    """`None`, or another way to say that a block is empty on purpose."""
    return bool(_NOTHING.match(fold(text[:100]).replace("_", "*")))


@lru_cache(maxsize=1000)
def block_of(scope: tuple[str, ...], title: str) -> str:
    """The block that a place belongs to: by its innermost tag, else by its outermost telling heading."""
    tags = [block_name(name) for name in reversed(scope) if name.startswith("<")]
    # A title such as "Phase 3: Record decisions" names the feature, and no block.
    headings = [name for name in scope if name != title or heading_words(name).count(" ") < 2]
    found = next(filter(BLOCKS.__contains__, [*tags, *map(_block_headed, headings)]), "")
    return "deferred" if found == "decisions" and any(map(is_deferred, headings)) else found


def _block_headed(heading: str) -> str:
    if is_discretion(heading):
        return "decisions"
    return next((name for name, phrase in BLOCKS.items() if phrase.fullmatch(heading_words(heading))), "")
