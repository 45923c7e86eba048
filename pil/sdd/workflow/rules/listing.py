"""The remembered rules in force, with where each applies and whether it is enforced."""

from typing import Any

from sdd.index.code.scopes import declaring_glob
from sdd.index.index import Index
from sdd.index.remembered import Remembered, remembered
from sdd.read.remembered import whole_rule


def listed(index: Index, paths: list[str]) -> list[dict[str, Any]]:
    """With `paths`, only the rules that apply to one of those files or folders."""
    rules = [rule for rule in remembered(index) if not paths or _applies(index, rule, paths)]
    stale = set[str]()
    return [
        {
            "id": rule.id,
            "path": rule.path,
            "line": rule.line,
            "text": rule.text,
            "why": rule.why,
            "in": list(rule.globs),
            "enforced": _is_enforced(index, rule),
            "stale": rule.path in stale,
        }
        for rule in rules
    ]


def _applies(index: Index, rule: Remembered, paths: list[str]) -> bool:
    if not rule.globs or "." in paths:
        return True
    return any(declaring_glob(index, index.sources[rule.path], path) for path in paths)


def _is_enforced(index: Index, rule: Remembered) -> bool:
    """It has a check that can be read, and the config has not turned breaches off."""
    if not rule.has_checks or index.project.config["rules"].get("decision-broken") == "off":
        return False
    return bool(whole_rule(index.project.read(rule.path))[1].rules)
