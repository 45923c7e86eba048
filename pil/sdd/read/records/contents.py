"""What a file of decision records states, and what it points to: other records, and code."""

from sdd.read.code_rules import read_rules
from sdd.read.declared_files import declared_files
from sdd.read.document import Document
from sdd.read.draft import Draft
from sdd.read.model.ids import named_paths
from sdd.read.model.link import Link
from sdd.read.model.source import Source
from sdd.read.records.reading import records_in
from sdd.read.relations import relations
from sdd.read.statements.extract import extract


def contents_of(file: Source, document: Document) -> tuple[list[Draft], list[Link]]:
    drafts, links = [], []
    records = records_in(file, document)
    for record, its_document in records:
        drafts += extract(its_document, record)
        links += relations(record, its_document)
    return drafts, links + (_ties_to_code(file, document) if records else [])


def _ties_to_code(source: Source, document: Document) -> list[Link]:
    links = [Link(source.path, line, "affects", glob) for glob, line in declared_files(document)]
    named = dict.fromkeys(
        (block.line, path.rstrip("/")) for block in document.blocks for path in named_paths(block.text)
    )
    links += [Link(source.path, line, "mentions", path) for line, path in named if "/" in path]
    found = read_rules(document, source.path)
    for rule in found.rules:
        links += [Link(source.path, rule.line, "enforces", glob) for glob in rule.globs or [""]]
    return links + [Link(source.path, line, "enforces", "") for line, _ in found.problems]
