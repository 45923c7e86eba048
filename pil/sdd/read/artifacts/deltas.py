"""What a change to a living specification says that it changes."""

import re

from sdd.core.knowledge.words import Words
from sdd.read.model.document import Document
from sdd.read.records.status import name_of
from sdd.read.text.prose import plain

_CHANGES = (Words("headings.modified"), Words("headings.removed"), Words("headings.renamed"))
_QUOTED_HEADING = re.compile(r"### ([^`\n]+)")  # as in "FROM: `### Requirement: Fee`"


def changed_sections(document: Document) -> list[str]:
    """The headings of the requirements that it modifies, removes or renames."""
    found = []
    for block in document.blocks:
        if not any(name_of(name) in words for name in block.scope for words in _CHANGES):
            continue
        if block.kind == "heading":
            found.append(block.text)
        else:
            found += _QUOTED_HEADING.findall(block.text)
    return [plain(heading)[:80] for heading in found]
