"""The project's decision records as rows, and as a graph."""

import re
from typing import NamedTuple

from sdd.index.index import Index
from sdd.read.model.source import Source

STATUSES = {
    "approved": "accepted",
    "draft": "proposed",
    "superseded": "superseded",
    "rejected": "rejected",
    "unstated": "no status",
    "unknown": "unknown",
}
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
    keys = {adr.key for adr in chosen}
    relations, citations = _relations(index), _citations(index)
    tied = {frozenset((edge.origin, edge.target)) for edge in relations}
    citations = [edge for edge in citations if frozenset((edge.origin, edge.target)) not in tied]
    if around:
        edges = [edge for edge in relations + citations if around.key in (edge.origin, edge.target)]
        return _drawn(index, {around.key}, edges, len(edges))
    relations = [edge for edge in relations if edge.origin in keys or edge.target in keys]
    citations = [edge for edge in citations if edge.origin in keys and edge.target in keys]
    edges = relations + citations if len(citations) <= MOST_CITATIONS else relations
    graph = _drawn(index, keys if len(keys) <= MOST_NODES else set(), edges, len(relations + citations))
    if not graph.records:  # nothing ties them, so the latest are all there is to show
        graph = _drawn(index, {adr.key for adr in chosen[-MOST_NODES:]}, [], len(citations))
    return graph._replace(records_left_out=len(keys - {adr.key for adr in graph.records}))


def _drawn(index: Index, keys: set[str], edges: list[Edge], all_edges: int) -> Graph:
    edges = edges[:MOST_EDGES]
    keys = keys.union(*((edge.origin, edge.target) for edge in edges))
    return Graph([adr for adr in index.adrs.all if adr.key in keys], edges, 0, all_edges - len(edges))


def _relations(index: Index) -> list[Edge]:
    edges = []
    for adr in index.adrs.all:
        edges += [Edge(successor.key, "supersedes", adr.key) for successor in index.adrs.replaced_by(adr.key)]
        edges += [Edge(amender.key, "amends", adr.key) for amender in index.adrs.amenders(adr.key)]
    return edges


def _citations(index: Index) -> list[Edge]:
    return [Edge(adr.key, "cites", key) for adr in index.adrs.all for key in index.adrs.cited_by(adr)]


def mermaid_text(text: str) -> str:
    """Mermaid shows a numbered entity as that character, and takes it for neither syntax nor markup."""
    if len(text) > TITLE:
        text = text[: TITLE - 1] + "…"
    return re.sub(r"[^\w ,'’/?…-]|_", lambda match: f"#{ord(match[0])};", text)
