"""What a change to a living specification says that it changes."""

from sdd.knowledge.words import Words
from sdd.read.document import Document
from sdd.read.prose import plain
from sdd.read.status import name_of

_MODIFIED = Words("headings.modified")


def modified_sections(document: Document) -> list[str]:
    """The headings of the requirements that it gives a new text."""
    headings = (block for block in document.blocks if block.kind == "heading")
    return [
        plain(each.text)[:80] for each in headings if any(name_of(name) in _MODIFIED for name in each.scope)
    ]
