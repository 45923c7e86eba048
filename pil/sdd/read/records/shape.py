"""Whether a document is a decision record, the blank form of one, or a list of them."""

import re

from sdd.core.knowledge.words import Words
from sdd.core.text import fold, words
from sdd.read.document import Block, Document
from sdd.read.headings import meaning_of
from sdd.read.model.formats import is_document
from sdd.read.model.record_names import own_name, read_name
from sdd.read.model.source import Shape
from sdd.read.prose import plain, split_label
from sdd.read.status import declared, name_of

_DECISION = Words("records.decision")
_MOTIVATION = Words("records.motivation")
_CONTEXT = Words("records.context")
_PROPOSAL = Words("records.proposal")
_TEMPLATE = Words("records.template")
_TITLE = Words("records.title")
_FORM_WORDS = Words("records.form")
_RECORD = Words("units.record")
_LINK = re.compile(r"\]\(([^()\s#]{1,300})[^()\n]{0,200}\)")
_BLANK = re.compile(r"[{<\[].*[}>\]]")
_LEAD = re.compile(r"\W{0,9}(?:[a-z]{1,8}[-_ ]?)?(?:[{<\[]\w+[}>\]]|[\dxn#]{1,20}\b)[\s:.—–-]*")
OPENING_NAMES = 4  # headings or labels, the title among them


def shape_of(document: Document, path: str) -> Shape:
    if document.only_includes:
        return "include"
    if _is_template(document, path):
        return "template"
    if _is_index(document, path):
        return "index"
    return "record" if _has_parts_of_record(document) else "plain"


def _has_parts_of_record(document: Document) -> bool:
    """It opens with a decision, or has two of a record's parts. A report that ends in a verdict has one."""
    names = [name_of(name) for block in document.blocks if (name := _name(block))]
    if any(name in _DECISION for name in names[:OPENING_NAMES]):
        return True
    kinds = {meaning.role or meaning.type for meaning in map(meaning_of, names) if meaning}
    is_stated = declared(document).state not in (None, "unknown")
    decides = any(name in _DECISION for name in names)
    if (is_stated or decides) and any(name in _CONTEXT for name in names):
        return True
    parts = [
        is_stated,
        decides or any(name in _PROPOSAL for name in names),
        any(name in _MOTIVATION for name in names),
        not kinds.isdisjoint(("rejected_option", "considered", "consequence", "consequences")),
    ]
    return sum(parts) >= 2


def _name(block: Block) -> str:
    """A heading, or the label of a field."""
    if block.kind == "heading":
        return block.text.partition(":")[0]
    return split_label(block.text)[0] if block.kind in ("paragraph", "item") else ""


def _is_template(document: Document, path: str) -> bool:
    """Its title is still a blank, or its title or name is that of a form. An accepted record is none."""
    name = own_name(path)
    is_numbered = bool(read_name(name).number.strip("0") or read_name(name).date)
    if is_numbered and declared(document).state == "approved":
        return False
    title = fold(plain(document.title))
    if lead := _LEAD.match(title):
        title = title[lead.end() :]
    if _BLANK.fullmatch(title) and _TITLE.search(title):
        return True
    if _names_form(title, _TITLE) and (lead or not is_numbered):
        return True
    return _names_form(title, _TEMPLATE) or _names_form(name, _TEMPLATE)


def _names_form(text: str, telling: Words) -> bool:
    """One of its words is telling, and the others are like "ADR" or "short"."""
    said = [word for word in words(text) if not re.fullmatch(r"\d+|x+|n+", word)]
    others = [word for word in said if word not in telling]
    return others != said and all(word in _FORM_WORDS or word in _RECORD for word in others)


def _is_index(document: Document, path: str) -> bool:
    """Most of it points to records."""
    body = [block for block in document.blocks if block.kind not in ("heading", "code")]
    pointers = [block for block in body if block.kind in ("item", "row") and points_to_record(block.text)]
    if read_name(own_name(path)).in_series and _has_parts_of_record(document):
        return False
    return len(pointers) >= 2 and 2 * len(pointers) > len(body)


def points_to_record(text: str) -> bool:
    targets = (target.rstrip("/") for target in _LINK.findall(text))
    return any(
        read_name(own_name(target)).in_series
        for target in targets
        if is_document(target) or "://" not in target
    )
