"""What names alone say about where decision records are."""

import posixpath
import re
from collections.abc import Collection
from functools import lru_cache

from sdd.core.knowledge import table
from sdd.core.knowledge.words import Words
from sdd.core.text import words
from sdd.read.model.record_names import ADR, own_name, record_name

_RECORDS = table("files")["records"]
_ADR_FOLDERS = Words("folders.adrs")
_PROPOSAL_FOLDERS = Words("folders.proposals")
_DESIGN_FOLDERS = Words("folders.designs")
_OTHER_SERIES = Words("folders.other_series")
_LOGS = Words("records.logs")
NAME_WORDS = 3  # a longer name, such as "use architecture decision records", is a title


@lru_cache(maxsize=8192)
def _said(name: str) -> str:
    """`_ADR`, `03-decision_records` and `decisionLog` as plain words."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", name)
    return " ".join(word for word in words(spaced) if not word.isdigit())


@lru_cache(maxsize=8192)
def is_adr_folder(name: str) -> bool:
    """Its name says that what it holds are decisions."""
    return _said(name) in _ADR_FOLDERS and len(_said(name).split()) <= NAME_WORDS


def is_proposal_folder(name: str) -> bool:
    return _said(name) in _PROPOSAL_FOLDERS


@lru_cache(maxsize=8192)
def suggests_decisions(name: str) -> bool:
    return is_adr_folder(name) or is_proposal_folder(name) or _said(name) in _DESIGN_FOLDERS


def holds_something_else(folder: str) -> bool:
    """Plans, tickets and posts come in series with a status too, and samples are not the project's own."""
    if is_sample(folder):
        return True
    # A folder named for decisions holds them, whatever is above it.
    is_among_others = any(name in _OTHER_SERIES for name in _last_words(folder))
    return is_among_others and not suggests_decisions(posixpath.basename(folder))


def is_sample(folder: str) -> bool:
    return any(name in _RECORDS["samples"] for name in _last_words(folder))


def _last_words(folder: str) -> list[str]:
    """Of each name in the path, so that `integration-tests` counts as tests."""
    return [_said(name).rpartition(" ")[2] for name in folder.split("/")]


def names_log(path: str) -> bool:
    return _names_log(own_name(path))


@lru_cache(maxsize=8192)
def _names_log(name: str) -> bool:
    return len(_said(name).split()) <= NAME_WORDS and _said(name) in _LOGS


def is_main_file(path: str) -> bool:
    """A README or an index."""
    return posixpath.basename(path).rpartition(".")[0].lower() in _RECORDS["main_files"]


def calls_itself_adr(path: str) -> bool:
    name = record_name(path)
    return ADR in re.split("[-_]", name.prefix) and name.in_series


def series_prefix(path: str, title: str) -> str:
    """What goes before a record's number when it is cited; empty if nothing says."""
    if prefix := record_name(path).prefix:
        return prefix
    titled = re.match(r"([A-Z]{2,8})[- ]?(\d{1,5})\b", title)
    if titled and titled[2].lstrip("0") == record_name(path).number.lstrip("0"):
        return titled[1]
    for folder in reversed(path.split("/")[:-1]):
        if is_adr_folder(folder):
            return ADR
        if _said(folder) in _RECORDS["prefixes"]:
            return str(_RECORDS["prefixes"][_said(folder)])
    return ""


def mostly_numbered(paths: Collection[str]) -> bool:
    return 2 * sum(record_name(path).in_series for path in paths) > len(paths)
