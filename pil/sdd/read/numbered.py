"""Numbers in place of IDs: criterion 1 of "Requirement 2" is cited as `Requirements: 2.1`."""

import re

from sdd.core.knowledge.phrases import as_written
from sdd.read.document import Document
from sdd.read.draft import Draft

HEADING = re.compile(as_written("requirement") + r" (\d{1,3})\b")
CRITERION = re.compile(r"\d{1,3}\.\d{1,3}")
_CITING = re.compile(as_written("requirement") + r"[\W_]{1,4}(\d[\d., –-]{0,300})")
_RUN = re.compile(r"(\d{1,3})(?:\.(\d{1,3})(?: ?[–-] ?(?:\1\.)?(\d{1,2})(?!\.?\d))?)?")


def cited_numbers(text: str) -> list[str]:
    """With ranges such as `2.1-2.3` spelled out."""
    numbers = []
    for requirement, first, last in _RUN.findall(" ".join(_CITING.findall(text))):
        if first:
            numbers += [f"{requirement}.{each}" for each in range(int(first), int(last or first) + 1)]
        else:
            numbers.append(requirement)
    return numbers


def number(drafts: list[Draft], document: Document) -> None:
    """Give each criterion its number, and each task those that it cites."""
    by_line = {}
    for block in document.blocks:
        heading = next(filter(None, map(HEADING.match, block.scope)), None)
        if heading and block.kind == "item" and block.parent < 0 and block.info.isdecimal():
            by_line[block.line] = f"{heading[1]}.{block.info}"
    for draft in drafts:
        if draft.type == "criterion":
            draft.ref = draft.ref or by_line.get(draft.line, "")
        elif draft.type == "task":
            draft.cites = cited_numbers(draft.whole)
