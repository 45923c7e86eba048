"""The ADRs that a record says it supersedes or amends, and those that it says do so to it."""

import re
from collections.abc import Iterator
from typing import NamedTuple, cast
from urllib.parse import unquote

from sdd.core.knowledge.words import Words, languages
from sdd.core.text import fold, words
from sdd.read.document import Document
from sdd.read.model.formats import SUFFIX_PATTERN, is_document
from sdd.read.model.ids import adr_refs
from sdd.read.model.link import Link, Relation
from sdd.read.model.record_names import ADR, record_name
from sdd.read.model.source import Source
from sdd.read.status import STATUS_NAMES, name_of


def _any(concept: str, language: str | None = None) -> str:
    return Words(f"relations.{concept}", language).pattern


def _passive(verb: str, between: str) -> str:
    """A verb with the "by" of its own language: Italian's is a Portuguese "of"."""
    return "|".join(f"{_any(verb, code)}{between}{_any('by', code)}" for code in languages())


_AND = Words("wording.and").pattern
_SUPERSEDED_BY = _passive("superseded", r"[\w ]{0,30}?[ _-]")
_VERB = re.compile(
    rf"\b(?:(?P<superseded_by>{_SUPERSEDED_BY}|{_any('superseded_by')})"
    rf"|(?P<amended_by>{_passive('amended', '[ _-]')})"
    rf"|(?P<supersedes>{_any('supersedes')})|(?P<amends>{_any('amends')})"
    rf"|(?P<departs>{_any('departs')}))\b"
)
_SUPERSEDED_AROUND = re.compile(re.sub(" ?@ ?", lambda _: r" ?@\d+ ?", _any("superseded_around")))
# `Supersedes 12` and `superseded by 12` need no "ADR" before the number. A word for amending may be a noun
# with a number of its own, so it needs a colon or a leading zero.
_BARE_NUMBER = re.compile(
    rf"(\b(?:{_any('supersedes')}|{_any('by')}|{_any('amends')}(?=\**:| 0))[*:\s]{{1,6}})"
    r"(\d{1,4})\b(?![-.]\w)",
    re.I,
)
# Each reference becomes `@N`, so that the words in a link's target are not read as the sentence's own.
_REFERENCE = re.compile(
    rf"\[[^\[\]]{{0,200}}\]\([^()\s]{{0,300}}\)|(?<![\w./-])[\w./-]{{1,200}}{SUFFIX_PATTERN}"
    rf"|(?:(?<![\w-])[A-Za-z][\w-]{{0,39}}+:)?(?ai:\bADRs?)[-_ #]{{0,3}}\d+(?:(?:, | {_AND} )0\d+)*"
)
_OBJECTS = re.compile(
    rf"(?P<lead>[^@.;]{{0,40}})(?P<refs>(?:@\d+(?:[, &]|{_AND}|{_any('article')}){{0,6}})+)[^.;@]{{0,60}}"
)
_PARTLY = re.compile(rf"\b{_any('part')}\b|§|@\d+(?:'s\b|#)")
_PART = Words("relations.part")
_WHOLE = re.compile(rf"(?:\W|{_any('article')}\b|{_any('whole')}\b)*")
_OWN_VOICE = re.compile(rf"(?:^[^\w@]*|\b{_any('this')} {Words('units.record').pattern} )(?:\w+ ){{0,2}}\W*$")
_HYPOTHETICAL = re.compile(rf"\b{_any('hypothetical')}\W+(?:\w+\W+)?$")
_NOTHING = re.compile(rf"\W*{_any('nothing')}")
_ABOUT_RECORD = re.compile(
    "|".join(
        Words(concept).pattern
        for concept in (
            "relations.this",
            "relations.whole",
            "relations.being",
            "units.record",
            "fields.status",
            "states.approved",
            "states.superseded",
        )
    )
)
_AS_PART: dict[Relation, Relation] = {
    "supersedes": "amends",
    "departs": "departs",
    "superseded_by": "amended_by",
}
HEADER_LINES = 20
MOST_VERBS = 10  # in one line


class _Line(NamedTuple):
    text: str
    number: int
    in_header: bool  # where a record speaks of itself: its title or its status


def relations(source: Source, document: Document) -> list[Link]:
    links = []
    for line in _lines(document):
        if not line.in_header and not _VERB.search(fold(line.text)):
            continue
        # A note deep in a record that still says "accepted" retires a passage, not the record.
        is_deep = not line.in_header and line.number - source.first_line > HEADER_LINES
        is_note = source.declared == "approved" and is_deep
        for relation, ref in _declared(line, source):
            if is_note and relation == "superseded_by":
                relation = "amended_by"
            links.append(Link(source.path, line.number, relation, ref))
    return list(dict.fromkeys(links))


def _declared(line: _Line, source: Source) -> Iterator[tuple[Relation, str]]:
    refs, masked = _masked(line.text, source.prefix)
    if line.in_header and (around := _SUPERSEDED_AROUND.search(masked)):
        in_part = _PART.search(masked)
        for ref in refs.get(re.findall(r"@(\d+)", around[0])[0], ()):
            yield "amended_by" if in_part else "superseded_by", ref
    for verb in list(_VERB.finditer(masked))[:MOST_VERBS]:
        before = re.split(r"[.;] ", masked[: verb.start()])[-1][-80:]
        objects = _OBJECTS.match(masked, verb.end())
        is_own = line.in_header or _OWN_VOICE.search(before)
        if not objects or not is_own or _HYPOTHETICAL.search(before) or _NOTHING.match(objects["lead"]):
            continue
        relation = cast(Relation, verb.lastgroup)
        if _PARTLY.search(f"{before[-30:]} {verb[0]}{objects[0]}") or not _WHOLE.fullmatch(objects["lead"]):
            relation = _AS_PART.get(relation, relation)
        if relation == "superseded_by" and source.declared == "approved" and _has_other_subject(before):
            relation = "amended_by"
        for number in re.findall(r"\d+", objects["refs"]):
            yield from ((relation, ref) for ref in refs.get(number, ()))


def _has_other_subject(before: str) -> bool:
    """Whether the words before "superseded by" name something less than the record."""
    clause = re.split(r"[,(—–]", before)[-1]
    return any(word.isalpha() and not _ABOUT_RECORD.fullmatch(word) for word in words(clause))


def _masked(text: str, prefix: str) -> tuple[dict[str, list[str]], str]:
    refs: dict[str, list[str]] = {}

    def mask(match: re.Match[str]) -> str:
        target = match[0].rpartition("](")[2].removesuffix(")").partition("#")[0]
        if is_document(target) and "://" not in target and record_name(target).in_series:
            refs[str(len(refs))] = [unquote(target)]
        else:
            refs[str(len(refs))] = [_in_series(ref, prefix) for ref in adr_refs(match[0])]
        return f"@{len(refs) - 1}"

    if prefix not in ("", ADR):  # its own series' IDs are read as an ADR's, but not in a file's name
        own_id = rf"(?<![\w/]){re.escape(prefix)}[-_ ]?(?=\d++(?![\w.-]{{0,200}}{SUFFIX_PATTERN}))"
        text = re.sub(own_id, "ADR-", text)
    text = _BARE_NUMBER.sub(r"\1ADR-\2", text).replace("@", " ")
    return refs, fold(_REFERENCE.sub(mask, text))


def _in_series(ref: str, prefix: str) -> str:
    """A number means a record of the same series."""
    return f"{prefix}-{ref}" if ref.isdecimal() and prefix not in ("", ADR) else ref


def _lines(document: Document) -> Iterator[_Line]:
    """Text that may declare a relation."""
    for key, value in document.front.items():
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, str):
                yield _Line(f"{name_of(key)}: {item[:500]}", 1, key in ("status", "title"))
    for block in document.blocks:
        if block.kind == "code":
            continue
        section = name_of(block.scope[-1]) if block.scope else ""
        # A wrapped sentence continues on the next line; a new field does not.
        text = re.sub(r"\n(?![*_]{0,2}\w[\w -]{0,20}[*_]{0,2}:)", " ", block.text[:3000])
        if _VERB.fullmatch(section):
            text = f"{section}: {text}"
        is_title = block.kind == "heading" and block.level == 1
        for line in text.split("\n"):
            is_status = section in STATUS_NAMES or STATUS_NAMES.opens(name_of(line))
            yield _Line(line, block.line, is_title or is_status)
