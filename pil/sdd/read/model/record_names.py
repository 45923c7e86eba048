"""What a decision record's file name and title say: its series, and its number or date."""

import posixpath
import re
from functools import lru_cache
from typing import NamedTuple

from sdd.core.knowledge import table
from sdd.core.text import fold

ADR = "ADR"
_MAIN_FILES = table("files")["records"]["main_files"]
_MONTH = r"(?:0[1-9]|1[0-2])"
_DATE = rf"(?:19|20)\d\d(?:[-_.]{_MONTH}(?:[-_.][0-3]\d)?|{_MONTH}[0-3]\d(?:\d{{4,6}})?)(?![^\W_])"
_DAY_FIRST = r"\d\d?-\d\d-(?:\d\d){1,2}"
# "dec" in `dec-003`. A longer prefix must hold "adr", as in `shop-adr-api-003`, or any title would be one.
_PREFIX = r"(?:[a-z]{1,12}[-_])?adr(?:[-_][a-z]{1,20}){0,2}|[a-z]{1,8}"
# The 06 of `06-adr` is a stage's position, and the 2 of `v2-notes` a version.
_NO_NUMBER = r"\d+-adrs?$|v[-_ ]?\d"
_NAME = re.compile(
    rf"(?!{_NO_NUMBER})(?:(?P<prefix>{_PREFIX})[-_ ]?)??"
    rf"(?:(?P<date>{_DATE}|^{_DAY_FIRST})|(?P<number>\d{{1,5}})(?!\d))"
)


class RecordName(NamedTuple):
    prefix: str = ""  # in capitals, such as ADR, DEC or RFC
    number: str = ""  # as written
    date: str = ""  # as written


@lru_cache(maxsize=1 << 16)
def record_name(path: str) -> RecordName:
    match = _NAME.match(fold(own_name(path)))
    if not match:
        return RecordName()
    prefix, date, number = match.groups("")
    return RecordName(prefix.upper(), number, date)


def is_numbered(path: str) -> bool:
    """Whether its name opens with a number or a date."""
    return any(record_name(path))


def own_name(path: str) -> str:
    """The file's name without its suffix; or its folder's, if it is that folder's README or index."""
    folder, _, file = path.rpartition("/")
    stem = file.rpartition(".")[0] or file
    if folder and stem.lower() in _MAIN_FILES:
        return folder.rpartition("/")[2]
    return stem


@lru_cache(maxsize=1 << 16)
def series_folder(path: str) -> str:
    """The folder that a record is numbered in, which is the one above if it has a folder of its own."""
    folder = posixpath.dirname(path)
    if own_name(path) == posixpath.basename(folder) and is_numbered(path):
        return posixpath.dirname(folder)
    return folder


def without_id(title: str, number: str) -> str:
    """A record's title without the ID or the number that opens it."""
    lead = re.match(
        r"\W{0,9}(?:[A-Za-z-]{1,30}[-_ #]{0,9})?(\d{1,9})(?!\w|\.\d)[\s\]):.—–-]*?(?=\s|$|[^\W_])", title
    )
    if lead and number and int(lead[1]) == int(number):
        return title[lead.end() :].lstrip(" :—–-") or title
    return re.sub(r"^ADR\s*[:—–-]\s*", "", title)
