"""The statements that name a file, a folder above it, or a glob over it."""

import os
from collections import defaultdict
from functools import cache

from sdd.core.globs import matches
from sdd.core.knowledge import table
from sdd.index.history import history
from sdd.index.index import Index
from sdd.read.model.statement import Statement


def naming(index: Index, paths: list[str]) -> dict[str, list[tuple[Statement, float]]]:
    """For each file, the statements that name it, each with how closely: 1 for the file itself."""
    aliases = _aliases(index, paths)
    by_top = defaultdict(list)
    for path in paths:
        by_top[path.partition("/")[0]].append(path)

    @cache
    def meant(named: str) -> dict[str, float]:
        top = named.partition("/")[0]
        near = {path: closeness_of(named, path) for path in (paths if "*" in top else by_top.get(top, ()))}
        return {path: closeness for path, closeness in near.items() if closeness} | aliases.get(named, {})

    found = defaultdict(list)
    for statement in {s: 0 for path in paths for s in index.naming(path, aliases)}:
        # A record's statements carry its declared files too, but those are a tie of their own.
        declared = {link.target for link in index.links(index.source_of(statement), "affects")}
        closest: dict[str, float] = {}
        for named in set(statement.paths) - declared:
            for path, closeness in meant(named).items():
                closest[path] = max(closeness, closest.get(path, 0))
        for path, closeness in closest.items():
            found[path].append((statement, closeness))
    return found


def _aliases(index: Index, paths: list[str]) -> dict[str, dict[str, float]]:
    """The other names that documents may know these files by, short or earlier, and how close each is."""
    aliases: dict[str, dict[str, float]] = defaultdict(dict)
    for path in paths:
        for name in _endings(path):
            aliases[name][path] = 0.9 if "/" in name else 0.7
    wanted = set(paths)
    for old, new in history(index).vanished.items():
        if new in wanted:
            aliases[old][new] = 1.0
    # A name that another file has means that file.
    return {name: meant for name, meant in aliases.items() if not os.path.lexists(index.project.root / name)}


def _endings(path: str) -> list[str]:
    """People write `pay/gateway.py`, or just `gateway.py`, for `src/pay/gateway.py`."""
    parts = path.split("/")
    common = parts[-1].split(".")[0].lower() in table("code")["common_names"]
    return ["/".join(parts[start:]) for start in range(1, len(parts) - common)]


def closeness_of(named: str, path: str) -> float:
    """Less than 1 for a folder or a glob, least for one as wide as `src/`, and 0 if it is elsewhere."""
    named = named.rstrip("/")
    if named == path:
        return 1.0
    if named.startswith(path + "/"):  # the question is about a folder, and this lies in it
        return 0.7
    fixed, star, _ = named.partition("*")
    if not path.startswith(fixed if star else named + "/") or (star and not matches(named, path)):
        return 0.0
    depth = fixed.strip("/").count("/") + 1
    return 0.35 if depth == 1 else 0.3 + 0.4 * depth / (path.count("/") + 1)
