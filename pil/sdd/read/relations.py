"""The ADRs that a record says it supersedes or amends, and those that it says do so to it."""

import re
from collections.abc import Iterator

from sdd.core.text import fold
from sdd.model.ids import adr_refs
from sdd.read.document import Document
from sdd.read.status import STATUS_NAMES, name_of

_VERBS = {
    "superseded_by": r"(?:super[sc]eded|replaced|obsoleted|substituid[oa]|superad[oa])[\w ]{0,30}?[ _-](?:by"
    r"|por|pel[oa])",
    "amended_by": r"(?:amended|modified|refined|emendad[oa]|alterad[oa])[ _-](?:by|por|pel[oa])",
    "supersedes": r"super[sc]edes?|replaces|obsoletes|substitui|supera",
    "amends": r"amends|refines|modifies|emenda",
}
RELATIONS = tuple(_VERBS)
_VERB = re.compile(r"\b(?:" + "|".join(f"(?P<{name}>{verb})" for name, verb in _VERBS.items()) + r")\b")
# Each reference becomes `@N`, so that the words in a link's target are not read as the sentence's own.
_REFERENCE = re.compile(
    r"\[[^\[\]]{0,200}\]\([^()\s]{0,300}\)|(?<![\w./-])[\w./-]{1,200}\.md"
    r"|(?i:\bADRs?)[-_ #]{0,3}\d+(?:(?:, | and | e )0\d+)*"
)
_OBJECTS = re.compile(r"([^@.;]{0,40})((?:@\d+(?:[, &]|and|e|a|the){0,6})+)([^.;@]{0,60})")
_PARTLY = re.compile(
    r"\b(?:partial\w*|partly|parts?|parcial\w*|partes?|sections?|secao|clause|portions?|only|apenas|somente"
    r"|mecanismo|item|ponto|trecho)\b|§|@\d+'s\b"
)
_PLAIN_OBJECT = re.compile(r"(?:\W|the|[ao]s?|decisions?|decisao|in|of|d[ao]|integralmente|fully)*")
_OWN_VOICE = re.compile(
    r"(?:^[^\w@]*|\b(?:this|est[ae]) (?:adr|decision|decisao|record|registro) )(?:\w+ ){0,2}\W*$"
)
_NOT_SO = re.compile(r"\b(?:not|nao|never|would|may|will|if)\W+(?:\w+\W+)?$")
_AS_PART = {"supersedes": "amends", "superseded_by": "amended_by"}


def relations(document: Document, status: str) -> dict[str, list[tuple[str, int]]]:
    found: dict[str, list[tuple[str, int]]] = {}
    for text, line, in_header in _lines(document):
        if not _VERB.search(fold(text)):
            continue
        refs, masked = _masked(text)
        for verb in list(_VERB.finditer(masked))[:10]:
            before = re.split(r"[.;] ", masked[: verb.start()])[-1][-80:]
            objects = _OBJECTS.match(masked, verb.end())
            if not objects or not (in_header or _OWN_VOICE.search(before)) or _NOT_SO.search(before):
                continue
            if re.match(r"\W*(?:none|nenhum|nothing|n/a|this)", objects[1]):
                continue
            name = verb.lastgroup or ""
            in_part = _PARTLY.search(f"{before[-30:]} {verb[0]}{objects[0]}") or not _PLAIN_OBJECT.fullmatch(
                objects[1]
            )
            # A note deep in a record that still says "accepted" retires a passage, not the record.
            only_a_note = name == "superseded_by" and status == "approved" and not in_header and line > 20
            name = _AS_PART.get(name, name) if in_part or only_a_note else name
            named = [ref for number in re.findall(r"\d+", objects[2]) for ref in refs.get(number, ())]
            found.setdefault(name, []).extend((ref, line) for ref in named)
    return {name: list(dict.fromkeys(named)) for name, named in found.items() if named}


def _masked(text: str) -> tuple[dict[str, list[str]], str]:
    refs: dict[str, list[str]] = {}

    def mask(match: re.Match[str]) -> str:
        refs[str(len(refs))] = adr_refs(match[0])
        return f"@{len(refs) - 1}"

    # `Supersedes: 12` and `superseded by 0012` need no "ADR" before the number.
    text = re.sub(
        r"(?i)((?:sedes|replaces|amends|substitui|\bby|\bpor|\bpela)[*:\s]{1,6})(\d{1,4})\b(?![-.]\w)",
        r"\1ADR-\2",
        text,
    )
    return refs, fold(_REFERENCE.sub(mask, text.replace("@", " ")))


def _lines(document: Document) -> Iterator[tuple[str, int, bool]]:
    """Text that may declare a relation, and whether it stands where a record speaks of itself."""
    for key, value in document.front.items():
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, str):
                yield f"{name_of(key)}: {item[:500]}", 1, key in ("status", "title")
    for block in document.blocks:
        if block.kind == "code":
            continue
        section = name_of(block.scope[-1]) if block.scope else ""
        # A wrapped sentence continues on the next line; a new field does not.
        text = re.sub(r"\n(?![*_]{0,2}\w[\w -]{0,20}[*_]{0,2}:)", " ", block.text[:3000])
        is_title = block.kind == "heading" and block.level == 1
        for line in (f"{section}: {text}" if _VERB.fullmatch(section) else text).split("\n"):
            is_status = section in STATUS_NAMES or name_of(line).startswith(STATUS_NAMES)
            yield line, block.line, is_title or is_status
