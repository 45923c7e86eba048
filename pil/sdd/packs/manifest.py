"""The manifest: every source that was considered, and why it is in the pack or not."""

from collections import Counter
from typing import Any

from sdd.core.stages import ORDER
from sdd.packs.model import Item
from sdd.packs.origins import Origins
from sdd.sources.model import Source

REASONS = {
    "unrelated": "nothing ties it to this work",
    "outranked": "related, but others rank higher",
    "other_feature": "its feature is not among the closest",
    "later": "the feature's own work at this stage or a later one",
    "superseded": "superseded",
    "budget": "did not fit the budget",
    "unused": "none of its statements was chosen for this stage",
    "settings": "read for states and settings; it holds nothing to quote",
    "archived": "an archived original; open it for proof",
}


def included_rows(origins: Origins, shown: dict[str, str]) -> list[dict[str, str]]:
    """Most relevant first: the feature's own documents, the ADRs as ranked, then the rest."""
    ranks = {row.path: position for position, row in enumerate(origins.ranking.adrs)}
    sources = sorted(
        (origins.index.sources[path] for path in shown),
        key=lambda s: (
            (1, ranks.get(s.path, len(ranks))) if s.kind == "adr" else (0 if origins.is_own(s.path) else 2, 0)
        ),
    )
    return [
        {"path": s.path, "kind": s.kind, "state": s.state, "hash": s.hash, "reason": shown[s.path]}
        for s in sources
    ]


class Exclusions:
    """Why each source would be left out, worked out once; `rows` then applies what the budget kept."""

    def __init__(self, origins: Origins, chosen: list[Item]) -> None:
        self.origins = origins
        self._adrs = {row.path: row.related for row in origins.ranking.adrs}
        self._closest = {row.path for row in origins.closest}
        self._chosen = {item.path for item in chosen}
        self.codes = {path: self._code(source) for path, source in origins.index.sources.items()}
        self._totals = Counter(self.codes.values()) + Counter(unread=len(origins.index.skipped))

    def counts(self, shown: dict[str, str]) -> dict[str, int]:
        return dict((self._totals - Counter(self.codes[path] for path in shown)).most_common())

    def rows(self, shown: dict[str, str]) -> list[dict[str, Any]]:
        index = self.origins.index
        rows = [{"path": path, "reason": reason} for path, reason in sorted(index.skipped.items())]
        for path, code in self.codes.items():
            if path not in shown:
                heir = index.adrs.successor(path) if code == "superseded" else None
                rows.append({"path": path, "reason": f"superseded by {heir.path}" if heir else REASONS[code]})
        return rows

    def _code(self, source: Source) -> str:
        origins = self.origins
        if source.path in self._chosen:
            return "budget"
        if source.state == "superseded":
            return "superseded"
        if source.kind == "adr" and source.path not in origins.pooled:
            return "outranked" if self._adrs.get(source.path) else "unrelated"
        if source.kind in ("map", "config"):
            return "settings"
        if source.kind == "archived":
            return "archived"
        if source.feature and source.kind != "adr":
            if not origins.is_own(source.path):
                return "unused" if source.feature in self._closest else "other_feature"
            if ORDER.get(source.stage, 0) >= ORDER[origins.request.stage]:
                return "later"
        return "unused"
