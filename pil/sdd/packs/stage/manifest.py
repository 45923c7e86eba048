"""A pack's manifest: every source that was considered, and why it is in the pack or not."""

from collections import Counter
from typing import Any

from sdd.core.redact import redact, redact_all
from sdd.core.templates import words_for
from sdd.core.text import digest, one_line
from sdd.index.conflicts import Conflict
from sdd.packs.learnings.learn import stale_sources
from sdd.packs.lines import TITLES, Line
from sdd.packs.stage.work import Work
from sdd.read.model.source import Source


class Manifest:
    """Why each source would be left out is worked out once. The lines that fit then say what was."""

    def __init__(self, work: Work, chosen: list[Line]) -> None:
        self.work, self.index = work, work.index
        self.stale = stale_sources(self.index)
        self._codes = {path: self._why_left_out(source) for path, source in self.index.sources.items()}
        self._codes |= dict.fromkeys(_cited_by(chosen), "budget")

    def summary(self, kept: list[Line]) -> dict[str, Any]:
        """The counts that the pack itself prints."""
        excluded = Counter(self._left_out(kept).values()) + Counter(unread=len(self.index.skipped))
        return {
            "considered": len(self.index.sources) + len(self.index.skipped),
            "included": len(_cited_by(kept)),
            "excluded": dict(excluded.most_common()),
            "stale": len(self.stale),
        }

    def as_json(self, kept: list[Line], conflicts: list[Conflict]) -> dict[str, Any]:
        work, sources = self.work, self.index.sources
        t = words_for(self.index.project, "packs")
        cited = _cited_by(kept)
        outside = [sources[path] for path in sorted(cited) if not work.is_own(sources[path])]
        included = [
            {"path": each.path, "kind": each.kind, "state": each.state, "hash": each.hash}
            | {"reason": t["reasons"][cited[each.path]]}
            for each in self._by_relevance(cited)
        ]
        excluded = dict(sorted(self.index.skipped.items()))
        excluded |= {path: t["why_excluded"][code] for path, code in self._left_out(kept).items()}
        return {
            "version": 1,
            "feature": work.feature.path if work.feature else None,
            "stage": work.stage,
            "task": work.task.id if work.task else None,
            "terms": redact(one_line(work.request.terms)),
            "digest": digest(" ".join(each.path + each.approval_hash for each in outside + work.earlier)),
            "commands": [line.text for line in kept if line.section == "validation"],
            "conflicts": redact_all([conflict.as_json() for conflict in conflicts]),
            "stale": self.stale,
            "considered": len(included) + len(excluded),
            "included": included,
            "titles": list(dict.fromkeys(line.path for line in kept if line.section == TITLES)),
            "excluded": [{"path": path, "reason": reason} for path, reason in excluded.items()],
        }

    def _by_relevance(self, cited: dict[str, str]) -> list[Source]:
        """The feature's own documents, the ADRs as ranked, then the rest."""
        own = [path for path in cited if self.work.is_own(self.index.sources[path])]
        adrs = [adr.path for adr in self.work.adrs if adr.path in cited]
        return [self.index.sources[path] for path in dict.fromkeys([*own, *adrs, *cited])]

    def _left_out(self, kept: list[Line]) -> dict[str, str]:
        codes = self._codes | {line.path: "titled" for line in kept if line.section == TITLES}
        for path in _cited_by(kept):
            del codes[path]
        return codes

    def _why_left_out(self, source: Source) -> str:
        """A key of `why_excluded` in the packs' words."""
        if source.is_retired:
            return "superseded"
        if source.kind in ("map", "config"):
            return "settings"
        if source.kind == "archived":
            return "archived"
        if source.path in self.work.later:
            return "later"
        if self.work.is_own(source):
            return "unused"
        return "outranked" if self.work.in_scope(source) else "other_files"


def _cited_by(lines: list[Line]) -> dict[str, str]:
    """The path of each source that these lines cite, with the first reason."""
    cited: dict[str, str] = {}
    for line in lines:
        for part in line.sides or [line]:
            if line.reason:
                cited.setdefault(part.path, line.reason)
    return cited
