"""A passage as one line: the source's own heading or lead-in, its text, and what the source declares."""

from collections.abc import Iterator
from typing import NamedTuple

from sdd.core.templates import words_for
from sdd.index.citations import passages_of
from sdd.index.index import Index
from sdd.index.labels import label_of
from sdd.index.outdated import outdated
from sdd.index.ranking import Query
from sdd.read.model.passage import Passage
from sdd.read.prose import clip, excerpt

QUOTE = 360  # characters; a longer passage is cut to the sentences that bear most


class Quote(NamedTuple):
    passage: Passage
    text: str
    label: str  # its source's kind and status

    @property
    def place(self) -> str:
        return self.passage.place

    def as_line(self) -> str:
        return f"{self.text} [{self.label}] `{self.place}`"


def quote(index: Index, passage: Passage, query: Query | None = None, limit: int = QUOTE) -> Quote:
    """Without a query, a long passage keeps its first sentences."""
    text = excerpt(passage.text, limit, query.worth if query else lambda _: 0)
    if index.source_of(passage).why:  # a remembered rule's
        text += f" {words_for(index.project, 'packs')['why']}: {clip(passage.remedy, limit // 2)}"
    label = label_of(index, index.source_of(passage), *_warnings(index, passage))
    return Quote(passage, passage._replace(text=text).quote, label)


def _warnings(index: Index, passage: Passage) -> Iterator[str]:
    """What has happened since the passage was written: an amendment, or the removal of a file it names."""
    t, source = words_for(index.project, "packs"), index.source_of(passage)
    if source.traits.is_record and passage.role != "amendment":
        amendments = [each.line for each in passages_of(index, source) if each.role == "amendment"]
        if amendments:
            yield t["amended"].format(amendments[0])
    for name, gone in outdated(index, [passage]).items():
        yield t["outdated"].format(gone, name)
