"""Running every check of the rule table."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches

from sdd.checks import adrs, artifacts, conflicts, copies, decisions, inputs, memory, stages
from sdd.checks.changed import about, deleted_maps, of_feature
from sdd.checks.code import evidence
from sdd.checks.code.gate import CodeReport, check_code
from sdd.checks.nested import from_outside, is_inside
from sdd.core import ledger
from sdd.core.config import CONFIG_FILE
from sdd.core.templates import OVERRIDES
from sdd.index.code.versions import Diff
from sdd.index.index import Index
from sdd.read.model.feature import Feature
from sdd.read.model.finding import Finding, configured, report
from sdd.read.model.rules import all_rules

# Each has `check(index, features)`.
MODULES = (inputs, stages, artifacts, adrs, decisions, evidence, conflicts, memory, copies)


@dataclass
class Outcome:
    findings: list[Finding]
    outside: int  # findings that lie outside the feature or the change
    sources: int
    code: CodeReport
    unread: list[str] = field(default_factory=list)

    def add(self, folder: str, nested: "Outcome") -> None:
        self.findings += [from_outside(finding, folder) for finding in nested.findings]
        self.findings.sort(key=lambda finding: finding.severity)
        self.code.waived += [each.seen_from(folder) for each in nested.code.waived]
        self.outside += nested.outside
        self.sources += nested.sources
        self.unread += [f"{folder}/{path}" for path in nested.unread]


def check_project(
    index: Index, feature: Feature | None, changed: list[str] | None, diff: Diff | None
) -> Outcome:
    """Run every rule, and keep what concerns the feature and the change, where they are given."""
    config = index.project.config
    features = [feature] if feature else index.features
    found = [finding for module in MODULES for finding in module.check(index, features)]
    found += [*_unknown_rules(index), *deleted_maps(index, changed or [])]
    code = check_code(index, changed, diff) if changed is not None or not feature else CodeReport()
    in_code = configured(code.findings, config | {"rules": code.levels})
    kept = found = configured(set(found + code.in_records) - set(code.findings), config)
    if feature:
        kept = of_feature(index, kept, feature)
    if changed is not None:
        kept = about(index, kept, changed)
    findings = configured(kept + in_code, config | {"rules": {}})
    return Outcome(findings, len(found) - len(kept), len(index.sources), code)


def unread(index: Index, named: list[str], nested: Iterable[str], code: Iterable[str]) -> list[str]:
    """The named files and folders in which no rule looks."""
    whole = [*nested, OVERRIDES, ledger.folder(index.project)]
    read = {*index.sources, *index.unreadable, *whole, *code}
    return [
        path
        for path in named
        if path not in read
        and not any(is_inside(path, folder) for folder in whole)
        and not any(is_inside(source, path) for source in read)
    ]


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
