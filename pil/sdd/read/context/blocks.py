"""The blocks of a CONTEXT.md, known by their tags or else by their headings."""

import re
from functools import lru_cache
from itertools import filterfalse

from sdd.core.knowledge.words import Phrase
from sdd.core.text import fold, words
from sdd.read.model.document import Block

# Only the agent's discretion exempts: "Manager's discretion" is a subject like any other.
DISCRETION = (
    "(?:{left_to} )?(?:(?:{the} )?(?:(?:{agent}(?: s)?|{agents}) )?{discretion}|{discretion_of} {of} {agent})"
)
# In their written order, each with the headings that stand for it in a file without tags.
BLOCKS = {
    "domain": Phrase("{domain_heading}"),
    "spec_lock": Phrase(".*{spec_lock_heading} spec md"),
    "decisions": Phrase(r"(?:\w+ ){0,3}{decision}(?: .*)?", DISCRETION),
    "canonical_refs": Phrase("{references_heading}"),
    "code_context": Phrase("{code_heading}"),
    "specifics": Phrase("{specifics_heading}"),
    "deferred": Phrase("{deferred_heading}", "{deferred} (?:{to}|{in}) .*"),
}
_BEFORE_WORDS = re.compile(r"^[\W\d]+")
_NOTHING = Phrase(
    r"[\W_]{0,4}(?:{empty}(?: ?[^\w\s]|$)|{empty_opening}"
    r"|(?:{none}|{without}) (?:\w+ ){0,2}(?:{decision}|{idea}))"
)


def scope_of(block: Block) -> tuple[str, ...]:
    """The headings and tags around a block. A heading stands in its own section."""
    return (*block.scope, block.text) if block.kind == "heading" else block.scope


def block_name(tag: str) -> str:
    return tag.strip("<>").replace("-", "_")


@lru_cache(maxsize=4096)
def heading_words(heading: str) -> str:
    """A heading without its numbering, emoji, accents or a remark that follows it."""
    title = re.split(r" [(—–-]", _BEFORE_WORDS.sub("", heading[:200]))[0]
    return " ".join(filterfalse(str.isdigit, words(title)))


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
    named = [name for each in headings for name in BLOCKS if BLOCKS[name].fullmatch(heading_words(each))]
    found = next(filter(BLOCKS.__contains__, tags + named), "")
    return "deferred" if found == "decisions" and "deferred" in named else found
