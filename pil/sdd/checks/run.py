"""Running every check of the rule table."""

from collections.abc import Iterator
from difflib import get_close_matches

from sdd.checks.findings import Finding, configured
from sdd.checks.inputs import UNKNOWN_RULE
from sdd.checks.table import MODULES, RULES
from sdd.core.config import CONFIG_FILE
from sdd.learnings.index import Index
from sdd.sources.model import Feature


def run_checks(index: Index, feature: Feature | None = None) -> list[Finding]:
    """Findings for one feature and for what all features share, or else for the whole project."""
    features = [feature] if feature else index.features
    found = [finding for module in MODULES for finding in module.check(index, features)]
    return configured([*found, *_unknown_rules(index)], index.project.config)


def _unknown_rules(index: Index) -> Iterator[Finding]:
    known = [rule.id for rule in RULES]
    for name in index.project.config["rules"]:
        if name not in known:
            lines = index.project.read(CONFIG_FILE).split("\n")
            line = next((number for number, text in enumerate(lines, 1) if name in text), 1)
            guess = "".join(f"Did you mean {near}?" for near in get_close_matches(name, known, 1))
            yield UNKNOWN_RULE.at(CONFIG_FILE, line, f"there is no rule called {name}", guess)
