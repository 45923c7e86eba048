"""What a kit's script copied from a template, and nobody has filled in."""

import re
from functools import cache

from sdd.kits import Kit

FEWEST_GAPS = 5
_GAP = re.compile(r"\[[^\[\]\n]{4,200}\](?![(\[])")
_CODE = re.compile(r"`[^`\n]*`")


def is_unfilled(text: str, kit: Kit) -> bool:
    """Even its title is a placeholder."""
    title = re.search(r"^# .*", text, re.M)
    return bool(title and _has_placeholder(title[0], kit)) and len(_GAP.findall(text)) >= FEWEST_GAPS


def without_placeholders(text: str, kit: Kit) -> str:
    """The other lines keep their numbers."""
    return "\n".join("" if _has_placeholder(line, kit) else line for line in text.split("\n"))


def _has_placeholder(line: str, kit: Kit) -> bool:
    return "[" in line and bool(_placeholder(kit).search(_CODE.sub("", line)))


@cache
def _placeholder(kit: Kit) -> re.Pattern[str]:
    return re.compile(rf"\[(?:{'|'.join(kit.placeholders)})\](?![(\[])")
