"""What humans have said of each theme: the ledger's approvals and rejections of promotions."""

from collections.abc import Iterator
from typing import Any

from sdd.checks.health.themes import Theme
from sdd.core import ledger
from sdd.core.git import git_line
from sdd.core.schemas import fits
from sdd.index.index import Index

LEDGER_KIND = "promotion"
# How much of a recorded text must stand in a theme's evidence: the more, the fewer features they share.
MOST_OF_IT, SOME_OF_IT = 0.8, 0.4
_POOLS = {"pattern": "decision", "constraint": "decision"}  # a practice may be any of the three

Row = dict[str, Any]


class Decided:
    """A row of release 0.1 or 0.2 has no `evidence`. Those releases cut and grouped statements otherwise."""

    def __init__(self, index: Index) -> None:
        self._index = index
        found = ledger.entries(index.project, LEDGER_KIND)
        self.entries = [entry for entry in found if fits(entry["data"], LEDGER_KIND)]
        self._files: dict[str, str] = {}  # by entry

    def targets(self, theme: Theme) -> set[str]:
        """Where the theme has been promoted to."""
        return {target for _, row in self._rows(theme, "approved") for target in row["targets"]}

    def rejected(self, theme: Theme) -> bool:
        """It was turned down, and no further feature has said it since."""
        rows, further = list(self._rows(theme, "rejected")), set(theme.features)
        for entry, row in rows:
            further -= set(row["features"])
            if "evidence" not in row:
                further = {slug for slug in further if self._began_after(entry, slug)}
        return bool(rows) and not further

    def _rows(self, theme: Theme, outcome: str) -> Iterator[tuple[str, Row]]:
        """Each with its entry's ID."""
        keys = set(theme.keys)
        for entry in self.entries:
            for row in entry["data"]["statements"] if entry["outcome"] == outcome else ():
                if keys.intersection(row["keys"]) or ("evidence" not in row and self._reads_like(row, theme)):
                    yield entry["id"], row

    def _reads_like(self, row: Row, theme: Theme) -> bool:
        """Whether the row's features say its text in this theme. A human may have reworded that text."""
        if _POOLS.get(row["type"], row["type"]) != _POOLS.get(theme.type, theme.type):
            return False
        if theme.type in ("adr", "code_area", "command", "user"):  # these go by name
            return theme.type == "code_area" and f"/{row['text']}".endswith(f"/{theme.text}")
        seen = [each for each in theme.evidence if each.feature in ("", *row["features"])]
        recorded = set(self._index.stems(row["text"]))
        held = max((len(recorded.intersection(self._index.stems(each.text))) for each in seen), default=0)
        least = SOME_OF_IT if set(row["features"]) == set(theme.features) else MOST_OF_IT
        return held >= max(2, least * len(recorded))

    def _began_after(self, entry: str, slug: str) -> bool:
        """Whether git shows that the feature was not there when the entry was committed."""
        project = self._index.project
        if entry not in self._files:
            path = f"{ledger.folder(project)}/{entry}.json"
            commit = git_line(project.root, "log", "-1", "--diff-filter=A", "--format=%H", "--", path)
            self._files[entry] = commit and git_line(project.root, "ls-tree", "-rz", "--name-only", commit)
        return bool(self._files[entry]) and slug not in self._files[entry]
