"""What humans have said about earlier promotions."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from sdd.checks.health.themes import Theme
from sdd.core import ledger
from sdd.core.project import Project
from sdd.core.schemas import fits

KIND = "promotion"


def record(theme: Theme, targets: Iterable[str]) -> dict[str, Any]:
    """A theme's row in the `statements` of a ledger entry."""
    named = {"id": theme.id, "type": theme.type, "text": theme.text}
    return named | {"targets": list(targets), "features": theme.features, "keys": list(theme.keys)}


class Decided:
    def __init__(self, project: Project) -> None:
        self.entries = [entry for entry in ledger.entries(project, KIND) if fits(entry["data"], KIND)]
        self.approved: list[dict[str, Any]] = []
        self._targets: dict[str, set[str]] = defaultdict(set)
        self._refused: dict[str, set[str]] = defaultdict(set)
        for entry in self.entries:
            for row in entry["data"]["statements"]:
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
