"""The one rule table. docs/checks.md lists it, and `rules:` in the config changes its severities."""

from sdd.checks import adrs, artifacts, conflicts, decisions, health, inputs, memory, stages
from sdd.checks.findings import Rule

# Each has `RULES` and `check(index, features)`.
MODULES = (inputs, stages, artifacts, adrs, decisions, conflicts, memory)

# Health's signals share the table, but only `intelligence health` looks for them.
RULES: tuple[Rule, ...] = (*(rule for module in MODULES for rule in module.RULES), *health.RULES)
