"""The one rule table. docs/checks.md lists it, and `rules:` in the config changes its severities."""

from typing import Any

from sdd import decisions
from sdd.checks import adrs, artifacts, inputs, stages
from sdd.conflicts import checks as conflicts
from sdd.memory import checks as memory
from sdd.model.rules import all_rules

# Each has `check(index, features)`.
MODULES = (inputs, stages, artifacts, adrs, decisions, conflicts, memory)

# Health's signals share the table, but only `intelligence health` looks for them.
RULES: list[Any] = [
    *all_rules().values(),
    *(rule for module in MODULES for rule in getattr(module, "RULES", ()) if rule.id not in all_rules()),
]
