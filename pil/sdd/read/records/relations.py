"""The records that a record says it supersedes or amends, and those that it says do so to it.

Only a plain statement about two whole records is a supersession. Any other counts as an amendment, which
leaves the older record in force and is shown beside its quotes.
"""

import re
from collections.abc import Iterator
from typing import cast
from urllib.parse import unquote

from sdd.core.knowledge.words import Words, languages
from sdd.core.text import fold
from sdd.read.model.document import Document
from sdd.read.model.formats import SUFFIX_PATTERN, is_document
from sdd.read.model.ids import adr_refs
from sdd.read.model.passage import Link, Relation
from sdd.read.model.record_names import ADR, is_numbered
from sdd.read.model.source import Source
from sdd.read.records.status import STATUS_NAMES, name_of, relation_words


def _passive(verb: str, between: str) -> str:
    """A verb with the "by" of its own language: Italian's is a Portuguese "of"."""
    return "|".join(relation_words(verb, code) + between + relation_words("by", code) for code in languages())


TOP_LINES = 20  # a note below these is about a passage, not about the record
MOST_VERBS = 10  # in one sentence
_AND = Words("wording.and").pattern
_SUPERSEDES, _AMENDS, _BY, _ARTICLE = map(relation_words, ("supersedes", "amends", "by", "article"))
_SUPERSEDED_BY = _passive("superseded", r"[\w ]{0,30}?[ _-]") + "|" + relation_words("superseded_by")
_VERB = re.compile(
    rf"\b(?:(?P<superseded_by>{_SUPERSEDED_BY})|(?P<amended_by>{_passive('amended', '[ _-]')})"
    rf"|(?P<supersedes>{_SUPERSEDES})|(?P<amends>{_AMENDS})|(?P<departs>{relation_words('departs')}))\b"
)
_SUPERSEDED_AROUND = re.compile(relation_words("superseded_around").replace(" ", " ?").replace("@", r"@\d+"))
# `Supersedes 12` and `superseded by 12` need no "ADR" before the number. A word for amending may be a noun
# with a number of its own, so it needs a colon or a leading zero.
_BEFORE_NUMBER = rf"\b(?:{_SUPERSEDES}|{_BY}|{_AMENDS}(?=:| 0))[:\s]{{1,6}}"
_BARE_NUMBER = re.compile(rf"({_BEFORE_NUMBER})(\d{{1,4}})\b(?![-.]\w)", re.I)
# Each reference becomes `@N`, so that the words in a link's target are not read as the sentence's own.
_REFERENCE = re.compile(
    rf"\[[^\[\]]{{0,200}}\]\([^()\s]{{0,300}}\)|(?<![\w./-])[\w./-]{{1,200}}{SUFFIX_PATTERN}"
    rf"|(?:(?<![\w-])[A-Za-z][\w-]{{0,39}}+:)?(?ai:\bADRs?)[-_ #]{{0,3}}\d+(?:(?:, | {_AND} )0\d+)*"
)
# What a verb names. The words before the references are few, or end as "the cache part of" does.
_OBJECTS = re.compile(
    rf"(?P<lead>[^@]{{0,40}}|:?[^@:]{{0,400}}\b{relation_words('whole')} )"
    rf"(?P<refs>@\d++(?:(?:[, &]|{_AND}|{_ARTICLE}){{0,6}}@\d++)*)(?P<tail>[^@]{{0,60}})"
)
_ONLY_A_PART = re.compile(
    rf"\b{relation_words('part')}\b|§|@\d+(?:'s\b|#|[ (,]{{1,3}}[a-z]{{1,3}}-?\d| {relation_words('limit')} )"
)
_WHOLE = re.compile(rf"(?:\W|{_ARTICLE}\b|{relation_words('whole')}\b)*")
_THIS_RECORD = re.compile(rf"\b{relation_words('this')} {Words('units.record').pattern}\b")
_DENIED = re.compile(rf"\b{relation_words('hypothetical')}\W+(?:\w+\W+)?$")
_NOTHING = Words("relations.nothing")
_CLAUSE_START = re.compile(rf"[,|·—–]| {_AND}\b")
_ABOUT_RECORD = [
    *(Words(f"relations.{name}") for name in ("this", "whole", "being")),
    *map(Words, ("units.record", "fields.status", "states.approved", "states.superseded")),
]
_AS_PART: dict[Relation, Relation] = {
    "supersedes": "amends",
    "departs": "departs_in_part",
    "superseded_by": "amended_by",
}


def relations(source: Source, document: Document) -> list[Link]:
    links = []
    for text, line, is_header in _lines(document):
        if not is_header and not _VERB.search(fold(text)):
            continue
        refs, masked = _masked(text, source)
        is_at_top = is_header or line - source.first_line <= TOP_LINES
        for sentence in masked.replace("; ", ". ").split(". "):
            for relation, named in _relations_in(sentence, source, is_header, is_at_top):
                for at in re.findall(r"@\d+", named):
                    links += [Link(source.path, line, relation, ref) for ref in refs.get(at, ())]
    return list(dict.fromkeys(links))


def _relations_in(
    sentence: str, source: Source, is_header: bool, is_at_top: bool
) -> Iterator[tuple[Relation, str]]:
    """Each relation that a masked sentence declares, with the text that names the other records."""
    if is_header and (around := _SUPERSEDED_AROUND.search(sentence)):
        yield "amended_by" if Words("relations.part").search(sentence) else "superseded_by", around[0]
    for verb in list(_VERB.finditer(sentence))[:MOST_VERBS]:
        relation = cast(Relation, verb.lastgroup)
        is_passive = relation == "superseded_by"
        before = sentence[: verb.start()][-400:]
        objects = _OBJECTS.match(sentence, verb.end())
        if not objects or _DENIED.search(before) or _NOTHING.opens(objects["lead"].strip(" :")):
            continue
        names_part = _ONLY_A_PART.search(f"{before[-30:]} {verb[0]}{objects[0]}")
        is_note = is_passive and source.declared != "superseded" and not (is_at_top and _is_whole(before))
        if names_part or is_note or not _WHOLE.fullmatch(objects["lead"]):
            relation = _AS_PART.get(relation, relation)
        if _is_own_voice(before, is_header or (is_at_top and is_passive)):
            yield relation, objects["refs"]


def _is_own_voice(before: str, speaks_of_itself: bool) -> bool:
    """Whether this record is the subject of the verb that follows these words."""
    clause = _CLAUSE_START.split(before)[-1]
    if "@" in clause:
        return False
    if "@" not in before and (speaks_of_itself or len(before.split()) <= 2):
        return True
    # "Builds on ADR-2 and supersedes", but not "Builds on ADR-2, which supersedes".
    opens_clause = _is_whole(clause) and (speaks_of_itself or _THIS_RECORD.search(before))
    return bool(opens_clause or _THIS_RECORD.search(" ".join(clause.split()[-4:])))


def _is_whole(before: str) -> bool:
    """Whether the words before a verb name nothing but the record and its status."""
    clause = _CLAUSE_START.split(before.rpartition("(")[2])[-1]
    return all(any(word in concept for concept in _ABOUT_RECORD) for word in name_of(clause[-40:]).split())


def _masked(text: str, source: Source) -> tuple[dict[str, list[str]], str]:
    """The references in the text, and the folded text with `@N` in the place of the Nth."""
    refs: dict[str, list[str]] = {}
    is_own_series = source.prefix not in ("", ADR)

    def mask(match: re.Match[str]) -> str:
        target = match[0].rpartition("](")[2].removesuffix(")").partition("#")[0]
        named = adr_refs(match[0])
        if is_document(target) and "://" not in target and is_numbered(target):
            named = [unquote(target)]
        elif named == [source.number.lstrip("0")]:
            return "this ADR"
        if is_own_series:
            named = [f"{source.prefix}-{ref}" if ref.isdecimal() else ref for ref in named]
        refs[name := f"@{len(refs)}"] = named
        return name

    if is_own_series:  # its IDs are read as an ADR's, but not in a file's name
        own_id = rf"(?<![\w/]){re.escape(source.prefix)}[-_ ]?(?=\d++(?![\w.-]{{0,200}}{SUFFIX_PATTERN}))"
        text = re.sub(own_id, "ADR-", text)
    text = _BARE_NUMBER.sub(r"\1ADR-\2", text).replace("@", " ")
    return refs, fold(_REFERENCE.sub(mask, text))


def _lines(document: Document) -> Iterator[tuple[str, int, bool]]:
    """Each text that may declare a relation, its line, and whether it is the title or the status."""
    for key, value in document.front.items():
        for item in value if isinstance(value, list) else [value]:
            yield f"{name_of(key)}: {str(item)[:500]}", 1, key in ("status", "title")
    for block in document.blocks:
        if block.kind == "code":
            continue
        section = name_of(block.section)
        label = f"{section}: " if _VERB.fullmatch(section) else ""
        is_header = section in STATUS_NAMES or (block.kind, block.level) == ("heading", 1)
        # A wrapped sentence continues on the next line; a new field does not.
        for text in re.split(r"\n(?=\w[\w -]{0,20}:)", label + block.text[:3000].replace("*", "")):
            yield text.replace("\n", " "), block.line, is_header or STATUS_NAMES.opens(name_of(text))
