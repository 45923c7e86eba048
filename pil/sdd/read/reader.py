"""One file's text as records: its source, passages, tasks and links. All are made from redacted text."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import zip_longest
from operator import attrgetter
from typing import Any

from sdd.core.errors import SddError
from sdd.core.globs import rule_globs
from sdd.core.knowledge import table
from sdd.core.markers import blanked
from sdd.core.redact import redact, redact_all
from sdd.core.templates import words_of
from sdd.core.text import TICKED_BOX, approval_digest, digest
from sdd.read import links
from sdd.read.artifacts import numbered
from sdd.read.model.document import Document
from sdd.read.model.ids import cited_ids, named_paths
from sdd.read.model.kits import unquoted_tags
from sdd.read.model.passage import UNTYPED, Link, Passage, Task
from sdd.read.model.source import NO_RECORD, Source
from sdd.read.parsing import parse
from sdd.read.passages.extract import passages_of
from sdd.read.plans.plan import Plan
from sdd.read.plans.tasks import prohibitions, tasks_in, texts_of
from sdd.read.project import blanks, layouts
from sdd.read.records.remembered import read_rule_file
from sdd.read.records.shape import records_in
from sdd.read.records.status import declared
from sdd.read.text.headings import MEANINGS, meaning_of
from sdd.read.text.prose import clip, plain
from sdd.read.text.terms import joined_terms, language_of

HEADER_LINES = 20  # all that is parsed of a file that gives only its title and state
MOST_PROBLEMS = 10
MOST_PATHS = 40  # of one statement
MOST_IDS = 60
# What a promotion puts after each line: links to where it came from.
_SOURCE_LINKS = re.compile(r" \((?:\[[^\[\]\n]{1,100}\]\([^()\n]{1,300}\)(?:, )?){1,20}\)$", re.M)
_UNQUOTED_NOTES = re.compile(table("files")["unquoted_notes"], re.I)
_PROSE_FIELDS = ("text", "lead", "section", "summary", "remedy")


@dataclass
class Reading:
    source: Source
    passages: list[Passage] = field(default_factory=list)
    tasks: list[Task] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)


def read(path: str, kind: str, text: str) -> Reading:
    source = Source(path, kind, hash=digest(text), size=len(text.encode(errors="replace")))
    source.lines = text.count("\n") + (not text.endswith("\n"))
    reading = Reading(source)
    if kind == "map":
        source.map = _map(path, text)
    elif kind in ("manifest", "events"):
        from sdd.read.code import manifests

        reading.passages = manifests.read(path, text)
    elif kind == "remembered":
        _read_remembered(reading, text)
    elif kind != "config":
        _read_document(reading, text)
    _complete(reading)
    return reading


def _map(path: str, text: str) -> Any:
    from sdd.core.yamlio import load_yaml

    data = load_yaml(text, path) or {}
    if not isinstance(data, dict):
        raise SddError("bad_map", f"{path} holds no keys", "It needs `orchestration:` and `artifacts:`.")
    return redact_all(data)


def _read_remembered(reading: Reading, text: str) -> None:
    """A rule is one passage, which holds its text and its reason."""
    source = reading.source
    document = parse(redact(text), path=source.path)
    rule = read_rule_file(document)
    source.title, source.why, source.declared = rule.text, rule.why, rule.state
    source.language = language_of(document.text)
    source.problems = document.problems[:MOST_PROBLEMS]
    reading.links = [Link(source.path, 1, "affects", glob) for glob in rule.globs]
    reading.links += [link._replace(target="") for link in links.enforced(source, document)]
    reading.links += links.citations(source, document)
    if rule.text:
        line = source.title_line = rule.blocks[0].line
        label = words_of("remember", "pt-BR" if source.language == "pt" else "en")["why"]
        quote = f"{rule.text} {label}: {rule.why}" if rule.why else rule.text
        reading.passages = [Passage("constraint", quote, line, summary=rule.text, end=rule.blocks[-1].end)]


def _read_document(reading: Reading, text: str) -> None:
    source, safe = reading.source, redact(text)
    kit = layouts.kit_of_file(source.path)
    if source.kind not in ("rules", "adr") and blanks.is_unfilled(safe, kit):
        source.shape = "template"
        return
    is_quoted = source.traits.quoted and not (source.kind == "note" and _UNQUOTED_NOTES.search(source.path))
    document = _parsed(source, blanks.without_placeholders(safe, kit), is_quoted)
    _describe(source, document)
    if source.traits.is_record:
        _read_records(reading, document)
    elif source.kind == "tasks":
        _read_plan(reading, document)
    elif is_quoted:
        reading.passages = passages_of(document, source)
    elif source.kind == "procedural":
        description = clip(plain("".join(texts_of(document.front.get("description"))) or document.title))
        reading.passages = [Passage("pattern", description, 1, role="reference")] if description else []
    if source.shape in NO_RECORD:
        return
    if kit.numbers_requirements:
        reading.passages = numbered.with_numbers(reading.passages, document)
    if is_quoted and not source.traits.ordinary:
        source.problems = document.problems[:MOST_PROBLEMS]
    if TICKED_BOX.search(text) and (unticked := approval_digest(text)) != source.hash:
        source.unticked_hash = unticked
    reading.links += links.citations(source, document)
    if source.kind == "rules":
        reading.links += [Link(source.path, 1, "affects", glob) for glob in rule_globs(document.front)]


def _parsed(source: Source, text: str, is_quoted: bool) -> Document:
    if source.kind in ("promoted", "rules"):
        text = _SOURCE_LINKS.sub("", text)
    text = blanked(text, "rules", "record", "index")  # what sdd wrote says nothing about the project
    return parse(text, None if is_quoted else HEADER_LINES, unquoted_tags(source.kind), source.path)


def _describe(source: Source, document: Document) -> None:
    source.title = clip(plain(document.title), 160)
    source.language = language_of(document.text)
    source.always = str(document.front.get("always")).lower() == "true"
    if source.kind != "tasks":
        source.declared, source.declared_in, source.date, _ = declared(document)
    if source.kind == "spec":
        source.changes = links.changed_sections(document)
    if source.kind == "context":  # "No external specs" is an answer too
        names = {name for block in document.blocks if block.kind != "heading" for name in block.scope}
        source.has_references = MEANINGS["reference"] in map(meaning_of, names)


def _read_records(reading: Reading, document: Document) -> None:
    """The file may be one record, a log of many, or none."""
    from sdd.read.records.relations import relations  # its patterns are slow to compile

    records = records_in(reading.source, document)
    for record, its_document in records:
        reading.passages += passages_of(its_document, record)
        reading.links += relations(record, its_document)
    if records:
        reading.links += links.ties_to_code(reading.source, document)


def _read_plan(reading: Reading, document: Document) -> None:
    """A task and the passage on its line are one record."""
    source = reading.source
    plan = Plan(source.path, document)
    source.declared, source.declared_in, source.date, source.is_closed = plan.status
    reading.tasks = tasks_in(plan)
    lines = {task.line for task in reading.tasks}
    found = passages_of(document, source)
    written = {each.line: each for each in found if each.line in lines and each.type != "command"}
    reading.passages = [each for each in found if each is not written.get(each.line)] + prohibitions(document)
    for at, task in enumerate(reading.tasks):
        statement = task.statement._replace(summary=task.statement.text)
        if own := written.pop(task.line, None):
            statement = statement._replace(text=own.text, lead=own.lead, end=own.end, around=own.around)
        reading.tasks[at] = task._replace(statement=statement)


def _complete(reading: Reading) -> None:
    """Drop exact repeats, and give each passage its path, ID and stems, and each statement what it names."""
    source = reading.source
    governed = defaultdict(list)
    for link in reading.links:
        if link.relation == "affects":
            governed[source.part_at(link.line).key].append(link.target)
    drafts = _redacted_again([*(task.statement for task in reading.tasks), *reading.passages], source)
    found: dict[str, Passage] = {}
    tasks, said = [], set()
    for draft, task in zip_longest(drafts, reading.tasks):
        record = source.part_at(draft.line).key if source.entries else source.path
        if (key := (record, draft.ref, draft.lead, draft.text)) in said:
            continue
        said.add(key)
        passage = _completed(draft, source, governed[record])
        if passage.id in found:  # the same words under another heading
            passage = passage._replace(id=_hashed("L", source.path, "\n".join(key)))
        if passage.terms or passage.summary:
            found[passage.id] = passage
        if task:
            tasks.append(Task(passage, *redact_all(task[1:])))
        for path in passage.paths:
            reading.links.append(Link(source.path, passage.line, "names", path.rstrip("/"), 1, passage.id))
    reading.passages, reading.tasks = sorted(found.values(), key=attrgetter("line")), tasks


def _completed(draft: Passage, source: Source, governed: list[str]) -> Passage:
    """`governed` are the globs that its record declares."""
    searched = draft.text if draft.remedy in draft.text else f"{draft.text} {draft.remedy}"
    stems = draft.terms or joined_terms(searched, source.language)
    end = max(draft.end, draft.line)
    if draft.type == UNTYPED or source.traits.ordinary:
        name = _hashed("P", source.path, draft.quote)
        return draft._replace(path=source.path, id=name, terms=stems, end=end, summary="")
    summary, ref, cites = draft.summary or draft.text, "", []
    if draft.type == "task":
        ref, cited = draft.ref, dict.fromkeys([*draft.cites, *cited_ids(draft.text, worded=True)])
        cites = [each for each in cited if each != ref]
    declared_paths = governed if draft.type in ("decision", "option", "rejected_option") else []
    paths = dict.fromkeys([*draft.paths, *declared_paths[:MOST_PATHS], *named_paths(draft.text)])
    return draft._replace(
        path=source.path,
        id=_hashed("L", source.path, ref + summary),
        terms=stems,
        end=end,
        summary=summary,
        paths=tuple(paths)[:MOST_PATHS],
        cites=tuple(cites[:MOST_IDS]),
    )


def _hashed(prefix: str, path: str, text: str) -> str:
    """An ID that survives a move within the file."""
    return f"{prefix}-" + digest(f"{path}\n{text}")[:12]


def _redacted_again(passages: list[Passage], source: Source) -> list[Passage]:
    """Decoding entities or dropping markup can put a secret back together."""
    texts = [text for each in passages for text in (each.text, each.lead, each.remedy)]
    texts += [each.summary for each in passages if each.summary not in each.text]
    derived = "\n".join(dict.fromkeys(texts))
    if redact(derived) == derived:  # one look at all of them is much quicker than one at each
        return passages
    safe = []
    for passage in passages:
        fields: dict[str, Any] = {name: redact(getattr(passage, name)) for name in _PROSE_FIELDS}
        around = joined_terms(fields["lead"], source.language)
        safe.append(passage._replace(**fields, terms="", around=around))
    return safe
