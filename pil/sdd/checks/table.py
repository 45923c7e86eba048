"""The one rule table. docs/checks.md lists it, and `rules:` in the config changes its severities."""

from sdd import decisions, health
from sdd.checks import adrs, artifacts, inputs, stages
from sdd.conflicts import checks as conflicts
from sdd.memory import checks as memory
from sdd.model.finding import Rule

# Each has `RULES` and `check(index, features)`.
MODULES = (inputs, stages, artifacts, adrs, decisions, conflicts, memory)

# Health's signals share the table, but only `intelligence health` looks for them.
RULES: tuple[Rule, ...] = (*(rule for module in MODULES for rule in module.RULES), *health.RULES)
