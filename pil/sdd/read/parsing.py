"""Parsing a document into blocks. Only `read` does so; all else gets records."""

from typing import Any

from sdd.read.model.document import Document


def parse(
    text: str, most_lines: int | None = None, skipping: tuple[str, ...] = (), path: str = ""
) -> Document:
    """Read normalised text in the format of `path`. Never raises: what cannot be read goes to `problems`.

    What the tags named in `skipping` hold is left out.
    """
    from sdd.read.formats import parsing  # slow to load, and a warm command parses nothing

    return parsing.parse(text, most_lines, skipping, path)


def code_lines(text: str) -> set[int]:
    """The numbers of the lines of Markdown that are code."""
    code = (block for block in parse(text).blocks if block.kind == "code")
    return {line for block in code for line in range(block.line, block.end + 1)}


def front_and_body(text: str) -> tuple[dict[str, Any], str]:
    document = parse(text, most_lines=0)
    return document.front, document.body
