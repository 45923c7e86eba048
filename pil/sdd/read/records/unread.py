"""Folders that look as if they held decisions or designs, and that were not read as such."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from sdd.read.model.formats import is_document
from sdd.read.records import places


class Unread(NamedTuple):
    folder: str
    files: int
    suffix: str  # that most of them have
    is_readable: bool  # sdd knows that format


def unread_folders(passed_over: Iterable[str], record_folders: set[str]) -> list[Unread]:
    """`passed_over` are the files that no kit, rule or series claimed. The fullest folder comes first."""
    by_folder = defaultdict(list)
    for path in passed_over:
        folder = posixpath.dirname(path)
        is_companion = folder in record_folders and is_document(path)  # such as a guide beside the records
        if not is_companion and not places.is_main_file(path) and not places.holds_something_else(folder):
            by_folder[folder].append(f".{path.rpartition('.')[2].lower()}")
    found = []
    for folder, suffixes in by_folder.items():
        suffix = max(sorted(set(suffixes)), key=suffixes.count)
        found.append(Unread(folder, suffixes.count(suffix), suffix, is_document(suffix) or suffix == ".txt"))
    return sorted(found, key=lambda unread: (-unread.files, unread.folder))
