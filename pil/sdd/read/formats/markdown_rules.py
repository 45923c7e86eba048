"""markdown-it-py, set up for blocks only and taught the XML-like tags that other kits write."""

import re
from bisect import bisect_right
from collections import Counter
from functools import cached_property
from itertools import accumulate

from markdown_it import MarkdownIt
from markdown_it.parser_block import RuleFuncBlockType
from markdown_it.rules_block import (
    StateBlock,
    blockquote,
    code,
    fence,
    heading,
    hr,
    lheading,
    list_block,
    paragraph,
    reference,
    table,
)

MAX_NESTING = 60
MAX_TOKENS = 300_000  # about 60,000 list items
LOOKS_PER_LINE = 6  # real documents need under three
DEFINITION_LINES = 20
TAG = re.compile(r"<(/?)([A-Za-z][\w-]{0,40})((?:[ \t][^<>\n]{0,500})?)>")
_PIPE = re.compile(r"(?<!\\)\|")
_PROSE = r"(?:[^\W\d_]|\*\*\w|`[^`\n]|\[[ x]\] )"  # openings that can start nothing but a paragraph
_PLAIN_ITEM = re.compile(
    rf"[-*] ({_PROSE}.*+(?:\n  {_PROSE}.*+)*+)(?<!\s)\n(?=[-*] {_PROSE}|</[a-z_]{{1,40}}>\n|\n++(?! )|\Z)\n*+"
)
_VOID_HTML = frozenset(("br", "hr", "img", "input", "source"))


class TooIntricate(Exception):
    """Some shapes make markdown-it reread the same lines without end, or pad a table with empty cells."""


class State(StateBlock):
    """Marks lines with string methods; the base class's loop over characters is a third of a parse."""

    def __init__(self, lines: list[str]) -> None:
        super().__init__("", PARSER, {}, [])
        self.open_tags: Counter[str] = Counter()
        self.src = "\n".join(lines) + "\n"
        self.lineMax = len(lines)
        self.bMarks = [0, *accumulate(len(line) + 1 for line in lines)]
        self.eMarks = [start - 1 for start in self.bMarks[1:]] + [len(self.src)]
        self.tShift = [len(line) - len(line.lstrip(" ")) for line in lines] + [0]
        self.sCount = self.tShift.copy()
        self.bsCount = [0] * len(self.bMarks)
        # Only a line of dashes or equals signs can make the text above it a table or a heading.
        rulings = [
            n for n, line in enumerate(lines) if n and line and not line.strip(" >|:=-") and lines[n - 1]
        ]
        self.dashed = set(rulings)
        self.underlined = any("|" not in lines[n] and lines[n].strip(" >") for n in rulings)
        self.looks_left = 100_000 + LOOKS_PER_LINE * min(len(lines), len(self.src) // 20)
        self.max_tokens = max(MAX_TOKENS, len(self.src) // 7)  # grows only where limits.file_kb was raised

    @cached_property
    def comment_ends(self) -> list[int]:
        return [match.start() for match in re.finditer("-->", self.src)]

    def is_code_block(self, line: int) -> bool:
        # Inside a tag, indentation is layout.
        return self.sCount[line] - self.blkIndent >= 4 and not self.open_tags


def _tag(state: StateBlock, start: int, _end: int, silent: bool) -> bool:
    """A tag alone on its line. As plain HTML it would swallow the Markdown that follows."""
    assert isinstance(state, State)
    at = state.bMarks[start] + state.tShift[start]
    if state.is_code_block(start):
        return False
    match = TAG.fullmatch(state.src[at : state.eMarks[start]].rstrip())
    if match and not silent:
        state.line = start + 1
        name = match[2].lower()
        if name not in _VOID_HTML and not match[3].endswith("/"):
            token = state.push("tag_close" if match[1] else "tag_open", name, 0)
            token.map, token.info = [start, start + 1], match[3].strip()
            state.open_tags[name] += -1 if match[1] else 1
            if state.open_tags[name] <= 0:
                del state.open_tags[name]
    return bool(match)


def _comment(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    at = state.bMarks[start] + state.tShift[start]
    if not state.src.startswith("<!--", at) or state.is_code_block(start):
        return False
    assert isinstance(state, State)
    if (following := bisect_right(state.comment_ends, at + 1)) == len(state.comment_ends):
        return False
    close = state.comment_ends[following]
    last = bisect_right(state.eMarks, close)
    if last == start and state.src[close + 3 : state.eMarks[last]].strip():
        return False  # text follows on the line, so it is a paragraph with a comment in it
    if not silent:
        state.line = min(last + 1, end)
    return True


def _definition(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A link definition, kept to a few lines: markdown-it copies an unclosed title once for each."""
    whole, state.lineMax = state.lineMax, min(state.lineMax, start + DEFINITION_LINES)
    found = reference(state, start, end, silent)
    state.lineMax = whole
    return found


def _plain_item(state: StateBlock, start: int, _end: int, _silent: bool) -> bool:
    """An outermost bullet that holds only prose. Most do, and the library's list rule is slow on them."""
    assert isinstance(state, State)
    if state.level or not (match := _PLAIN_ITEM.match(state.src, state.bMarks[start])):
        return False
    following = start + match[0].count("\n")
    if following + 1 in state.dashed:  # outside a list, the next bullet would head a table
        return False
    token = state.push("plain_item", "li", 0)
    token.map, token.content = [start, start + 1 + match[1].count("\n")], match[1].replace("\n  ", "\n")
    state.max_tokens -= 4  # it stands for five tokens
    state.line = following
    return True


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A table as one token for each row. The library finds it; its cell by cell tokens cost too much."""
    assert isinstance(state, State)
    if not table(state, start, end, True):
        return False
    if silent:
        return True
    header, line = _cells(state, start), start + 2
    [ends_table] = PARSER.block.ruler.getRules("blockquote")
    state.parentType, parent = "table", state.parentType
    while line < end and not state.isEmpty(line) and state.sCount[line] >= state.blkIndent:
        if state.is_code_block(line) or ends_table(state, line, end, True):
            break
        cells = _cells(state, line)
        state.looks_left -= max(0, len(header) - len(cells))  # a wide header pads every short row
        token = state.push("row", "tr", 0)
        token.map = [line, line + 1]
        token.meta = {"header": header, "cells": (cells + [""] * len(header))[: len(header)]}
        line += 1
    state.parentType, state.line = parent, line
    return True


def _cells(state: StateBlock, line: int) -> list[str]:
    cells = _PIPE.split(state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].strip())
    return [cell.replace("\\|", "|").strip() for cell in cells[not cells[0] : None if cells[-1] else -1]]


# Each rule, the characters that its line can start with, and the blocks that it can end.
_ANY = "paragraph reference blockquote list"
_RULES = (
    (_tag, "<", _ANY),
    (_comment, "<", _ANY),
    (fence, "`~", _ANY),
    (blockquote, ">", _ANY),
    (_plain_item, "*-", ""),
    (hr, "*-_", _ANY),
    (list_block, "*+-0123456789", "paragraph reference blockquote"),
    (_definition, "[", ""),
    (heading, "#", "paragraph reference blockquote"),
)


def _chooser(inside: str) -> RuleFuncBlockType:
    """One rule that calls only those that could match. Trying all on every line is half of a parse."""
    by_start: dict[str, list[RuleFuncBlockType]] = {}
    for rule, starts, ends in _RULES:
        for char in starts if inside in ends else "":
            by_start.setdefault(char, []).append(rule)
    tables = inside in ("", "paragraph", "reference")

    def choose(state: StateBlock, start: int, end: int, silent: bool) -> bool:
        assert isinstance(state, State)
        state.looks_left -= 1
        if state.looks_left < 0 or len(state.tokens) > state.max_tokens:
            raise TooIntricate
        if tables and start + 1 in state.dashed and _table(state, start, end, silent):
            return True
        if not inside and state.is_code_block(start):
            return code(state, start, end, silent)
        for rule in by_start.get(state.src[state.bMarks[start] + state.tShift[start]], ()):
            if rule(state, start, end, silent):
                return True
        if inside:
            return False
        return (state.underlined and lheading(state, start, end, silent)) or paragraph(
            state, start, end, silent
        )

    return choose


PARSER = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING})
_CHAINS = {inside: [_chooser(inside)] for inside in ("", *_ANY.split())}
PARSER.block.ruler.getRules = _CHAINS.__getitem__  # type: ignore[method-assign,assignment]
