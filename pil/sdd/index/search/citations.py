"""The decision records that a text cites, and their numbered parts, as in "ADR-4 D7" or "ADR-4 §3.2"."""

import re
from collections.abc import Iterator

from sdd.index.index import Index
from sdd.read.model.ids import ID, adr_refs, id_key
from sdd.read.model.passage import Passage
from sdd.read.model.source import Source

MOST_OF_A_PART = 3
PART = rf"§ ?\d{{1,2}}(?:\.\d{{1,2}}){{0,2}}|{ID}"
# The record may be a link, and its parts a list.
_CITATION = (
    rf"(?i:ADR)[-_ #]?0*(\d{{1,5}})\b(?:\]\([^()\s]{{1,300}}\))?[*`]{{0,2}}(?:'s)?,? ?\(?"
    rf"((?:(?:{PART})(?:[,/] ?)?){{1,10}})"
)


def cited_records(index: Index, text: str, near: str = "") -> list[Source]:
    """What stands today in the place of each record that the text cites. It is written in `near`."""
    resolved = (index.adrs.resolve(ref, near) for ref in adr_refs(text))
    records = [found[0] for found in resolved if len(found) == 1]
    return list(dict.fromkeys(index.adrs.successor(record.key) or record for record in records))


def cited_parts(index: Index, text: str, near: str = "") -> Iterator[Passage]:
    """The first passages of each part that the text cites of a record that still stands."""
    if "adr" not in text.lower():
        return
    for number, parts in dict.fromkeys(re.findall(_CITATION, text)):
        records = index.adrs.resolve(number, near)
        if len(records) == 1 and not records[0].is_retired:
            for part in re.findall(PART, parts):
                yield from part_of(index, records[0], part)[:MOST_OF_A_PART]


def part_of(index: Index, source: Source, name: str) -> list[Passage]:
    """The passages that have this ID or stand under it, or else whose heading holds it."""
    passages = passages_of(index, source)
    numbered = [each for each in passages if is_part(each.part, name)]
    return numbered or [each for each in passages if f"-{id_key(name)}-" in f"-{id_key(each.section)}-"]


def is_part(ref: str, wanted: str) -> bool:
    """Whether a section or item with this ID or number is the part wanted, or lies inside it."""
    return bool(ref) and f"{id_key(ref)}-".startswith(f"{id_key(wanted)}-")


def passages_of(index: Index, source: Source) -> list[Passage]:
    text = index.corpus().texts([source.key]).get(source.key)
    return text.passages if text else []


def latest_amendment(passages: list[Passage]) -> Passage | None:
    """The opening of the last amendment among a record's passages."""
    amendments = [each for each in passages if each.role == "amendment"]
    return next((each for each in amendments if each.section == amendments[-1].section), None)
