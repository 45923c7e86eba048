"""Putting people's words into a CONTEXT.md so that they stay words.

Character references do the hiding: Markdown shows them as the character, and unlike a backslash they also
keep a tag from the regular expressions of other tools.
"""

import html
import re

from sdd.core.text import one_line
from sdd.read.context.blocks import BLOCKS
from sdd.read.context.labels import INLINE_LABEL, label_of
from sdd.read.model.ids import plain_hyphens

_REFERENCE = re.compile(r"&#?\w{1,32};?")
_TAG = re.compile(rf"<(?=!--|<<<<<< |/?(?i:{'|'.join(BLOCKS)})\b|/[\w-]{{1,41}}>\s*?(?:$|</))", re.M)
_TAG_OPENS_LINE = re.compile(r"^([ \t\xa0>*+\d.)-]{0,200}+)<(?=/?[A-Za-z])", re.M)
_OPENS_BLOCK = re.compile(r"[\[#>+|=_-]|\*(?!\*?[^\s*])|`{3}|~{3}|\d{1,9}[.)](?:\s|$)")
_LINK = re.compile(r"\[[^\]]{2,200}\]\(")
_RULE = re.compile(r"\s*+[|:=-][\s|:=-]*+")


def phrase(text: str) -> str:
    """Text that follows something else on its line."""
    return _escape(one_line(text))


def paragraph(text: str) -> str:
    return _first_line(phrase(text))


def statement(text: str) -> str:
    """A decision's text, in which nothing may look like a tag or like another decision's label."""
    text = phrase(text)
    for label in reversed(list(INLINE_LABEL.finditer(plain_hyphens(text)))):
        text = text[: label.start()] + _hide(text[label.start() :])
    return re.sub(r"^([\s*_`:—–|-]*+)([\[(].*)", lambda match: match[1] + _hide(match[2]), text)


def area(text: str) -> str:
    """A delegated area stands among the decisions, so it must not open like one."""
    text = _first_line(statement(text))
    return _hide(text) if label_of(text) and not text.startswith("&") else text


def verbatim(text: str) -> str:
    """Text for a list item, line for line."""
    first, *rest = _escape(text).split("\n")
    if rest and _RULE.fullmatch(rest[0]):  # it would make a table or a heading of the first line
        rest[0] = _hide(rest[0])
    return "\n".join([_first_line(first), *(f"  {line}" if line else "" for line in rest)])


def _escape(text: str) -> str:
    text = _REFERENCE.sub(lambda m: m[0] if html.unescape(m[0]) == m[0] else f"&amp;{m[0][1:]}", text)
    return _TAG_OPENS_LINE.sub(r"\1&lt;", _TAG.sub("&lt;", text))


def _first_line(text: str) -> str:
    return _hide(text) if _OPENS_BLOCK.match(text) and not _LINK.match(text) else text


def _hide(text: str) -> str:
    return f"&#{ord(text[0])};{text[1:]}"
