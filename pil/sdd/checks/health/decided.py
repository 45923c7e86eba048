"""What humans have said about earlier promotions."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from sdd.checks.health.themes import Theme
from sdd.core import ledger
from sdd.core.project import Project

KIND = "promotion"


def record(theme: Theme, targets: Iterable[str]) -> dict[str, Any]:
    """A theme's row in the `statements` of a ledger entry."""
    return {
        "id": theme.id,
        "type": theme.type,
        "text": theme.text,
        "targets": list(targets),
        "features": theme.features,
        "keys": list(theme.keys),
    }


class Decided:
    def __init__(self, project: Project) -> None:
        self.approved: list[dict[str, Any]] = []
        self._targets: dict[str, set[str]] = defaultdict(set)
        self._refused: dict[str, set[str]] = defaultdict(set)
        entries = ledger.entries(project, KIND)
        self.any = bool(entries)
        for entry in entries:
            rows = entry["data"].get("statements")
            for row in filter(_is_record, rows if isinstance(rows, list) else ()):
                if entry["outcome"] == "approved":
                    self.approved.append(row)
                    for key in row["keys"]:
                        self._targets[key].update(row["targets"])
                else:
                    for key in row["keys"]:
                        self._refused[key].update(row["features"])

    def targets(self, theme: Theme) -> set[str]:
        """Where the theme has been promoted to."""
        return {target for key in theme.keys for target in self._targets.get(key, ())}

    def rejected(self, theme: Theme) -> bool:
        """It was turned down, and no further feature has said it since."""
        known = [self._refused[key] for key in theme.keys if key in self._refused]
        return bool(known) and set(theme.features) <= set().union(*known)

    def is_open(self, theme: Theme) -> bool:
        return not (theme.written or self.targets(theme) or self.rejected(theme))


def _is_record(row: object) -> bool:
    if not isinstance(row, dict) or not isinstance(row.get("type"), str):
        return False
    lists = (row.get(name) for name in ("targets", "features", "keys"))
    return all(isinstance(items, list) and all(isinstance(item, str) for item in items) for items in lists)
