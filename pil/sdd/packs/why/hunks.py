"""What governs a change to a file: what the code cites there, then what its words and ties rank highest."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from sdd.core.git import git
from sdd.index.code.files import Files
from sdd.index.conflicts import all_conflicts
from sdd.index.index import Index
from sdd.index.search.ranking import Hit, Query, rank
from sdd.packs.choice import in_turns, is_manual, may_be_quoted
from sdd.packs.why.cited import cited
from sdd.packs.why.ties import Governing, Target, Tie, brought, declared, documents, named
from sdd.read.code.source_code import imports
from sdd.read.model.passage import ASIDE, BACKGROUND
from sdd.read.model.source import KINDS, Source

REACH = 80  # lines; a citation further above a change speaks of other code
COMMENT = 3  # lines; citations this close together are one comment
AROUND = 6  # lines on each side of a change that describe it too
MOST_RANKED = 25  # files whose words are compared with every document
PER_SOURCE = 3
BONUS = 0.5  # for a source that is tied to the file, and again for one that binds the whole project
FLOOR = 0.6  # the part of the best passage's score that another must reach
# The project speaks of some code if a passage holds many of its words, or a rule holds most of their weight.
MANY_WORDS, MOST_OF_IT = 3, 0.7
_WORDS = Tie("", "text", 0)


class Hunk(NamedTuple):
    """One run of changed lines."""

    path: str
    line: int = 0  # the first that changes, in the file as it is on disk; 0 if that is not known
    end: int = 0  # the last
    text: str = ""  # the new text


def governing(index: Index, hunks: list[Hunk], limit: int) -> list[Governing]:
    """Best first, and each passage once. Files take turns, and what any of them cites comes first."""
    by_file = defaultdict(list)
    for hunk in hunks:
        by_file[hunk.path].append(hunk)
    files = Files(index)
    changes = [_Change(Target(files, path), held) for path, held in by_file.items()]
    first = in_turns([change.cited_there() for change in changes])
    then = in_turns([change.ranked() for change in changes[:MOST_RANKED]])
    return _first(index, chain(first, then), limit)


def surely_tied(index: Index, path: str, limit: int) -> list[Governing]:
    """The rules that are scoped to a file, and the decisions that declare it. The narrowest come first."""
    target = Target(Files(index), path)
    ties = declared(target)
    return _first(index, in_turns(brought(target, target.query(target.text), ties)), limit) if ties else []


class _Change:
    """The hunks of one file."""

    def __init__(self, target: Target, hunks: list[Hunk]) -> None:
        self.target, self.index, self.hunks = target, target.index, hunks
        self.lines = target.text.split("\n")
        self.citations = cited(target, target.text)
        self.near = [tie for hunk in hunks for tie in (*cited(target, hunk.text), *self._cited_near(hunk))]

    def cited_there(self) -> Iterator[Governing]:
        """One passage for each citation near the change. The comment and the code around it say which."""
        comments = ["".join(self.lines[tie.line - 1 : tie.line]) for tie in self.near]
        code = [f"{hunk.text}\n{self._around(hunk)}" for hunk in self.hunks]
        if self.near:
            yield from _best_of_each(self.target, self.target.query("\n".join(comments + code)), self.near)

    def ranked(self) -> Iterator[Governing]:
        """What declares the file takes turns with what clears the floor. Last comes what only names it."""
        index, target = self.index, self.target
        code = "\n".join(hunk.text or self._around(hunk) for hunk in self.hunks)
        query, declaring = target.query(code), declared(target)
        ties = {each.key: tie for tie in self.citations + declaring for each in documents(index, tie.owner)}
        hits = _above_floor(self._hits(query, set(ties)), target, code)
        close = (Governing(hit.passage, target.path, ties.get(hit.source.key, _WORDS), query) for hit in hits)
        yield from in_turns([_best_of_each(target, query, declaring), close])
        yield from _best_of_each(
            target, query, [tie for tie in named(target) if tie.passages and not tie.wide]
        )

    def _hits(self, query: Query, tied: set[str]) -> list[Hit]:
        """Best first, from the sources that say how things must be, and not what was done."""
        stands = may_be_quoted(self.index, [self.target.path])

        def may_govern(source: Source) -> bool:
            traits = source.traits
            is_normative = 0 < traits.authority <= KINDS["prd"].authority or traits.guides or traits.ordinary
            return is_normative and stands(source) and source.path != self.target.path

        # Where the code cites one document's REQ-3, that of another would mislead.
        cited_parts = {passage.part for tie in self.near for passage in tie.passages}
        hits = []
        for hit in rank(self.index, query, may_govern, also=sorted(tied)):
            is_tied = hit.source.key in tied
            is_unwanted = is_manual(hit.source, hit.passage) or hit.passage.part in cited_parts
            is_aside = hit.passage.role in (ASIDE, BACKGROUND)
            if hit.shared and not is_aside and (is_tied or not is_unwanted):
                hit.score += BONUS * (is_tied + hit.source.traits.project_wide)
                hits.append(hit)
        return sorted(hits, key=lambda hit: -hit.score)

    def _cited_near(self, hunk: Hunk) -> list[Tie]:
        """The citations within a hunk, and those of the nearest comment above it."""
        if not hunk.line:
            return self.citations
        above = [tie.line for tie in self.citations if hunk.line - REACH <= tie.line < hunk.line]
        start = max(above) - COMMENT if above else hunk.line
        near = [tie for tie in self.citations if start <= tie.line <= max(hunk.end, hunk.line)]
        return sorted(near, key=lambda tie: (not tie.passages, tie.line < hunk.line, -tie.strength))

    def _around(self, hunk: Hunk) -> str:
        """The lines around a hunk; the whole file if its place is not known."""
        if not hunk.line:
            return self.target.text
        return "\n".join(self.lines[max(hunk.line - 1 - AROUND, 0) : max(hunk.end, hunk.line) + AROUND])


def _best_of_each(target: Target, query: Query, ties: list[Tie]) -> list[Governing]:
    return [rows[0] for rows in brought(target, query, ties) if rows]


def _above_floor(hits: list[Hit], target: Target, code: str) -> Iterator[Hit]:
    """The best few of each source; none if the project does not speak of the code, whatever its path."""
    stems = set(target.stems(code))
    imported = set(target.stems(" ".join(each.name for each in imports(target.path, code))))

    def is_on_topic(hit: Hit) -> bool:
        shared = stems & hit.passage.stems
        is_telling = len(shared) > 1 or shared & imported  # one word is chance, unless the code imports it
        is_close_rule = is_telling and hit.source.traits.project_wide and hit.share >= MOST_OF_IT
        return bool(is_close_rule) or len(shared) >= MANY_WORDS

    spoken = Counter[str]()
    for hit in hits if any(map(is_on_topic, hits)) else ():
        spoken[hit.source.key] += 1
        if hit.score >= FLOOR * hits[0].score and spoken[hit.source.key] <= PER_SOURCE:
            yield hit


def _first(index: Index, rows: Iterable[Governing], limit: int) -> list[Governing]:
    """The first rows, without exact copies, and without what lost a conflict."""
    kept: dict[str, Governing] = {}
    for row in rows:
        kept.setdefault(row.statement.text, row)
        if len(kept) == limit:
            break
    conflicts = all_conflicts(index, confirmed_only=True) if kept else []
    lost = {loser.id for conflict in conflicts if conflict.kind != "superseded" for loser in conflict.losers}
    return [row for row in kept.values() if row.statement.id not in lost]


def hunks_since(index: Index, commit: str, paths: Iterable[str]) -> list[Hunk]:
    """How these files differ from a commit. A file that git does not track is one hunk."""
    paths = list(paths)
    if not paths:
        return []
    options = ("--unified=0", "--no-color", "--no-renames", "--relative", "--no-prefix")
    patch = git(index.project.root, "diff", *options, commit, "--", *(f":(literal){each}" for each in paths))
    spans: dict[str, list[tuple[int, int]]] = {}
    for section in f"\n{patch or ''}".split("\ndiff --git ")[1:]:
        header, *changes = section.split("\n@@ ")
        path = header.rpartition("\n+++ ")[2].rstrip("\t\n")
        spans[path] = list(map(_new_span, changes))
    files = Files(index)
    hunks = []
    for path in paths:
        lines = Target(files, path).text.split("\n")
        for first, count in spans.get(path, [(1, len(lines))]):
            text = "\n".join(lines[first - 1 : first - 1 + count])
            hunks.append(Hunk(path, first, first + max(count - 1, 0), text))
    return hunks


def _new_span(change: str) -> tuple[int, int]:
    """The first line and the number of lines, from a header such as `-3,2 +3,4 @@`."""
    first, _, count = change.split(" ", 2)[1].removeprefix("+").partition(",")
    return max(int(first), 1), int(count or 1)
