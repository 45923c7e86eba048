"""What a source points to: the records that it cites, and the code that it governs."""

from collections.abc import Iterator
from itertools import compress

from sdd.read.model.document import Document
from sdd.read.model.formats import is_markdown
from sdd.read.model.ids import adr_refs, cited_ids, may_cite_adr, named_paths
from sdd.read.model.passage import Link
from sdd.read.model.record_names import ADR
from sdd.read.model.source import Source
from sdd.read.records.code_rules import read_rules
from sdd.read.records.declared_files import declared_files


def citations(source: Source, document: Document) -> list[Link]:
    """One link for each record that the file, or each of its entries, cites."""
    links: dict[tuple[str, str], Link] = {}
    for number, line in _lines_as_markdown(source, document):
        record = source.part_at(number)
        refs = adr_refs(line)
        if record.prefix not in ("", ADR) and record.prefix in line:  # DEC-7 cites its fellows as DEC-3
            refs += [name for name in cited_ids(line) if name.startswith(f"{record.prefix}-")]
        for ref in refs:
            link = links.get((record.key, ref), Link(source.path, number, "cites", ref, times=0))
            links[record.key, ref] = link._replace(times=link.times + 1)
    return list(links.values())


def ties_to_code(source: Source, document: Document) -> list[Link]:
    """The files that a decision record declares, mentions or has rules for."""
    links = [Link(source.path, line, "affects", glob) for glob, line in declared_files(document)]
    named = dict.fromkeys(
        (block.line, path.rstrip("/")) for block in document.blocks for path in named_paths(block.text)
    )
    links += [Link(source.path, line, "mentions", path) for line, path in named if "/" in path]
    return links + enforced(source, document)


def enforced(source: Source, document: Document) -> list[Link]:
    """One link for each glob of each rule for code, and for each rule that cannot be read."""
    found = read_rules(document, source.path)
    links = [
        Link(source.path, rule.line, "enforces", glob) for rule in found.rules for glob in rule.globs or [""]
    ]
    return links + [Link(source.path, line, "enforces", "") for line, _ in found.problems]


def _lines_as_markdown(source: Source, document: Document) -> Iterator[tuple[int, str]]:
    """Another format may name a file without its suffix, or through a name defined elsewhere."""
    lines = document.text.split("\n")
    if not is_markdown(source.path):
        yield from ((1, str(value)) for value in document.front.values())
        for block in document.blocks:
            yield from enumerate(block.text.split("\n"), block.line)
    elif source.prefix not in ("", ADR) or source.entries:
        yield from enumerate(lines, 1)
    else:
        yield from compress(enumerate(lines, 1), map(may_cite_adr, lines))
