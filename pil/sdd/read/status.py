"""What a document says about itself: its state and its date."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from sdd.core.text import words
from sdd.read.document import Block, Document

# The earliest match in the status text wins, so "Accepted (was proposed)" is accepted.
_STATES = {
    "draft": r"(?:not|nao) (?:yet |ainda )?(?:a[cp]\w+)|draft|rascunho|propos\w+|pend\w+|blocked|bloquead\w+"
    r"|open"
    r"|(?:in|under|em) (?:review|revisao|progress|andamento|discussao|analise)|awaiting|aguardando|wip"
    r"|deferred",
    "superseded": r"super[sc]eded|replaced|deprecated|obsolet\w+|substituid\w+|superad\w+|depreciad\w+"
    r"|retired",
    "rejected": r"rejected|rejeitad\w+|withdrawn|declined|cancell?(?:ed|ad\w+)|abandon\w+|recusad\w+"
    r"|revogad\w+",
    "approved": r"accepted|approved|aceit[oa]|aprovad[oa]|adopted|adotad[oa]|active|ativ[oa]|vigente|decided"
    r"|implemented|implementad[oa]|final|ratified|amended|done|completed?|concluid[oa]|passed"
    r"|(?:partially|partly|parcialmente) (?:super|subs|repl)\w+",
}
_STATE = re.compile(
    r"\b(?:" + "|".join(f"(?P<{state}>{pattern})" for state, pattern in _STATES.items()) + r")\b"
)
STATUS_NAMES = ("status", "state", "estado", "estado atual", "situacao")
_DATE_NAMES = ("date", "data", "created", "created at", "gathered", "criado em", "data da decisao", "decided")
_FIELD = re.compile(r"[\W_]{0,8}([^\W\d_][\w ]{1,20}?)[*_ ]{0,4}:[*_ ]{0,4}(.*)")
_ISO_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)[-/]?(0[1-9]|1[0-2])[-/]?([0-3]\d)(?!\d)")
_DAY_FIRST = re.compile(r"\b([0-3]\d)/(0[1-9]|1[0-2])/(20\d\d)\b")
HEADER_BLOCKS = 25  # a `Status:` further down belongs to something else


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
        if name in STATUS_NAMES and "status" not in facts and value.strip():
            facts |= {"status": state_of(value), "status_from": origin}
        elif name in _DATE_NAMES and "date" not in facts and (date := date_in(value)):
            facts["date"] = date
    return facts


def _fields(document: Document) -> Iterator[tuple[str, str, str]]:
    """Each name, its value, and where it stands."""
    for key, value in document.front.items():
        if isinstance(value, str):
            yield name_of(key), value, "frontmatter"
    head = document.blocks[:HEADER_BLOCKS]
    rows = [block for block in head if block.kind == "row"]
    for block in head:
        for name, value in _pairs(block, len(rows) == 1):
            yield name_of(name), value, "body"
    for block in document.blocks:
        if 0 < len(block.scope) < 3 and block.kind in ("paragraph", "item"):
            yield name_of(block.scope[-1]), block.text, "body"


def _pairs(block: Block, only_row: bool) -> Iterator[tuple[str, ...]]:
    if block.kind == "row":
        if only_row:  # in a longer table, a Status column describes each row, not the document
            yield from zip(block.header, block.cells, strict=False)
        if len(block.cells) == 2:
            yield from (block.cells, block.header)
    elif block.kind != "code":
        lines = re.split(r"\n| [|·] ", block.text[:2000]) if ":" in block.text else ()
        yield from (match.groups() for line in lines if (match := _FIELD.match(line)))
        if block.scope and block.kind != "heading":
            yield block.scope[-1], block.text


@lru_cache(maxsize=4096)
def name_of(label: str) -> str:
    return " ".join(word for word in words(label[:40]) if not word.isdigit())
