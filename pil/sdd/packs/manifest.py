"""The manifest: every source that was considered, and why it is in the pack or not."""

from collections import Counter
from typing import Any

from sdd.model.source import Source
from sdd.model.stages import ORDER
from sdd.packs.ground import Ground
from sdd.packs.model import Item

REASONS = {
    "unrelated": "nothing ties it to this work",
    "outranked": "related, but others rank higher",
    "other_feature": "its feature is not among the closest",
    "other_files": "it governs other files",
    "later": "the feature's own work at this stage or a later one",
    "superseded": "superseded",
    "budget": "did not fit the budget",
    "unused": "none of its statements was chosen for this stage",
    "settings": "read for states and settings; it holds nothing to quote",
    "archived": "an archived original; open it for proof",
}


def reasons_of(items: list[Item]) -> dict[str, str]:
    """Each source that these lines cite, and why. Being a side of a conflict is the reason of last resort."""
    shown: dict[str, str] = {}
    for item in sorted(items, key=lambda item: item.section == "conflicts"):
        for part in item.sides or [item]:
            if part.path:
                shown.setdefault(part.path, part.reason)
    return shown


def included_rows(ground: Ground, shown: dict[str, str]) -> list[dict[str, str]]:
    """Most relevant first: the feature's own documents, the ADRs as ranked, then the rest."""
    ranks = {row.path: position for position, row in enumerate(ground.ranked_adrs)}
    sources = sorted(
        (ground.index.sources[path] for path in shown),
        key=lambda s: (
            (1, ranks.get(s.path, len(ranks))) if s.kind == "adr" else (0 if ground.is_own(s.path) else 2, 0)
        ),
    )
    return [
        {"path": s.path, "kind": s.kind, "state": s.state, "hash": s.hash, "reason": shown[s.path]}
        for s in sources
    ]


class Exclusions:
    """Why each source would be left out, worked out once; `rows` then applies what the budget kept."""

    def __init__(self, ground: Ground, chosen: dict[str, str]) -> None:
        self.ground = ground
        self._adrs = {row.path: row.related for row in ground.ranked_adrs}
        self._closest = {row.path for row in ground.closest}
        self._chosen = chosen
        self.codes = {path: self._code(source) for path, source in ground.index.sources.items()}
        self._totals = Counter(self.codes.values()) + Counter(unread=len(ground.index.skipped))

    def counts(self, shown: dict[str, str]) -> dict[str, int]:
        return dict((self._totals - Counter(self.codes[path] for path in shown)).most_common())

    def rows(self, shown: dict[str, str]) -> list[dict[str, Any]]:
        index = self.ground.index
        rows = [{"path": path, "reason": reason} for path, reason in sorted(index.skipped.items())]
        for path, code in self.codes.items():
            if path not in shown:
                heir = index.adrs.successor(path) if code == "superseded" else None
                rows.append({"path": path, "reason": f"superseded by {heir.path}" if heir else REASONS[code]})
        return rows

    def _code(self, source: Source) -> str:
        ground = self.ground
        if source.path in self._chosen:
            return "budget"
        if source.state == "superseded":
            return "superseded"
        if source.path in ground.out_of_scope:
            return "other_files"
        if source.kind == "adr" and source.path not in ground.from_adrs:
            return "outranked" if self._adrs.get(source.path) else "unrelated"
        if source.kind in ("map", "config"):
            return "settings"
        if source.kind == "archived":
            return "archived"
        if source.feature and source.kind != "adr":
            if not ground.is_own(source.path):
                return "unused" if source.feature in self._closest else "other_feature"
            if ORDER.get(source.stage, 0) >= ORDER[ground.request.stage]:
                return "later"
        return "unused"
