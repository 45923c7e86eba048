"""A passage that holds no statement, as a side of a reported conflict."""

from sdd.core.redact import redact
from sdd.index.index import Index
from sdd.index.quoting import Quoter
from sdd.read.model.passage import Passage
from sdd.read.model.statement import Statement
from sdd.read.prose import clip, plain

_LONGEST = 1000  # characters


def passage_at(index: Index, path: str, line: int) -> Statement | None:
    """The statement in the passage that holds this line, or else that passage itself."""
    holding = [each for each in _passages(index, path) if each.line <= line <= each.end]
    if not holding:
        return None
    passage = max(holding, key=lambda each: each.line)
    held = index.statement(passage.statements[0]) if passage.statements else None
    return held or _side(Quoter(index), path, passage)


def passage_sides(index: Index, path: str) -> list[Statement]:
    quoter = Quoter(index)
    return [_side(quoter, path, passage) for passage in _passages(index, path) if passage.blocks]


def _passages(index: Index, path: str) -> list[Passage]:
    keys = [key for key, part in index.parts.items() if part.path == path]
    return [passage for text in index.corpus().texts(keys).values() for passage in text.passages]


def _side(quoter: Quoter, path: str, passage: Passage) -> Statement:
    """Its text is its own lines. A ruling is tied to that, so it must not depend on how packs quote."""
    written = " ".join(quoter.page(path).lines[passage.line - 1 : passage.end])
    text = clip(plain(written).lstrip("-*+> "), _LONGEST)
    return quoter.quote(path, passage)._replace(text=redact(text))
