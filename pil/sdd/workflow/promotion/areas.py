"""The folders that most features work in."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from sdd.checks.health.recurrence.evidence import in_features, trusted, widespread
from sdd.checks.health.recurrence.identity import keys_of
from sdd.checks.health.recurrence.model import Theme
from sdd.index.index import Index
from sdd.read.model.statement import Statement

MAX_AREAS = 12
_NOT_CODE = re.compile(
    r"(?:^|/)(?:\.|(?:\w*tests?|docs?|specs?|tmp|target|dist|node_modules)/)|\*|\.(?:md|toml|lock)$", re.I
)
_IN_EVERY_FOLDER = ("__init__.py", "mod.rs", "index.ts", "index.js")


def areas(index: Index) -> Iterator[Theme]:
    statements = trusted(index, in_features(index, "code_area", "task"))
    named = [(path, each) for each in statements for path in each.paths if _is_code_file(index, path)]
    whole = _whole_paths(index, {path for path, _ in named})
    by_folder: dict[str, list[Statement]] = defaultdict(list)
    features_of: dict[str, set[str]] = defaultdict(set)
    for path, statement in named:
        if path in whole:
            by_folder[posixpath.dirname(whole[path])].append(statement)
            features_of[whole[path]].add(index.source_of(statement).feature)
    most_named = list(widespread(index, by_folder).items())[:MAX_AREAS]
    for folder, evidence in sorted(most_named):
        files = _main_files(folder, features_of)
        yield Theme("code_area", f"{folder}/", evidence, keys_of("code_area", [folder]), files)


def _is_code_file(index: Index, path: str) -> bool:
    folder, name = posixpath.split(path)
    return (
        bool(folder)
        and posixpath.splitext(name)[1][1:2].isalpha()
        and not _NOT_CODE.search(path)
        and not index.feature_at(path)
    )


def _main_files(folder: str, features_of: dict[str, set[str]]) -> str:
    counts = Counter[str]()
    for path in sorted(features_of):
        parent, name = posixpath.split(path)
        if parent == folder and name not in _IN_EVERY_FOLDER:
            counts[name] = len(features_of[path])
    return ", ".join(f"`{name}`" for name, count in counts.most_common(3) if count > 1)


def _whole_paths(index: Index, paths: set[str]) -> dict[str, str]:
    """Documents shorten paths. Complete one where the others leave no doubt, and drop it where they do."""
    above = defaultdict(set)
    for parts in (path.split("/") for path in paths):
        for at in range(1, len(parts) - 1):
            above[parts[at], parts[at + 1]].add("/".join(parts[:at]))
    whole = {}
    for path in paths:
        first, second, *_ = path.split("/")
        leads = () if (index.project.root / first / second).exists() else above.get((first, second), ())
        longest = max(leads, key=len, default="")
        if all(f"/{longest}".endswith(f"/{lead}") for lead in leads):
            whole[path] = posixpath.join(longest, path)
    # Where the code is at hand, a folder that it lacks was only ever planned.
    real = {path: full for path, full in whole.items() if (index.project.root / full).parent.is_dir()}
    return real if 2 * len(real) > len(whole) else whole
