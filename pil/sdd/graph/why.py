"""The decisions, risks and findings that govern a file."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from sdd.core.globs import matches
from sdd.core.text import digest
from sdd.graph.history import history
from sdd.index.index import Index
from sdd.model.statement import Statement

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
PER_GROUP = 5  # statements from one ADR or feature that do not name the file themselves
_FEATURE_KINDS = ("adr", "context", "techspec", "execution", "review", "memory")
_NAMES = """__init__ __main__ app cargo cli config conftest constants error errors helpers index lib main
mod model models package pyproject readme route routes schema settings skill test tests types utils"""
_COMMON_NAMES = frozenset(_NAMES.split())  # too many files have these for the name alone to mean one
_NOT_BINDING = ("discretion", "question", "reference", "consequence")

_Aliases = dict[str, tuple[float, str]]  # another name: how close it is, and the file


class Governing(NamedTuple):
    learning: Statement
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
    aliases = _aliases(index, paths)
    folders = [path for path in paths if os.path.isdir(index.project.root / path)]
    key = digest(repr((index.fingerprint, history(index).state, paths, aliases, folders)))
    rows = index.memo("governing", key, lambda: _gather(index, paths, aliases, folders))
    return [Governing(Statement(*learning), path, via, score) for learning, path, via, score in rows]


def _gather(index: Index, paths: list[str], aliases: _Aliases, folders: list[str]) -> list[Governing]:
    found: list[Governing] = []
    adrs: dict[str, list[_Tie]] = defaultdict(list)
    features: dict[str, list[_Tie]] = defaultdict(list)
    for path, learning, closeness, named in _naming(index, paths, aliases):
        source = index.source_of(learning)
        # A project's rule may be about all of `src/`; a feature that names so wide a folder only mentions it.
        if _binds(index, learning) and (closeness >= 0.5 or not source.feature):
            via = (
                "affects" if any(link.target == named for link in index.links(source, "affects")) else "named"
            )
            found.append(Governing(learning, path, via, closeness * WEIGHTS[learning.type]))
        if source.kind == "adr" and closeness > 0.5:
            adrs[source.path].append(_Tie(closeness * TIES["document"], path, "document"))
        elif source.feature and closeness >= 0.7:
            features[source.feature].append(_Tie(closeness * TIES["feature"], path, "feature"))
    for adr, path in _affected(index, paths):
        adrs[adr].append(_Tie(TIES["affects"], path, "affects"))
    for feature, path in _changed_with(index, paths, folders):
        features[feature].append(_Tie(TIES["commit"], path, "commit"))

    for adr, ties in adrs.items():
        found += _closest(index, [adr], ties)
    # Among features that are tied as often, the newer speaks for today's code.
    tied = [feature for feature in reversed(index.features) if feature.path in features]
    for each in sorted(tied, key=lambda feature: -len(features[feature.path]))[:MAX_FEATURES]:
        # The quick track keeps its decisions in its task list.
        kinds = (*_FEATURE_KINDS, "tasks") if each.is_quick else _FEATURE_KINDS
        found += _closest(index, [source.path for source in each.of_kind(*kinds)], features[each.path])

    best: dict[str, Governing] = {}  # by text: a copy is not a second reason
    for row in sorted(found, key=lambda row: (-row.score, row.learning.path, row.learning.line, row.path)):
        best.setdefault(row.learning.text, row)
    return list(best.values())


def _binds(index: Index, learning: Statement) -> bool:
    retired = index.source_of(learning).is_retired
    return learning.type in WEIGHTS and learning.role not in _NOT_BINDING and not retired


def _naming(index: Index, paths: list[str], aliases: _Aliases) -> Iterator[tuple[str, Statement, float, str]]:
    """Each statement that names a file: the closest one, how close (1 for itself), and the name used."""
    by_top = defaultdict(list)
    for path in paths:
        by_top[path.partition("/")[0]].append(path)

    @cache
    def closest(named: str) -> tuple[float, str]:
        top = named.partition("/")[0]
        ties = [(_closeness(named, path), path) for path in (paths if "*" in top else by_top.get(top, ()))]
        if named in aliases:
            ties.append(aliases[named])
        return max(ties, default=(0.0, ""))

    for learning in index.naming(*paths, exactly=aliases):
        closeness, path = closest(named := max(learning.paths, key=closest))
        if closeness:
            yield path, learning, closeness, named


def _aliases(index: Index, paths: list[str]) -> _Aliases:
    """The other names that documents may know these files by: short ones and earlier ones."""
    wanted = set(paths)
    short = {name: (0.9 if "/" in name else 0.7, path) for path in paths for name in _endings(path)}
    earlier = {old: (1.0, new) for old, new in history(index).vanished.items() if new in wanted}
    # A name that another file has means that file.
    return {
        name: tie for name, tie in (short | earlier).items() if not os.path.lexists(index.project.root / name)
    }


def _endings(path: str) -> list[str]:
    """People write `pay/gateway.py`, or just `gateway.py`, for `src/pay/gateway.py`."""
    parts = path.split("/")
    common = parts[-1].split(".")[0].lower() in _COMMON_NAMES
    return ["/".join(parts[start:]) for start in range(1, len(parts) - common)]


def _closeness(named: str, path: str) -> float:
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


def _affected(index: Index, paths: list[str]) -> Iterator[tuple[str, str]]:
    for adr in index.adrs.all:
        for link in index.links(adr, "affects"):
            glob = f"**/{link.target}" if link.target.startswith("*.") else link.target
            yield from ((adr.path, p) for p in paths if matches(glob, p) or glob.startswith(p + "/"))


def _changed_with(index: Index, paths: list[str], folders: list[str]) -> Iterator[tuple[str, str]]:
    """A (feature, path) pair for each commit that changed both."""
    wanted = {path for path in paths if not index.feature_at(path)}
    folders = [folder for folder in folders if folder in wanted]
    for files in history(index).commits:
        if not folders and wanted.isdisjoint(files):
            continue
        changed = [file for file in files if file in wanted]
        changed += [folder for folder in folders if any(file.startswith(folder + "/") for file in files)]
        owners = {feature.path for feature in map(index.feature_at, files) if feature} if changed else set()
        if len(owners) <= MAX_COMMIT_FEATURES:
            yield from ((owner, path) for owner in sorted(owners) for path in changed)


def _closest(index: Index, documents: list[str], ties: list[_Tie]) -> list[Governing]:
    """The few statements of an ADR or a feature that bear most on the files tied to it."""
    strongest = sorted(set(ties), key=lambda tie: (-tie.strength, tie))
    words = {
        tie: set(index.stems(" ".join(tie.path.rsplit(".", 1)[0].split("/")[-2:]))) for tie in strongest[:20]
    }
    learnings = index.statements(paths=documents, types=list(WEIGHTS)) if documents else []
    stems = [(each, set(each.terms.split())) for each in learnings if _binds(index, each)]
    # A word that most of these statements hold, such as the product's name, picks none of them.
    spread = Counter(stem for _, held in stems for stem in held)
    rows = []
    for learning, held in stems:
        shared = {strongest[0]: 0.0} | {
            tie: sum(spread[stem] ** -0.5 for stem in sorted(held & own))
            for tie, own in words.items()
            if not held.isdisjoint(own)
        }
        tie = max(shared, key=lambda tie: tie.strength * (1 + shared[tie]))
        score = tie.strength * WEIGHTS[learning.type] * (0.7 + 0.3 * min(shared[tie], 1))
        rows.append(Governing(learning, tie.path, tie.via, score))
    return sorted(rows, key=lambda row: (-row.score, row.learning.path, row.learning.line))[:PER_GROUP]
