"""The markers that git leaves in a file whose merge is not resolved."""

import re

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
