"""A table's row as one statement, read by its column names."""

from typing import NamedTuple

from sdd.core.knowledge.words import Words
from sdd.core.text import fold
from sdd.read.document import Block
from sdd.read.headings import REMEDY, Meaning, meaning_of
from sdd.read.model.ids import leading_id
from sdd.read.prose import join, plain
from sdd.read.statements.wording import meaning_of_id

_BOOKKEEPING = Words("fields.bookkeeping")
_KEPT = Words("options.kept")
_IMPACT = Words("fields.impact")


class Row(NamedTuple):
    text: str
    remedy: str
    rejected: str  # from a column of alternatives


def row_meaning(block: Block) -> Meaning | None:
    """What a row is where no heading says so."""
    named = (meaning_of(name) for name in block.header[:2])
    column = next((found for found in named if found and found.type in ("decision", "risk")), None)
    return column or meaning_of_id(leading_id(block.cells[0]))


def read_row(block: Block, meaning: Meaning) -> Row:
    cells, remedy, rejected, kept = [], "", "", ""
    for name, written in zip(block.header, block.cells, strict=False):
        column, cell = meaning_of(name), plain(written)
        is_grade = _IMPACT.opens(fold(name)) and len(cell) < 12
        if not cell.strip("-—#0123456789 ") or is_grade or _BOOKKEEPING.opens(fold(name)):
            continue
        if meaning.type == "rejected_option" and fold(plain(name)) in _KEPT:
            kept = f" ({plain(name)}: {cell})"
        elif column is REMEDY:
            remedy = cell
        elif column and column.type == "rejected_option" and meaning.type == "decision":
            rejected = cell
        else:
            cells.append(cell)
    subject, *rest = cells or [""]
    return Row(join(subject + kept, " — ".join(rest[:2])), remedy, rejected and f"{rejected} ({subject})")
