"""Whether a document is a decision record, the blank form of one, or a list of them."""

import re

from sdd.core.knowledge.words import Words
from sdd.core.text import fold, words
from sdd.read.model.document import Block, Document
from sdd.read.model.record_names import RecordName, own_name, record_name
from sdd.read.model.source import Shape
from sdd.read.parsing import parse
from sdd.read.records.status import declared, name_of
from sdd.read.text.headings import meaning_of
from sdd.read.text.prose import plain, split_label

OPENING_NAMES = 4  # headings or labels, the title among them
_DECISION = Words("records.decision")
_MOTIVATION = Words("records.motivation")
_CONTEXT = Words("records.context")
_PROPOSAL = Words("records.proposal")
_TEMPLATE = Words("records.template")
_TITLE = Words("records.title")
_FORM_WORDS = Words("records.form")
_RECORD = Words("units.record")
_OPTIONS_OR_OUTCOMES = ("rejected_option", "option", "consequence", "consequences")
_LINK = re.compile(r"\]\((?!\w+://(?![^()\s]{1,300}\.md))([^()\s#]{1,300})[^()\n]{0,200}\)")
_NUMBER = re.compile(r"\d|(?:\b|(?<=adr))[xn]++\b")  # or the blank for one
_BLANK = re.compile(r"[{<\[][^{<\[]*[}>\]]$")  # ends a title that is not filled in
SAMPLED_LINES = 600  # of a document in a series, enough to meet a record's parts


def sampled_shape(path: str, text: str) -> Shape:
    return shape_of(parse(text, SAMPLED_LINES, path=path), path)


def shape_of(document: Document, path: str) -> Shape:
    if document.only_includes:
        return "include"
    if _is_template(document, path):
        return "template"
    if _has_parts_of_record(document):
        return "record"
    body = [block for block in document.blocks if block.kind not in ("heading", "code")]
    pointers = [block for block in body if block.kind != "paragraph" and linked_records(block.text)]
    return "index" if len(pointers) > max(1, len(body) / 2) else "plain"


def linked_records(text: str) -> list[RecordName]:
    """The names of the project's numbered or dated documents that the text links to."""
    names = (record_name(target.rstrip("/")) for target in _LINK.findall(text))
    return list(filter(any, names))


def _has_parts_of_record(document: Document) -> bool:
    """Whether it opens with a decision, or has two of a record's parts. A report with a verdict has one."""
    names = list(map(name_of, filter(None, map(_part_name, document.blocks))))

    def has(part: Words, among: list[str] = names) -> bool:
        return any(map(part.__contains__, among))

    is_stated = declared(document).state not in (None, "unknown")
    if has(_DECISION, names[:OPENING_NAMES]) or (has(_CONTEXT) and (is_stated or has(_DECISION))):
        return True
    meanings = filter(None, map(meaning_of, names))
    weighs = any((meaning.role or meaning.type) in _OPTIONS_OR_OUTCOMES for meaning in meanings)
    return is_stated + (has(_DECISION) or has(_PROPOSAL)) + has(_MOTIVATION) + weighs >= 2


def _part_name(block: Block) -> str:
    """A heading, or the label of a field."""
    if block.kind == "heading":
        return block.text.partition(":")[0]
    return split_label(block.text)[0] if block.kind in ("paragraph", "item") else ""


def _is_template(document: Document, path: str) -> bool:
    """Whether its title is still a blank, or its title or name is that of a form."""
    name, title = record_name(path), fold(plain(document.title[:300]))
    if not name.number.strip("0") and not name.date:
        if _names_form(title, _TITLE):
            return True
    elif declared(document).state == "approved":
        return False
    is_blank = _TITLE.search("".join(_BLANK.findall(title)))
    return bool(is_blank) or _names_form(title, _TEMPLATE) or _names_form(own_name(path), _TEMPLATE)


def _names_form(text: str, telling: Words) -> bool:
    """Whether one of its words is telling, and the others are like "ADR" or "short"."""
    said = words(_NUMBER.sub(" ", fold(text)))
    others = [word for word in said if word not in telling]
    return others != said and all(word in _FORM_WORDS or word in _RECORD for word in others)
