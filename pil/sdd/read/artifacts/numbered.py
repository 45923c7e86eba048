"""Numbers in place of IDs: criterion 1 of "Requirement 2" is cited as `Requirements: 2.1`."""

import re

from sdd.core.knowledge.words import as_written
from sdd.read.model.document import Document
from sdd.read.model.passage import Passage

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


def with_numbers(passages: list[Passage], document: Document) -> list[Passage]:
    """Each criterion with its number as its ID."""
    numbers = {}
    for block in document.blocks:
        heading = next(filter(None, map(HEADING.match, block.scope)), None)
        if heading and block.kind == "item" and block.parent < 0 and block.info.isdecimal():
            numbers[block.line] = f"{heading[1]}.{block.info}"
    return [
        each._replace(ref=each.ref or numbers.get(each.line, "")) if each.type == "criterion" else each
        for each in passages
    ]
