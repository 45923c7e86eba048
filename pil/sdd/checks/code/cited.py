"""Comments in code that cite an ADR which is superseded or missing."""

from collections.abc import Iterable, Iterator

from sdd.index.code.citations import all_refs, code_text, refs_in, resolve
from sdd.index.code.files import Files
from sdd.index.code.versions import Diff
from sdd.index.index import Index
from sdd.read.model.finding import Finding, report
from sdd.read.source_code import citations, comments


def stale_citations(files: Files, paths: list[str] | None, diff: Diff | None) -> Iterator[Finding]:
    """In these files, or in all. With a diff, only the new citations count."""
    index = files.index
    if not index.adrs.all:
        return
    cited = all_refs(files) if paths is None else refs_in(files, paths)
    for path, refs in cited.items():
        if not any(_stale(index, path, line, ref, refs) for ref, line in refs.items()):
            continue
        before = diff.text_before(path) if diff else ""
        known = {citation.ref for citation in citations(before, files.prefixes)}
        for line, comment in comments(path, code_text(files, path), ("comment", "remark")).items():
            for citation in citations(comment, files.prefixes):
                if citation.ref not in known and (finding := _stale(index, path, line, citation.ref, refs)):
                    known.add(citation.ref)
                    yield finding


def _stale(index: Index, path: str, line: int, ref: str, all_cited: Iterable[str]) -> Finding | None:
    """A file that also cites the successor knows its history."""
    meant = resolve(index, ref, path)
    if not meant and ref.isdecimal():
        return report("code-cites-missing-adr", path, line, adr=f"ADR-{ref}")
    if len(meant) != 1 or meant[0].state != "superseded":
        return None
    name = meant[0].name
    successor = index.adrs.successor(meant[0].key)
    if successor is None:
        return report("code-cites-superseded-adr", path, line, "no_successor", adr=name)
    if any(successor in resolve(index, other, path) for other in all_cited):
        return None
    return report("code-cites-superseded-adr", path, line, adr=name, successor=successor.path)
