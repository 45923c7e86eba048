"""A remembered rule: one short Markdown file in the memory folder's `rules/`."""

import re
from functools import cache
from typing import NamedTuple

from sdd.core.globs import rule_globs
from sdd.core.templates import words_of
from sdd.core.text import fold, one_line
from sdd.read.model.code import Rules
from sdd.read.model.document import Block, Document
from sdd.read.model.source import State
from sdd.read.parsing import parse
from sdd.read.records.status import state_of
from sdd.read.text.prose import split_label

_ESCAPE = re.compile(r"^\\(?=\W)|(?<=\d)\\(?=[.)] )|\\(?=[\]`])")  # what `markdown_line` adds


class RuleFile(NamedTuple):
    """The parts of the file. Its checks are read as an ADR's are."""

    text: str  # empty if the file states no rule
    why: str
    source: str  # where it came from
    globs: list[str]  # with none, it holds for the whole project
    state: State | None  # from `status` in the frontmatter, which most rules do not have
    blocks: list[Block]  # those of the text, then those of the reason


def scope_of(document: Document) -> list[str]:
    """The globs under `in`, or under a key that a client uses for the same, such as `paths`."""
    return rule_globs({"paths": document.front.get("in")}) or rule_globs(document.front)


def read_rule_file(document: Document) -> RuleFile:
    """The rule is all prose that is not its reason, source or checks. A title alone will do too."""
    parts: dict[str, list[Block]] = {"text": [], "why": [], "source": [], "enforcement": []}
    part = "text"
    for block in document.blocks:
        if block is not document.blocks[0]:  # a rule's own first word opens nothing
            part = _part_opened_by(block) or part
        if block.kind not in ("heading", "code"):
            parts[part].append(block)
    title = [block for block in document.blocks[:1] if block.kind == "heading" and block.level == 1]
    stated = parts["text"] or title
    state = state_of(str(document.front.get("status") or ""))
    return RuleFile(
        text=_as_typed(" ".join(block.text for block in stated)),
        why=_as_typed(" ".join(map(_without_label, parts["why"]))),
        source=_as_typed(" ".join(map(_without_label, parts["source"]))),
        globs=scope_of(document),
        state=None if state == "unknown" else state,
        blocks=stated + parts["why"],
    )


def whole_rule(text: str) -> tuple[RuleFile, Rules]:
    """A file's parts and its checks, from its text as it is saved."""
    from sdd.read.records.code_rules import read_rules

    document = parse(text)
    return read_rule_file(document), read_rules(document, "")


def _part_opened_by(block: Block) -> str:
    """The part that a heading, or a label such as `**Why:**`, begins; empty if it begins none."""
    name = block.text if block.kind == "heading" else split_label(block.text)[0]
    return _parts_by_label().get(fold(name).strip(" ?:"), "")


def _without_label(block: Block) -> str:
    return split_label(block.text)[1] if _part_opened_by(block) else block.text


@cache
def _parts_by_label() -> dict[str, str]:
    tables = [words_of("remember", language) for language in ("en", "pt-BR")]
    return {fold(table[part]): part for table in tables for part in ("why", "source", "enforcement")}


def _as_typed(markdown: str) -> str:
    return _ESCAPE.sub("", one_line(markdown)).replace("&lt;", "<")
