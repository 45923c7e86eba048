"""Running every check of the rule table."""

import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any

from sdd.checks import adrs, conflicts, copies, decisions, inputs, memory
from sdd.checks.changed import about, deleted_maps, features_at_stake, of_feature
from sdd.checks.code.gate import Gate
from sdd.checks.stages import artifacts, evidence, order
from sdd.core import ledger
from sdd.core.config import CONFIG_FILE
from sdd.core.templates import OVERRIDES
from sdd.index.code.files import and_folders
from sdd.index.code.versions import Diff
from sdd.index.index import Index
from sdd.read.model.feature import Feature
from sdd.read.model.finding import Finding, all_rules, configured, report

# Each has `check(index, features)`.
MODULES = (inputs, order, artifacts, adrs, conflicts, memory, copies)


@dataclass
class Outcome:
    findings: list[Finding]
    outside: int  # findings that lie outside the feature or the change
    sources: int
    waived: list[dict[str, Any]]
    unread: list[str]  # named paths in which no rule looks, or nested projects that were not checked

    def add(self, folder: str, nested: "Outcome") -> None:
        """Take in a nested project's outcome, with paths and commands that work from the outer root."""
        for finding in nested.findings:
            fix = finding.fix.replace("`sdd ", f"`sdd -C {shlex.quote(folder)} ")
            self.findings.append(replace(finding, path=f"{folder}/{finding.path}", fix=fix))
        self.findings.sort(key=lambda finding: finding.severity)
        for each in nested.waived:
            self.waived.append(each | {key: f"{folder}/{each[key]}" for key in ("path", "record")})
        self.outside += nested.outside
        self.sources += nested.sources
        self.unread += [f"{folder}/{path}" for path in nested.unread]


def check_project(
    index: Index, feature: Feature | None, named: list[str], changed: list[str] | None, diff: Diff | None
) -> Outcome:
    """Run every rule, and keep what concerns the feature and the change, where they are given."""
    config = index.project.config
    features = [feature] if feature else index.features
    if changed is not None and not feature:
        features = features_at_stake(index, changed)
    found = [finding for module in MODULES for finding in module.check(index, features)]
    found += decisions.check(index, features, by_name=bool(feature))
    found += evidence.check(index, features, by_name=bool(feature))
    found += [*_unknown_rules(index), *deleted_maps(index, changed or [])]
    gate = Gate(index)
    if changed is not None or not feature:
        gate.check(named if diff else changed, diff)
    kept = found = configured(set(found + gate.in_records) - set(gate.findings), config)
    if feature:
        kept = of_feature(index, kept, feature)
    if changed is not None:
        kept = about(index, kept, changed)
    in_code = configured(gate.findings, config | {"rules": gate.levels})
    findings = configured(kept + in_code, config | {"rules": {}})  # which only sorts them
    unread = sorted(index.nested) if changed is None and not feature else _unread(index, named, gate.governed)
    return Outcome(findings, len(found) - len(kept), len(index.sources), gate.waived, unread)


def _unread(index: Index, named: list[str], governed: Iterable[str]) -> list[str]:
    whole = {OVERRIDES, ledger.folder(index.project)}
    read = (*index.sources, *index.unreadable, *index.nested, *whole, *governed) if named else ()
    reached = {folder for path in read for folder in and_folders(path)}
    return [path for path in named if path not in reached and whole.isdisjoint(and_folders(path))]


def _unknown_rules(index: Index) -> Iterator[Finding]:
    known = list(all_rules())
    for name in index.project.config["rules"]:
        if name not in known:
            lines = index.project.read(CONFIG_FILE).split("\n")
            line = next((number for number, text in enumerate(lines, 1) if name in text), 1)
            if near := get_close_matches(name, known, 1):
                yield report("rule-unknown", CONFIG_FILE, line, "misspelt", name=name, near=near[0])
            else:
                yield report("rule-unknown", CONFIG_FILE, line, name=name)
