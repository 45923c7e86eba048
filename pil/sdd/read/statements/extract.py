"""A document's learnings: its sections, tasks and commands, read as its kind asks."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from sdd.core.text import fold
from sdd.read.commands import commands_in
from sdd.read.document import Document
from sdd.read.draft import Draft
from sdd.read.headings import Meaning, meaning_of
from sdd.read.prose import clip, plain, split_label
from sdd.read.statements.options import settle_options
from sdd.read.statements.sections import read_sections
from sdd.read.tasks import tasks_in, texts_of

MAX_STATEMENTS = 3000
MAX_COMMANDS = 15
# What a kind's opening text is, when no heading says so: in another language, or in a bare note.
_OPENING = {
    "semantic": "decision",
    "memory": "decision",
    "techspec": "decision",
    "raw": "finding",
    "idea": "goal",
    "prd": "goal",
    "spec": "requirement",
    "episodic": "evidence",
    "execution": "evidence",
    "compacted": "evidence",
    "rules": "constraint",
}
# Types that a kind only repeats from elsewhere, or means in another sense.
_NOT_FROM = {
    "adr": ("goal", "user", "evidence", "metric", "finding"),
    "review": ("goal", "requirement", "user", "code_area", "contract"),
    "execution": ("requirement", "user"),
    "research": ("requirement", "goal", "finding", "evidence"),
    "contract": ("goal", "user"),
    "tasks": ("user", "metric", "requirement", "constraint", "contract", "code_area", "pattern", "finding"),
}
_POINTERS_ONLY = ("archived", "procedural", "roadmap")
_NOT_READ = re.compile(r"(?:DISCUSSION-LOG|checklists/[^/]*|/state|/index|/readme)\.md$", re.I)


def is_read(path: str, kind: str) -> bool:
    """False for what is only listed or pointed to, never quoted."""
    return kind not in _POINTERS_ONLY and not (kind == "note" and _NOT_READ.search(path))


def extract(document: Document, path: str, kind: str) -> list[Draft]:
    if not is_read(path, kind):
        description = "".join(texts_of(document.front.get("description")))
        text = clip(plain(description or document.title))
        return [Draft("pattern", text, 1, role="reference")] if text and kind == "procedural" else []
    if kind == "promoted":  # its paragraphs and tables only introduce the list, or repeat the ADRs
        document = replace(
            document,
            blocks=[
                b if b.kind in ("heading", "item") else replace(b, kind="code", text="")
                for b in document.blocks
            ],
        )
    statements = read_sections(document, kind, _whole_file_meaning(path, kind), _NOT_FROM.get(kind, ()))
    if kind == "adr" and not any(found.type == "decision" for found in statements):
        statements += (
            _by_title(document) if statements else _opening(document, "decision") or _by_title(document)
        )
    elif not statements and kind in _OPENING and "moved_to" not in document.front:
        statements = _opening(document, _OPENING[kind])
    statements = settle_options(statements, document)
    if kind == "tasks":
        statements += [*tasks_in(document, path), *_prohibitions(document)]
    commands = islice(commands_in(document.blocks), MAX_COMMANDS)
    statements += [Draft("command", command, line) for command, line in commands]
    statements.sort(key=lambda found: found.line)
    if len(statements) > MAX_STATEMENTS:
        line = statements[MAX_STATEMENTS].line
        document.problems.append(
            (line, f"it holds over {MAX_STATEMENTS:,} statements; the rest are not read")
        )
    return statements[:MAX_STATEMENTS]


def _whole_file_meaning(path: str, kind: str) -> Meaning | None:
    name = path.rpartition("/")[2].removesuffix(".md")
    if kind == "promoted":
        return meaning_of(name) or Meaning("pattern")
    if name.endswith("deferred-items"):
        return Meaning("pending")
    return (
        meaning_of(name)
        if kind == "project" and fold(name) in ("conventions", "concerns", "pitfalls")
        else None
    )


def _opening(document: Document, wanted: str) -> list[Draft]:
    """The first prose that no known heading or label accounts for."""
    prose = (
        block
        for block in document.blocks
        if block.kind in ("paragraph", "item")
        and len(block.text) > 12
        and not any(map(meaning_of, (*block.scope[1:], split_label(block.text)[0])))
    )
    return [_guessed(wanted, block.text, block.line) for block in islice(prose, 3)]


def _by_title(document: Document) -> list[Draft]:
    """An ADR's title is its decision in short."""
    first = next((block for block in document.blocks if block.kind == "heading"), None)
    return [_guessed("decision", first.text, first.line)] if first else []


def _guessed(wanted: str, text: str, line: int) -> Draft:
    return Draft(wanted, clip(plain(text)), line, extra={"guessed": True})


def _prohibitions(document: Document) -> Iterator[Draft]:
    must = document.front.get("must_haves")
    for text in texts_of(must.get("prohibitions") if isinstance(must, dict) else None)[:MAX_STATEMENTS]:
        line = document.text.count("\n", 0, max(document.text.find(text[:30]), 0)) + 1
        yield Draft("constraint", clip(plain(text)), line, role="prohibition")
