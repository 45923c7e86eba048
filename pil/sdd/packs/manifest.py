"""The manifest: every source that was considered, and why it is in the pack or not."""

from collections import Counter
from typing import Any

from sdd.core.templates import words_for
from sdd.index.related import Reason
from sdd.packs.model import TITLES, Line
from sdd.packs.work import Work
from sdd.read.model.source import Source

Cited = dict[str, Reason]  # by path


def cited_by(lines: list[Line]) -> Cited:
    """Each source that these lines cite, and why. Being a side of a conflict is the reason of last resort."""
    cited: Cited = {}
    for line in sorted(lines, key=lambda line: line.section == "conflicts"):
        for part in line.sides or [line]:
            if part.reason:
                cited.setdefault(part.path, part.reason)
    return cited


class Manifest:
    """Why each source would be left out is worked out once; `kept` then says what the budget did."""

    def __init__(self, work: Work, chosen: list[Line]) -> None:
        self.work, self.index = work, work.index
        self.t = words_for(self.index.project, "packs")
        self.considered = len(self.index.sources) + len(self.index.skipped)
        self._related = {self.index.parts[row.path].path for row in work.adrs if row.related}
        self._closest = {row.path for row in work.closest}
        self._chosen = cited_by(chosen)
        self._codes = {path: self._code(source) for path, source in self.index.sources.items()}

    def included(self, kept: list[Line]) -> list[dict[str, str]]:
        """Most relevant first: the feature's own documents, the ADRs as ranked, then the rest."""
        cited = cited_by(kept)
        ranks: dict[str, int] = {}
        for position, row in enumerate(self.work.adrs):
            ranks.setdefault(self.index.parts[row.path].path, position)

        def relevance(source: Source) -> tuple[int, int]:
            if source.kind == "adr":
                return 1, ranks.get(source.path, len(ranks))
            return 0 if self.work.is_own(source) else 2, 0

        return [
            {
                "path": source.path,
                "kind": source.kind,
                "state": source.state,
                "hash": source.hash,
                "reason": self.t["reasons"][cited[source.path].key].format(cited[source.path].subject),
            }
            for source in sorted((self.index.sources[path] for path in cited), key=relevance)
        ]

    def excluded(self, kept: list[Line]) -> list[dict[str, Any]]:
        rows = [{"path": path, "reason": reason} for path, reason in sorted(self.index.skipped.items())]
        words = self.t["why_excluded"]
        for path, code in self._left_out(kept).items():
            heir = self.index.adrs.successor(path) if code == "superseded" else None
            rows.append(
                {"path": path, "reason": words["replaced"].format(heir.path) if heir else words[code]}
            )
        return rows

    def counts(self, kept: list[Line]) -> dict[str, int]:
        """How many sources are left out for each reason."""
        counts = Counter(self._left_out(kept).values()) + Counter(unread=len(self.index.skipped))
        return dict(counts.most_common())

    def _left_out(self, kept: list[Line]) -> dict[str, str]:
        codes = self._codes | {line.path: "titled" for line in kept if line.section == TITLES}
        for path in cited_by(kept):
            del codes[path]
        return codes

    def _code(self, source: Source) -> str:
        if source.path in self._chosen:
            return "budget"
        if source.state == "superseded":
            return "superseded"
        if source.path in self.work.out_of_scope:
            return "other_files"
        if source.kind in ("map", "config"):
            return "settings"
        if source.kind == "archived":
            return "archived"
        if source.path in self.work.later:
            return "later"
        if source.kind == "adr":
            return "outranked" if source.path in self._related else "unrelated"
        if source.feature and not self.work.is_own(source) and source.feature not in self._closest:
            return "other_feature"
        return "unused"
