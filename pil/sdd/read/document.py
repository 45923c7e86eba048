"""Parsing a document into blocks."""

from sdd.read import kits
from sdd.read.model.document import Block, Document, Tag

__all__ = ["Block", "Document", "Tag", "in_task_tag", "is_tagged", "parse"]


def in_task_tag(block: Block) -> bool:
    return not kits.tags("task").isdisjoint(block.scope)


def is_tagged(block: Block, holding: str) -> bool:
    """Whether it stands directly in a tag that a kit keeps this in."""
    return bool(block.scope) and block.scope[-1] in kits.tags(holding)


def parse(
    text: str, most_lines: int | None = None, skipping: tuple[str, ...] = (), path: str = ""
) -> Document:
    """Read normalised text in the format of `path`. Never raises: what cannot be read goes to `problems`.

    What the tags named in `skipping` hold is left out.
    """
    from sdd.read.formats import parsing  # slow to load, and a warm command parses nothing

    return parsing.parse(text, most_lines, skipping, path)
