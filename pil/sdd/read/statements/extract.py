"""A document's learnings: its sections, tasks and commands, read as its kind asks."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from sdd.core.knowledge import table
from sdd.core.text import fold
from sdd.read.commands import commands_in
from sdd.read.context.decisions import read_context
from sdd.read.context.statements import with_decisions
from sdd.read.document import Document
from sdd.read.draft import Draft
from sdd.read.file_names import is_named_context, is_named_copy
from sdd.read.headings import Meaning, meaning_of
from sdd.read.model.source import Source
from sdd.read.plans.plan import Plan
from sdd.read.prose import clip, plain, split_label
from sdd.read.records.opening import stand_in_decisions
from sdd.read.statements.options import settle_options
from sdd.read.statements.sections import read_sections
from sdd.read.tasks import tasks_in, texts_of

MAX_STATEMENTS = 3000
MAX_COMMANDS = 15
_FILES = table("files")
_UNQUOTED_NOTES = re.compile(_FILES["unquoted_notes"], re.I)


def is_quoted(source: Source) -> bool:
    """False for what is only listed or pointed to."""
    return source.traits.quoted and not (source.kind == "note" and _UNQUOTED_NOTES.search(source.path))


def extract(document: Document, source: Source, plan: Plan | None = None) -> list[Draft]:
    """`plan` is the same document, if it holds tasks."""
    if source.traits.ordinary:
        return []
    if not is_quoted(source):
        return _description(document) if source.kind == "procedural" else []
    if source.kind == "promoted":
        document = _only_lists(document)
    statements = read_sections(document, source, _whole_file_meaning(source.path, source.kind))
    if source.kind == "adr" and not any(found.type == "decision" for found in statements):
        statements += stand_in_decisions(document)
    elif not statements and source.traits.opens_with and "moved_to" not in document.front:
        statements = _opening(document, source.traits.opens_with)
    statements = settle_options(statements, document, source.language)
    statements = _with_locked(statements, document, source)
    if plan:
        statements += [*tasks_in(plan), *_prohibitions(document)]
    commands = islice(commands_in(document.blocks), MAX_COMMANDS)
    statements += [Draft("command", command, line) for command, line in commands]
    statements.sort(key=lambda found: found.line)
    if len(statements) > MAX_STATEMENTS:
        problem = f"it holds over {MAX_STATEMENTS:,} statements; the rest are not read"
        document.problems.append((statements[MAX_STATEMENTS].line, problem))
    return statements[:MAX_STATEMENTS]


def _with_locked(statements: list[Draft], document: Document, source: Source) -> list[Draft]:
    """A CONTEXT.md locks decisions, and so does a note with a name near that."""
    is_near = source.kind == "note" and is_named_context(source.path) and not is_named_copy(source.path)
    if source.kind == "context" or is_near:
        return with_decisions(statements, read_context(source.path, document))
    return statements


def _description(document: Document) -> list[Draft]:
    description = "".join(texts_of(document.front.get("description")))
    text = clip(plain(description or document.title))
    return [Draft("pattern", text, 1, role="reference")] if text else []


def _only_lists(document: Document) -> Document:
    """A promoted document's paragraphs and tables only introduce its list, or repeat the ADRs."""
    blocks = [
        block if block.kind in ("heading", "item") else replace(block, kind="code", text="")
        for block in document.blocks
    ]
    return replace(document, blocks=blocks)


def _whole_file_meaning(path: str, kind: str) -> Meaning | None:
    name = path.rpartition("/")[2].removesuffix(".md")
    if kind == "promoted":
        return meaning_of(name) or Meaning("pattern")
    if name.endswith(tuple(_FILES["pending_lists"])):
        return Meaning("pending")
    if kind == "project" and fold(name) in _FILES["named_for_content"]:
        return meaning_of(name)
    return None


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


def _guessed(wanted: str, text: str, line: int) -> Draft:
    return Draft(wanted, clip(plain(text)), line, guessed=True)


def _prohibitions(document: Document) -> Iterator[Draft]:
    must = document.front.get("must_haves")
    for text in texts_of(must.get("prohibitions") if isinstance(must, dict) else None)[:MAX_STATEMENTS]:
        line = document.text.count("\n", 0, max(document.text.find(text[:30]), 0)) + 1
        yield Draft("constraint", clip(plain(text)), line, role="prohibition")
