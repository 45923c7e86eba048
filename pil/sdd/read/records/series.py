"""Which of the documents that no kit or rule claims are decision records."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from sdd.read.model.record_names import own_name, read_name, record_name
from sdd.read.records import places

SAMPLES = 7  # documents that are looked into, of a series that no name vouches for
Test = Callable[[str, list[str]], bool]  # whether these documents of a folder are mostly records


@dataclass
class Records:
    sure: set[str] = field(default_factory=set)  # unless it turns out to be a template or an index
    doubtful: set[str] = field(default_factory=set)  # only if it has a record's parts


def find_records(
    documents: Iterable[str], vouched: Callable[[str], bool], are_records: Test, configured: set[str]
) -> Records:
    """`vouched` tells a folder that is, or lies in, one that is named or configured for ADRs."""
    found = Records()
    confirmed: set[str] = set()
    by_series = _by_series(documents)
    # Numbered documents beside an ADR folder are chapters.
    beside_adrs = {posixpath.dirname(folder) for folder in by_series if vouched(folder)}
    has_own_adrs = any(vouched(folder) and not places.is_sample(folder) for folder in by_series)
    for folder, members in sorted(by_series.items()):
        if has_own_adrs and places.is_sample(folder) and folder not in configured:
            continue
        if vouched(folder) or ("/" in folder and posixpath.dirname(folder) in confirmed):
            _admit(found, folder, members)
            confirmed.add(folder)
            if vouched(posixpath.dirname(folder)):  # a topic's folder, or a record's own without a number
                found.doubtful.update(set(members) - found.sure)
            continue
        named = [path for path in members if places.calls_itself_adr(path) or places.names_log(path)]
        samples = [] if folder in beside_adrs else _samples(folder, members)
        if (named or samples) and not places.holds_something_else(folder):
            found.sure.update(named)
            if samples and are_records(folder, samples):
                _admit(found, folder, members)
                confirmed.add(folder)
    return found


def _by_series(documents: Iterable[str]) -> dict[str, list[str]]:
    """By folder. A numbered folder with a main document is one member of the series around it."""
    by_folder = defaultdict(list)
    for path in documents:
        by_folder[posixpath.dirname(path)].append(path)
    series: dict[str, list[str]] = defaultdict(list)
    for folder, paths in by_folder.items():
        parent, name = posixpath.split(folder)
        main = [path for path in paths if own_name(path) == name]
        if main and read_name(name).in_series and not places.is_adr_folder(name):
            series[parent].append(main[0])
        else:
            series[folder] += paths
    return series


def _samples(folder: str, members: list[str]) -> list[str]:
    """A few of its documents, from the latest back; none if they make no series."""
    if len(members) < 2:
        return []
    if places.is_proposal_folder(posixpath.basename(folder)):
        candidates = [path for path in members if not places.is_main_file(path) or _is_numbered(path)]
    else:
        by_prefix = defaultdict(list)
        for path in filter(_is_numbered, members):
            by_prefix[record_name(path).prefix].append(path)
        candidates = max(by_prefix.values(), key=len, default=[])
    if len(candidates) < 2:
        return []
    step = max(len(candidates) // SAMPLES, 1)
    return sorted(candidates)[::-step][:SAMPLES]


def _admit(found: Records, folder: str, members: list[str]) -> None:
    name = posixpath.basename(folder)
    is_named_for_them = places.is_adr_folder(name) or places.is_proposal_folder(name)
    takes_any_name = is_named_for_them and not places.mostly_numbered(members)
    for path in members:
        if _is_numbered(path):
            found.sure.add(path)
        elif places.is_main_file(path):
            if places.names_log(path) and len(members) == 1:
                found.doubtful.add(path)
        elif takes_any_name or name.lower() in ("adr", "adrs") or places.names_log(path):
            found.sure.add(path)
        elif is_named_for_them:
            found.doubtful.add(path)


def _is_numbered(path: str) -> bool:
    return record_name(path).in_series
