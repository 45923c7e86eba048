"""Shortening a note to some of its own lines, for when the caller gives no summary."""

from typing import NamedTuple

from sdd.read.notes import Note


class Room(NamedTuple):
    bytes: int
    lines: int

    def holds(self, lines: list[str]) -> bool:
        return len(lines) <= self.lines and len("\n".join(lines).encode()) <= self.bytes


def opening_end(note: Note, room: Room) -> int:
    """The number of the last line of the longest opening that fits, and that ends with a whole block."""
    lines = note.text.split("\n")
    start = end = note.head.count("\n")
    for block in note.blocks[1:]:
        if not room.holds(lines[start : block.line - 1]):
            return end
        end = block.line - 1
    return len(lines) if room.holds(lines[start:]) else end


def both_ends(note: Note, room: Room) -> str:
    """The opening, the unticked items and the close, each within `room`. A log may grow at either end."""
    lines = note.text.split("\n")
    end = opening_end(note, room)
    late = [block for block in note.blocks if block.line > end and room.holds(lines[block.line - 1 :])]
    # From a heading on, if one fits, or these lines would seem to stand under an earlier heading.
    starts = [block.line for block in late if block.kind == "heading"] or [block.line for block in late]
    start = min(starts, default=len(lines) + 1)
    unticked: list[str] = []
    for block in note.blocks:
        item = lines[block.line - 1 : block.end]
        if block.checkbox == " " and end < block.line < start and room.holds(unticked + item):
            unticked += item
    parts = ("\n".join(part).strip("\n") for part in (lines[:end], unticked, lines[start - 1 :]))
    return "\n\n…\n\n".join(filter(None, parts))
