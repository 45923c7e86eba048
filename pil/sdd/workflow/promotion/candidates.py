"""What could be promoted, and where to."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from typing import Any, NamedTuple

from sdd.checks.health.commands import in_folder, recurring_commands
from sdd.checks.health.decided import Decided
from sdd.checks.health.lessons import recurring_lessons
from sdd.checks.health.themes import Theme
from sdd.core.errors import SddError
from sdd.core.text import one_line
from sdd.index.index import Index
from sdd.workflow.promotion.landmarks import landmarks

TARGETS = ("docs", "rule", "skill", "clients")
LESSONS = ("finding", "pattern", "constraint")  # these become remembered rules unless they are sent elsewhere
DOCUMENT_OF = {
    "finding": "quality-health",
    "risk": "risk-register",
    "pattern": "patterns-and-conventions",
    "constraint": "patterns-and-conventions",
    "command": "quality-health",
    "decision": "decision-index",
    "adr": "decision-index",
    "goal": "project-profile",
    "user": "project-profile",
    "code_area": "architecture-map",
}
DOCUMENTS = tuple(dict.fromkeys(DOCUMENT_OF.values()))


class Candidate(NamedTuple):
    theme: Theme
    targets: tuple[str, ...]  # where it has yet to go; empty when there is nothing to propose
    is_reworded: bool = False

    def as_json(self) -> dict[str, Any]:
        theme = self.theme
        return {
            "id": theme.id,
            "type": theme.type,
            "text": theme.text,
            "detail": theme.detail,
            "folder": theme.folder,
            "document": DOCUMENT_OF[theme.type],
            "targets": list(self.targets),
            "evidence": [{"path": s.path, "line": s.line, "message": s.text} for s in theme.evidence],
        }


def candidates(index: Index, to: Collection[str] = (), again: bool = False) -> list[Candidate]:
    """Everything that recurs or orients, decided or not. `again` reopens what was rejected."""
    if unknown := [name for name in to if name not in TARGETS]:
        message = f"A candidate cannot go to {unknown[0]!r}"
        raise SddError("unknown_target", message, f"Give --to one of: {', '.join(TARGETS)}.")
    decided, order = Decided(index.project), list(DOCUMENT_OF)
    themes = [*recurring_lessons(index), *recurring_commands(index), *landmarks(index)]
    themes.sort(key=lambda theme: order.index(theme.type))
    return [Candidate(theme, _open_targets(theme, decided, to, again)) for theme in themes]


def _open_targets(theme: Theme, decided: Decided, to: Collection[str], again: bool) -> tuple[str, ...]:
    asked = tuple(target for target in TARGETS if target in to)
    if done := decided.targets(theme):  # it goes further only where it is sent
        return tuple(target for target in asked if target not in done)
    if theme.written or (decided.rejected(theme) and not again):
        return ()
    return asked or (("docs", "rule") if theme.type in LESSONS else ("docs",))


def named(found: list[Candidate], names: Iterable[str]) -> list[Candidate]:
    """The candidates with these IDs, or bound for these documents."""
    wanted = {name.strip().lower() for name in names}
    known = {*DOCUMENTS, *(candidate.theme.id for candidate in found)}
    for name in sorted(wanted - known):
        guess = "".join(f"Did you mean {near}? " for near in get_close_matches(name, sorted(known), 1, 0.8))
        message = f"There is no candidate, document or file called {name!r}"
        raise SddError("unknown_candidate", message, f"{guess}Run `sdd promote` to list the candidates.")
    return [each for each in found if {each.theme.id, DOCUMENT_OF[each.theme.type]} & wanted]


def reworded(chosen: list[Candidate], wordings: Iterable[tuple[str, str]]) -> list[Candidate]:
    """With the caller's words, which replace the source's remedy too, for those that `wordings` names."""
    by_id = {candidate.theme.id: candidate for candidate in chosen}
    for name, typed in wordings:
        candidate, text = by_id.get(name.strip().lower()), one_line(typed)
        if not candidate or not text:
            message = f"{name!r} is not one of the chosen candidates, or its wording is empty"
            raise SddError("bad_wording", message, "Give --as a candidate's ID, then its words in quotes.")
        theme = candidate.theme
        if not text.startswith("cd "):
            text = in_folder(text, theme.folder)
        detail = theme.detail if theme.type == "adr" else ""
        by_id[theme.id] = Candidate(theme._replace(text=text, detail=detail), candidate.targets, True)
    return list(by_id.values())
