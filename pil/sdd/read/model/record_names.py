"""What a decision record's file name says: its series, and its number or date."""

import posixpath
import re
from functools import lru_cache
from typing import NamedTuple

from sdd.core.knowledge import table
from sdd.core.text import fold

ADR = "ADR"
MAIN_FILES = table("files")["records"]["main_files"]
_MONTH = r"(?:0[1-9]|1[0-2])"
_DATE = rf"(?:19|20)\d\d(?:[-_.]{_MONTH}(?:[-_.][0-3]\d)?|{_MONTH}[0-3]\d(?:\d{{4,6}})?)(?![^\W_])"
# "dec" in `dec-003`. A longer prefix must hold "adr", as in `shop-adr-api-003`, or any title would be one.
_PREFIX = r"(?:[a-z]{1,12}[-_])?adr(?:[-_][a-z]{1,20}){0,2}|[a-z]{1,8}"
_NAME = re.compile(rf"(?:(?P<prefix>{_PREFIX})[-_ ]?)??(?:(?P<date>{_DATE})|(?P<number>\d{{1,5}})(?!\d))")


class RecordName(NamedTuple):
    prefix: str = ""  # in capitals, such as ADR, DEC or RFC
    number: str = ""  # as written
    date: str = ""  # as written

    @property
    def in_series(self) -> bool:
        return bool(self.number or self.date)


@lru_cache(maxsize=8192)
def own_name(path: str) -> str:
    """The file's name without its suffix; or its folder's, if it is that folder's README or index."""
    *folders, file = path.split("/")
    stem = file.rpartition(".")[0] or file
    return folders[-1] if folders and stem.lower() in MAIN_FILES else stem


def series_folder(path: str) -> str:
    folder = posixpath.dirname(path)
    has_own_folder = own_name(path) == posixpath.basename(folder) and record_name(path).in_series
    return posixpath.dirname(folder) if has_own_folder else folder


@lru_cache(maxsize=8192)
def read_name(name: str) -> RecordName:
    """The 06 of `06-adr` is a stage's position, and the 2 of `v2-notes` a version."""
    folded = fold(name)
    match = _NAME.match(folded)
    if not match or match["prefix"] == "v" or re.fullmatch(r"\d+-adrs?", folded):
        return RecordName()
    if other_date := re.match(r"\d\d?-\d\d-(?:\d\d){1,2}", folded):
        return RecordName(date=other_date[0])
    prefix, date, number = match.groups("")
    return RecordName(prefix.upper(), number, date)


def record_name(path: str) -> RecordName:
    return read_name(own_name(path))
