"""Opening what a pack only names: a record, one of its parts, a statement by its ID, or a place."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sdd.core.errors import SddError
from sdd.core.text import one_line
from sdd.index.index import Index
from sdd.index.lookup import find_adr
from sdd.index.parts import PART, is_part
from sdd.index.quoting import Quoter
from sdd.read.document import Block, parse
from sdd.read.model.feature import Feature
from sdd.read.model.ids import ID, id_key, leading_id
from sdd.read.model.source import Source
from sdd.read.passages.places import part_named

LONGEST_SECTION = 80  # lines; of a longer one, a place shows only its own paragraph or item
_PLACE = re.compile(r"(.+?):(\d{1,9})(?:-(\d{1,9}))?")
_RECORD_AND_PART = re.compile(rf"(.+?),? ({PART}|\d{{1,2}}(?:\.\d{{1,2}}){{1,2}})", re.I)
_FORMS = 'Give "ADR-41", "ADR-41 D2", "D-03" with --name, PATH or PATH:LINE.'


class Excerpt(NamedTuple):
    source: Source
    line: int
    end: int
    text: str  # as written, redacted

    @property
    def path(self) -> str:
        return self.source.path


class Opener:
    def __init__(self, index: Index, feature: Feature | None) -> None:
        self.index, self.feature, self.quoter = index, feature, Quoter(index)

    def open(self, typed: str) -> Excerpt:
        ref = one_line(typed).strip("`")
        if place := _PLACE.fullmatch(ref):
            file = self._source_path(place[1]) or self._not_a_source(place[1])
            return self._at(file, int(place[2]), int(place[3] or 0))
        if (path := self._source_path(ref)) is not None:
            return self._lines(path, 1, len(self._text(path)))
        if (
            re.fullmatch(ID, ref.upper())
            and not self.index.adrs.named(ref)
            and not ref.upper().startswith("ADR")
        ):
            return self._by_id(ref)
        if "/" in ref:
            self._not_a_source(ref)
        both = _RECORD_AND_PART.fullmatch(ref)
        record = find_adr(self.index.project, self.index.adrs, both[1] if both else ref, self.feature)
        if both:
            return self._part(record, both[2])
        return self._lines(
            record.path, record.first_line or 1, record.last_line or len(self._text(record.path))
        )

    def _source_path(self, typed: str) -> str | None:
        """From the project's root, as packs cite it, or from the current folder."""
        path = typed if typed in self.index.sources else self.index.project.relative(typed)
        return path if path in self.index.sources else None

    def _not_a_source(self, typed: str) -> str:
        cause = self.index.skipped.get(typed) or f"{typed} is not one of the documents that sdd reads"
        raise SddError("unknown_source", cause, f"{_FORMS} Open any other file yourself.")

    def _at(self, path: str, line: int, end: int) -> Excerpt:
        """A range as given; a line with the section around it."""
        last = len(self._text(path))
        if not 1 <= line <= last or 0 < end < line:
            raise SddError("unknown_line", f"{path} has no such line: it has {last}", "Build the pack again.")
        if end:
            return self._lines(path, line, min(end, last))
        blocks = self._blocks(path)
        before = [position for position, block in enumerate(blocks) if block.line <= line]
        heading = next(
            (position for position in reversed(before) if blocks[position].kind == "heading"), None
        )
        first, end = (1, last) if heading is None else self._extent(path, blocks, heading)
        if end - first >= LONGEST_SECTION and before:
            first, end = self._extent(path, blocks, before[-1])
        return self._lines(path, first, max(end, line))

    def _by_id(self, ref: str) -> Excerpt:
        """Where the ID is defined: in the feature, or else in the project."""
        found = list(self._defining(ref))
        own = [each for each in found if self.feature and each.source.feature == self.feature.path]
        found = own or [each for each in found if not self.feature or not each.source.feature]
        if not found:
            where = self.feature.path if self.feature else "this project"
            raise SddError("unknown_id", f"Nothing in {where} is called {ref}", _FORMS)
        features = list(dict.fromkeys(each.source.feature for each in found))
        if len(features) > 1:
            known = ", ".join(filter(None, features[-8:]))
            raise SddError("ambiguous_id", f"Several features have a {ref}", f"Give --name one of: {known}.")
        best = min(found, key=lambda each: each.source.traits.authority or 99)
        blocks = self._blocks(best.source.path)
        position = max((n for n, block in enumerate(blocks) if block.line <= best.line), default=None)
        first, end = (
            (best.line, best.line) if position is None else self._extent(best.source.path, blocks, position)
        )
        return self._lines(best.source.path, first, max(end, best.line))

    def _defining(self, ref: str) -> Iterator[Excerpt]:
        wanted = id_key(ref)
        for statement in self.index.statements():
            if statement.ref and id_key(statement.ref) == wanted:
                yield Excerpt(self.index.source_of(statement), statement.line, statement.line, "")

    def _part(self, record: Source, part: str) -> Excerpt:
        blocks = self._blocks(record.path)
        named = {
            n: part_named(block.text) if block.kind == "heading" else leading_id(block.text)
            for n, block in enumerate(blocks)
            if record.holds(block.line)
        }
        for position, name in named.items():
            if is_part(name, part):
                return self._lines(record.path, *self._extent(record.path, blocks, position))
        known = ", ".join(dict.fromkeys(filter(None, named.values())))
        hint = f"It has {known}." if known else "It has no numbered parts; leave that out."
        raise SddError("unknown_part", f"{record.name} has no part {part}", hint)

    def _extent(self, path: str, blocks: list[Block], position: int) -> tuple[int, int]:
        """A heading with its section, or a block with all that is nested in it."""
        block = blocks[position]
        for later in blocks[position + 1 :]:
            if block.kind == "heading":
                is_next = later.kind == "heading" and later.level <= block.level
            else:
                is_next = later.parent < position
            if is_next:
                return block.line, later.line - 1
        return block.line, len(self._text(path))

    def _lines(self, path: str, line: int, end: int) -> Excerpt:
        text = "\n".join(self._text(path)[line - 1 : end]).rstrip()
        excerpt = Excerpt(self.index.sources[path], line, line + text.count("\n"), text)
        return excerpt._replace(source=self.index.source_of(excerpt))

    def _text(self, path: str) -> list[str]:
        return self.quoter.lines(path)

    def _blocks(self, path: str) -> list[Block]:
        return parse("\n".join(self._text(path)), path=path).blocks
