"""The numbered parts of a decision record, as in "ADR-4 D7" or "ADR-4 §3.2"."""

import re
from collections.abc import Iterator

from sdd.index.index import Index
from sdd.index.passages import Corpus
from sdd.read.model.ids import ID, id_key
from sdd.read.model.passage import Passage
from sdd.read.model.source import Source

PART = rf"§ ?\d{{1,2}}(?:\.\d{{1,2}}){{0,2}}|{ID}"
# The record may be a link, and its parts a list.
_CITATION = (
    rf"(?i:ADR)[-_ #]?0*(\d{{1,5}})\b(?:\]\([^()\s]{{1,300}}\))?[*`]{{0,2}}(?:'s)?,? ?\(?"
    rf"((?:(?:{PART})(?:[,/] ?)?){{1,10}})"
)
# A mark after the last space opens the title, as in `Ledger` or .NET.
_NUMBERED_TITLE = re.compile(r"^(?:\W*(?:[A-Z]{2,4}[-_ #]*)?\d+(?: \([^()]*\))?|ADR)(?:\W*\s|\W+)")


def title_of(record: Source) -> str:
    """Without its number. A record with no title goes by its file's name."""
    return _NUMBERED_TITLE.sub("", record.title).rstrip(".") or record.path.rpartition("/")[2]


def cited_parts(corpus: Corpus, index: Index, text: str, near: str) -> Iterator[tuple[Source, list[Passage]]]:
    """Each part that the text cites and that exists, with its passages."""
    if "adr" not in text.lower():
        return
    for number, parts in dict.fromkeys(re.findall(_CITATION, text)):
        records = index.adrs.resolve(number, near)
        if len(records) != 1:
            continue
        for record_text in corpus.texts([records[0].key]).values():
            for part in re.findall(PART, parts):
                if passages := [each for each in record_text.passages if is_part(each.part, part)]:
                    yield records[0], passages


def is_part(ref: str, wanted: str) -> bool:
    """Whether a section or item with this ID or number is the part wanted, or lies inside it."""
    return bool(ref) and f"{id_key(ref)}-".startswith(f"{id_key(wanted)}-")
