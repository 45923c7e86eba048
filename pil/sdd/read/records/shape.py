"""Whether a document is a decision record, the blank form of one, or a list of them."""

import re

from sdd.core.knowledge.words import Words
from sdd.core.text import fold, words
from sdd.read.headings import meaning_of
from sdd.read.model.document import Document
from sdd.read.model.formats import is_document
from sdd.read.model.record_names import is_numbered, own_name, record_name
from sdd.read.model.source import Shape
from sdd.read.parsing import parse
from sdd.read.prose import plain, split_label
from sdd.read.status import declared, name_of

OPENING_NAMES = 4  # headings or labels, the title among them
_DECISION = Words("records.decision")
_MOTIVATION = Words("records.motivation")
_CONTEXT = Words("records.context")
_PROPOSAL = Words("records.proposal")
_TEMPLATE = Words("records.template")
_TITLE = Words("records.title")
_FORM_WORDS = Words("records.form")
_RECORD = Words("units.record")
_OPTIONS_OR_OUTCOMES = ("rejected_option", "option", "option", "consequence", "consequences")
_LINK = re.compile(r"\]\(([^()\s#]{1,300})[^()\n]{0,200}\)")
# A number, or the blank for one, before a title: "ADR-NNNN:" or "{number}."
_NUMBER = re.compile(r"\W{0,9}(?:[a-z]{1,8}[-_ ]?)?(?:[{<\[]\w+[}>\]]|[\dxn#]{1,20}\b)[\s:.—–-]*")
SAMPLED_LINES = 600  # of a document in a series, enough to meet a record's parts


def sampled_shape(path: str, text: str) -> Shape:
    return shape_of(parse(text, SAMPLED_LINES, path=path), path)


def shape_of(document: Document, path: str) -> Shape:
    if document.only_includes:
        return "include"
    if _is_template(document, path):
        return "template"
    has_parts = _has_parts_of_record(document)
    if not (has_parts and is_numbered(path)) and _is_index(document):
        return "index"
    return "record" if has_parts else "plain"


def linked_records(text: str) -> list[str]:
    """The targets of the text's links to numbered or dated documents."""
    targets = (target.rstrip("/") for target in _LINK.findall(text))
    return [
        target for target in targets if is_numbered(target) and (is_document(target) or "://" not in target)
    ]


def _has_parts_of_record(document: Document) -> bool:
    """Whether it opens with a decision, or has two of a record's parts. A report with a verdict has one."""
    names = _part_names(document)
    if any(name in _DECISION for name in names[:OPENING_NAMES]):
        return True

    def has(part: Words) -> bool:
        return any(name in part for name in names)

    is_stated = declared(document).state not in (None, "unknown")
    if has(_CONTEXT) and (is_stated or has(_DECISION)):
        return True
    meanings = filter(None, map(meaning_of, names))
    weighs = any((meaning.role or meaning.type) in _OPTIONS_OR_OUTCOMES for meaning in meanings)
    return is_stated + (has(_DECISION) or has(_PROPOSAL)) + has(_MOTIVATION) + weighs >= 2


def _part_names(document: Document) -> list[str]:
    """Its headings, and the labels of its fields."""
    names = []
    for block in document.blocks:
        if block.kind == "heading":
            names.append(block.text.partition(":")[0])
        elif block.kind in ("paragraph", "item"):
            names.append(split_label(block.text)[0])
    return list(map(name_of, filter(None, names)))


def _is_template(document: Document, path: str) -> bool:
    """Whether its title is still a blank, or its title or name is that of a form."""
    name = record_name(path)
    has_number = bool(name.number.strip("0") or name.date)
    if has_number and declared(document).state == "approved":
        return False
    title = fold(plain(document.title))
    if number := _NUMBER.match(title):
        title = title[number.end() :]
    if title.startswith(("{", "<", "[")) and title.endswith(("}", ">", "]")) and _TITLE.search(title):
        return True
    if _names_form(title, _TITLE) and (number or not has_number):
        return True
    return _names_form(title, _TEMPLATE) or _names_form(own_name(path), _TEMPLATE)


def _names_form(text: str, telling: Words) -> bool:
    """Whether one of its words is telling, and the others are like "ADR" or "short"."""
    said = [word for word in words(text) if word.strip("0123456789xn")]
    others = [word for word in said if word not in telling]
    return others != said and all(word in _FORM_WORDS or word in _RECORD for word in others)


def _is_index(document: Document) -> bool:
    """Whether most of it points to records."""
    body = [block for block in document.blocks if block.kind not in ("heading", "code")]
    pointers = [block for block in body if block.kind != "paragraph" and linked_records(block.text)]
    return len(pointers) >= 2 and 2 * len(pointers) > len(body)
