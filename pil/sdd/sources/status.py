"""What a document says about itself: its state, its date and the ADRs that it replaces."""

import re
from collections.abc import Iterator
from typing import Any

from sdd.core.text import fold, words
from sdd.sources.ids import adr_refs
from sdd.sources.markdown import Document

# The earliest match in the status text wins, so "Accepted (was proposed)" is accepted.
_STATES = {
    "draft": r"(?:not|nao) (?:yet |ainda )?(?:a[cp]\w+)|draft|rascunho|propos\w+|pend\w+|blocked|bloquead\w+|open"
    r"|(?:in|under|em) (?:review|revisao|progress|andamento|discussao|analise)|awaiting|aguardando|wip|deferred",
    "superseded": r"super[sc]eded|replaced|deprecated|obsolet\w+|substituid\w+|superad\w+|depreciad\w+|retired",
    "rejected": r"rejected|rejeitad\w+|withdrawn|declined|cancell?(?:ed|ad\w+)|abandon\w+|recusad\w+|revogad\w+",
    "approved": r"accepted|approved|aceit[oa]|aprovad[oa]|adopted|adotad[oa]|active|ativ[oa]|vigente|decided"
    r"|implemented|implementad[oa]|final|ratified|amended|done|completed?|concluid[oa]|passed"
    r"|(?:partially|partly|parcialmente) (?:super|subs|repl)\w+",
}
_STATE = re.compile(
    r"\b(?:" + "|".join(f"(?P<{state}>{pattern})" for state, pattern in _STATES.items()) + r")\b"
)
_STATUS_NAMES = ("status", "state", "estado", "estado atual", "situacao")
_DATE_NAMES = ("date", "data", "created", "created at", "gathered", "criado em", "data da decisao", "decided")
_FIELD = re.compile(r"[\W_]{0,8}([^\W\d_][\w ]{1,20}?)[*_ ]{0,4}:[*_ ]{0,4}(.*)")
_ISO_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)[-/]?(0[1-9]|1[0-2])[-/]?([0-3]\d)(?!\d)")
_DAY_FIRST = re.compile(r"\b([0-3]\d)/(0[1-9]|1[0-2])/(20\d\d)\b")
HEADER_BLOCKS = 25  # a `Status:` further down belongs to something else

_RELATIONS = {
    "superseded_by": r"(?:super[sc]eded|replaced|obsoleted|substituid[oa]|superad[oa])[^.;\[]{0,40}?"
    r"[ _-](?:by|por|pel[oa])",
    "amended_by": r"(?:amended|modified|refined|emendad[oa]|alterad[oa])[ _-](?:by|por|pel[oa])",
    "supersedes": r"super[sc]edes?|replaces|obsoletes|substitui|supera",
    "amends": r"amends|refines|modifies|emenda|altera",
}
_RELATION = re.compile(
    r"\b(?:" + "|".join(f"(?P<{name}>{pattern})" for name, pattern in _RELATIONS.items()) + r")\b"
)
_PARTLY = re.compile(
    r"\b(?:partial\w*|partly|parts?|parcial\w*|partes?|sections?|secao|clause|portions?|only|apenas|somente"
    r"|mecanismo|item|ponto|trecho)\b|§|\d's\b"
)
_AS_PART = {"supersedes": "amends", "superseded_by": "amended_by"}
_ABOUT_ITSELF = re.compile(
    r"(?:^|\b(?:this|est[ae]) (?:adr|decision|decisao|record|registro) )(?:\w+ ){0,2}$"
)


def state_of(status: str) -> str:
    match = _STATE.search(" ".join(words(status[:300])))
    return (match and match.lastgroup) or "unknown"


def date_in(text: str) -> str:
    if match := _ISO_DATE.search(text):
        return "-".join(match.groups())
    match = _DAY_FIRST.search(text)
    return "-".join(reversed(match.groups())) if match else ""


def declared(document: Document) -> dict[str, Any]:
    """The state and date, from the frontmatter or else the top of the body."""
    facts: dict[str, Any] = {}
    for name, value, origin in _fields(document):
        if name in _STATUS_NAMES and "status" not in facts and value.strip():
            facts |= {"status": state_of(value), "status_from": origin}
        elif name in _DATE_NAMES and "date" not in facts and (date := date_in(value)):
            facts["date"] = date
    return facts


def _fields(document: Document) -> Iterator[tuple[str, str, str]]:
    for key, value in document.front.items():
        if isinstance(value, str):
            yield " ".join(words(key)), value, "frontmatter"
    for position, block in enumerate(document.blocks):
        section = " ".join(w for w in words(block.scope[-1][:40]) if not w.isdigit()) if block.scope else ""
        if block.kind == "row" and position < HEADER_BLOCKS:
            pairs = [block.cells[:2], block.header[:2]] if len(block.cells) == 2 else []
            if position + 1 == len(document.blocks) or document.blocks[position + 1].kind != "row":
                pairs += (
                    zip(block.header, block.cells, strict=False)
                    if not pairs and _first_row(document, position)
                    else []
                )
            yield from ((" ".join(words(name)), value, "body") for name, value in pairs)
        elif block.kind != "code" and position < HEADER_BLOCKS:
            for line in re.split(r"\n| [|·] ", block.text[:2000]):
                if match := _FIELD.match(line):
                    yield " ".join(words(match[1])), match[2], "body"
        if section in (*_STATUS_NAMES, *_DATE_NAMES) and block.kind in ("paragraph", "item"):
            yield section, block.text, "body"


def _first_row(document: Document, position: int) -> bool:
    return position == 0 or document.blocks[position - 1].kind != "row"


def relations(document: Document, status: str) -> dict[str, list[tuple[str, int]]]:
    """The ADRs that this one supersedes or amends, and those that it says do so to it."""
    found: dict[str, list[tuple[str, int]]] = {}
    for text, line, in_header in _relation_lines(document):
        folded = fold(text)
        text = text if len(text) == len(folded) else folded
        matches = list(_RELATION.finditer(folded))[:10]
        for match, following in zip(matches, [*matches[1:], None], strict=False):
            before = " ".join(words(re.split(r"[.;] |\n", folded[: match.start()])[-1][-80:]))
            after = re.split(r"[.;] |\n", text[match.end() : following.start() if following else None])[0][
                :400
            ]
            refs = adr_refs(after) or [
                str(int(n)) for n in re.findall(r"^[\W_]{0,6}(\d{1,4})\b(?!-\d)", after)
            ]
            opening = " ".join(words(after[:40]))
            if (
                not (in_header or _ABOUT_ITSELF.search(f"{before} " if before else ""))
                or re.search(r"\b(?:not|nao|never|would|may|will|if|adr \d+)(?: \w+)?$", before)
                or re.match(r"none|nenhum|nothing|n a\b", opening)
            ):
                continue
            name = match.lastgroup or ""
            direct = re.match(
                r"(?:(?:the|a|o|as|os|decisions?|decisao|in|of|da|do) ){0,3}(?:adr|\d)", opening
            )
            partly = _PARTLY.search(
                f"{before[-30:]} {match[0]} {fold(re.sub(r'[(][^()]*[.]md[)]', '', after))}"
            )
            if (
                partly
                or (name == "superseded_by" and status != "superseded" and before)
                or not (direct or before == "status" or name == "superseded_by")
            ):
                name = _AS_PART.get(name, name)
            found.setdefault(name, []).extend((ref, line) for ref in dict.fromkeys(refs))
    return {name: refs for name, refs in found.items() if refs}


def _relation_lines(document: Document) -> Iterator[tuple[str, int, bool]]:
    """Text that may declare a relation, and whether it stands where a record speaks of itself."""
    for key, value in document.front.items():
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, str):
                yield f"{key.replace('_', ' ')}: {item}", 1, key in ("status", "title")
    for block in document.blocks:
        section = " ".join(words(block.scope[-1][:40])) if block.scope else ""
        if block.kind != "code":
            # A wrapped sentence continues on the next line; a new field does not.
            text = re.sub(r"\n(?![*_]{0,2}\w[\w -]{0,20}[*_]{0,2}:)", " ", block.text[:3000])
            text = f"{section}: {text}" if _RELATION.fullmatch(section) else text
            titled = block.kind == "heading" and block.level == 1
            for line in text.split("\n"):
                is_status = section in _STATUS_NAMES or fold(line).lstrip("*_ ").startswith(_STATUS_NAMES)
                yield line, block.line, titled or is_status
