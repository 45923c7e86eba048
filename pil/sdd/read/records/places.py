"""What the names of folders and files say about where decision records are."""

import posixpath
import re
from functools import lru_cache

from sdd.core.knowledge import table
from sdd.core.knowledge.words import Words
from sdd.core.text import spaced, words
from sdd.read.model.record_names import ADR, own_name, record_name

NAME_WORDS = 3  # a longer name, such as "use architecture decision records", is a title
_RECORDS = table("files")["records"]
_ADR_FOLDERS = Words("folders.adrs")
_PROPOSAL_FOLDERS = Words("folders.proposals")
_DESIGN_FOLDERS = Words("folders.designs")
_OTHER_SERIES = Words("folders.other_series")
_LOGS = Words("records.logs")


@lru_cache(maxsize=8192)
def _said(name: str) -> str:
    """`_ADR`, `03-decision_records` and `decisionLog` as plain words; nothing for a name that is a title."""
    said = [word for word in words(spaced(name)) if not word.isdigit()]
    return " ".join(said) if len(said) <= NAME_WORDS else ""


@lru_cache(maxsize=8192)
def is_adr_folder(name: str) -> bool:
    return _said(name) in _ADR_FOLDERS


def is_proposal_folder(name: str) -> bool:
    return _said(name) in _PROPOSAL_FOLDERS


@lru_cache(maxsize=8192)
def suggests_decisions(name: str) -> bool:
    return is_adr_folder(name) or is_proposal_folder(name) or _said(name) in _DESIGN_FOLDERS


def holds_something_else(folder: str) -> bool:
    """Whether it is for plans, tickets or posts, which come in series with a status too, or for samples."""
    if lies_in(folder, "samples") or lies_in(folder, "manuals"):
        return True
    is_among_others = any(word in _OTHER_SERIES for word in _last_words(folder))
    return is_among_others and not suggests_decisions(posixpath.basename(folder))


def lies_in(folder: str, group: str) -> bool:
    """Whether the path has one of the names that `files.toml` lists under [records] for this group."""
    return any(word in _RECORDS[group] for word in _last_words(folder))


def _last_words(folder: str) -> list[str]:
    """The last word of each name in the path, so that `integration-tests` counts as tests."""
    return [word for name in folder.split("/") for word in words(name.rstrip("0123456789"))[-1:]]


def names_log(path: str) -> bool:
    """Whether the file is called something like DECISIONS.md."""
    return _said(own_name(path)) in _LOGS


def may_be_log(path: str) -> bool:
    """The same, or something like adr.md, which may as well be a page about records."""
    return names_log(path) or is_adr_folder(own_name(path))


def is_about_folder(path: str) -> bool:
    """Whether it is a README, a changelog or the like."""
    stem = posixpath.basename(path).rpartition(".")[0].lower()
    return stem in _RECORDS["main_files"] or stem in _RECORDS["other_files"]


def calls_itself_adr(path: str) -> bool:
    return ADR in record_name(path).prefix.replace("_", "-").split("-")


def series_prefix(path: str, title: str) -> str:
    """What goes before a record's number when it is cited; empty if nothing says."""
    name = record_name(path)
    if name.prefix:
        return name.prefix
    titled = re.match(r"([A-Z]{2,8})[- ]?(\d{1,5})\b", title)
    if titled and titled[2].lstrip("0") == name.number.lstrip("0"):
        return titled[1]
    for folder in reversed(path.split("/")[:-1]):
        if is_adr_folder(folder):
            return ADR
        if _said(folder) in _RECORDS["prefixes"]:
            return str(_RECORDS["prefixes"][_said(folder)])
    return ""
