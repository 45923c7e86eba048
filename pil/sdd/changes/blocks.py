"""A block that sdd manages inside a file that people write. Everything around it stays as it is."""

from sdd.core.errors import SddError
from sdd.core.markers import markers


def with_block(text: str, name: str, body: str, shown: str = "The file") -> str:
    """`text` with the block replaced, or added at its end. `shown` is the name that errors call it by."""
    start, end = markers(name)
    inside = [line for line in body.strip("\n").split("\n") if line.strip() not in (start, end)]
    lines, block = text.split("\n"), [start, *inside, end]
    if span := _span(text, name, shown):
        lines[span[0] : span[1] + 1] = block
    elif not text:
        lines = [*block, ""]
    elif text.endswith("\n"):
        lines += [*block, ""]
    else:  # no line break is added at the end, so that `without_block` gives the file back exactly
        lines += ["", *block]
    if not _span(result := "\n".join(lines), name, shown):
        raise SddError("open_fence", f"{shown} ends inside a code fence", "Close the fence, then try again.")
    return result


def without_block(text: str, name: str, shown: str = "The file") -> str:
    if not (span := _span(text, name, shown)):
        return text
    lines = text.split("\n")
    above, below = lines[: span[0]], lines[span[1] + 1 :]
    if above[-1:] == [""] and below[:1] in ([], [""]):
        above.pop()
    return "\n".join(above + below)


def block_of(text: str, name: str, shown: str = "The file") -> str | None:
    """The block's body, or None if `text` has no such block."""
    span = _span(text, name, shown)
    return "\n".join(text.split("\n")[span[0] + 1 : span[1]]) if span else None


def _span(text: str, name: str, shown: str) -> tuple[int, int] | None:
    """The positions of the two marker lines. A marker in a sentence or in a code sample is only text."""
    start, end = markers(name)
    found = {at: line.strip() for at, line in enumerate(text.split("\n")) if line.strip() in (start, end)}
    if found and ("```" in text or "~~~" in text or "    <!--" in text):
        from sdd.read.artifacts.notes import code_lines

        code = code_lines(text)
        found = {at: marker for at, marker in found.items() if at + 1 not in code}
    if not found:
        return None
    if list(found.values()) != [start, end]:
        message = f"{shown} has unpaired or repeated sdd:{name} markers, from line {min(found) + 1}"
        hint = f"Leave one `{start}` line and one `{end}` line after it, or delete them all."
        raise SddError("broken_block", message, hint)
    return min(found), max(found)
