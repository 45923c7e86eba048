"""Checks on architecture decision records."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from sdd.checks.findings import Finding, Rule
from sdd.checks.outline import locate, outline
from sdd.learnings.index import Index
from sdd.sources.markdown import Block, parse
from sdd.sources.model import Feature, Source
from sdd.sources.relations import RELATIONS

DUPLICATE = Rule(
    "adr-number-duplicate",
    "error",
    "Two ADRs in one folder have the same number, so a citation cannot tell them apart.",
    "Give the newer one the next free number, and update what cites it.",
)
NO_STATUS = Rule(
    "adr-status-unknown",
    "warning",
    "An ADR has no status that sdd knows, so it does not count as accepted.",
    "Add a line such as `Status: Accepted` (or Proposed, Rejected, Superseded by N).",
)
BROKEN_LINK = Rule(
    "adr-link-broken",
    "warning",
    "An ADR supersedes or amends one that does not exist, or says that such a one replaces it.",
    "Correct the number or the link.",
)
UNFILLED = Rule(
    "adr-unfilled",
    "warning",
    "An accepted ADR has an empty Decision, or a required section that holds only its guide comment.",
    "Write the section, or set the status back to Proposed.",
)
RULES = (DUPLICATE, NO_STATUS, BROKEN_LINK, UNFILLED)
_DECISION = ("decision", "decisão")
_MAY_BE_UNFILLED = re.compile(rf"<!--|# (?:{'|'.join(_DECISION)})\s*+(?:#|\Z)", re.I)  # spares most a parse


def check(index: Index, features: list[Feature]) -> Iterator[Finding]:
    chosen = {"", *(feature.path for feature in features)}
    adrs = [adr for adr in index.adrs.all if adr.feature in chosen]
    yield from _duplicates(index, adrs)
    for adr in adrs:
        if adr.state == "unknown":
            yield NO_STATUS.at(adr.path, 1, "its status is missing or not understood")
        if adr.state == "approved":
            for heading in unfilled(index.project.read(adr.path)):
                yield UNFILLED.at(adr.path, heading.line, f'it is accepted, but "{heading.text}" is empty')
        for link in RELATIONS:
            for reference, line in adr.facts.get(link, ()):
                if not index.adrs.resolve(reference, adr.path):
                    message = f"{link.replace('_', ' ')} {reference}, and there is no such ADR"
                    yield BROKEN_LINK.at(adr.path, line, message)


def unfilled(text: str) -> list[Block]:
    """The headings of the sections that an ADR needs, and has left empty."""
    if not _MAY_BE_UNFILLED.search(text):
        return []
    needed = [
        section for section in outline(text) if section.required or section.heading.lower() in _DECISION
    ]
    return [filled.heading for filled in locate(parse(text), needed) if filled.heading and filled.is_empty]


def _duplicates(index: Index, adrs: list[Source]) -> Iterator[Finding]:
    alike = defaultdict(list)
    for adr in adrs:
        if number := index.adrs.number(adr.path):
            alike[posixpath.dirname(adr.path), int(number)].append(adr.path)
    for (_, shared), (first, *others) in alike.items():
        for path in others:
            yield DUPLICATE.at(path, 1, f"number {shared} is also that of {first}")
