"""The blocks of a CONTEXT.md, known by their tags or else by their headings."""

import re

from sdd.core.knowledge.phrases import Phrase, expand
from sdd.core.text import fold, words

# In their written order, each with the headings that stand for it in a file without tags.
BLOCKS = {
    "domain": expand("{domain_heading}"),
    "spec_lock": expand(".*{spec_lock_heading} spec md"),
    "decisions": expand(r"(?:\w+ ){0,3}{decision}(?: .*)?"),
    "canonical_refs": expand("{references_heading}"),
    "code_context": expand("{code_heading}"),
    "specifics": expand("{specifics_heading}"),
    "deferred": expand("{deferred_heading}|{deferred} (?:{to}|{in}) .*"),
}
# Only the agent's discretion exempts: "Manager's discretion" is a subject like any other.
DISCRETION = expand(
    "(?:{left_to} )?(?:(?:{the} )?(?:(?:{agent}(?: s)?|{agents}) )?{discretion}|{discretion_of} {of} {agent})"
)
_NOTHING = Phrase(
    r"[\W_]{0,4}(?:{empty}(?: ?[^\w\s]|$)|{empty_opening}"
    r"|(?:{none}|{without}) (?:\w+ ){0,2}(?:{decision}|{idea}))"
)


def block_name(tag: str) -> str:
    return tag.strip("<>").replace("-", "_")


def heading_words(heading: str) -> str:
    """A heading without its numbering, emoji, accents or a remark that follows it."""
    parts = (words(part) for part in re.split(r" [(—–-]", heading[:200]))
    return next(filter(None, (" ".join(word for word in part if not word.isdigit()) for part in parts)), "")


def is_discretion(heading: str) -> bool:
    return bool(re.fullmatch(DISCRETION, heading_words(heading)))


def is_deferred(heading: str) -> bool:
    return bool(re.fullmatch(BLOCKS["deferred"], heading_words(heading)))


def says_nothing(text: str) -> bool:
    """`None`, or another way to say that a block is empty on purpose."""
    return bool(_NOTHING.match(fold(text[:100]).replace("_", "*")))


def section_of(scope: tuple[str, ...], title: str) -> str:
    """The block that a place belongs to: by its innermost tag, else by its outermost telling heading."""
    found = next((block_name(s) for s in reversed(scope) if s[:1] == "<" and block_name(s) in BLOCKS), "")
    for heading in (name for name in scope if name[:1] != "<"):
        said = heading_words(heading)
        if found in ("", "decisions") and is_deferred(heading):
            return "deferred"
        if not found and (heading != title or len(said.split()) < 3):
            found = next((name for name, pattern in BLOCKS.items() if re.fullmatch(pattern, said)), "")
            found = found or ("decisions" if is_discretion(heading) else "")
    return found
