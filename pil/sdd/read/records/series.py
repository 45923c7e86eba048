"""Which of the documents that no kit or rule claims are decision records, and which could not be read."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from sdd.read.model.formats import is_document
from sdd.read.model.record_names import is_numbered, record_name, series_folder
from sdd.read.model.source import Source
from sdd.read.records import places

SAMPLES = 7  # documents that are looked into, of a series that no name vouches for
Test = Callable[[str, list[str]], bool]  # whether these documents of a folder are mostly records
# Each record's path, with whether it is sure. A doubtful one counts only if it has a record's parts.
Records = dict[str, bool]


class Unread(NamedTuple):
    """Files of one format in a folder that looks as if it held decisions or designs."""

    folder: str
    files: int
    suffix: str
    is_readable: bool  # sdd knows that format
    records: list[str]  # those that are records by their names and their folder, in a format that is not read


def find_records(
    documents: Iterable[str], vouched: Collection[str], configured: Collection[str], are_records: Test
) -> Records:
    """`vouched` has the folders that are, or lie in, one that is named or `configured` for records."""
    found: Records = {}
    confirmed = {*vouched, *configured} - {""}
    by_series = _by_series(documents)
    beside_adrs = {posixpath.dirname(folder) for folder in by_series if folder in vouched}  # chapters
    for folder, members in sorted(by_series.items()):
        if folder not in configured and places.lies_in(folder, "samples"):
            continue
        if folder not in configured and places.lies_in(folder, "manuals"):  # such as `commands/adr/`
            members = list(filter(is_numbered, members))
        parent = posixpath.dirname(folder)
        if parent in vouched:  # a topic's folder, or a record's own without a number
            found |= dict.fromkeys(members, False)
        is_series = folder in confirmed or parent in confirmed
        if not is_series and folder not in beside_adrs and (samples := _samples(folder, members)):
            is_series = are_records(folder, samples)
        if is_series:
            found |= _members_of_series(folder, members)
            confirmed.add(folder or ".")
        else:
            found |= _named_as_records(folder, members)
    return found


def _by_series(documents: Iterable[str]) -> dict[str, list[str]]:
    """By folder. A numbered folder with a main document is one member of the series around it."""
    by_folder = defaultdict(list)
    for path in documents:
        by_folder[posixpath.dirname(path)].append(path)
    series: dict[str, list[str]] = defaultdict(list)
    for folder, paths in by_folder.items():
        main = [path for path in paths if series_folder(path) != folder]
        if main and not places.is_adr_folder(posixpath.basename(folder)):  # such as `09-decisions`
            series[series_folder(main[0])].append(main[0])
        else:
            series[folder] += [path for path in paths if path not in main] or paths
    return series


def _samples(folder: str, members: list[str]) -> list[str]:
    """A few of a folder's documents, from the latest back; none if they make no series of records."""
    candidates = list(filter(is_numbered, members))
    if places.is_proposal_folder(posixpath.basename(folder)):
        candidates = [path for path in members if is_numbered(path) or not places.is_about_folder(path)]
    if len(candidates) < 2 or places.holds_something_else(folder):
        return []
    step = max(len(candidates) // SAMPLES, 1)
    return sorted(candidates)[::-step][:SAMPLES]


def _members_of_series(folder: str, members: list[str]) -> Records:
    """Beside numbered records, a document without a number may be a guide to them."""
    found = dict.fromkeys(filter(is_numbered, members), True)
    others = [path for path in members if path not in found and not places.is_about_folder(path)]
    name = posixpath.basename(folder)
    if places.is_adr_folder(name) or places.is_proposal_folder(name):
        found |= dict.fromkeys(others, len(others) > len(found))
    found = found or dict.fromkeys(filter(places.may_be_log, members), False)  # its README may be the log
    return found | dict.fromkeys(filter(places.names_log, others), True)


def _named_as_records(folder: str, members: list[str]) -> Records:
    """Away from the others, a file named after a record may only be about it."""
    named = [path for path in members if places.calls_itself_adr(path) or places.may_be_log(path)]
    if not named or places.holds_something_else(folder):
        return {}
    return {path: places.names_log(path) for path in named}


def unread_folders(passed_over: Iterable[str], records: list[Source]) -> list[Unread]:
    """`passed_over` are the files that no kit, rule or series claimed. The fullest folder comes first."""
    read = {(record.series, record_name(record.path)) for record in records}
    series = {record.series for record in records}
    groups = defaultdict(list)
    for path in sorted(passed_over):
        folder = posixpath.dirname(path)
        is_companion = (folder, record_name(path)) in read or (folder in series and not is_numbered(path))
        if not is_companion and not places.is_about_folder(path) and not places.holds_something_else(folder):
            groups[folder, posixpath.splitext(path)[1].lower()].append(path)
    found = []
    for (folder, suffix), paths in sorted(groups.items(), key=lambda group: -len(group[1])):
        is_for_records = places.is_adr_folder(posixpath.basename(folder)) or folder in series
        lost = list(filter(is_numbered, paths)) if is_for_records and not is_document(suffix) else []
        found.append(Unread(folder, len(paths), suffix, is_document(suffix) or suffix == ".txt", lost))
    return found
