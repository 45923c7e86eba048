"""The decisions, risks and findings that govern a file."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from sdd.analysis.history import history
from sdd.core.git import git
from sdd.core.project import Project
from sdd.learnings.index import Index
from sdd.learnings.model import Learning
from sdd.learnings.terms import terms
from sdd.sources.globs import matches

WEIGHTS = {
    "decision": 1.0,
    "constraint": 1.0,
    "rejected_option": 0.85,
    "risk": 0.8,
    "finding": 0.75,
    "pattern": 0.7,
}
# How a statement is tied to a file, and how much that tie is worth.
TIES = {
    "named": 1.0,  # it names the file, a folder above it, or a glob
    "affects": 1.0,  # its ADR's `affects` covers the file
    "document": 0.7,  # its ADR names the file somewhere else
    "feature": 0.45,  # its feature's documents name the file
    "commit": 0.45,  # a commit changed the file together with its feature's folder
}
MAX_FEATURES = 6  # features whose statements are read for one question
MAX_COMMIT_FEATURES = 2  # a commit across more features than this belongs to none of them
MAX_CONTENTS = 500  # files of a folder, nearest first
PER_GROUP = 5  # statements from one ADR or feature that do not name the file themselves
_FEATURE_KINDS = ("adr", "context", "techspec", "execution", "review", "memory")
_RETIRED = ("superseded", "rejected")
_NAMES = """__init__ __main__ app cargo cli config conftest constants error errors helpers index lib main
mod model models package pyproject readme route routes schema settings skill test tests types utils"""
_COMMON_NAMES = frozenset(_NAMES.split())  # too many files have these for the name alone to mean one
_NOT_BINDING = ("discretion", "question", "reference", "consequence")


class Governing(NamedTuple):
    learning: Learning
    path: str  # the file that it governs
    via: str  # a key of TIES
    score: float = 0.0


class _Tie(NamedTuple):
    """A file's tie to a whole ADR or feature."""

    strength: float
    path: str
    via: str


def governing(index: Index, paths: Iterable[str]) -> list[Governing]:
    """Best first. A statement that governs several of the files comes once, with the closest."""
    paths = list(dict.fromkeys(paths))
    if not paths:
        return []
    found: list[Governing] = []
    adrs: dict[str, list[_Tie]] = defaultdict(list)
    features: dict[str, list[_Tie]] = defaultdict(list)
    for path, learning, closeness in _naming(index, paths):
        source = index.sources[learning.path]
        # A project's rule may be about all of `src/`; a feature that names so wide a folder only mentions it.
        if _binds(index, learning) and (closeness >= 0.5 or not source.feature):
            found.append(Governing(learning, path, "named", closeness * WEIGHTS[learning.type]))
        if source.kind == "adr" and closeness > 0.5:
            adrs[source.path].append(_Tie(closeness * TIES["document"], path, "document"))
        elif source.feature and closeness >= 0.7:
            features[source.feature].append(_Tie(closeness * TIES["feature"], path, "feature"))
    for adr, path in _affected(index, paths):
        adrs[adr].append(_Tie(TIES["affects"], path, "affects"))
    for feature, path in _changed_with(index, paths):
        features[feature].append(_Tie(TIES["commit"], path, "commit"))

    for adr, ties in adrs.items():
        found += _closest(index, [adr], ties)
    # Among features that are tied as often, the newer speaks for today's code.
    tied = [feature for feature in reversed(index.features) if feature.path in features]
    for each in sorted(tied, key=lambda feature: -len(features[feature.path]))[:MAX_FEATURES]:
        found += _closest(index, [s.path for s in each.of_kind(*_FEATURE_KINDS)], features[each.path])

    best: dict[str, Governing] = {}  # by text: a copy is not a second reason
    for row in sorted(found, key=lambda row: (-row.score, row.learning.path, row.learning.line, row.path)):
        best.setdefault(row.learning.text, row)
    return list(best.values())


def with_contents(project: Project, paths: list[str]) -> list[str]:
    """These paths and, for each folder among them, the files in it that git does not ignore."""
    folders = [path for path in paths if os.path.isdir(project.root / path)]
    if not folders:
        return paths
    listing = ("--literal-pathspecs", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--")
    files = filter(None, (git(project.root, *listing, *folders) or "").split("\0"))
    return [*paths, *sorted(files, key=lambda file: (file.count("/"), file))[:MAX_CONTENTS]]


def _binds(index: Index, learning: Learning) -> bool:
    retired = index.sources[learning.path].state in _RETIRED
    return learning.type in WEIGHTS and learning.role not in _NOT_BINDING and not retired


def _naming(index: Index, paths: list[str]) -> Iterator[tuple[str, Learning, float]]:
    """Statements that name each file, with how closely: 1 for the file itself."""
    naming = cache(index.naming)
    for path in paths:
        for learning in naming(path):
            yield path, learning, max(_closeness(named, path) for named in learning.extra["paths"])
    wanted = set(paths)
    aliases = [(old, new, 1.0) for old, new in history(index).vanished.items() if new in wanted]
    aliases += [(short, path, 0.9 if "/" in short else 0.7) for path in paths for short in _endings(path)]
    for alias, path, closeness in aliases:
        found = [learning for learning in naming(alias) if alias in learning.extra["paths"]]
        if found and not os.path.lexists(index.project.root / alias):  # else it names that other file
            yield from ((path, learning, closeness) for learning in found)


def _endings(path: str) -> list[str]:
    """People write `pay/gateway.py`, or just `gateway.py`, for `src/pay/gateway.py`."""
    parts = path.split("/")
    common = parts[-1].split(".")[0].lower() in _COMMON_NAMES
    return ["/".join(parts[start:]) for start in range(1, len(parts) - common)]


def _closeness(named: str, path: str) -> float:
    """Less than 1 for a folder or a glob, and least for one as wide as `src/`."""
    if named.rstrip("/") == path:
        return 1.0
    fixed = named.split("*")[0].strip("/")
    if not fixed or not path.startswith(fixed):
        return 0.3
    depth = fixed.count("/") + 1
    return 0.35 if depth == 1 else 0.3 + 0.4 * depth / (path.count("/") + 1)


def _affected(index: Index, paths: list[str]) -> Iterator[tuple[str, str]]:
    for adr in index.adrs.all:
        globs = adr.facts.get("affects", ())
        globs = [*globs, *(f"**/{glob}" for glob in globs if glob.startswith("*."))]
        yield from ((adr.path, path) for path in paths if any(matches(glob, path) for glob in globs))


def _changed_with(index: Index, paths: list[str]) -> Iterator[tuple[str, str]]:
    """A (feature, file) pair for each commit that changed both."""
    wanted = {path for path in paths if not index.feature_at(path)}
    for files in history(index).commits:
        if not wanted.isdisjoint(files):
            owners = {feature.path for feature in map(index.feature_at, files) if feature}
            if len(owners) <= MAX_COMMIT_FEATURES:
                yield from ((owner, path) for owner in sorted(owners) for path in files if path in wanted)


def _closest(index: Index, documents: list[str], ties: list[_Tie]) -> list[Governing]:
    """The few statements of an ADR or a feature that bear most on the files tied to it."""
    strongest = sorted(set(ties), key=lambda tie: (-tie.strength, tie))
    words = {tie: set(terms(" ".join(tie.path.rsplit(".", 1)[0].split("/")[-2:]))) for tie in strongest[:20]}
    learnings = index.learnings(paths=documents, types=list(WEIGHTS)) if documents else []
    stems = [(each, set(each.terms.split())) for each in learnings if _binds(index, each)]
    # A word that most of these statements hold, such as the product's name, picks none of them.
    spread = Counter(stem for _, held in stems for stem in held)
    rows = []
    for learning, held in stems:
        shared = {tie: sum(spread[stem] ** -0.5 for stem in sorted(held & words[tie])) for tie in words}
        tie = max(shared, key=lambda tie: tie.strength * (1 + shared[tie]))
        score = tie.strength * WEIGHTS[learning.type] * (0.7 + 0.3 * min(shared[tie], 1))
        rows.append(Governing(learning, tie.path, tie.via, score))
    return sorted(rows, key=lambda row: (-row.score, row.learning.path, row.learning.line))[:PER_GROUP]
