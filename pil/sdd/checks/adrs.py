"""Checks on architecture decision records."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from sdd.core.knowledge.words import Words
from sdd.core.text import fold
from sdd.index.index import Index
from sdd.read.artifact import Artifact
from sdd.read.document import Block
from sdd.read.model.feature import Feature
from sdd.read.model.finding import Finding, Term, Value, report
from sdd.read.model.formats import SUFFIX_PATTERN, is_markdown
from sdd.read.model.link import BETWEEN_RECORDS, Link
from sdd.read.model.source import Source

_LANGUAGE_TAG = re.compile(rf"([-_.])([a-z]{{2}}(?:[-_](?:[A-Za-z]{{2}}|Han[st]))?)({SUFFIX_PATTERN})$")
_ENDS_OF_NAMES = ("js", "ts", "py", "rs", "io", "ai", "sh")  # as in Node.js
_DECISION = Words("artifacts.decision")
# Spares most records a parse.
_MAY_BE_UNFILLED = re.compile(rf"<!--|# {_DECISION.as_written}\s*+(?:#|\Z)", re.I)


def check(index: Index, features: list[Feature]) -> Iterator[Finding]:
    chosen = {"", *(feature.path for feature in features)}
    adrs = [adr for adr in index.adrs.all if adr.feature in chosen and not adr.origin]
    yield from _duplicates(index, adrs)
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
            for link in index.links(adr, relation):
                if not index.adrs.resolve(link.target, adr.path):
                    yield _broken_link(index, link)


def _broken_link(index: Index, link: Link) -> Finding:
    renamed = index.adrs.resolve(index.adrs.number(link.target).lstrip("0"), link.path)
    values: dict[str, Value] = {"relation": Term(link.relation), "reference": link.target}
    if len(renamed) == 1:
        return report("adr-link-broken", link.path, link.line, "renamed", renamed=renamed[0].path, **values)
    return report("adr-link-broken", link.path, link.line, **values)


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


def _duplicates(index: Index, adrs: list[Source]) -> Iterator[Finding]:
    first_with: dict[tuple[str, int, str, str], Source] = {}
    for adr in adrs:
        if number := adr.number:
            key = (f"{adr.series} {adr.prefix}", int(number), _subnumber(adr, number), _language(index, adr))
            first = first_with.setdefault(key, adr)
            if first is not adr:
                yield report(
                    "adr-number-duplicate", adr.path, adr.first_line or 1, number=int(number), other=first.key
                )


def _subnumber(adr: Source, number: str) -> str:
    """The `a` of `12a` or the `1` of `12.1`. After a dash, it is a word unless the title has it too."""
    rest = posixpath.basename(adr.path).lower().partition(number)[2]
    if attached := re.match(r"([a-z]|\.\d+)[-_. ]", rest):
        return attached[1].lstrip(".")
    dashed = re.match(r"[-_]([a-z]|\d+)[-_. ]", rest)
    if not dashed:
        return ""
    yearly = re.fullmatch(r"20\d\d", number) and dashed[1].isdecimal()  # ADR-2024-001
    titled = re.search(rf"(?<!\d)0*{int(number)}[-_.]?{dashed[1]}[:. ]", adr.title, re.I)
    repeats_name = adr.title.lower() == number + posixpath.splitext(rest)[0]
    return dashed[1] if yearly or (titled and not repeats_name) else ""


def _language(index: Index, adr: Source) -> str:
    """A translation's tag: `pt-br` in `1-cache.pt-BR.md`, or in `1-cache_pt-BR.md` beside its original."""
    tagged = _LANGUAGE_TAG.search(adr.path)
    if not tagged:
        return ""
    separator, tag = tagged[1], tagged[2].lower()
    has_original = adr.path[: tagged.start()] + tagged[3] in index.sources
    return tag if has_original or (separator == "." and tag not in _ENDS_OF_NAMES) else ""
