"""What a record decides, when no heading says "Decision": its summary, its proposal or its opening."""

from collections.abc import Callable

from sdd.core.knowledge.words import Words
from sdd.read.document import Block, Document
from sdd.read.draft import Draft
from sdd.read.headings import meaning_of
from sdd.read.prose import clip, plain, split_label
from sdd.read.statements.wording import finished, says_nothing
from sdd.read.status import name_of

_SUMMARY = Words("records.summary")
_PROPOSAL = Words("records.proposal")
PARAGRAPHS = 2  # of each part
SHORTEST = 13  # characters


def stand_in_decisions(document: Document) -> list[Draft]:
    title = next((block for block in document.blocks if block.kind == "heading"), None)
    # A notice above the title is about the file.
    first_line = title.line if title and title.level == 1 else 0
    prose = [block for block in document.blocks if block.line >= first_line and _is_prose(block)]

    def first(wanted: Callable[[Block], bool]) -> list[Block]:
        return list(filter(wanted, prose))[:PARAGRAPHS]

    top = ((), (document.title,))
    summary = first(lambda block: _is_under(block, _SUMMARY)) or first(
        lambda block: block.kind == "paragraph" and block.scope in top
    )
    chosen = summary + first(lambda block: _is_under(block, _PROPOSAL))
    chosen = chosen or first(lambda block: not any(map(meaning_of, block.scope[1:])))
    drafts = [_decision(_text(block), block.line) for block in chosen]
    if drafts:
        return drafts
    # Its title is its decision in short, and whatever it opens with says what that is about.
    titled = [_decision(plain(title.text), title.line)] if title else []
    return titled + [_decision(_text(block), block.line) for block in prose[:1]]


def _is_prose(block: Block) -> bool:
    if block.kind not in ("paragraph", "item") or block.text.startswith(("![", "[![")):
        return False
    text = _text(block)
    in_header = len(block.scope) < 2 and block.kind == "item"
    is_field = bool(split_label(block.text)[0]) and (in_header or len(text) < 80 or "\n" in block.text)
    return len(text) >= SHORTEST and not is_field and not says_nothing(text)


def _is_under(block: Block, names: Words) -> bool:
    return any(name_of(name) in names for name in block.scope)


def _text(block: Block) -> str:
    return finished(plain(block.text))


def _decision(text: str, line: int) -> Draft:
    return Draft("decision", clip(text), line, guessed=True)
