"""What a source points to: the records that it cites, the code that it governs, and the specs it changes."""

import re
from collections.abc import Iterator

from sdd.core.globs import expanded, listed_globs
from sdd.core.knowledge.words import Words
from sdd.read.model.document import Document
from sdd.read.model.formats import is_markdown
from sdd.read.model.ids import adr_refs, cited_ids, citing_lines, named_paths
from sdd.read.model.passage import Link
from sdd.read.model.record_names import ADR
from sdd.read.model.source import Source
from sdd.read.records.code_rules import read_rules
from sdd.read.records.status import is_under
from sdd.read.text.prose import plain

_APPLIES_TO = Words("code.applies_to")
_PATH = re.compile(r"`([^`\s]++)`(?: .*)?|(\S++)", re.S)
_CHANGES = (Words("headings.modified"), Words("headings.removed"), Words("headings.renamed"))
_QUOTED_HEADING = re.compile(r"### ([^`\n]+)")  # as in "FROM: `### Requirement: Fee`"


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
    declared = [*listed_globs(document.front.get("affects")), *listed_globs(document.front.get("files"))]
    links = [Link(source.path, 1, "affects", glob) for glob in declared]
    for block in document.blocks:
        if block.kind == "item" and is_under(block, _APPLIES_TO) and (path := _path_in(block.text)):
            links += [Link(source.path, block.line, "affects", glob) for glob in expanded(path)]
        named = (path.rstrip("/") for path in named_paths(block.text))
        links += [Link(source.path, block.line, "mentions", path) for path in named if "/" in path]
    return list(dict.fromkeys(links)) + enforced(source, document)


def _path_in(text: str) -> str:
    """The same heading often lists teams or components, which are not paths."""
    match = _PATH.fullmatch(text)
    path = (match[1] or match[2]) if match else ""
    return path if re.search(r"/|\*\.|\.\w", path) and "](" not in path and "://" not in path else ""


def enforced(source: Source, document: Document) -> list[Link]:
    """One link for each glob of each rule for code, and for each rule that cannot be read."""
    found = read_rules(document, source.path)
    links = [
        Link(source.path, rule.line, "enforces", glob) for rule in found.rules for glob in rule.globs or [""]
    ]
    return links + [Link(source.path, line, "enforces", "") for line, _ in found.problems]


def changed_sections(document: Document) -> list[str]:
    """The headings of a living specification's requirements that it modifies, removes or renames."""
    found: list[str] = []
    for block in document.blocks:
        if any(is_under(block, heading) for heading in _CHANGES):
            found += [block.text] if block.kind == "heading" else _QUOTED_HEADING.findall(block.text)
    return [plain(heading)[:80] for heading in found]


def _lines_as_markdown(source: Source, document: Document) -> Iterator[tuple[int, str]]:
    """Another format may name a file without its suffix, or through a name defined elsewhere."""
    if not is_markdown(source.path):
        yield from ((1, str(value)) for value in document.front.values())
        for block in document.blocks:
            yield from enumerate(block.text.split("\n"), block.line)
    elif source.prefix not in ("", ADR) or source.entries:
        yield from enumerate(document.text.split("\n"), 1)
    else:
        yield from citing_lines(document.text)
