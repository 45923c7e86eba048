"""What could be promoted, and where to."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any, NamedTuple

from sdd.core.errors import SddError
from sdd.health.promotion.landmarks import landmarks
from sdd.health.recurrence import recurring
from sdd.health.recurrence.decided import Decided
from sdd.health.recurrence.model import Theme
from sdd.index.index import Index


class Home(NamedTuple):
    document: str
    targets: tuple[str, ...] = ("docs",)


TARGETS = ("docs", "rule", "skill")
# Rules are loaded with every prompt, so by default only what reviews keep finding becomes one.
HOMES = {
    "finding": Home("quality-health", ("docs", "rule")),
    "risk": Home("risk-register"),
    "pattern": Home("patterns-and-conventions", ("docs", "skill")),
    "constraint": Home("patterns-and-conventions", ("docs", "skill")),
    "command": Home("quality-health", ("docs", "skill")),
    "decision": Home("decision-index"),
    "adr": Home("decision-index"),
    "goal": Home("project-profile"),
    "user": Home("project-profile"),
    "code_area": Home("architecture-map"),
}
DOCUMENTS = tuple(dict.fromkeys(home.document for home in HOMES.values()))


class Candidate(NamedTuple):
    theme: Theme
    targets: tuple[str, ...]  # where it has yet to go; empty when there is nothing to propose

    @property
    def document(self) -> str:
        return HOMES[self.theme.type].document

    def reworded(self, text: str) -> "Candidate":
        """With a person's words for it. Those of a finding say what to do, so its source's fix is dropped."""
        detail = "" if self.theme.type == "finding" else self.theme.detail
        return self._replace(theme=self.theme._replace(text=text, detail=detail))

    def as_json(self) -> dict[str, Any]:
        theme = self.theme
        return {
            "id": theme.id,
            "type": theme.type,
            "text": theme.text,
            "document": self.document,
            "targets": list(self.targets),
            "evidence": [{"path": s.path, "line": s.line, "message": s.text} for s in theme.evidence],
        }


def candidates(index: Index, to: Iterable[str] = (), again: bool = False) -> list[Candidate]:
    """Everything that recurs or orients, decided or not. `again` reopens what was rejected."""
    decided, order = Decided(index.project), list(HOMES)
    found = []
    for theme in sorted([*recurring(index), *landmarks(index)], key=lambda theme: order.index(theme.type)):
        done = decided.targets(theme)
        targets = tuple(target for target in TARGETS if target in to and target not in done)
        if not to and not done:
            targets = HOMES[theme.type].targets
        settled = (theme.written and not (to and done)) or (
            decided.rejected(theme) and not again and not done
        )
        found.append(Candidate(theme, () if settled else targets))
    return found


def named(found: list[Candidate], names: Iterable[str]) -> list[Candidate]:
    """The candidates with these IDs, or bound for these documents."""
    wanted = {name.strip().lower() for name in names}
    known = {*DOCUMENTS, *(candidate.theme.id for candidate in found)}
    for name in sorted(wanted - known):
        guess = "".join(f"Did you mean {near}? " for near in get_close_matches(name, sorted(known), 1, 0.8))
        message = f"There is no candidate, document or file called {name!r}"
        raise SddError("unknown_candidate", message, f"{guess}Run `sdd promote` to list the candidates.")
    return [candidate for candidate in found if {candidate.theme.id, candidate.document} & wanted]
