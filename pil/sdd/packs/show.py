"""Opening what sdd names, as it is written: a record or its part, a rule, a conflict, an ID or a place."""

import re
from typing import NamedTuple

from sdd.core.errors import SddError
from sdd.core.redact import MARK, redact
from sdd.core.text import one_line, split_place
from sdd.index.conflicts import all_conflicts
from sdd.index.features.lookup import find_adr
from sdd.index.index import Index
from sdd.index.search.citations import PART, is_part, part_of
from sdd.packs.why.cited import names_in_code
from sdd.read.artifacts.entries import Extent, extents
from sdd.read.model.feature import Feature
from sdd.read.model.ids import id_key
from sdd.read.model.passage import Passage
from sdd.read.model.source import Source

LONGEST_SECTION = 80  # lines; of a longer one, a place shows only its own paragraph or item
_WITH_PART = re.compile(rf"(.+?),? ({PART}|\d{{1,2}}(?:\.\d{{1,2}}){{1,2}})", re.I)
_FORMS = 'Give "ADR-41", "ADR-41 D2", "D-03" with --name, a rule\'s or a conflict\'s ID, PATH or PATH:LINE.'


class Excerpt(NamedTuple):
    path: str
    line: int
    end: int
    text: str  # as written, redacted


def excerpts(index: Index, typed: str, feature: Feature | None) -> list[Excerpt]:
    """One excerpt; or, for a conflict, its two sides. An ID that features share is that of `feature`."""
    ref = one_line(typed).strip("`")
    if source := _source_named(index, ref):
        return [_whole(index, source)]
    path, line, end = split_place(ref)
    if source := _source_named(index, path):
        return [_place(index, source, line, end)]
    if passages := _passages_named(index, ref, feature):
        return [_block(index, passage) for passage in passages]
    both = _WITH_PART.fullmatch(ref)
    name = both[1] if both else ref
    source = _source_named(index, name) or _record(index, name, feature)
    if both:
        return [_part(index, source, both[2])]
    return [_whole(index, source)]


def _whole(index: Index, source: Source) -> Excerpt:
    return _lines(index, source.path, source.first_line or 1, source.last_line or source.lines)


def _source_named(index: Index, name: str) -> Source | None:
    """By its key, its path from the root or the current folder, or a remembered rule's ID."""
    rules = (each for each in index.sources.values() if each.kind == "remembered" and each.name == name)
    found = index.parts.get(name) or index.sources.get(name) or next(rules, None)
    return found or index.sources.get(index.project.relative(name))


def _record(index: Index, name: str, feature: Feature | None) -> Source:
    if index.adrs.named(name) or name.upper().startswith("ADR") or name.isdecimal():
        return find_adr(index.project, index.adrs, name, feature)
    if specification := index.parts.get(names_in_code(index).get(id_key(name), "")):
        return specification
    path = name.partition(":")[0]
    if "/" in path or "." in path:
        cause = index.skipped.get(path) or f"{path} is not one of the documents that sdd reads"
        raise SddError("unknown_source", cause, f"{_FORMS} Open any other file yourself.")
    where = feature.path if feature else "this project"
    raise SddError("unknown_id", f"Nothing in {where} is called {name}", _FORMS)


def _passages_named(index: Index, ref: str, feature: Feature | None) -> list[Passage]:
    """By sdd's ID for a passage or a conflict, or by a document's own ID, which a record's name outranks."""
    if index.adrs.named(ref):
        return []
    if passage := index.passage(ref):
        return [passage]
    for conflict in all_conflicts(index):
        if conflict.id.lower() == ref.lower():
            return list(conflict.sides)
    key = id_key(ref)
    by_feature: dict[str, list[Passage]] = {}
    named = [passage for passage in index.statements() if passage.ref and id_key(passage.ref) == key]
    for passage in named or index.with_refs([ref.upper()]):  # plain prose may stand under an ID too
        by_feature.setdefault(index.source_of(passage).feature, []).append(passage)
    if feature:
        found = by_feature.get(feature.path) or by_feature.get("", [])
    elif len(by_feature) > 1:
        known = ", ".join(filter(None, list(by_feature)[-8:]))
        raise SddError("ambiguous_id", f"Several features have a {ref}", f"Give --name one of: {known}.")
    else:
        found = next(iter(by_feature.values()), [])
    # Weaker documents only repeat the ID that a stronger one defines.
    found.sort(key=lambda passage: index.source_of(passage).traits.authority or 99)
    paths = list(dict.fromkeys(each.path for each in found if not index.source_of(each).feature))
    if sum(index.sources[path].kind == index.sources[paths[0]].kind for path in paths) > 1:
        raise SddError(
            "ambiguous_id", f"Several documents have a {ref}", f'Name one, as in "{paths[0]} {ref}".'
        )
    return found[:1]


def _place(index: Index, source: Source, line: int, end: int) -> Excerpt:
    """A range as given, or a line with the section around it."""
    if not 1 <= line <= source.lines or 0 < end < line:
        message = f"{source.path} has no such line: it has {source.lines}"
        raise SddError("unknown_line", message, "Build the pack again.")
    if end:
        return _lines(index, source.path, line, end)
    around = [Extent(1, source.lines, True, ""), *_around(index, source.path, line)]
    section = [each for each in around if each.is_section][-1]
    shown = section if section.end - section.line < LONGEST_SECTION else around[-1]
    return _lines(index, source.path, shown.line, shown.end)


def _block(index: Index, passage: Passage) -> Excerpt:
    around = _around(index, passage.path, passage.line)
    end = around[-1].end if around else passage.line
    return _lines(index, passage.path, passage.line, max(end, passage.end))


def _part(index: Index, record: Source, part: str) -> Excerpt:
    every = extents(record.path, index.project.read(record.path))
    parts = [each for each in every if each.part and record.holds(each.line)]
    for each in parts:
        if is_part(each.part, part):
            return _lines(index, record.path, each.line, each.end)
    if passages := part_of(index, record, part):
        return _place(index, index.sources[record.path], passages[0].line, 0)
    known = ", ".join(dict.fromkeys(each.part for each in parts))
    hint = f"It has {known}." if known else "It has no numbered parts; leave that out."
    raise SddError("unknown_part", f"{record.key} has no part {part}", hint)


def _around(index: Index, path: str, line: int) -> list[Extent]:
    """Outermost first."""
    return [each for each in extents(path, index.project.read(path)) if each.line <= line <= each.end]


def _lines(index: Index, path: str, first: int, last: int) -> Excerpt:
    """Markup can hide a secret from the redactor. Such lines are shown as a brief would quote them."""
    lines = redact(index.project.read(path)).split("\n")
    for passage in index.passages(path):
        span = slice(passage.line - 1, max(passage.line, passage.end))
        if passage.text.count(MARK) > "".join(lines[span]).count(MARK):
            lines[span] = [passage.text] + [""] * (len(lines[span]) - 1)
    text = "\n".join(lines[first - 1 : last]).rstrip()
    return Excerpt(path, first, first + text.count("\n"), text)
