"""One file's text as typed records. All of them are made from redacted text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from itertools import islice
from typing import Any

from sdd.core.errors import SddError
from sdd.core.globs import rule_globs
from sdd.core.markers import blanked
from sdd.core.redact import redact, redact_all
from sdd.core.text import TICKED_BOX, approval_digest, digest
from sdd.read import blanks, layouts, numbered
from sdd.read.deltas import changed_sections
from sdd.read.document import Document, parse
from sdd.read.draft import Draft
from sdd.read.headings import Meaning, meaning_of
from sdd.read.kits import unquoted_tags
from sdd.read.model.formats import is_markdown
from sdd.read.model.identity import statement_id
from sdd.read.model.ids import adr_refs, cited_ids, may_cite_adr, named_paths
from sdd.read.model.link import Link
from sdd.read.model.passage import Passage
from sdd.read.model.record_names import ADR
from sdd.read.model.source import NO_RECORD, Source
from sdd.read.model.statement import Statement
from sdd.read.model.task import Task
from sdd.read.passages import passage_of, passages_of
from sdd.read.plans.plan import Plan
from sdd.read.prose import clip, plain
from sdd.read.remembered import read_rule_file
from sdd.read.statements.extract import extract, is_quoted
from sdd.read.status import Declared, declared, says_finished
from sdd.read.terms import language_of, terms

HEADER_LINES = 20  # all that is parsed of a file that gives only its title and state
MOST_PROBLEMS = 10
MOST_PATHS = 40  # of one statement
MOST_IDS = 60
# What a promotion puts after each line: links to where it came from.
_SOURCE_LINKS = re.compile(r" \((?:\[[^\[\]\n]{1,100}\]\([^()\n]{1,300}\)(?:, )?){1,20}\)$", re.M)
_REFERENCES = Meaning("constraint", "reference")


@dataclass
class Reading:
    source: Source
    statements: list[Statement] = field(default_factory=list)
    tasks: list[Task] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)


def read(path: str, kind: str, text: str) -> Reading:
    source = Source(path, kind, hash=digest(text), size=len(text.encode(errors="replace")))
    source.lines = text.count("\n") + (not text.endswith("\n"))
    reading = Reading(source)
    if kind == "map":
        source.map = _map(path, text)
    elif kind in ("manifest", "events"):
        from sdd.read import manifests

        _add_statements(reading, manifests.read(path, text))
        reading.passages = list(map(passage_of, reading.statements))
    elif kind == "remembered":
        _read_remembered(reading, text)
    elif kind != "config":
        _read_document(reading, text)
    return reading


def _map(path: str, text: str) -> Any:
    from sdd.core.yamlio import load_yaml

    data = load_yaml(text, path) or {}
    if not isinstance(data, dict):
        raise SddError("bad_map", f"{path} holds no keys", "It needs `orchestration:` and `artifacts:`.")
    return redact_all(data)


def _read_document(reading: Reading, text: str) -> None:
    source, safe = reading.source, redact(text)
    kit = layouts.kit_of_file(source.path)
    if source.kind not in ("rules", "adr") and blanks.is_unfilled(safe, kit):
        source.shape = "template"
        return
    document = _parsed(source, blanks.without_placeholders(safe, kit))
    source.always = str(document.front.get("always")).lower() == "true"
    source.language = language_of(document.text)
    plan = Plan(source.path, document) if source.kind == "tasks" else None
    source.is_closed = bool(plan) and kit.closes_by_status and says_finished(document)
    _describe(source, document, plan.status if plan else declared(document))
    drafts = _read_records(reading, document) if source.kind == "adr" else extract(document, source, plan)
    if source.shape in NO_RECORD:
        return
    if kit.numbers_requirements:
        numbered.number(drafts, document)
    if is_quoted(source) and not source.traits.ordinary:
        source.problems = document.problems[:MOST_PROBLEMS]
    if TICKED_BOX.search(text) and (unticked := approval_digest(text)) != source.hash:
        source.unticked_hash = unticked
    source.has_secrets = safe != text
    reading.links += _citations(source, document)
    _add_statements(reading, drafts)
    if is_quoted(source):
        reading.passages = passages_of(document, source, reading.statements)
    else:
        reading.passages = list(map(passage_of, reading.statements))
    if source.kind == "rules":
        reading.links += [Link(source.path, 1, "affects", glob) for glob in rule_globs(document.front)]


def _read_remembered(reading: Reading, text: str) -> None:
    """A rule is one passage, which holds its text and its reason."""
    from sdd.read.code_rules import read_rules

    source, path = reading.source, reading.source.path
    document = parse(redact(text), path=path)
    rule = read_rule_file(document)
    source.title, source.why, source.declared = rule.text, rule.why, rule.state
    source.language = language_of(document.text)
    source.has_secrets = document.text != text
    source.problems = document.problems[:MOST_PROBLEMS]
    checks = read_rules(document, path)
    reading.links += [Link(path, 1, "affects", glob) for glob in rule.globs]
    reading.links += [Link(path, check.line, "enforces", "") for check in checks.rules]
    reading.links += [Link(path, line, "enforces", "") for line, _ in checks.problems]
    reading.links += _citations(source, document)
    if rule.text:
        source.title_line = rule.blocks[0].line
        _add_statements(reading, [Draft("constraint", rule.text, source.title_line, remedy=rule.why)])
        spans = [(block.line, block.end) for block in rule.blocks]
        reading.passages = [passage_of(reading.statements[0])._replace(blocks=spans, end=spans[-1][1])]


def _read_records(reading: Reading, document: Document) -> list[Draft]:
    from sdd.read.records.contents import contents_of  # slow to load, and most edits are to other files

    drafts, reading.links = contents_of(reading.source, document)
    return drafts


def _parsed(source: Source, text: str) -> Document:
    if source.kind in ("promoted", "rules"):
        text = _SOURCE_LINKS.sub("", text)
    text = blanked(text, "rules", "record", "index")  # what sdd wrote says nothing about the project
    most_lines = None if is_quoted(source) else HEADER_LINES
    return parse(text, most_lines, unquoted_tags(source.kind), source.path)


def _describe(source: Source, document: Document, status: Declared) -> None:
    source.title = clip(plain(document.title), 160)
    source.declared, source.declared_in, source.date = status
    if source.kind == "spec":
        source.changes = changed_sections(document)
    if source.kind == "context":  # "No external specs" is an answer too
        names = {name for block in document.blocks if block.kind != "heading" for name in block.scope}
        source.has_references = _REFERENCES in map(meaning_of, names)


def _citations(source: Source, document: Document) -> list[Link]:
    """One link for each record that the file, or each of its entries, cites."""
    links: dict[tuple[str, str], Link] = {}
    for number, line in _lines_as_markdown(source, document):
        for ref in (*adr_refs(line), *_ids_of_series(source.part_at(number).prefix, line)):
            key = (source.part_at(number).key, ref)
            link = links.get(key, Link(source.path, number, "cites", ref, times=0))
            links[key] = link._replace(times=link.times + 1)
    return list(links.values())


def _ids_of_series(prefix: str, line: str) -> list[str]:
    """A record called DEC-7 cites its fellows as DEC-3."""
    if prefix in ("", ADR) or prefix not in line:
        return []
    return [name for name in cited_ids(line) if name.startswith(f"{prefix}-")]


def _lines_as_markdown(source: Source, document: Document) -> Iterator[tuple[int, str]]:
    """Another format may name a file without its suffix, or through a name defined elsewhere."""
    if is_markdown(source.path):
        if may_cite_adr(document.text):
            yield from enumerate(document.text.split("\n"), 1)
        return
    yield from ((1, str(value)) for value in document.front.values())
    for block in document.blocks:
        yield from enumerate(block.text.split("\n"), block.line)


def _add_statements(reading: Reading, drafts: list[Draft]) -> None:
    affected = _affected(reading)
    _redact_again(drafts)
    seen = set()
    for draft in drafts:
        if draft.type in ("decision", "rejected_option"):
            draft.paths += islice(affected[reading.source.part_at(draft.line).first_line], MOST_PATHS)
        statement = _statement(reading.source, draft)
        if statement.id in seen:
            continue
        seen.add(statement.id)
        reading.statements.append(statement)
        reading.links += [
            Link(statement.path, statement.line, "names", path.rstrip("/"), statement=statement.id)
            for path in statement.paths
        ]
        if draft.task:
            reading.tasks.append(Task(statement, **redact_all(asdict(draft.task))))


def _affected(reading: Reading) -> dict[int, dict[str, None]]:
    """The globs that each record governs, in order and once each, by the record's first line."""
    globs: dict[int, dict[str, None]] = defaultdict(dict)
    for link in reading.links:
        if link.relation == "affects":
            globs[reading.source.part_at(link.line).first_line][link.target] = None
    return globs


def _redact_again(drafts: list[Draft]) -> None:
    """Decoding entities or dropping markup can put a secret back together."""
    texts = (text for each in drafts for text in (each.text, each.section, each.remedy, each.amendment))
    derived = "\n".join(dict.fromkeys(texts))
    if redact(derived) == derived:  # one look at all of them is much quicker than one at each
        return
    for draft in drafts:
        draft.text, draft.section = redact(draft.text), redact(draft.section)
        draft.remedy, draft.amendment = redact(draft.remedy), redact(draft.amendment)


def _statement(source: Source, draft: Draft) -> Statement:
    whole = draft.whole or draft.text
    cited = [name for name in cited_ids(whole, worded=True) if name != draft.ref]
    return Statement(
        id=statement_id(source.path, draft.text, draft.ref if draft.type == "task" else ""),
        path=source.path,
        line=draft.line,
        type=draft.type,
        text=draft.text,
        ref=draft.ref,
        role=draft.role,
        section=draft.section,
        terms=" ".join(terms(f"{draft.text} {draft.remedy}", source.language)),
        remedy=draft.remedy,
        amendment=draft.amendment,
        guessed=draft.guessed,
        paths=tuple(dict.fromkeys([*draft.paths, *named_paths(whole)]))[:MOST_PATHS],
        cites=(*cited, *draft.cites)[:MOST_IDS],
    )
