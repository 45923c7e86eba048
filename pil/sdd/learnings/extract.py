"""A document's learnings: its sections, tasks and commands, read as its kind asks."""

import re
from collections.abc import Iterator

from sdd.core.text import fold
from sdd.learnings.commands import commands_in
from sdd.learnings.headings import Meaning, meaning_of
from sdd.learnings.options import settle_options
from sdd.learnings.prose import clip, plain
from sdd.learnings.sections import read_sections
from sdd.learnings.statement import Statement
from sdd.learnings.tasks import tasks_in, texts_of
from sdd.sources.markdown import Document

MAX_STATEMENTS = 1500
MAX_COMMANDS = 15
# What a kind's opening text is, when no heading says so: in another language, or in a bare note.
_OPENING = {
    "adr": "decision",
    "semantic": "decision",
    "memory": "decision",
    "context": "decision",
    "techspec": "decision",
    "review": "finding",
    "raw": "finding",
    "idea": "goal",
    "prd": "goal",
    "spec": "requirement",
    "episodic": "evidence",
    "execution": "evidence",
    "compacted": "evidence",
    "rules": "constraint",
    "promoted": "pattern",
}
# Types that a kind only repeats from elsewhere, or means in another sense.
_NOT_FROM = {
    "adr": ("goal", "user", "evidence", "metric", "finding"),
    "review": ("goal", "requirement", "user", "code_area", "contract"),
    "execution": ("requirement", "user"),
    "research": ("requirement", "goal", "finding", "evidence"),
    "tasks": ("goal", "code_area", "requirement", "contract", "user", "criterion", "evidence"),
}
_POINTERS_ONLY = ("archived", "procedural", "roadmap")
_NOT_READ = re.compile(r"(?:DISCUSSION-LOG|checklists/[^/]*|/index|/readme)\.md$", re.I)


def extract(document: Document, path: str, kind: str) -> list[Statement]:
    if kind in _POINTERS_ONLY:
        description = "".join(texts_of(document.front.get("description")))
        text = clip(plain(description or document.title))
        return [Statement("pattern", text, 1, role="reference")] if text and kind == "procedural" else []
    if _NOT_READ.search(path) and kind == "note":
        return []
    statements = read_sections(document, kind, _whole_file_meaning(path, kind))
    statements = [found for found in statements if found.type not in _NOT_FROM.get(kind, ())]
    wanted = _OPENING.get(kind)
    if wanted and not any(found.type == wanted or kind != "adr" for found in statements):
        statements += _opening(document, kind, wanted)
    statements = settle_options(statements, document)
    if kind == "tasks":
        statements += [*tasks_in(document, path), *_prohibitions(document)]
    commands = list(dict(reversed(list(commands_in(document.blocks)))).items())[::-1][:MAX_COMMANDS]
    statements += [Statement("command", command, line) for command, line in commands]
    return sorted(statements[:MAX_STATEMENTS], key=lambda found: found.line)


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


def _opening(document: Document, kind: str, wanted: str) -> list[Statement]:
    known = [block for block in document.blocks if block.scope and meaning_of(block.scope[-1])]
    prose = [
        block
        for block in document.blocks
        if block.kind in ("paragraph", "item")
        and len(block.text) > 20
        and not re.match(r"\W{0,4}\w[\w ]{0,20}\W{0,3}:.{0,40}$", block.text, re.M)
        and (kind != "adr" or block not in known[:50])
    ]
    found = [
        Statement(wanted, clip(plain(block.text)), block.line, extra={"guessed": True}) for block in prose[:3]
    ]
    if kind == "adr" and document.title and (known or not found):
        return [
            Statement(
                wanted,
                plain(document.title),
                document.blocks[0].line if document.blocks else 1,
                extra={"guessed": True},
            )
        ]
    return found


def _prohibitions(document: Document) -> Iterator[Statement]:
    must = document.front.get("must_haves")
    for text in texts_of(must.get("prohibitions") if isinstance(must, dict) else None):
        line = document.text.count("\n", 0, max(document.text.find(text[:30]), 0)) + 1
        yield Statement("constraint", clip(plain(text)), line, role="prohibition")
