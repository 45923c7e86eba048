"""What each stage's pack holds. A row fills a section with up to `limit` statements from one origin."""

from collections.abc import Iterable
from typing import NamedTuple

from sdd.model.statement import Statement


class Slot(NamedTuple):
    section: str
    origin: str  # a key of `origins.ORIGINS`
    wanted: str  # `type`, or `type:role`, separated by spaces
    limit: int
    urgency: float = 1.0  # when the budget is short, lower is kept longer

    def among(self, learnings: Iterable[Statement]) -> list[Statement]:
        wanted = {tuple(f"{each}:".split(":")[:2]) for each in self.wanted.split()}
        return [each for each in learnings if (each.type, each.role) in wanted]


class Recipe(NamedTuple):
    read: tuple[str, ...]  # kinds of the feature's own documents to point to
    adrs: int  # how many ADRs to quote
    features: int  # how many other features to draw on
    slots: tuple[Slot, ...]


_DECIDED = "decision decision:locked"
_FORBIDDEN = "rejected_option:out_of_scope rejected_option:deferred constraint:prohibition"
_LOCKED = (
    Slot("locked", "own", "decision:locked", 60, 0.2),
    Slot("locked", "own", "constraint:spec_lock", 4, 0.3),
    Slot("discretion", "own", "decision:discretion", 3),
    Slot("specifics", "own", "requirement:specific", 4),
    Slot("references", "own", "constraint:reference", 8, 1.2),
    Slot("code", "own", "code_area", 5, 1.2),
)
_STANDING = (
    Slot("binding", "rules", "constraint constraint:prohibition decision", 3, 0.8),
    Slot(
        "handed", "handed", "pending rejected_option:deferred rejected_option:out_of_scope decision", 4, 0.4
    ),
    Slot("do_not", "own", _FORBIDDEN, 6, 0.7),
)
_ALWAYS = (
    Slot("pointers", "rules", "pattern:reference", 2, 2),
    Slot("history", "history", "decision finding risk pending evidence", 3, 2),
)
_EARLY = (
    Slot("precedent", "precedent", "goal", 4, 0.5),
    Slot("revisit", "precedent", "rejected_option:deferred pending", 4),
)

RECIPES = {
    "idea": Recipe((), 5, 5, (
        Slot("product", "profile", "goal user", 3, 0.4),
        *_EARLY,
        *_STANDING,
        Slot("precedent", "precedent", _DECIDED, 4),
        Slot("risks", "precedent", "risk", 4),
        Slot("risks", "promoted", "risk", 3),
        *_ALWAYS,
    )),
    "prd": Recipe(("idea",), 6, 3, (
        Slot("product", "profile", "goal user", 3),
        Slot("precedent", "precedent", "goal", 3, 0.5),
        Slot("precedent", "precedent", f"{_DECIDED} requirement", 6),
        Slot("users", "own", "user", 3),
        Slot("users", "precedent", "user", 3),
        Slot("metrics", "precedent", "metric", 4),
        Slot("criteria", "precedent", "criterion", 4),
        Slot("binding", "rules", "requirement", 3),
        *_STANDING,
        Slot("risks", "own", "risk", 3),
        Slot("risks", "precedent", "risk", 2),
        Slot("open", "own", "pending:question", 4),
        *_ALWAYS,
    )),
    "discuss": Recipe(("idea", "prd", "spec"), 8, 3, (
        Slot("open", "own", "pending:question pending", 8, 0.3),
        *_EARLY,
        *_STANDING,
        Slot("precedent", "precedent", _DECIDED, 8),
        Slot("code", "precedent", "code_area", 4),
        *_ALWAYS,
    )),
    "techspec": Recipe(("prd", "spec", "context"), 10, 3, (
        *_LOCKED,
        *_STANDING,
        Slot("plan", "own", "decision constraint", 4, 1.2),
        Slot("binding", "rules", "requirement", 3),
        Slot("do_not", "adrs", "rejected_option constraint:prohibition", 4),
        Slot("precedent", "precedent", _DECIDED, 5, 0.8),
        Slot("precedent", "precedent", "pending", 2),
        Slot("precedent", "precedent", "contract requirement", 2, 1.5),
        Slot("patterns", "promoted", "pattern", 4),
        Slot("patterns", "precedent", "pattern", 2, 1.5),
        Slot("patterns", "rules", "pattern", 2, 1.5),
        Slot("code", "precedent", "code_area", 3, 1.5),
        Slot("risks", "own", "risk", 3),
        Slot("risks", "promoted", "risk", 2),
        Slot("risks", "precedent", "risk finding", 3),
        Slot("open", "own", "pending:question", 3),
        *_ALWAYS,
    )),
    "tasks": Recipe(("techspec", "context", "spec", "prd", "research"), 6, 2, (
        *_LOCKED,
        Slot("plan", "own", "decision", 8, 0.6),
        Slot("plan", "own", "contract", 3, 1.5),
        *_STANDING,
        Slot("done_when", "own", "criterion:done_when criterion", 6),
        Slot("done_when", "rules", "criterion:done_when", 3),
        Slot("earlier_tasks", "precedent", "task", 3, 1.5),
        Slot("risks", "own", "risk", 4),
        Slot("risks", "promoted", "finding", 3),
        Slot("open", "own", "pending:question", 3),
        *_ALWAYS,
    )),
    "execution": Recipe((), 5, 2, (
        Slot("locked", "cited", _DECIDED, 20, 0.1),
        Slot("criteria", "cited", "requirement criterion", 8, 0.4),
        Slot("locked", "near", "decision:locked", 4, 0.8),
        Slot("plan", "near", "decision contract", 4),
        Slot("binding", "governing", f"{_DECIDED} constraint constraint:prohibition", 5, 0.6),
        *_STANDING,
        Slot("do_not", "near", "rejected_option", 2),
        Slot("do_not", "governing", "rejected_option", 2),
        Slot("patterns", "promoted", "pattern finding", 8, 0.5),
        Slot("patterns", "near", "pattern", 3),
        Slot("patterns", "rules", "pattern", 2, 1.5),
        Slot("risks", "near", "risk", 3),
        Slot("risks", "governing", "risk finding", 3),
        Slot("risks", "precedent", "finding", 2, 1.5),
        *_ALWAYS,
    )),
    "review": Recipe(("prd", "spec", "context", "techspec"), 5, 3, (
        Slot("criteria", "own", "criterion criterion:done_when", 14, 0.3),
        Slot("criteria", "own", "requirement", 6),
        Slot("locked", "own", "decision:locked", 20, 0.7),
        Slot("evidence", "own", "evidence evidence:completed", 8, 0.6),
        Slot("evidence", "own", "finding:deviation finding", 4),
        Slot("binding", "governing", f"{_DECIDED} constraint constraint:prohibition", 5, 0.6),
        *_STANDING,
        Slot("do_not", "own", "rejected_option", 3),
        Slot("do_not", "adrs", "rejected_option constraint:prohibition", 3),
        Slot("risks", "own", "risk", 4),
        Slot("risks", "governing", "risk finding", 3),
        Slot("patterns", "promoted", "pattern finding", 8, 0.5),
        Slot("earlier_findings", "precedent", "finding", 4),
        *_ALWAYS,
    )),
    "memory": Recipe(("prd", "context", "techspec", "review"), 4, 0, (
        Slot("locked", "own", "decision:locked", 15, 0.5),
        Slot("plan", "own", "decision", 10, 0.5),
        Slot("evidence", "own", "finding:deviation finding", 6),
        Slot("open", "own", "pending pending:question rejected_option:deferred", 8, 0.5),
        Slot("patterns", "own", "pattern", 5),
        Slot("risks", "own", "risk", 3, 1.5),
        Slot("references", "own", "constraint:reference", 5, 1.5),
    )),
}  # fmt: skip
