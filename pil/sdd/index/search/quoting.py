"""A passage as one line: the source's own heading or lead-in, its text, and what the source declares."""

from typing import NamedTuple

from sdd.core.templates import words_for
from sdd.index.code.outdated import outdated
from sdd.index.features.revisions import behind
from sdd.index.index import Index
from sdd.index.search.citations import latest_amendment, passages_of
from sdd.index.search.ranking import Query
from sdd.read.model.passage import Passage
from sdd.read.model.source import Source
from sdd.read.text.prose import excerpt

QUOTE = 360  # characters; a longer passage is cut to the sentences that bear most
TELLING = 3  # words; an ADR's passage with fewer, such as "Option B", is quoted under the ADR's title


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
    t, source = words_for(index.project, "packs"), index.source_of(passage)
    lead, text = passage.lead, excerpt(passage.text, limit, query.worth if query else lambda _: 0)
    if source.traits.is_record and len(passage.stems) < TELLING and source.short_title not in passage.quote:
        lead = " > ".join(filter(None, (source.short_title, lead)))

    # What has happened since it was written: an amendment, or the removal of a file that it names.
    notes = [t["outdated"].format(gone, name) for name, gone in outdated(index, [passage]).items()]
    latest = latest_amendment(passages_of(index, source)) if source.traits.is_record else None
    if latest and (passage.role != "amendment" or passage.line < latest.line):
        notes.append(t["amended"].format(latest.line))
    return Quote(passage, passage._replace(lead=lead, text=text).quote, label_of(index, source, *notes))


def label_of(index: Index, source: Source, *notes: str) -> str:
    """Such as `ADR, accepted; replaces 0002`."""
    t = words_for(index.project, "packs")
    states = t["adr_states"] if source.traits.is_record else t["states"]
    state = t["states"]["inferred"] if source.state_from == "inferred" else states.get(source.state, "")
    if source.kind == "remembered" and source.is_in_force:
        state = t["enforced"] if index.links(source, "enforces") else ""
    kind = t["kinds"].get(source.kind, source.kind)
    if source.origin:
        kind = t["from_origin"].format(kind=kind, origin=source.origin)
    parts = [", ".join(filter(None, (kind, state)))]
    if source.traits.is_record:
        for word, others in (("replaces", index.adrs.replaces), ("changed_by", index.adrs.amenders)):
            names = [_short_name(adr, source) for adr in others(source.key)]
            parts += [t[word].format(", ".join(names))] if names else []
    elif ids := behind(index, source):
        parts.append(t["behind"].format(", ".join(ids)))
    return "; ".join([*parts, *filter(None, notes)])


def _short_name(adr: Source, beside: Source) -> str:
    if adr.origin != beside.origin:
        return adr.name
    return adr.number or adr.key.rpartition("/")[2]
