"""A learning as it is being read, before it has an ID."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(slots=True)
class Draft:
    type: str
    text: str
    line: int
    ref: str = ""
    role: str = ""
    section: str = ""
    whole: str = ""  # the text before it was cut, in which to look for paths and IDs
    extra: dict[str, Any] = field(default_factory=dict)
