"""Keeping a project's text from being obeyed by whatever shows it."""

import re

from sdd.core.text import COLOUR, one_line

# What could drive a terminal, or hide text from the person who reads it.
_CONTROL = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)"
# What GitHub Actions, Azure Pipelines and TeamCity obey in a log. Each match ends inside the command's mark.
_CI_COMMAND = r"(?<![^\r\n])[^\S\r\n]*+:(?=:[\w-][^\r\n]*?::)|#(?=#(?:vso|teamcity)?\[)"

# Outside code spans and backslash escapes, which stay: whatever opens a tag, a link, an image or a span.
_MARKUP = (
    r"\\.|(?P<ticks>`{1,3}+)(?!`).{1,500}?(?<!`)(?P=ticks)(?!`)"
    r"|(?P<mark>`++|<(?=[\w/!?])|\](?=[(\[:])%s)"
)
_MENTION = r"|@(?=\w)|#(?=\d)"
_OPENS_BLOCK = r"^(?:\d{1,9}(?=[.)] )|(?=[#>]|[-+*] |\[[ xX]\]|~~~))"


def markdown_text(text: str, *, mentions: bool = True) -> str:
    """One line that opens no tag, comment, link or image. Emphasis and code spans stay.

    For a code host, `mentions=False` also keeps `@name` and `#12` from notifying anyone.
    """
    return re.sub(_MARKUP % ("" if mentions else _MENTION), _harmless, one_line(text))


def _harmless(match: re.Match[str]) -> str:
    mark = match["mark"]
    if not mark:
        return match[0]
    if mark == "<":
        return "&lt;"
    if mark in ("@", "#"):
        return mark + "\u200b"  # a backslash does not stop a mention
    return "".join(f"\\{char}" for char in mark)


def markdown_line(text: str) -> str:
    """Safe text for the start of a paragraph or a list item, where it may not open a block of its own."""
    return re.sub(_OPENS_BLOCK, r"\g<0>\\", markdown_text(text))


def markdown_cell(text: str) -> str:
    """Safe text for a table's cell, which it may not end."""
    return markdown_text(text).replace("\\|", "|").replace("|", "\\|")


def markdown_code(text: str) -> str:
    """A code span that its text cannot close."""
    text = one_line(text)
    ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def for_terminal(text: str) -> str:
    """Lines of text that neither a terminal nor a CI service takes for a command."""
    return without_ci_commands(re.sub(f"{COLOUR.pattern}|{_CONTROL}", "", text))


def with_visible_controls(text: str) -> str:
    """The text with its control codes spelled out, since a diff may leave nothing out."""
    return re.sub(_CONTROL, lambda match: "\n" if match[0] == "\r" else ascii(match[0])[1:-1], text)


def without_ci_commands(text: str) -> str:
    """The text with a backslash in each command that a CI service would obey."""
    if "::" not in text and "##" not in text:
        return text
    return re.sub(_CI_COMMAND, r"\g<0>\\", text)


def json_without_ci_commands(text: str) -> str:
    """No line of JSON starts like a command, and spelling `#` as an escape keeps the value."""
    return re.sub(r"#(?=#(?:vso|teamcity)?\[)", r"\\u0023", text)
