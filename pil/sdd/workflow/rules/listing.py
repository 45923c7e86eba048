"""The remembered rules in force, with where each applies and whether it is enforced."""

from typing import Any

from sdd.checks.memory import stale_rules
from sdd.core.globs import covers
from sdd.index.authority.remembered import remembered
from sdd.index.code.rules import rulebook
from sdd.index.index import Index


def listed(index: Index, paths: list[str]) -> list[dict[str, Any]]:
    """With `paths`, only the rules that apply to one of those files or folders."""
    rules = remembered(index)
    if paths and "." not in paths:
        rules = [rule for rule in rules if any(covers(rule.globs, path) for path in paths)]
    stale = {finding.path for finding in stale_rules(index)}
    is_on = index.project.config["rules"].get("decision-broken") != "off"
    enforced = {check.path for check in rulebook(index).rules if is_on}
    return [
        {
            "id": rule.id,
            "path": rule.path,
            "line": rule.line,
            "text": rule.text,
            "why": rule.why,
            "in": list(rule.globs),
            "enforced": rule.path in enforced,
            "stale": rule.path in stale,
        }
        for rule in rules
    ]
