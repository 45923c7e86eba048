"""The project's decision records as a graph that is small enough to draw."""

import re
from typing import NamedTuple

from sdd.index.index import Index
from sdd.read.model.source import Source

# Past these a picture cannot be read, so it keeps to what matters more.
MOST_CITATIONS = 40
MOST_NODES = 30
MOST_EDGES = 200  # GitHub draws no more than 500
TITLE = 60  # characters


class Edge(NamedTuple):
    origin: str  # keys
    relation: str  # supersedes, amends or cites
    target: str


class Graph(NamedTuple):
    records: list[Source]
    edges: list[Edge]
    records_left_out: int
    edges_left_out: int


def graph_of(index: Index, chosen: list[Source], around: Source | None = None) -> Graph:
    """What replaces or amends a chosen record is drawn too. `around` keeps to one record's neighbours."""
    keys = {adr.key for adr in ([around] if around else chosen)}
    edges = [edge for edge in _edges(index) if edge.origin in keys or edge.target in keys]
    if not around:
        edges = [edge for edge in edges if edge.relation != "cites" or {edge.origin, edge.target} <= keys]
    ties = [edge for edge in edges if edge.relation != "cites"]
    drawn = (edges if around or len(edges) - len(ties) <= MOST_CITATIONS else ties)[:MOST_EDGES]
    shown = {key for edge in drawn for key in (edge.origin, edge.target)}
    if len(keys) <= MOST_NODES:
        shown |= keys
    shown = shown or {adr.key for adr in chosen[-MOST_NODES:]}  # nothing ties them, so draw the latest
    records = [adr for adr in index.adrs.all if adr.key in shown]
    return Graph(records, drawn, len(keys - shown), len(edges) - len(drawn))


def _edges(index: Index) -> list[Edge]:
    """A citation is left out where the two records have a stronger tie."""
    ties, citations = [], []
    for adr in index.adrs.all:
        ties += [Edge(new.key, "supersedes", adr.key) for new in index.adrs.replaced_by(adr.key)]
        ties += [Edge(new.key, "amends", adr.key) for new in index.adrs.amenders(adr.key)]
        citations += [Edge(adr.key, "cites", key) for key in index.adrs.cited_by(adr)]
    tied = {frozenset((edge.origin, edge.target)) for edge in ties}
    return ties + [edge for edge in citations if {edge.origin, edge.target} not in tied]


def mermaid_text(text: str) -> str:
    """Mermaid shows a numbered entity as that character, and takes it for neither syntax nor markup."""
    if len(text) > TITLE:
        text = text[: TITLE - 1] + "…"
    return re.sub(r"[^\w ,'’/?…-]|_", lambda match: f"#{ord(match[0])};", text)
