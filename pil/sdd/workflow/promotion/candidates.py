"""What could be promoted, and where to."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from typing import Any, NamedTuple

from sdd.checks.health.recurrence import recurring
from sdd.checks.health.recurrence.commands import in_folder
from sdd.checks.health.recurrence.decided import Decided
from sdd.checks.health.recurrence.model import Theme
from sdd.checks.health.recurrence.wording import has_remedy
from sdd.core.errors import SddError
from sdd.core.text import one_line
from sdd.index.index import Index
from sdd.workflow.promotion.landmarks import landmarks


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
    is_reworded: bool = False

    @property
    def document(self) -> str:
        return HOMES[self.theme.type].document

    def as_json(self) -> dict[str, Any]:
        theme = self.theme
        return {
            "id": theme.id,
            "type": theme.type,
            "text": theme.text,
            "detail": theme.detail,
            "folder": theme.folder,
            "document": self.document,
            "targets": list(self.targets),
            "evidence": [{"path": s.path, "line": s.line, "message": s.text} for s in theme.evidence],
        }


def candidates(index: Index, to: Collection[str] = (), again: bool = False) -> list[Candidate]:
    """Everything that recurs or orients, decided or not. `again` reopens what was rejected."""
    decided, order = Decided(index.project), list(HOMES)
    themes = sorted([*recurring(index), *landmarks(index)], key=lambda theme: order.index(theme.type))
    return [Candidate(theme, _open_targets(theme, decided, to, again)) for theme in themes]


def _open_targets(theme: Theme, decided: Decided, to: Collection[str], again: bool) -> tuple[str, ...]:
    if done := decided.targets(theme):  # it goes further only where it is sent
        return tuple(target for target in TARGETS if target in to and target not in done)
    if theme.written or (decided.rejected(theme) and not again):
        return ()
    return tuple(target for target in TARGETS if target in to) or HOMES[theme.type].targets


def named(found: list[Candidate], names: Iterable[str]) -> list[Candidate]:
    """The candidates with these IDs, or bound for these documents."""
    wanted = {name.strip().lower() for name in names}
    known = {*DOCUMENTS, *(candidate.theme.id for candidate in found)}
    for name in sorted(wanted - known):
        near = get_close_matches(name, sorted(known), 1, 0.8)
        guess = f"Did you mean {near[0]}? " if near else ""
        message = f"There is no candidate, document or file called {name!r}"
        raise SddError("unknown_candidate", message, f"{guess}Run `sdd promote` to list the candidates.")
    return [candidate for candidate in found if {candidate.theme.id, candidate.document} & wanted]


def reworded(chosen: list[Candidate], wordings: Iterable[tuple[str, str]]) -> list[Candidate]:
    """With the caller's words for those that `wordings` names."""
    by_id = {candidate.theme.id: candidate for candidate in chosen}
    for name, words in wordings:
        candidate = by_id.get(name.strip().lower())
        if not candidate or not one_line(words):
            message = f"{name!r} is not one of the chosen candidates, or its wording is empty"
            raise SddError(
                "bad_wording", message, "Give --as a candidate's ID, and then its words in quotes."
            )
        theme = _in_words(candidate.theme, one_line(words))
        by_id[theme.id] = Candidate(theme, candidate.targets, is_reworded=True)
    return [by_id[candidate.theme.id] for candidate in chosen]


def _in_words(theme: Theme, text: str) -> Theme:
    if theme.type == "command":
        if text.startswith("cd "):
            return theme._replace(text=text, folder=text.removeprefix("cd ").partition(" && ")[0])
        return theme._replace(text=in_folder(text, theme.folder))
    # Where the words say what to do, the source's remedy would only repeat them.
    if theme.type == "finding" or (theme.type == "risk" and has_remedy(text)):
        return theme._replace(text=text, detail="")
    return theme._replace(text=text)
