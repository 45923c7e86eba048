"""Finding IDs in a sentence, with their places, so that the words around them can be judged.

`sources.ids` must tell IDs from all other prose, so it knows few forms. What is found here only counts if a
document declares it, so this takes every form that people give a decision, such as D-LEDGER-SUM.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sdd.core.text import natural_key
from sdd.knowledge.phrases import as_written

_SEGMENT = r"-(?!D-\d)[A-Z\d][A-Za-z\d]{0,20}+(?:\.\d{1,3}+){0,3}+"
ID = (
    rf"(?:(?:[A-Z]{{1,12}}+\d{{0,3}}+(?:\.\d{{1,2}}+)?[a-z]?|d(?=-\d))(?:(?:-[a-z]{{1,20}}+){{1,3}}(?=-\d))?"
    rf"(?:{_SEGMENT}){{1,5}}+|[A-Z]{{1,4}}+\d{{1,4}}+[a-z]?(?:\.\d{{1,3}}+)?)(?![^\W_])"
)
_ID = re.compile(rf"(?<![^\W_])(?<![^\W_]-){ID}")
_NUMBER = r"\d{1,4}[a-z]?(?![\w%]|[.-]\d)"
_THROUGH = as_written("through")
_RANGE = re.compile(
    rf"[*`]{{0,2}}(?:(?: ?(?:\.{{2,3}}|…|–) ?|-| (?:{_THROUGH}|{as_written('to')}) )[*`]{{0,2}}(?P<id>{ID})"
    rf"|(?:\.{{2,3}}|…|–| {_THROUGH} )(?P<number>{_NUMBER}))"
)
_SIBLING = re.compile(rf"/({_NUMBER})")
_LAST_PART = re.compile(r"(?:\d{1,4}[a-z]?)$")
_JOINER = re.compile(rf"[\s,/&+*`]{{0,8}}(?:{as_written('and')}[\s*`]{{1,4}})?")
_PHASE = rf"(?:{as_written('units.phase')}[ -]|{as_written('units.feature')} (?=\d{{3}}\b))(\d[\d.]{{0,8}}?)"
_FROM = as_written("from")
_KIND = "|".join(map(as_written, ("context", "locked", "decision", "requirement")))
_BEFORE_ID = rf"[\s`*§→(/:#]{{1,6}}(?:(?:{_KIND})[\s`*]{{1,4}}){{0,2}}$"
_OWNER_BEFORE = re.compile(
    rf"(?:{_PHASE}(?:['’]s)?|(?<![\w.])(\d[\d.]{{0,8}})-CONTEXT(?:\.md)?(?:['’]s)?|([\w.-]{{1,60}})/CONTEXT\.md)"
    rf"(?!:){_BEFORE_ID}"
)
_OWNER_AFTER = re.compile(rf"[*`]{{0,2}} (?:\((?:{_FROM} )?|{_FROM} ){_PHASE}(?!\.?\d)")
# A numbered folder or a path. A bare word could be a feature's name only by chance.
_FOLDER = r"(?<![\w./-])(?=\d|[\w.-]{1,60}/)([\w./-]{1,100}+)"
_FOLDER_BEFORE = re.compile(rf"{_FOLDER}(?:`?['’]s)?(?![\s`*]{{0,4}}\(){_BEFORE_ID}")
_FOLDER_AFTER = re.compile(rf"[*`]{{0,2}} (?:\((?:{_FROM} )?|{_FROM} )`?{_FOLDER}")
_HYPHENS = str.maketrans("‐‑−", "---")


class Citation(NamedTuple):
    """A run of IDs, such as `D-01, D-03..D-05`."""

    start: int
    end: int
    ids: tuple[str, ...]
    ranges: tuple[tuple[str, str], ...]
    owner: str  # the phase number or folder that the text says they belong to; or empty
    folders: tuple[str, ...]  # the parts of a path beside it, one of which may be another feature
    bracketed: bool  # the owner stands outside its bracket, as in "Phase 6 (D-02)"

    def names(self, written: str) -> bool:
        wanted = key(written)
        return wanted in self.ids or any(_within(wanted, *ends) for ends in self.ranges)


def plain_hyphens(text: str) -> str:
    """Word processors and autocorrect swap the hyphen of an ID for a look-alike."""
    return text if text.isascii() else re.sub(r"(?<=\bD)[–—](?=\d)", "-", text.translate(_HYPHENS))


def key(written: str) -> str:
    """D-1, D-01 and D01 are one ID. D1 is not: documents use it for their own lists."""
    hyphened = re.sub(r"^([A-Z]+)(?=\d\d+[A-Z]?$)", r"\1-", written.upper())
    return re.sub(r"(?<!\d)0+(?=\d)", "", hyphened)


def citations(text: str) -> Iterator[Citation]:
    at = 0
    while match := _ID.search(text, at):
        start, ids, ranges = match.start(), list[str](), list[tuple[str, str]]()
        while match:
            last, at = match[0], match.end()
            ids.append(key(last))
            if span := _RANGE.match(text, at):
                ids.append(key(span["id"] or _LAST_PART.sub(span["number"], last)))
                ranges.append((key(last), ids[-1]))
                at = span.end()
            while sibling := _SIBLING.match(text, at):
                ids.append(key(_LAST_PART.sub(sibling[1], last)))
                at = sibling.end()
            joiner = _JOINER.match(text, at)
            match = _ID.match(text, joiner.end()) if joiner else None
        before = text[max(0, start - 100) : start]
        owner_before = _OWNER_BEFORE.search(before)
        owner = owner_before or _OWNER_AFTER.match(text, at)
        named = next(filter(None, owner.groups())) if owner else ""
        folder = _FOLDER_BEFORE.search(before) or _FOLDER_AFTER.match(text, at)
        folders = tuple(folder[1].rstrip(".").split("/")) if folder else ()
        bracketed = bool(owner_before and "(" in owner_before[0])
        yield Citation(start, at, tuple(ids), tuple(ranges), named, folders, bracketed)


def _within(wanted: str, first: str, last: str) -> bool:
    families = {re.sub(r"\d[\d.]{0,20}[A-Z]?$", "", one) for one in (wanted, first, last)}
    return len(families) == 1 and natural_key(first) <= natural_key(wanted) <= natural_key(last)
