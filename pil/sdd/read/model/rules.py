"""The rule table: `knowledge/rules.toml`, with its words in `templates/rules/words.toml`."""

from functools import cache
from typing import Any, Literal, NamedTuple

from sdd.core.knowledge import table
from sdd.core.templates import words_of

Severity = Literal["error", "warning", "off"]


class Rule(NamedTuple):
    id: str
    severity: Severity
    health: bool = False  # only `intelligence health` looks for it

    def words(self, language: str = "en") -> dict[str, Any]:
        """Its `summary`, `fix` and `message`, and a table for each case."""
        words: dict[str, Any] = words_of("rules", language)[self.id]
        return words


@cache
def all_rules() -> dict[str, Rule]:
    return {name: Rule(name, **row) for name, row in table("rules").items()}
