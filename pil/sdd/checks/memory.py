"""The memory tree against its policy, stale rules, and the ledger against its format."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sdd.core import ledger
from sdd.core.config import CONFIG_FILE, Config
from sdd.core.globs import covers
from sdd.core.knowledge.words import Words
from sdd.core.text import natural_key, words
from sdd.index.authority.remembered import remembered
from sdd.index.code.files import Files, starting_like
from sdd.index.code.outdated import outdated_in
from sdd.index.index import Index
from sdd.read.model.feature import Feature
from sdd.read.model.finding import Finding, Value, report
from sdd.read.model.source import KINDS, Source

LAYERS = [kind.name for kind in KINDS.values() if kind.memory_layer]
CEILING_KB = 50  # a config may lower it, and cannot lift it
_FORWARDING_LINES = 9
_STANDING = Words("memory.standing_file")


class Limits(NamedTuple):
    """In bytes and lines. `lines` and `ceiling` bind execution memory only."""

    alert: int
    lines: int
    ceiling: int


class Folder(NamedTuple):
    path: str
    window: int
    items: list[Source]  # oldest first

    @property
    def excess(self) -> list[Source]:
        return self.items[: -self.window]


def limits(config: Config) -> Limits:
    policy = config["memory"]
    ceiling = min(policy["max_kb"], CEILING_KB)
    return Limits(min(policy["alert_kb"], ceiling) * 1024, policy["alert_lines"], ceiling * 1024)


def root_of(index: Index, path: str) -> str | None:
    """The memory tree that holds `path`."""
    holding = (root for root in index.memory_roots if f"{path}/".startswith(f"{root}/"))
    return max(holding, key=len, default=None)


def active(index: Index) -> list[Source]:
    """The documents of the four layers that are not archived."""
    layered = (source for source in index.sources.values() if source.traits.memory_layer)
    return [source for source in layered if _is_active(index, source)]


def _is_active(index: Index, source: Source) -> bool:
    root = root_of(index, source.path)
    if root is None or "/archive/" in source.path.removeprefix(root):
        return False
    return source.lines > _FORWARDING_LINES or not forwards(index.project.read(source.path))


def forwards(text: str) -> bool:
    """The note left where a file was, for the sake of links that may not be edited."""
    return text.startswith("---\nstatus: archived\nmoved_to:") and text.count("\n") <= _FORWARDING_LINES


def is_execution(source: Source) -> bool:
    """Dated and working notes, among them a root document such as EXECUTION-MEMORY.md."""
    return source.traits.memory_layer and source.traits.history


def folders(index: Index) -> list[Folder]:
    """Each folder of a tree, with the items that count against its window."""
    policy = index.project.config["memory"]
    found: dict[tuple[str, str], list[Source]] = defaultdict(list)
    for source in active(index):
        above = f"{root_of(index, source.path)}/"
        name, inside, _ = source.path.removeprefix(above).partition("/")
        if inside and not is_standing(source.path):
            found[above + name, name].append(source)
    return [
        Folder(path, policy["windows"].get(name, policy["window"]), _oldest_first(items))
        for (path, name), items in sorted(found.items())
    ]


def is_standing(path: str) -> bool:
    """A file that speaks for its whole folder, such as README.md or BATCH-INDEX.md, is not an item."""
    name = path.rpartition("/")[2].rpartition(".")[0]
    parts = words(name)
    return bool(parts) and parts[-1] in _STANDING and (len(parts) == 1 or name.isupper())


def oversize(source: Source, config: Config) -> Finding | None:
    """The finding for a file that is over a size or a count of lines."""
    limit, execution = limits(config), is_execution(source)
    size: dict[str, Value] = {"kb": f"{source.size / 1024:.1f}", "lines": source.lines}
    if execution and source.size > limit.ceiling:
        return report("memory-ceiling", source.path, 1, limit=limit.ceiling // 1024, **size)
    if source.size >= limit.alert or (execution and source.lines >= limit.lines):
        size |= {"limit": limit.alert // 1024, "line_limit": limit.lines}
        return report("memory-alert", source.path, 1, "execution" if execution else "", **size)
    return None


def check(index: Index, features: list[Feature]) -> Iterator[Finding]:
    config = index.project.config
    for path in ledger.damaged(index.project):
        yield report("ledger-damaged", path, 1)
    if config["memory"]["max_kb"] > CEILING_KB:
        yield report("memory-policy", CONFIG_FILE, 1, kb=config["memory"]["max_kb"])
    yield from stale_rules(index)
    yield from excesses(index)
    closing = [source for feature in features for source in feature.of_kind("memory")]
    for each, gone in outdated_in(index, [*active(index), *closing]):
        yield report("memory-outdated", each.path, each.line, "command", gone=gone, id=each.id)


def excesses(index: Index) -> Iterator[Finding]:
    """Each file over a size, and each folder past its window."""
    yield from filter(None, (oversize(source, index.project.config) for source in active(index)))
    for folder in folders(index):
        if folder.excess:
            oldest, count = folder.excess[0].path, len(folder.items)
            yield report("memory-window", oldest, 1, folder=folder.path, count=count, window=folder.window)


def stale_rules(index: Index) -> Iterator[Finding]:
    """The remembered rules whose globs match no file, or whose text names a file that git shows as gone."""
    rules, files = remembered(index), Files(index)
    for each, gone in outdated_in(index, [index.sources[rule.path] for rule in rules]):
        yield report("rule-stale", each.path, each.line, "cited", gone=gone, id=each.id)
    for rule in rules:
        if matches_nothing(files, rule.globs):
            yield report("rule-stale", rule.path, rule.line, globs=rule.globs[:3])


def matches_nothing(files: Files, globs: tuple[str, ...]) -> bool:
    """Whether a rule has globs, and no file under them."""
    wanted = [glob for glob in globs if not glob.startswith("!")]
    near = starting_like(wanted, files.listed) if wanted else files.listed
    return bool(globs) and not any(covers(globs, path) and files.exists(path) for path in near)


def _oldest_first(items: list[Source]) -> list[Source]:
    """By recorded date if every item has one, else by the numbers in their names."""
    dated = all(item.date for item in items)
    return sorted(items, key=lambda item: (item.date if dated else "", natural_key(item.path.lower())))
