"""The folders that most features work in."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from sdd.health.recurrence.evidence import in_features, trusted, widespread
from sdd.health.recurrence.model import Theme, keys_of
from sdd.index.index import Index
from sdd.model.statement import Statement

MAX_AREAS = 12
_NOT_CODE = re.compile(
    r"(?:^|/)(?:\.|(?:\w*tests?|docs?|specs?|tmp|target|dist|node_modules)/)|\*|\.(?:md|toml|lock)$", re.I
)
_IN_EVERY_FOLDER = ("__init__.py", "mod.rs", "index.ts", "index.js")


def areas(index: Index) -> Iterator[Theme]:
    named = [
        (path, learning)
        for learning in trusted(index, in_features(index, "code_area", "task"))
        for path in learning.paths
        if "/" in path and "." in posixpath.basename(path)
        if not _NOT_CODE.search(path) and not index.feature_at(path)
    ]
    whole = _whole_paths(index, {path for path, _ in named})
    groups: dict[str, list[Statement]] = defaultdict(list)
    files: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for path, learning in named:
        if path in whole:
            folder, name = posixpath.split(whole[path])
            groups[folder].append(learning)
            files[folder].add((name, index.source_of(learning).feature))
    for folder, evidence in sorted(list(widespread(index, groups).items())[:MAX_AREAS]):
        counts = Counter(name for name, _ in sorted(files[folder]) if name not in _IN_EVERY_FOLDER)
        detail = ", ".join(f"`{name}`" for name, count in counts.most_common(3) if count > 1)
        yield Theme("code_area", f"{folder}/", evidence, keys_of("code_area", [folder]), detail)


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
