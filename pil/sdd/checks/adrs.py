"""Checks on architecture decision records."""

import re
from collections import Counter
from collections.abc import Iterator
from operator import attrgetter

from sdd.core.knowledge.words import Words
from sdd.core.text import fold
from sdd.index.index import Index
from sdd.read.artifacts.artifact import Artifact
from sdd.read.model.document import Block
from sdd.read.model.feature import Feature
from sdd.read.model.finding import Finding, Term, report
from sdd.read.model.formats import is_markdown
from sdd.read.model.passage import BETWEEN_RECORDS
from sdd.read.model.record_names import own_name
from sdd.read.model.source import Source

_LANGUAGE_TAG = re.compile(r"[-_.][a-z]{2}(?:[-_](?:[A-Za-z]{2}|Han[st]))?$")
_SUBNUMBER = re.compile(r"(?:[-_]?[A-Za-z]|[-_.]\d+)(?![^\W_])")  # as in 12a, 12-b, 12.1 and 2024-001
_DECISION = Words("artifacts.decision")
# Spares most records a parse.
_MAY_BE_UNFILLED = re.compile(rf"<!--|# {_DECISION.as_written}\s*+(?:#|\Z)", re.I)


def check(index: Index, features: list[Feature]) -> Iterator[Finding]:
    chosen = {"", *(feature.path for feature in features)}
    adrs = [adr for adr in index.adrs.all if adr.feature in chosen and not adr.origin]
    yield from _duplicates(adrs)
    for unread in index.unread:
        yield from (report("adr-unread", path, 1) for path in unread.records)
    stated = Counter(adr.series for adr in adrs if adr.declared == "approved")
    unstated = Counter(adr.series for adr in adrs if adr.state == "unstated")
    for adr in adrs:
        lacks_status = adr.state == "unstated" and stated[adr.series] > unstated[adr.series]
        if adr.state == "unknown" or lacks_status:
            yield report("adr-status-unknown", adr.path, adr.first_line or 1)
        if adr.state == "approved" and not adr.is_entry:
            for heading in unfilled(index.project.read(adr.path), adr.path):
                yield report("adr-unfilled", adr.path, heading.line, heading=heading.text)
        for relation in BETWEEN_RECORDS:
            verb = Term(relation)
            for link in index.links(adr, relation):
                if not index.adrs.resolve(link.target, adr.path):
                    yield report("adr-link-broken", adr.path, link.line, relation=verb, reference=link.target)


def unfilled(text: str, path: str) -> list[Block]:
    """The headings of the sections that an ADR needs, and has left empty."""
    if not is_markdown(path):  # sdd has no template for it, so only its decision is asked for
        blocks = Artifact(text, path).blocks
        used = {name for block in blocks for name in block.scope}
        headings = (block for block in blocks if block.kind == "heading")
        return [block for block in headings if fold(block.text) in _DECISION and block.text not in used]
    if not _MAY_BE_UNFILLED.search(text):
        return []
    sections = Artifact(text, path, blank=text).sections
    needed = [section for section in sections if section.required or fold(section.name) in _DECISION]
    return [section.heading for section in needed if section.heading and section.is_empty]


def _duplicates(adrs: list[Source]) -> Iterator[Finding]:
    first_with: dict[tuple[object, ...], Source] = {}
    names = {own_name(adr.path) for adr in adrs}
    for adr in filter(attrgetter("number"), adrs):
        key = (adr.series, adr.prefix, int(adr.number), _subnumber(adr), _language(own_name(adr.path), names))
        if (first := first_with.setdefault(key, adr)) is not adr:
            line, number = adr.first_line or 1, int(adr.number)
            yield report("adr-number-duplicate", adr.path, line, number=number, other=first.key)


def _language(name: str, names: set[str]) -> str:
    """A translation's tag: `.pt-BR` in `1-cache.pt-BR`, or `_pt` in `1-cache_pt` beside its original."""
    tag = "".join(_LANGUAGE_TAG.findall(name))
    is_dotted = tag.startswith(".") and tag not in (".js", ".ts", ".py", ".rs", ".io", ".ai", ".sh")
    return tag if is_dotted or name.removesuffix(tag) in names else ""


def _subnumber(adr: Source) -> str:
    """A letter after a dash may be the word "a", so the title must have it too."""
    match = _SUBNUMBER.match(own_name(adr.path).partition(adr.number)[2])
    if not match or (match[0][1:].isalpha() and f"{match[0]}:" not in adr.title):
        return ""
    return match[0]
