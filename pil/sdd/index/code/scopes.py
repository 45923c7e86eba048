"""The files that a decision record declares as its own."""

from sdd.index.index import Index
from sdd.read.model.code import glob_covers
from sdd.read.model.source import Source


def covers(glob: str, path: str) -> bool:
    """In a declared scope, `*.sql` is at any depth, and a glob over folders covers what they hold."""
    return glob_covers(f"**/{glob}/**" if glob.startswith("*.") else f"{glob}/**", path)


def declaring_glob(index: Index, record: Source, path: str) -> str:
    """The record's glob that covers this file, or that lies in this folder; empty if there is none."""
    globs = [link.target for link in index.links(record, "affects")]
    if not globs or any(covers(glob[1:], path) for glob in globs if glob.startswith("!")):
        return ""
    return next((glob for glob in globs if covers(glob, path) or glob.startswith(f"{path}/")), "")
