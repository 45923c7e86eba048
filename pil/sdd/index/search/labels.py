"""A statement's authority, in the project's language."""

from sdd.core.templates import words_for
from sdd.index.features.revisions import behind
from sdd.index.index import Index
from sdd.read.model.source import Source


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
