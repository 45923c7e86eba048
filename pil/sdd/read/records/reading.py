"""The decision records that a file holds: itself, its entries, or none."""

import posixpath
from dataclasses import replace

from sdd.read.kits import archives
from sdd.read.model.document import Document
from sdd.read.model.record_names import own_name, record_name
from sdd.read.model.source import NO_RECORD, Source, State
from sdd.read.prose import clip
from sdd.read.records import places
from sdd.read.records.logs import Entry, entries_of
from sdd.read.records.shape import shape_of
from sdd.read.states import date_in, state_of
from sdd.read.status import declared


def records_in(file: Source, document: Document) -> list[tuple[Source, Document]]:
    """Each record with its own part of the document. Sets the file's shape, and its number or entries."""
    entries = entries_of(document, file.path)
    if 2 * sum(entry.is_pointer for entry in entries) > len(entries):
        file.shape = "index"
        return []
    if entries:
        file.entries = [_entry(file, entry) for entry in entries]
        file.shape = "log"
        file.declared, file.declared_in = None, ""  # that status was its first entry's
        return [(source, entry.document) for source, entry in zip(file.entries, entries, strict=True)]
    file.shape = shape_of(document, file.path)
    if file.shape in NO_RECORD:
        return []
    file.prefix = places.series_prefix(file.path, file.title)
    file.number = record_name(file.path).number
    file.date = file.date or date_in(own_name(file.path))
    if not file.declared and (state := _state_of_folder(posixpath.basename(file.series))):
        file.declared, file.declared_in = state, "folder"
    return [(file, document)]


def _state_of_folder(name: str) -> State | None:
    """As in `adr/rejected/`."""
    if name in archives():
        return "superseded"
    if not name.isalpha() or places.suggests_decisions(name) or state_of(name) == "unknown":
        return None
    return state_of(name)


def _entry(file: Source, entry: Entry) -> Source:
    status, blocks = declared(entry.document), entry.document.blocks
    first_line, last_line = blocks[0].line, max(block.end for block in blocks)
    return replace(
        file,
        title=clip(entry.document.title, 160),
        date=status.date or entry.name.date,
        declared=status.state,
        declared_in=status.place,
        prefix=entry.name.prefix,
        number=entry.name.number,
        first_line=first_line,
        last_line=last_line,
        lines=last_line - first_line + 1,
        entries=[],
    )
