"""Putting people's words into a CONTEXT.md so that they stay words."""

import html
import re

from sdd.checks.decisions.context import BLOCKS, INLINE_LABEL
from sdd.core.text import one_line

# Character references, unlike backslashes, also hide a tag from the regular expressions of other tools.
_REFERENCE = re.compile(r"&(?:#?\w{1,32};?)")
_STRUCTURE = re.compile(
    rf"<(?=!--|/?(?i:{'|'.join(BLOCKS)})\b|/[\w-]{{1,41}}>[ \t]*+(?:$|</))|^([ \t>*+-]{{0,200}}+)<(?=/?[A-Za-z])",
    re.M,
)
_OPENS_BLOCK = re.compile(r"[\[#>+|=_-]|\*(?!\*?[^\s*])|`{3}|~{3}|\d{1,9}[.)](?: |$)")
_RULE = re.compile(r"[ \t|:=-]++")


def inline(text: str) -> str:
    """Text for one line of a list item or a paragraph."""
    return _first_line(_escape(one_line(text)))


def statement(text: str) -> str:
    """A decision's text, in which nothing may look like a tag or like another decision's label."""
    text = INLINE_LABEL.sub(lambda label: _hide(label[0]), _escape(one_line(text)))
    return re.sub(r"^([\s*_`:—–|-]*+)([\[(].*)", lambda m: m[1] + _hide(m[2]), text)


def verbatim(text: str) -> str:
    """Text for a list item, line for line."""
    first, *rest = _escape(text).split("\n")
    if rest and _RULE.fullmatch(rest[0]) and rest[0].strip():  # it would make a table or heading of line one
        rest[0] = _hide(rest[0])
    return "\n".join([_first_line(first), *(f"  {line}" if line else "" for line in rest)])


def _escape(text: str) -> str:
    text = _REFERENCE.sub(lambda m: m[0] if html.unescape(m[0]) == m[0] else f"&amp;{m[0][1:]}", text)
    return _STRUCTURE.sub(lambda match: f"{match[1] or ''}&lt;", text)


def _first_line(text: str) -> str:
    return _hide(text) if _OPENS_BLOCK.match(text) else text


def _hide(text: str) -> str:
    return f"&#{ord(text[0])};{text[1:]}"
