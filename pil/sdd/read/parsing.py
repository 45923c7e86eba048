"""Parsing a document into blocks. Only `read` does so; all else gets records."""

from sdd.read.model.document import Document


def parse(
    text: str, most_lines: int | None = None, skipping: tuple[str, ...] = (), path: str = ""
) -> Document:
    """Read normalised text in the format of `path`. Never raises: what cannot be read goes to `problems`.

    What the tags named in `skipping` hold is left out.
    """
    from sdd.read.formats import parsing  # slow to load, and a warm command parses nothing

    return parsing.parse(text, most_lines, skipping, path)
