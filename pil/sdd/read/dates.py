"""Dates, as documents write them."""

import re

_YEAR_FIRST = re.compile(r"(?<!\d)((?:19|20)\d\d)[-/.]?(0[1-9]|1[0-2])[-/.]?([0-3]\d)(?!\d)")
_DAY_FIRST = re.compile(r"\b([0-3]\d)[-/.](0[1-9]|1[0-2])[-/.](20\d\d)\b")


def date_in(text: str) -> str:
    """The first one, as YYYY-MM-DD; or nothing."""
    if match := _YEAR_FIRST.search(text):
        return "-".join(match.groups())
    match = _DAY_FIRST.search(text)
    return "-".join(reversed(match.groups())) if match else ""
