"""Keeping a project's text from being obeyed by whatever shows it."""

import re

from sdd.core.text import COLOUR

# What could drive a terminal, or hide text from the person who reads it.
_CONTROL = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)"
# What GitHub Actions, Azure Pipelines and TeamCity obey in a log. Each match ends inside the command's mark.
_CI_COMMAND = r"(?<![^\r\n])[^\S\r\n]*+:(?=:[\w-][^\r\n]*?::)|#(?=#(?:vso|teamcity)?\[)"


def for_terminal(text: str) -> str:
    """Lines of text that neither a terminal nor a CI service takes for a command."""
    return without_ci_commands(re.sub(f"{COLOUR.pattern}|{_CONTROL}", "", text))


def with_visible_controls(text: str) -> str:
    """For a diff, which may leave nothing out."""
    return re.sub(_CONTROL, lambda match: "\n" if match[0] == "\r" else ascii(match[0])[1:-1], text)


def without_ci_commands(text: str) -> str:
    """A backslash breaks each one."""
    if "::" not in text and "##" not in text:
        return text
    return re.sub(_CI_COMMAND, r"\g<0>\\", text)


def json_without_ci_commands(text: str) -> str:
    """No line of JSON starts like a command, and spelling `#` as an escape keeps the value."""
    return re.sub(r"#(?=#(?:vso|teamcity)?\[)", r"\\u0023", text)
