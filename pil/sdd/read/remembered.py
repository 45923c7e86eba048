"""A remembered rule: one short Markdown file in the memory folder's `rules/`."""

import posixpath
import re
from typing import NamedTuple

from sdd.core.config import Config
from sdd.core.globs import rule_globs
from sdd.core.knowledge.words import Words
from sdd.core.templates import words_of
from sdd.core.text import fold, one_line
from sdd.read.document import Block, Document
from sdd.read.model.source import State
from sdd.read.prose import split_label
from sdd.read.states import state_of

_ENFORCEMENT = Words("code.enforcement")
_ESCAPE = re.compile(r"^\\(?=\W)|(?<=\d)\\(?=[.)] )|\\(?=[\]`])")  # what `markdown_line` adds


class RuleFile(NamedTuple):
    """The parts of the file. Its checks are read as an ADR's are."""

    text: str  # empty if the file states no rule
    why: str
    globs: list[str]  # with none, it holds for the whole project
    state: State | None  # from `status` in the frontmatter, which most rules do not have
    blocks: list[Block]  # those of the text, then those of the reason


def rules_folder(config: Config) -> str:
    return posixpath.normpath(f"{config['paths']['memory']}/rules")


def is_rule_file(config: Config, path: str) -> bool:
    name = posixpath.basename(path).lower()
    is_markdown = name.endswith(".md") and name not in ("readme.md", "index.md")
    return is_markdown and path.startswith(f"{rules_folder(config)}/")


def scope_of(document: Document) -> list[str]:
    """The globs under `in`, or under a key that a client uses for the same, such as `paths`."""
    return rule_globs({"paths": document.front.get("in")}) or rule_globs(document.front)


def read_rule_file(document: Document) -> RuleFile:
    """The rule is all prose that is not its reason, source or checks. A title alone will do too."""
    stated: list[Block] = []
    reasons: list[Block] = []
    part = ""
    for block in document.blocks:
        if block is not document.blocks[0]:  # a rule's own first word opens nothing
            part = _part_opened_by(block) or part
        if block.kind in ("heading", "code"):
            continue
        if part == "why":
            reasons.append(block)
        elif not part:
            stated.append(block)
    if not stated:
        stated = [block for block in document.blocks[:1] if block.kind == "heading" and block.level == 1]
    state = state_of(str(document.front.get("status") or ""))
    return RuleFile(
        text=_as_typed(" ".join(block.text for block in stated)),
        why=_as_typed(" ".join(map(_without_label, reasons))),
        globs=scope_of(document),
        state=None if state == "unknown" else state,
        blocks=stated + reasons,
    )


def _part_opened_by(block: Block) -> str:
    """The part that a heading, or a label such as `**Why:**`, begins; empty if it begins none."""
    name = fold(block.text if block.kind == "heading" else split_label(block.text)[0]).strip(" ?")
    if name in _labels("why"):
        return "why"
    if name in _labels("source") or name in _ENFORCEMENT:
        return "other"
    return ""


def _without_label(block: Block) -> str:
    label, rest = split_label(block.text)
    return rest if fold(label) in _labels("why") else block.text


def _labels(part: str) -> list[str]:
    """A part's label in each language that rules are written in."""
    return [fold(words_of("remember", language)[part]) for language in ("en", "pt-BR")]


def _as_typed(markdown: str) -> str:
    return _ESCAPE.sub("", one_line(markdown)).replace("&lt;", "<")
