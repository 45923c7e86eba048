"""One paragraph, list item or table row of a source, as the index holds it."""

from collections.abc import Sequence
from typing import NamedTuple

UNTYPED = "passage"  # the type of text that no heading, label or ID gives one
# Roles beyond a statement's. None of them binds.
BACKGROUND = "background"  # context, reasons and references
ASIDE = "aside"  # copies and boilerplate
CONSIDERED = "considered"  # about an option, which may or may not have been chosen

Span = Sequence[int]  # the first and last line of one block


class Passage(NamedTuple):
    """It holds no text: a quote is read from today's file."""

    line: int
    end: int
    type: str  # a statement's type, or UNTYPED
    role: str
    ref: str  # its own ID, or that of the heading or item that it stands under
    terms: str  # its stems in order, joined by spaces
    around: str  # the same for its headings and lead-ins
    blocks: Sequence[Span] = ()  # empty if it is a statement that no block holds, such as a command
    leads: Sequence[Span] = ()  # the headings and lead-ins that a quote needs, outermost first
    statements: Sequence[str] = ()  # the IDs of the statements that it holds
