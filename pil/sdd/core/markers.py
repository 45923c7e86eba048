"""Marks that tools leave in a file: those around sdd's own blocks, and those of an unresolved merge."""

import re


def markers(name: str) -> tuple[str, str]:
    return f"<!-- sdd:{name}:start -->", f"<!-- sdd:{name}:end -->"


def blanked(text: str, *names: str) -> str:
    """The text with these blocks turned into blank lines, so that the other lines keep their numbers."""
    for opening, closing in map(markers, names) if "<!-- sdd:" in text else ():
        start, end = text.find(opening), text.find(closing)
        if 0 <= start < end:
            text = text[:start] + "\n" * text.count("\n", start, end) + text[end + len(closing) :]
    return text


_MARKER = re.compile(r"(?:<{7}|>{7})(?: |$)")  # `=======` alone also underlines a heading
_FENCE = re.compile(r" *+(`{3,}+(?=[^`]*+$)|~{3,}+)")


def merge_marker_line(text: str) -> int:
    """The line of the first merge marker, or 0. One inside a closed code fence is an example."""
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return 0
    fence = ""
    first_in_fence = 0
    for number, line in enumerate(text.split("\n"), 1):
        if _MARKER.match(line):
            if not fence:
                return number
            first_in_fence = first_in_fence or number
        elif not fence:
            if opening := _FENCE.match(line):
                fence = opening[1]
        elif line.strip().startswith(fence) and not line.strip().strip(fence[0]):
            fence, first_in_fence = "", 0
    return first_in_fence
