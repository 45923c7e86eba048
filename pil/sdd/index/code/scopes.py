"""The files that a decision record declares as its own."""

from sdd.core.globs import covering
from sdd.index.index import Index
from sdd.read.model.source import Source


def declaring_glob(index: Index, record: Source, path: str) -> str:
    """The record's glob that covers this file, or that lies in this folder; empty if there is none."""
    globs = [link.target for link in index.links(record, "affects")]
    return covering(globs, path) if globs else ""
